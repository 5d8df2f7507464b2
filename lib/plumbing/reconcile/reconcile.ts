// `idd reconcile`: merges one branch's questionnaire (the source) into another's (the target). Every step can be
// repeated, so a run that was killed is completed by running it again.
import { Failure, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { NO_RECORDS } from "../../model/format/files.ts";
import { isImagePath } from "../../model/records/images.ts";
import type { Change } from "../../model/operations/operations.ts";
import type { Records } from "../../model/records/types.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import { dataBranchFor } from "../../project/data_branch_choice.ts";
import { type ProjectLocation, requireRepository } from "../../project/project.ts";
import { createDataBranch } from "../../setup/setup.ts";
import { countReceived, type Received } from "../../sync/received.ts";
import { BranchStore } from "../../storage/branch/branch_store.ts";
import { mergeBase, readRecordsOrNone } from "../../storage/branch/commits.ts";
import { currentBranch, DATA_PREFIX } from "../../storage/git/repository.ts";
import { git } from "../../storage/git/run.ts";
import { acceptedNames, localRef, readSnapshot, viewOf } from "../../storage/branch/snapshot.ts";
import { UserBranch, worktreeOn } from "../../storage/folder/user_branch.ts";
import type { View } from "../../storage/view.ts";
import { headOf } from "../../storage/folder/worktree.ts";
import { copyFromUser, copyToUser } from "../../storage/git/copy_commits.ts";
import {
  type BranchLayout,
  commandLine,
  dataBranchExists,
  openLayout,
  receivingBranch,
  temporaryClone,
  userTip,
} from "./branch_layout.ts";
import { type Duplicate, likelyDuplicates } from "./duplicates.ts";
import { adoptItems, handOver, type HandOverScope, itemsAt, takeIn } from "./homes.ts";
import { codeBranchNamed, unknownBranch, withoutPrefix } from "./branch_names.ts";
import { refuseRetirement, retireBranch } from "./retire.ts";

interface ReconcileRequest {
  /** The branch to merge, as the user named it. */
  source: string;
  /** The branch that receives it. The default is the current one. */
  into?: string;
  /** Delete the source's questionnaire afterwards. */
  retire?: boolean;
}

/** The result of `idd reconcile`. */
export interface Reconciled {
  /** The names of the two data branches. */
  source: string;
  target: string;
  /**
   * `shared` means that the source has no questionnaire of its own. `adopted` means that its questionnaire had
   * been deleted, and the target took over its items.
   */
  outcome: "merged" | "up-to-date" | "shared" | "adopted";
  /** Whether the target's data branch had to be made. */
  created: boolean;
  /** Whether the source's data branch was deleted. */
  retired: boolean;
  published: boolean;
  /** What is new in the target. */
  added: Received;
  /** The open questions and unhandled items that only the source offers to agents. */
  leftOnSource: string[];
  duplicates: (Duplicate & { command: string })[];
  /** The command to run after archiving duplicates, which publishes that change. */
  syncCommand: string;
}

/** Each further round means that somebody wrote to the source while it was being retired. */
const MAX_MERGE_ROUNDS = 20;

/** Opens a data branch, creating it if necessary, and publishes everything that this clone holds for it. */
async function openPublished(layout: BranchLayout, caller: Caller, name: string): Promise<BranchStore> {
  const { clone, repository, isSetUp } = layout;
  const store = new BranchStore(clone, name);
  if (await userTip(layout, name) !== undefined) {
    const branch = new UserBranch(clone, name, await worktreeOn(repository, name));
    if (!isSetUp && clone.remote === undefined) {
      await branch.commit(caller);
      await copyFromUser(clone, await headOf(repository, name), localRef(name));
    }
    await branch.publish(caller);
  } else if (!await dataBranchExists(layout, name)) await createDataBranch(clone, name);
  await store.refresh(caller, Date.now() - clone.openedAt);
  await store.publish(caller);
  return store;
}

/**
 * Brings the user's own git branch up to what was published. Without `idd setup` that branch is the
 * questionnaire, so it is created if it is missing.
 */
async function updateUserBranch(layout: BranchLayout, { clone, name }: BranchStore): Promise<void> {
  if (await userTip(layout, name) === undefined) {
    if (layout.isSetUp) return;
    const { commit } = (await readSnapshot(clone, name))!;
    await copyToUser(clone, commit);
    await git(clone.repository, ["update-ref", `refs/heads/${name}`, commit, ""]);
  }
  await new UserBranch(clone, name, await worktreeOn(clone.repository, name)).follow();
}

const allRecordsOf = async (view: View | Promise<View>): Promise<Records> => (await view).including("all");

/**
 * Hands the source's items over, and commits the merge on the target with both tips as parents. Returns the
 * source's commit and records as they were merged, or undefined if another clone has retired it meanwhile.
 */
async function mergeOnce(source: BranchStore, target: BranchStore, scope: HandOverScope, caller: Caller) {
  const { clone, name } = source;
  const own = clone.dataRepository;
  const receiver = { name: target.name, records: await allRecordsOf(target.read()) };
  await source.editExclusively({
    subject: "hand over open items",
    decide: (records) => handOver({ name, records }, receiver, scope),
  }, caller);
  const snapshot = await readSnapshot(clone, name);
  if (snapshot === undefined) return undefined;
  const { commit } = snapshot;
  const records = await allRecordsOf(viewOf(clone, name, snapshot, "all"));
  const base = await mergeBase(own, commit, (await readSnapshot(clone, target.name))!.commit);
  if (base === commit) return { commit, records, isNew: false };
  const baseRecords = await readRecordsOrNone(own, base);
  const decide: Change["decide"] = (before, remark) => {
    const merged = takeIn({ name, records }, { name: target.name, records: before }, baseRecords);
    merged.notes.forEach((note) => remark(note));
    return merged.records;
  };
  const images = Object.entries(snapshot.objects).filter(([path]) => isImagePath(path));
  const files = Object.fromEntries(images.map(([path, object]) => [path, { mode: "100644", object }]));
  const subject = `reconcile ${commit.slice(0, 12)}`;
  await target.editExclusively(
    { subject, about: "all", scope: "all", parent: commit, files, decide },
    caller,
  );
  return { commit, records, isNew: true };
}

/** Merges the source into the target. With the scope "all", it then deletes the source. */
async function mergeBranches(source: BranchStore, target: BranchStore, scope: HandOverScope, caller: Caller) {
  let records = NO_RECORDS;
  let isNew = false;
  for (let round = 0; round < MAX_MERGE_ROUNDS; round++) {
    const merged = await mergeOnce(source, target, scope, caller);
    if (merged === undefined) return { records, isNew };
    records = merged.records;
    isNew ||= merged.isNew;
    const retirement = { name: source.name, commit: merged.commit, successor: target.name };
    if (scope !== "all" || await retireBranch(source.clone, retirement, caller)) return { records, isNew };
  }
  throw new Failure(`${source.name} keeps changing, so it was merged but not retired`, {
    hint: "Run this again.",
  });
}

/** Takes over the items whose home was a deleted branch. Returns false if there were none. */
async function adoptFrom(deletedBranch: string, target: BranchStore, caller: Caller): Promise<boolean> {
  // The first of these is the target itself.
  const questionnaires = await new QuestionnaireReader({ store: target }).all();
  const others = questionnaires.slice(1).map(({ store, view }) => ({
    name: store.name!,
    records: view.live,
  }));
  let isAdopted = false;
  await target.editExclusively({
    subject: "adopt the items of a deleted branch",
    decide(before) {
      const records = adoptItems({ name: target.name, records: before }, deletedBranch, others);
      isAdopted = records !== before;
      return records;
    },
  }, caller);
  return isAdopted;
}

/** Returns the flags that make a command, run in the user's folder, act on this data branch. */
async function flagsToSelect({ repository, clone, isSetUp }: BranchLayout, name: string): Promise<string[]> {
  if (!isSetUp) return ["-C", (await worktreeOn(repository, name))?.top ?? `<a worktree on ${name}>`];
  const current = await currentBranch(repository);
  const inUse = current?.startsWith(DATA_PREFIX) ? current : await dataBranchFor(clone, current);
  return inUse === name ? [] : ["--branch", name];
}

/** Returns the data branches that a request means. `sourceCode` is undefined if no trace of that branch is left. */
async function resolveBranches(
  layout: BranchLayout,
  request: ReconcileRequest,
): Promise<{ sourceCode: string | undefined; sourceName: string; targetName: string }> {
  const { repository, defaultBranch } = layout;
  const into = request.into ?? await currentBranch(repository) ?? defaultBranch;
  const targetCode = await codeBranchNamed(layout, into);
  if (targetCode === undefined) throw unknownBranch(into);
  const sourceCode = await codeBranchNamed(layout, request.source);
  if (sourceCode === targetCode) {
    throw new Refusal(`${request.source} cannot be reconciled into itself`, {
      hint: "Run this on the branch that takes the merge, or name that branch with --into.",
    });
  }
  const sourceName = DATA_PREFIX + (sourceCode ?? withoutPrefix(request.source));
  if (request.retire) await refuseRetirement(layout, sourceName);
  const targetName = await receivingBranch(layout, targetCode, sourceName);
  return { sourceCode, sourceName, targetName };
}

/** Does the work of `reconcile`, in the clone that `layout` names. */
async function reconcileIn(
  layout: BranchLayout,
  caller: Caller,
  request: ReconcileRequest,
): Promise<Reconciled> {
  const { remote, defaultBranch } = layout;
  const { retire = false } = request;
  const { sourceCode, sourceName, targetName } = await resolveBranches(layout, request);
  const created = !await dataBranchExists(layout, targetName);
  const emptyResult: Reconciled = {
    source: sourceName,
    target: targetName,
    outcome: "shared",
    created: false,
    retired: false,
    published: remote !== null,
    added: { questions: 0, answers: 0, thoughts: 0, conflicts: 0 },
    leftOnSource: [],
    duplicates: [],
    syncCommand: "idd sync",
  };
  if (sourceName === targetName) return emptyResult;
  if (!await dataBranchExists(layout, sourceName)) {
    // The source may have been deleted while the target still names it as the home of some items.
    const target = created ? undefined : await openPublished(layout, caller, targetName);
    if (target === undefined || !await adoptFrom(sourceName, target, caller)) {
      if (sourceCode === undefined) throw unknownBranch(request.source);
      return emptyResult;
    }
    await updateUserBranch(layout, target);
    return { ...emptyResult, outcome: "adopted" };
  }

  const source = await openPublished(layout, caller, sourceName);
  // The target is published before anything points to it, so that a waiter who follows finds it.
  const target = await openPublished(layout, caller, targetName);
  const before = await target.read();
  // The default branch outlives the branches that merge it in, so its work must not leave with them.
  let scope: HandOverScope = sourceCode === defaultBranch ? "begun" : "unclaimed";
  if (retire) scope = "all";
  const merged = await mergeBranches(source, target, scope, caller);
  if (retire) {
    await adoptFrom(sourceName, target, caller);
    // Anything that this clone queued for the source meanwhile now goes to the target.
    await source.publish(caller);
  } else {
    await updateUserBranch(layout, source);
  }
  await updateUserBranch(layout, target);

  const after = await target.read();
  const records = await allRecordsOf(after);
  const targetFlags = await flagsToSelect(layout, targetName);
  return {
    ...emptyResult,
    outcome: merged.isNew ? "merged" : "up-to-date",
    created,
    retired: retire,
    added: await countReceived(before, after),
    leftOnSource: itemsAt({ name: targetName, records }, sourceName),
    duplicates: likelyDuplicates(records, merged.records).map((pair) => (
      { ...pair, command: commandLine("idd", "archive", pair.archive.id, pair.keep.id, ...targetFlags) }
    )),
    syncCommand: commandLine("idd", "sync", ...targetFlags),
  };
}

/** Fetches, merges the source's questionnaire into the target's, and publishes both. */
export async function reconcile(
  caller: Caller & ProjectLocation,
  request: ReconcileRequest,
): Promise<Reconciled> {
  const layout = await openLayout(requireRepository(caller), caller);
  const { clone } = layout;
  await new BranchStore(clone, "").refresh(caller);
  // Without `idd setup` nobody has agreed to publishing, unless the remote already has questionnaires.
  if (layout.isSetUp || (clone.remote !== undefined && acceptedNames(clone).length > 0)) {
    return reconcileIn(layout, caller, request);
  }
  // Only the user's branches hold the records here. A lasting copy in idd's storage could bring back what the
  // user later removes, so the merge uses a temporary one.
  const folder = host.makeTempFolder("idd-reconcile-");
  try {
    const tempClone = await temporaryClone(folder, { ...clone, remote: undefined });
    return await reconcileIn({ ...layout, remote: null, clone: tempClone }, caller, request);
  } finally {
    host.remove(folder);
  }
}
