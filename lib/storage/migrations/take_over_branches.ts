// Copies the data branches that are in the user's repository into idd's data repository and queue. They were either
// kept there by release 0.1.0, or made by hand before `idd setup`. Nothing is removed here, and every step is safe to
// repeat.
import { Failure } from "../../errors.ts";
import { join } from "../../host/path.ts";
import { linkProblems } from "../../model/format/check_links.ts";
import { NO_RECORDS } from "../../model/format/files.ts";
import { deltaBetween } from "../../model/merge/delta.ts";
import type { Records } from "../../model/records/types.ts";
import { flatName, oldFlatName } from "../branch/branch_names.ts";
import { carriedFiles, mergeBase, readAllRecords, readRecordsOrNone } from "../branch/commits.ts";
import { SCRATCH_REFS } from "../branch/packing.ts";
import { enqueueFirst } from "../branch/queue.ts";
import { localTips } from "../branch/read_branch.ts";
import { acceptedSnapshot, acceptedTip, localRef, saveSnapshot } from "../branch/snapshot.ts";
import type { Clone } from "../clone.ts";
import { validRecords } from "../decode.ts";
import { exists, readState } from "../files.ts";
import { Folder } from "../folder/folder.ts";
import { worktreeOn } from "../folder/user_branch.ts";
import { reviewEdits } from "../folder/worktree.ts";
import { copyFromUser } from "../git/copy_commits.ts";
import { ensureDataRepository } from "../git/data_repository.ts";
import { readTree } from "../git/objects.ts";
import { dataBranchTips, holdsPage, mainCheckout } from "../git/repository.ts";
import { git, type Repository } from "../git/run.ts";
import { adoptTip } from "../remote/accept_tips.ts";
import { fetchedRef } from "../remote/fetched_refs.ts";
import { attempt, type Task } from "../task.ts";

/** Returns the folder in which release 0.1.0 had the branch checked out. */
export function oldWorktreePath(repository: Repository, name: string): string {
  return join(mainCheckout(repository), ".idd", oldFlatName(name));
}

/** Accepts a commit that the user's git has fetched, so that the branch can be read without reaching the remote. */
async function acceptFromUser(
  clone: Clone,
  name: string,
  commit: string,
  wasWritten: boolean,
): Promise<void> {
  if (acceptedTip(clone, name) !== undefined) return;
  await attempt(async () => {
    await copyFromUser(clone, commit, fetchedRef(name));
    await adoptTip(clone, name, commit);
    const snapshot = await acceptedSnapshot(clone, name);
    saveSnapshot(clone, name, { ...snapshot!, wasWritten });
  });
}

/** Accepts the remote's data branches as the user's git last fetched them, unless the clone has accepted them already. */
export async function seedFromTracking(clone: Clone): Promise<void> {
  if (clone.remote === undefined) return;
  for (const [name, tip] of await dataBranchTips(clone.repository, clone.remote)) {
    if (await holdsPage(clone.repository, tip)) await acceptFromUser(clone, name, tip, false);
  }
}

/** Returns the last commit of the branch that is known to be on the remote, from 0.1.0's note or else from git's. */
async function lastPublishedCommit(clone: Clone, name: string, head: string): Promise<string | undefined> {
  const { repository, folder, remote } = clone;
  const note = readState<{ published?: string }>(join(folder, "published", `${oldFlatName(name)}.json`));
  const fromNote = await mergeBase(repository, head, note?.published);
  if (fromNote !== undefined) return fromNote;
  const trackedTips = await dataBranchTips(repository, remote);
  return await mergeBase(repository, head, trackedTips.get(name));
}

/** Reads the branch's records, including any changes that its worktree has not committed. */
async function readWithUncommitted(
  { repository }: Clone,
  name: string,
  head: string,
  task: Task,
): Promise<Records> {
  const worktree = await worktreeOn(repository, name);
  const root = worktree?.top ?? oldWorktreePath(repository, name);
  const tree = await readTree(repository, head);
  if (!exists(join(root, "idd"))) return readAllRecords(repository, tree);
  const folder = new Folder(root);
  const committed = await readRecordsOrNone(repository, tree);
  const inspection = await folder.locked(() => folder.inspect("all", { allowIncomplete: true }));
  const lacksPage = inspection.records.page === NO_RECORDS.page;
  const found = lacksPage ? { ...inspection.records, page: committed.page } : inspection.records;
  const records = inspection.problems.length > 0 ? found : await reviewEdits(folder, committed, found, task);
  const problems = [...inspection.problems, ...linkProblems(records)].map((problem) => `${root}: ${problem}`);
  return validRecords({ records, problems });
}

function withTakeOverHint(error: unknown): unknown {
  if (!(error instanceof Failure) || !error.problems) return error;
  return new Failure(error.problems, {
    code: error.code,
    hint: "Correct these files, so that idd can take them over.",
  });
}

async function takeOverBranch(clone: Clone, name: string, head: string, task: Task): Promise<void> {
  const { repository, dataRepository } = clone;
  const isLocal = clone.remote === undefined;
  const localTip = (await localTips(clone)).get(name);

  // The base is the commit that idd's own copy of the branch starts from. What came after it is queued as an edit.
  let base = isLocal ? head : await lastPublishedCommit(clone, name, head);
  await copyFromUser(clone, head, `${SCRATCH_REFS}${flatName(name)}`);
  if (isLocal && localTip !== undefined) base = await mergeBase(dataRepository, head, localTip);
  if (!isLocal && base !== undefined) await acceptFromUser(clone, name, base, true);

  const [baseTree, headTree] = await Promise.all([readTree(repository, base), readTree(repository, head)]);
  const baseRecords = await readRecordsOrNone(repository, baseTree);
  const isBaseValid = baseRecords !== NO_RECORDS;
  const after = await readWithUncommitted(clone, name, head, task).catch((error) => {
    // In this case the clone joined while the remote was damaged, and has added nothing of its own.
    if (!isLocal && base === head && !isBaseValid) return NO_RECORDS;
    throw withTakeOverHint(error);
  });
  if (isLocal && localTip === undefined && isBaseValid) {
    await git(dataRepository, ["update-ref", localRef(name), head]);
  }

  const hasBase = isBaseValid && (isLocal || acceptedTip(clone, name) !== undefined);
  const delta = deltaBetween(hasBase ? baseRecords : NO_RECORDS, after);
  const files = carriedFiles(hasBase ? baseTree : new Map(), headTree, new Map());
  const hasChanges = JSON.stringify(delta.before) !== JSON.stringify(delta.after) ||
    Object.keys(files!).length > 0;
  if (hasChanges && after !== NO_RECORDS) enqueueFirst(clone, name, { kind: "edit", delta, files });
}

/** Takes over every questionnaire among the user's `idd-*` branches. Returns their commits by name. */
export async function takeOverBranches(clone: Clone, task: Task): Promise<Map<string, string>> {
  await ensureDataRepository(clone);
  const taken = new Map<string, string>();
  for (const [name, head] of await dataBranchTips(clone.repository)) {
    if (!await holdsPage(clone.repository, head)) continue;
    await takeOverBranch(clone, name, head, task);
    taken.set(name, head);
  }
  return taken;
}
