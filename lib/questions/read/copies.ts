// A repository can have a questionnaire for each code branch, and `reconcile` can leave a copy of one question in
// several of them. These functions serve code that looks up many questions at once, and must choose among the copies.
import { type Copy, preferredCopy } from "../../model/records/copies.ts";
import { questionsById } from "../../model/records/questions.ts";
import type { Records } from "../../model/records/types.ts";
import type { View } from "../../storage/view.ts";

/** The records that have been read from one questionnaire, with its name. */
export type NamedRecords = Omit<Copy, "id">;

/** Old records are sealed in archive files. Beyond this many ids, reading them all is quicker than finding each. */
const MAX_SINGLE_LOOKUPS = 1000;

/** Returns the live records, together with any sealed ones that have these ids. */
export function recordsIncluding(view: View, ids: readonly string[]): Promise<Records> {
  return view.including(ids.length > MAX_SINGLE_LOOKUPS ? "all" : ids);
}

/** Returns the question's most advanced copy, or undefined if none of the questionnaires holds it. */
export function preferredCopyAmong(questionnaires: readonly NamedRecords[], id: string): Copy | undefined {
  const holders = questionnaires.filter(({ records }) => questionsById(records).has(id));
  return preferredCopy(holders.map((holder) => ({ ...holder, id })));
}
