// Merging one branch's questionnaire into another's. Every step can be repeated, so a killed run is run again.
import { Failure, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { NO_RECORDS } from "../../model/format/files.ts";
import { isImagePath } from "../../model/records/images.ts";
import type { Change } from "../../model/operations/operations.ts";
import type { Records } from "../../model/records/types.ts";
import { Reading } from "../../project/find.ts";
import {
  type Caller,
  dataBranchFor,
  type ProjectLocation,
  requireRepository,
} from "../../project/project.ts";
import { createDataBranch } from "../../setup/setup.ts";
import { growth, type Synced } from "../../sync/sync.ts";
import { BranchStore } from "../../storage/branch/branch_store.ts";
import { mergeBase, readBase } from "../../storage/branch/commits.ts";
import { currentBranch, DATA_PREFIX } from "../../storage/git/repository.ts";
import { git } from "../../storage/git/run.ts";
import { acceptedNames, localRef, readSnapshot, viewOf } from "../../storage/branch/snapshot.ts";
import { UserBranch, worktreeOn } from "../../storage/folder/user_branch.ts";
import type { View } from "../../storage/view.ts";
import { copyFromUser, copyToUser, headOf } from "../../storage/folder/worktree.ts";
import {
  type Arrangement,
  arrangementOf,
  cloneIn,
  commandLine,
  dataBranchExists,
  receivingBranch,
  userTip,
} from "./arrangement.ts";
import { type Duplicate, likelyDuplicates } from "./duplicates.ts";
import { adoptItems, type Giving, handOver, itemsAt, takeIn } from "./homes.ts";
import { codeBranchNamed, unknownBranch, withoutPrefix } from "./names.ts";
import { refuseRetirement, retireBranch } from "./retire.ts";

interface Request {
  source: string;
  into?: string;
  /** Delete the source's questionnaire afterwards. */
  retire?: boolean;
}

export interface Reconciled {
  /** The data branches. */
  source: string;
  target: string;
  /** `shared`: the source has no questionnaire apart from the target's. `adopted`: it had one, which is gone. */
  outcome: "merged" | "up-to-date" | "shared" | "adopted";
  /** Whether the target's data branch had to be made. */
  created: boolean;
  /** Whether the source's was deleted. */
  retired: boolean;
  published: boolean;
  /** What is new in the target. */
  added: Synced["received"];
  /** The open questions and unhandled items that only the source offers to agents. */
  leftOnSource: string[];
  duplicates: (Duplicate & { command: string })[];
  /** The line that publishes what `archive` changes. */
  syncCommand: string;
}

/** Each further round means that somebody wrote to the source while it was being retired. */
const MOST_ROUNDS = 20;

/** A data branch with all that this clone holds of it published. It is made if there is none. */
async function openPublished(arrangement: Arrangement, caller: Caller, name: string): Promise<BranchStore> {
  const { clone, repository, isSetUp } = arrangement;
  const store = new BranchStore(clone, name);
  if (await userTip(arrangement, name) !== undefined) {
    const branch = new UserBranch(clone, name, await worktreeOn(repository, name));
    if (!isSetUp && clone.remote === undefined) {
      await branch.commit(caller);
      await copyFromUser(clone, await headOf(repository, name), localRef(name));
    }
    await branch.publish(caller);
  } else if (!await dataBranchExists(arrangement, name)) await createDataBranch(clone, name);
  await store.refresh(caller, Date.now() - clone.openedAt);
  await store.publish(caller);
  return store;
}

/** The user's own branch follows what was published. Without `setup` it is the questionnaire, so it is made. */
async function updateUserBranch(arrangement: Arrangement, { clone, name }: BranchStore): Promise<void> {
  if (await userTip(arrangement, name) === undefined) {
    if (arrangement.isSetUp) return;
    const { commit } = (await readSnapshot(clone, name))!;
    await copyToUser(clone, commit);
    await git(clone.repository, ["update-ref", `refs/heads/${name}`, commit, ""]);
  }
  await new UserBranch(clone, name, await worktreeOn(clone.repository, name)).follow();
}

const wholeOf = async (view: View | Promise<View>): Promise<Records> => (await view).including("all");

/**
 * Hands the source's items over, and commits the merge on the target with both tips as parents. Gives the source as
 * it was merged; undefined if another clone has retired it meanwhile.
 */
async function mergeOnce(source: BranchStore, target: BranchStore, giving: Giving, caller: Caller) {
  const { clone, name } = source;
  const { own } = clone;
  const receiver = { name: target.name, records: await wholeOf(target.read()) };
  await source.editExclusively({
    subject: "hand over open items",
    decide: (records) => handOver({ name, records }, receiver, giving),
  }, caller);
  const snapshot = await readSnapshot(clone, name);
  if (snapshot === undefined) return undefined;
  const { commit } = snapshot;
  const records = await wholeOf(viewOf(clone, name, snapshot, "all"));
  const base = await mergeBase(own, commit, (await readSnapshot(clone, target.name))!.commit);
  if (base === commit) return { commit, records, isNew: false };
  const shared = await readBase(own, base);
  const decide: Change["decide"] = (before, remark) => {
    const merged = takeIn({ name, records }, { name: target.name, records: before }, shared);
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

/** With `giving` "all", the source is deleted once the target holds its tip. */
async function merge(source: BranchStore, target: BranchStore, giving: Giving, caller: Caller) {
  let records = NO_RECORDS;
  let isNew = false;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const merged = await mergeOnce(source, target, giving, caller);
    if (merged === undefined) return { records, isNew };
    records = merged.records;
    isNew ||= merged.isNew;
    const retirement = { name: source.name, commit: merged.commit, heir: target.name };
    if (giving !== "all" || await retireBranch(source.clone, retirement, caller)) return { records, isNew };
  }
  throw new Failure(`${source.name} keeps changing, so it was merged but not retired`, {
    hint: "Run this again.",
  });
}

/** Takes over what a deleted branch had kept. False if there was nothing. */
async function adoptFrom(gone: string, target: BranchStore, caller: Caller): Promise<boolean> {
  const others = (await new Reading({ store: target }).all()).slice(1)
    .map(({ store, view }) => ({ name: store.name!, records: view.live }));
  let isAdopted = false;
  await target.editExclusively({
    subject: "adopt the items of a deleted branch",
    decide(before) {
      const records = adoptItems({ name: target.name, records: before }, gone, others);
      isAdopted = records !== before;
      return records;
    },
  }, caller);
  return isAdopted;
}

/** The options that make a command, run where the user is, act on the target. */
async function placeOf({ repository, clone, isSetUp }: Arrangement, name: string): Promise<string[]> {
  if (!isSetUp) return ["-C", (await worktreeOn(repository, name))?.top ?? `<a worktree on ${name}>`];
  const current = await currentBranch(repository);
  const inUse = current?.startsWith(DATA_PREFIX) ? current : await dataBranchFor(clone, current);
  return inUse === name ? [] : ["--branch", name];
}

async function reconcileIn(arrangement: Arrangement, caller: Caller, request: Request): Promise<Reconciled> {
  const { repository, remote, defaultBranch } = arrangement;
  const { retire = false } = request;
  const into = request.into ?? await currentBranch(repository) ?? defaultBranch;
  const targetCode = await codeBranchNamed(arrangement, into);
  if (targetCode === undefined) throw unknownBranch(into);
  const sourceCode = await codeBranchNamed(arrangement, request.source);
  if (sourceCode === targetCode) {
    throw new Refusal(`${request.source} cannot be reconciled into itself`, {
      hint: "Run this on the branch that takes the merge, or name that branch with --into.",
    });
  }
  const sourceName = DATA_PREFIX + (sourceCode ?? withoutPrefix(request.source));
  if (retire) await refuseRetirement(arrangement, sourceName);
  const targetName = await receivingBranch(arrangement, targetCode, sourceName);
  const created = !await dataBranchExists(arrangement, targetName);
  const nothing: Reconciled = {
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
  if (sourceName === targetName) return nothing;
  if (!await dataBranchExists(arrangement, sourceName)) {
    const target = created ? undefined : await openPublished(arrangement, caller, targetName);
    if (target === undefined || !await adoptFrom(sourceName, target, caller)) {
      if (sourceCode === undefined) throw unknownBranch(request.source);
      return nothing;
    }
    await updateUserBranch(arrangement, target);
    return { ...nothing, outcome: "adopted" };
  }

  const source = await openPublished(arrangement, caller, sourceName);
  // The target is published before anything points to it, so that a waiter who follows finds it.
  const target = await openPublished(arrangement, caller, targetName);
  const before = await target.read();
  // The default branch outlives the branches that merge it in, so its work must not leave with them.
  const giving = retire ? "all" : sourceCode === defaultBranch ? "begun" : "unclaimed";
  const merged = await merge(source, target, giving, caller);
  if (retire) {
    await adoptFrom(sourceName, target, caller);
    // What this clone recorded for the source meanwhile.
    await source.publish(caller);
  } else await updateUserBranch(arrangement, source);
  await updateUserBranch(arrangement, target);

  const after = await target.read();
  const records = await wholeOf(after);
  const place = await placeOf(arrangement, targetName);
  return {
    ...nothing,
    outcome: merged.isNew ? "merged" : "up-to-date",
    created,
    retired: retire,
    added: await growth(before, after),
    leftOnSource: itemsAt({ name: targetName, records }, sourceName),
    duplicates: likelyDuplicates(records, merged.records).map((pair) => (
      { ...pair, command: commandLine("idd", "archive", pair.archive.id, pair.keep.id, ...place) }
    )),
    syncCommand: commandLine("idd", "sync", ...place),
  };
}

export async function reconcile(caller: Caller & ProjectLocation, request: Request): Promise<Reconciled> {
  const arrangement = await arrangementOf(requireRepository(caller), caller);
  const { clone } = arrangement;
  await new BranchStore(clone, "").refresh(caller);
  // Without `setup` nobody chose to publish, unless questionnaires are on the remote already.
  if (arrangement.isSetUp || (clone.remote !== undefined && acceptedNames(clone).length > 0)) {
    return reconcileIn(arrangement, caller, request);
  }
  // The user's branches are then all there is, and a copy that idd kept could bring back what they remove.
  const folder = host.makeTempFolder("idd-reconcile-");
  try {
    const passing = await cloneIn(folder, { ...clone, remote: undefined });
    return await reconcileIn({ ...arrangement, remote: null, clone: passing }, caller, request);
  } finally {
    host.remove(folder);
  }
}
