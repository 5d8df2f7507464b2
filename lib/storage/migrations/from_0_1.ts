// Taking over the data branches in the user's repository: those that release 0.1.0 kept there, with their worktrees
// and outboxes, and those that a person made before `setup`. Every step can be repeated, and nothing is removed
// until all of it is in idd's own repository or its queue.
import * as v from "valibot";
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import { AuthorSchema } from "../../model/format/check_file.ts";
import { linkProblems } from "../../model/format/check_links.ts";
import { credentialProblems } from "../../model/text/credentials.ts";
import { deltaBetween } from "../../model/merge/delta.ts";
import { DraftSchema } from "../../model/records/draft.ts";
import { Digest, Time } from "../../model/records/fields.ts";
import { NO_RECORDS } from "../../model/format/files.ts";
import { isOtherFile } from "../../model/format/other_files.ts";
import { findSameQuestion, newQuestion } from "../../model/records/questions.ts";
import type { Records } from "../../model/records/types.ts";
import { dataBranches, localTips, readBranch } from "../branch/read_branch.ts";
import { flatName, oldFlatName } from "../branch/branch_names.ts";
import { type Clone, ensureDataRepository, oldSetupLock, openClone } from "../clone.ts";
import { fetchedRef } from "../remote/fetched_refs.ts";
import { validRecords } from "../decode.ts";
import { carriedFiles, mergeBase, readAllRecords, readRecordsOrNone } from "../branch/commits.ts";
import { adoptTip } from "../remote/accept_tips.ts";
import { exists, readState } from "../files.ts";
import { Folder } from "../folder/folder.ts";
import { readTree } from "../git/objects.ts";
import { markKey } from "../git/remote_config.ts";
import {
  currentBranch,
  DATA_PREFIX,
  dataBranchTips,
  holdsPage,
  listWorktrees,
  mainCheckout,
  worktreeEntries,
} from "../git/repository.ts";
import { git, gitConfig, type Repository, tryGit } from "../git/run.ts";
import { withLock } from "../lock.ts";
import { outboxIn } from "../branch/outbox.ts";
import { placeProblems } from "../branch/outbox_check.ts";
import { SCRATCH_REFS } from "../branch/packing.ts";
import { enqueue, enqueueFirst, newOperation } from "../branch/queue.ts";
import { updateSettings } from "../settings.ts";
import { acceptedSnapshot, acceptedTip, localRef, saveSnapshot } from "../branch/snapshot.ts";
import { attempt, type Task } from "../task.ts";
import { worktreeOn } from "../folder/user_branch.ts";
import { copyFromUser, reviewEdits } from "../folder/worktree.ts";

const oldWorktree = (repository: Repository, name: string): string =>
  join(mainCheckout(repository), ".idd", oldFlatName(name));

/** Starts from a commit that the user's git has fetched, so that the branch can be read without the remote. */
async function seedSnapshot(clone: Clone, name: string, commit: string, wasWritten: boolean): Promise<void> {
  if (acceptedTip(clone, name) !== undefined) return;
  await attempt(async () => {
    await copyFromUser(clone, commit, fetchedRef(name));
    await adoptTip(clone, name, commit);
    saveSnapshot(clone, name, { ...(await acceptedSnapshot(clone, name))!, wasWritten });
  });
}

export async function seedFromTracking(clone: Clone): Promise<void> {
  for (
    const [name, tip] of clone.remote === undefined
      ? []
      : await dataBranchTips(clone.repository, clone.remote)
  ) {
    if (await holdsPage(clone.repository, tip)) await seedSnapshot(clone, name, tip, false);
  }
}

/** The last commit of the branch that is known to be on the remote. */
async function publishedCommit({ repository, folder, remote }: Clone, name: string, head: string) {
  const noted = readState<{ published?: string }>(join(folder, "published", `${oldFlatName(name)}.json`))
    ?.published;
  return await mergeBase(repository, head, noted) ??
    await mergeBase(repository, head, (await dataBranchTips(repository, remote)).get(name));
}

/** The branch's records with what its worktree has not committed. */
async function recordsOf({ repository }: Clone, name: string, head: string, task: Task): Promise<Records> {
  const root = (await worktreeOn(repository, name))?.top ?? oldWorktree(repository, name);
  const tree = await readTree(repository, head);
  if (!exists(join(root, "idd"))) return readAllRecords(repository, tree);
  const folder = new Folder(root);
  const committed = await readRecordsOrNone(repository, tree);
  const inspection = await folder.locked(() => folder.inspect("all", { allowIncomplete: true }));
  const found = inspection.records.page === NO_RECORDS.page
    ? { ...inspection.records, page: committed.page }
    : inspection.records;
  const records = inspection.problems.length > 0 ? found : await reviewEdits(folder, committed, found, task);
  const problems = [...inspection.problems, ...linkProblems(records)].map((problem) => `${root}: ${problem}`);
  return validRecords({ records, problems });
}

async function takeOverBranch(clone: Clone, name: string, head: string, task: Task): Promise<void> {
  const { repository, dataRepository } = clone;
  const isLocal = clone.remote === undefined;
  const localTip = (await localTips(clone)).get(name);
  let base = isLocal ? head : await publishedCommit(clone, name, head);
  await copyFromUser(clone, head, `${SCRATCH_REFS}${flatName(name)}`);
  if (localTip !== undefined && isLocal) base = await mergeBase(dataRepository, head, localTip);
  else if (!isLocal && base !== undefined) await seedSnapshot(clone, name, base, true);
  const [from, to] = await Promise.all([readTree(repository, base), readTree(repository, head)]);
  let before = await readRecordsOrNone(repository, from);
  const after = await recordsOf(clone, name, head, task).catch((error) => {
    // The clone joined while the remote was damaged, and has added nothing.
    if (!isLocal && base === head && before === NO_RECORDS) return before;
    throw error instanceof Failure && error.problems
      ? new Failure(error.problems, {
        code: error.code,
        hint: "Correct these files, so that idd can take them over.",
      })
      : error;
  });
  if (isLocal && localTip === undefined && before !== NO_RECORDS) {
    await git(dataRepository, ["update-ref", localRef(name), head]);
  }
  if (!isLocal && acceptedTip(clone, name) === undefined) before = NO_RECORDS;
  const delta = deltaBetween(before, after);
  const files = carriedFiles(before === NO_RECORDS ? new Map() : from, to, new Map());
  const isNews = JSON.stringify(delta.before) !== JSON.stringify(delta.after) ||
    Object.keys(files!).length > 0;
  if (isNews && after !== NO_RECORDS) enqueueFirst(clone, name, { kind: "edit", delta, files });
}

/** Gives their commits, by name. */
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

const OldOutboxFile = v.strictObject({
  branch: v.pipe(v.string(), v.startsWith(DATA_PREFIX)),
  drafts: v.pipe(v.array(DraftSchema), v.nonEmpty()),
  askedBy: AuthorSchema,
  time: Time,
  replaces: v.optional(Digest),
});

async function takeOverOutboxes(clone: Clone, task: Task): Promise<void> {
  const folders = listWorktrees(clone.repository).map(({ top }) => outboxIn(top!));
  const names = await dataBranches(clone);
  for (
    const path of folders.flatMap((folder) => host.listFolder(folder).map((file) => join(folder, file)))
      .sort()
  ) {
    if (!path.endsWith(".json") || (await placeProblems(path)).length > 0) continue;
    await attempt(async () => {
      const file = v.safeParse(OldOutboxFile, readState(path));
      if (!file.success || credentialProblems(file.output).length > 0) return;
      const { drafts, askedBy, time, replaces } = file.output;
      const now = new Date(time);
      const branch = names.includes(file.output.branch)
        ? file.output.branch
        : DATA_PREFIX + clone.defaultBranch;
      const records = await (await readBranch(clone, branch)).including("all");
      const questions = drafts.map((draft) =>
        findSameQuestion(records, draft) ?? newQuestion(records.page.branchHash, draft, now)
      );
      enqueue(clone, branch, newOperation({ kind: "ask", questions, replaces }, askedBy, now));
      host.remove(path);
    }).then((failure) => failure && task.progress(`${path} stays in its outbox: ${failure.message}`));
  }
}

/** Files that somebody left in the old worktree, and that no commit holds. */
async function keepStrayFiles(
  clone: Clone,
  name: string,
  head: string,
  root: string,
  task: Task,
): Promise<void> {
  const worktree = { ...clone.repository, top: root, gitDir: clone.repository.commonDir };
  const env = { GIT_INDEX_FILE: join(clone.folder, "upgrade.index") };
  const aside = join(clone.folder, "kept", flatName(name));
  await git(worktree, ["read-tree", head], { env });
  const listed = await git(worktree, ["ls-files", "-z", "--others", "--modified"], { env });
  const strays = listed.split("\0").filter((path) =>
    path !== "" && isOtherFile(path) && !/^tmp\/idd\/(?!unfinished-)/.test(path) && exists(join(root, path))
  );
  for (const path of strays) {
    host.makeFolder(dirname(join(aside, path)));
    host.rename(join(root, path), join(aside, path));
  }
  host.remove(env.GIT_INDEX_FILE);
  if (strays.length > 0) task.progress(`files in ${root} that are no records have moved to ${aside}`);
}

/** A branch that the user has checked out somewhere of their own stays theirs. */
async function removeOldBranch(clone: Clone, name: string, head: string, task: Task): Promise<void> {
  const { repository } = clone;
  const root = oldWorktree(repository, name);
  const trash = join(dirname(root), ".removed");
  const entryTrash = join(clone.folder, "removed");
  if (exists(root)) {
    await keepStrayFiles(clone, name, head, root, task);
    // In one step, so that a later run never takes a half-removed worktree for the questionnaire.
    host.remove(trash);
    host.rename(root, trash);
  }
  host.remove(trash);
  for (const worktree of listWorktrees(repository)) if (await currentBranch(worktree) === name) return;
  for (const gitDir of worktreeEntries(repository)) {
    if (await currentBranch({ ...repository, top: undefined, gitDir }) !== name) continue;
    host.remove(entryTrash);
    host.rename(gitDir, entryTrash);
  }
  host.remove(entryTrash);
  await tryGit(repository, ["config", "--remove-section", `branch.${name}`]);
  await git(repository, ["update-ref", "-d", `refs/heads/${name}`, head]);
}

export async function upgradeClone(repository: Repository, task: Task): Promise<void> {
  const { folder } = openClone(repository);
  await withLock(join(folder, "upgrade.lock"), "the clone's questionnaires", async () => {
    let clone = openClone(repository);
    if (clone.id !== undefined && !exists(oldSetupLock(folder))) return;
    const config = await gitConfig(repository);
    const hasRemote = (name?: string) => config.has(`remote.${name}.url`);
    // Git keeps a branch's upstream right when a remote is renamed, which the settings did not.
    const upstream = config.get(`branch.${DATA_PREFIX}${clone.defaultBranch}.remote`);
    const remote = clone.remote === undefined || !hasRemote(upstream) ? clone.remote : upstream;
    if (hasRemote(remote)) await git(repository, ["config", markKey(remote!), "true"]);
    await updateSettings(repository, (all) => ({ ...all, setup: { ...all.setup!, remote: remote ?? null } }));
    clone = openClone(repository);

    const taken = await takeOverBranches(clone, task);
    await seedFromTracking(clone);
    await takeOverOutboxes(clone, task);
    for (const [name, head] of taken) await removeOldBranch(clone, name, head, task);
    for (const old of ["published", "scratch", "network.lock"]) host.remove(join(folder, old));
    await updateSettings(repository, (all) => ({ id: host.randomHex(16), ...all }));
    host.remove(oldSetupLock(folder));
    const hidden = join(mainCheckout(repository), ".idd");
    if (host.listFolder(hidden).every((name) => name === ".gitignore")) host.remove(hidden);
  }, { waitMs: 600_000, signal: task.signal });
}
