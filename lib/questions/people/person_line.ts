// How the command line shows one entry of the list of people.
import type { ListedPerson } from "../../model/people/people.ts";
import { oneLine } from "../../model/text/text.ts";

export function personLine({ name, about, aliases }: ListedPerson): string {
  const names = aliases.length === 0 ? name : `${name} (also ${aliases.join(", ")})`;
  return oneLine(about ? `${names}: ${about}` : names);
}
