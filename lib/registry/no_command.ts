import { groupHelp, overview } from "./help.ts";
import { didYouMean } from "./suggest.ts";
import type { CatalogEntry } from "./types.ts";
import { usageError } from "./usage.ts";
import { Refusal } from "../errors.ts";

/** The help that was asked for when the arguments name no command; otherwise a usage error is thrown. */
export function explainNoCommand(
  catalog: readonly CatalogEntry[],
  first: string | undefined,
  second: string | undefined,
  wantsHelp: boolean,
): string {
  if (first === undefined) {
    if (wantsHelp) return overview(catalog);
    throw usageError("no command given");
  }
  const members = catalog.filter(({ name }) => name.startsWith(`${first} `));
  if (members.length === 0) {
    throw usageError(
      `unknown command ${first}${didYouMean(first, catalog.map(({ name }) => name.split(" ")[0]!))}`,
    );
  }
  const isBare = second === undefined || second.startsWith("-");
  if (isBare && wantsHelp) return groupHelp(first, members);
  const words = members.map(({ name }) => name.slice(first.length + 1));
  throw new Refusal(
    isBare ? `${first} needs a command` : `unknown command ${first} ${second}${didYouMean(second, words)}`,
    {
      code: "usage",
      hint: `usage: idd ${first} <${words.join("|")}> [arguments]`,
    },
  );
}
