// How plumbing commands such as `add` and `answer` change records. They do not publish; the next sync does.
import type { Change } from "../model/operations/operations.ts";
import type { Records } from "../model/records/types.ts";
import type { Caller } from "../project/caller.ts";
import { openProject, type ProjectLocation } from "../project/project.ts";

/**
 * Applies `decide` to the project's records, saves the result, and returns it. `needs` says which records
 * must be loaded for `decide` to see.
 */
export async function editRecords(
  caller: Caller & ProjectLocation,
  needs: Pick<Change, "about" | "scope">,
  decide: (records: Records) => Records,
): Promise<Records> {
  const { store } = await openProject(caller);
  let after: Records | undefined;
  const decideAndKeep = (records: Records) => {
    after = decide(records);
    return after;
  };
  await store.edit({ ...needs, subject: "edit", decide: decideAndKeep }, caller);
  return after!;
}
