// Upgrades a clone that release 0.1.0 set up. That release kept each data branch in the user's repository, checked out
// under `.idd/`, and had outbox files of another form. Every step is safe to repeat, and nothing is removed until all
// of it is in idd's data repository or its queue.
import * as v from "valibot";
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import { AuthorSchema } from "../../model/format/check_file.ts";
import { isOtherFile } from "../../model/format/other_files.ts";
import { DraftSchema } from "../../model/records/draft.ts";
import { Digest, Time } from "../../model/records/fields.ts";
import { findSameQuestion, newQuestion } from "../../model/records/questions.ts";
import { credentialProblems } from "../../model/text/credentials.ts";
import { flatName } from "../branch/branch_names.ts";
import { outboxIn } from "../branch/outbox.ts";
import { untrustedFileProblems } from "../branch/outbox_check.ts";
import { enqueue, newOperation } from "../branch/queue.ts";
import { dataBranches, readBranch } from "../branch/read_branch.ts";
import { type Clone, openClone } from "../clone.ts";
import { exists, readState } from "../files.ts";
import { markKey } from "../git/remote_config.ts";
import {
  cloneFolder,
  currentBranch,
  DATA_PREFIX,
  listWorktrees,
  mainCheckout,
  worktreeEntries,
} from "../git/repository.ts";
import { git, gitConfig, type Repository, tryGit } from "../git/run.ts";
import { withLock } from "../lock.ts";
import { oldSetupLock, pathIn } from "../paths.ts";
import { updateSettings } from "../settings.ts";
import { attempt, type Task } from "../task.ts";
import { oldWorktreePath, seedFromTracking, takeOverBranches } from "./take_over_branches.ts";

const LOCK_WAIT_MS = 600_000;
/** What release 0.1.0 kept in idd's folder, and no later one uses. */
const OBSOLETE_ENTRIES = ["published", "scratch", "network.lock"];

/** The questions that an agent asked inside a sandbox, as release 0.1.0 left them. */
const OldOutboxFile = v.strictObject({
  branch: v.pipe(v.string(), v.startsWith(DATA_PREFIX)),
  drafts: v.pipe(v.array(DraftSchema), v.nonEmpty()),
  askedBy: AuthorSchema,
  time: Time,
  replaces: v.optional(Digest),
});

/** Queues the questions of an old outbox file, and removes it. A file of any other form is left alone. */
async function queueOldOutboxFile(clone: Clone, path: string, branches: readonly string[]): Promise<void> {
  const file = v.safeParse(OldOutboxFile, readState(path));
  if (!file.success || credentialProblems(file.output).length > 0) return;
  const { drafts, askedBy, time, replaces } = file.output;
  const askedAt = new Date(time);
  const branch = branches.includes(file.output.branch)
    ? file.output.branch
    : DATA_PREFIX + clone.defaultBranch;
  const view = await readBranch(clone, branch);
  const records = await view.including("all");
  const questions = drafts.map((draft) =>
    findSameQuestion(records, draft) ?? newQuestion(records.page.branchHash, draft, askedAt)
  );
  enqueue(clone, branch, newOperation({ kind: "ask", questions, replaces }, askedBy, askedAt));
  host.remove(path);
}

async function takeOverOutboxes(clone: Clone, task: Task): Promise<void> {
  const outboxes = listWorktrees(clone.repository).map(({ top }) => outboxIn(top!));
  const branches = await dataBranches(clone);
  const paths = outboxes.flatMap((outbox) => host.listFolder(outbox).map((file) => join(outbox, file)));
  for (const path of paths.sort()) {
    if (!path.endsWith(".json") || (await untrustedFileProblems(path)).length > 0) continue;
    const failure = await attempt(() => queueOldOutboxFile(clone, path, branches));
    if (failure !== undefined) task.progress(`${path} stays in its outbox: ${failure.message}`);
  }
}

/** Matches the scratch files of an old worktree, except those that hold a change which could not be completed. */
const DISPOSABLE_PATH = /^tmp\/idd\/(?!unfinished-)/;

/** Saves the files that somebody left in the old worktree at `root`, and that no commit holds. */
async function keepStrayFiles(
  clone: Clone,
  name: string,
  head: string,
  root: string,
  task: Task,
): Promise<void> {
  // The worktree's own entry in the repository may be gone, so it is compared with `head` through a temporary index.
  const worktree = { ...clone.repository, top: root, gitDir: clone.repository.commonDir };
  const env = { GIT_INDEX_FILE: join(clone.folder, "upgrade.index") };
  await git(worktree, ["read-tree", head], { env });
  const listing = await git(worktree, ["ls-files", "-z", "--others", "--modified"], { env });
  const strayPaths = listing.split("\0").filter((path) =>
    path !== "" && isOtherFile(path) && !DISPOSABLE_PATH.test(path) && exists(join(root, path))
  );
  const destination = join(pathIn(clone.folder, "kept/"), flatName(name));
  for (const path of strayPaths) {
    host.makeFolder(dirname(join(destination, path)));
    host.rename(join(root, path), join(destination, path));
  }
  host.remove(env.GIT_INDEX_FILE);
  if (strayPaths.length > 0) {
    task.progress(`files in ${root} that are no records have moved to ${destination}`);
  }
}

/**
 * Removes the branch and its old worktree, unless the user has checked the branch out somewhere else. Folders are
 * renamed before they are deleted, so that a later run never takes a half-deleted one for the questionnaire.
 */
async function removeOldBranch(clone: Clone, name: string, head: string, task: Task): Promise<void> {
  const { repository } = clone;
  const root = oldWorktreePath(repository, name);
  const worktreeTrash = join(dirname(root), ".removed");
  const entryTrash = join(clone.folder, "removed");
  if (exists(root)) {
    await keepStrayFiles(clone, name, head, root, task);
    host.remove(worktreeTrash);
    host.rename(root, worktreeTrash);
  }
  host.remove(worktreeTrash);
  for (const worktree of listWorktrees(repository)) {
    if (await currentBranch(worktree) === name) return;
  }
  for (const gitDir of worktreeEntries(repository)) {
    if (await currentBranch({ ...repository, top: undefined, gitDir }) !== name) continue;
    host.remove(entryTrash);
    host.rename(gitDir, entryTrash);
  }
  host.remove(entryTrash);
  await tryGit(repository, ["config", "--remove-section", `branch.${name}`]);
  await git(repository, ["update-ref", "-d", `refs/heads/${name}`, head]);
}

/** Marks the remote that the clone publishes to, and saves its current name. */
async function markRemote(clone: Clone): Promise<void> {
  const { repository } = clone;
  const config = await gitConfig(repository);
  const hasRemote = (name?: string) => config.has(`remote.${name}.url`);
  // When a remote is renamed, git updates a branch's upstream, but the settings of release 0.1.0 kept the old name.
  const upstream = config.get(`branch.${DATA_PREFIX}${clone.defaultBranch}.remote`);
  const remote = clone.remote !== undefined && hasRemote(upstream) ? upstream : clone.remote;
  if (hasRemote(remote)) await git(repository, ["config", markKey(remote!), "true"]);
  await updateSettings(repository, (all) => ({ ...all, setup: { ...all.setup!, remote: remote ?? null } }));
}

async function upgradeIfNeeded(repository: Repository, task: Task): Promise<void> {
  const before = openClone(repository);
  // Another process may have upgraded the clone while this one waited for the lock.
  if (before.id !== undefined && !exists(oldSetupLock(before.folder))) return;
  await markRemote(before);

  const clone = openClone(repository);
  const branches = await takeOverBranches(clone, task);
  await seedFromTracking(clone);
  await takeOverOutboxes(clone, task);

  for (const [name, head] of branches) await removeOldBranch(clone, name, head, task);
  for (const entry of OBSOLETE_ENTRIES) host.remove(join(clone.folder, entry));
  // These two steps mark the upgrade as done.
  await updateSettings(repository, (all) => ({ id: host.randomHex(16), ...all }));
  host.remove(oldSetupLock(clone.folder));
  const oldFolder = join(mainCheckout(repository), ".idd");
  if (host.listFolder(oldFolder).every((name) => name === ".gitignore")) host.remove(oldFolder);
}

export async function upgradeClone(repository: Repository, task: Task): Promise<void> {
  const lock = pathIn(cloneFolder(repository), "upgrade.lock");
  const options = { waitMs: LOCK_WAIT_MS, signal: task.signal };
  await withLock(lock, "the clone's questionnaires", () => upgradeIfNeeded(repository, task), options);
}
