// The list of people whom a question can be for. It is the collection `people` of the default branch's questionnaire.
// It holds no address, and grants nothing.
import { recordsOf } from "../format/files.ts";
import type { CollectionRecord, Records } from "../records/types.ts";
import { clipped } from "../text/text.ts";

export const PEOPLE = "people";

/** An agent is told this much of the list unasked. */
const MAX_SUMMARY_LENGTH = 600;

export interface ListedPerson {
  id: string;
  name: string;
  /** What they decide, in a few words. */
  about?: string;
  /** Other names that mean them, such as a login or a role. */
  aliases: readonly string[];
}

/** The file can be edited by hand, so a member of the wrong type is left out, and so is a record without a name. */
export function peopleAmong(records: readonly CollectionRecord[]): ListedPerson[] {
  return records.flatMap(({ id, name, about, aliases }) => {
    if (typeof name !== "string") return [];
    return [{
      id,
      name,
      about: typeof about === "string" ? about : undefined,
      aliases: Array.isArray(aliases) ? aliases.filter((alias) => typeof alias === "string") : [],
    }];
  });
}

export function peopleIn({ collections }: Records): ListedPerson[] {
  return peopleAmong(recordsOf(PEOPLE, collections.get(PEOPLE)));
}

/** Puts the list on one line for an agent. A long list loses its topics first, and then its end. */
export function peopleSummary(people: readonly ListedPerson[]): string {
  const withTopics = people.map(({ name, about }) => about ? `${name} (${about})` : name).join("; ");
  if (withTopics.length <= MAX_SUMMARY_LENGTH) return clipped(withTopics, MAX_SUMMARY_LENGTH);
  const names = clipped(people.map(({ name }) => name).join("; "), MAX_SUMMARY_LENGTH);
  return `${names} (\`idd people\` has their topics)`;
}
