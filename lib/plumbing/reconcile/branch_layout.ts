// Describes where a repository keeps its data branches. After `idd setup`, idd manages them and the clone's
// settings say where. Without it the user manages them with git, and the remote and the default branch are
// inferred.
import { shellWord } from "../../model/text/text.ts";
import { openUpgradedClone } from "../../project/upgrade.ts";
import { dataBranches } from "../../storage/branch/read_branch.ts";
import type { Clone } from "../../storage/clone.ts";
import { ensureDataRepository } from "../../storage/git/data_repository.ts";
import { fetchedTips } from "../../storage/remote/fetched_refs.ts";
import { branchExists, DATA_PREFIX, readRef, type Repository } from "../../storage/git/repository.ts";
import { gitConfig, tryGit } from "../../storage/git/run.ts";
import { remoteName } from "../../storage/remote/remote.ts";
import type { Setup } from "../../storage/settings.ts";
import type { Task } from "../../storage/task.ts";
import { worktreeOn } from "../../storage/folder/user_branch.ts";
import { pathIn } from "../../storage/paths.ts";

/** A repository's remote and default branch, and who manages its data branches. */
export interface BranchLayout extends Setup {
  repository: Repository;
  clone: Clone;
  /** Whether `idd setup` has run. Only then does a branch with no questionnaire use the default branch's. */
  isSetUp: boolean;
}

/** Returns the layout of a clone that is already open. */
export async function layoutOfClone(clone: Clone): Promise<BranchLayout> {
  const { repository, defaultBranch } = clone;
  if (defaultBranch === undefined) return inferLayout(clone);
  return { repository, clone, remote: await remoteName(clone) ?? null, defaultBranch, isSetUp: true };
}

/** Opens a repository's clone, migrating it if necessary, and returns its layout. */
export async function openLayout(repository: Repository, task: Task): Promise<BranchLayout> {
  return layoutOfClone(await openUpgradedClone(repository, task));
}

/** Returns a copy of the clone that keeps idd's state and objects in `folder`, starting with none. */
export async function temporaryClone(folder: string, clone: Clone): Promise<Clone> {
  const gitDir = pathIn(folder, "repository.git");
  const copy = { ...clone, folder, dataRepository: { top: undefined, gitDir, commonDir: gitDir } };
  await ensureDataRepository(copy);
  return copy;
}

async function inferLayout(clone: Clone): Promise<BranchLayout> {
  const { repository } = clone;
  const remote = (await gitConfig(repository)).has("remote.origin.url") ? "origin" : null;
  const head = await tryGit(repository, ["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
  const exists = async (name: string) =>
    await branchExists(repository, remote, name) || branchExists(repository, remote, DATA_PREFIX + name);
  let defaultBranch = head?.slice("refs/remotes/origin/".length);
  defaultBranch ??= !await exists("main") && await exists("master") ? "master" : "main";
  return {
    remote,
    defaultBranch,
    repository,
    clone: { ...clone, remote: remote ?? undefined },
    isSetUp: false,
  };
}

/**
 * Returns the tip of a data branch that the user manages with git, or undefined if there is none. After
 * `idd setup`, such a branch counts only while it is checked out.
 */
export async function userTip(
  { repository, isSetUp }: BranchLayout,
  name: string,
): Promise<string | undefined> {
  if (isSetUp && await worktreeOn(repository, name) === undefined) return undefined;
  return readRef(repository, `refs/heads/${name}`);
}

/** Returns whether a data branch exists, in this clone or, as of the last fetch, on the remote. */
export async function dataBranchExists(layout: BranchLayout, name: string): Promise<boolean> {
  const { clone, isSetUp, remote } = layout;
  if (isSetUp) return (await dataBranches(clone)).includes(name);
  return await userTip(layout, name) !== undefined ||
    (remote !== null && (await fetchedTips(clone)).has(name));
}

/** Returns the data branch that receives `source` when code is merged into `codeBranch`. It may not exist yet. */
export async function receivingBranch(
  layout: BranchLayout,
  codeBranch: string | null,
  source: string,
): Promise<string> {
  const { defaultBranch, isSetUp } = layout;
  const own = DATA_PREFIX + (codeBranch ?? defaultBranch);
  const shared = DATA_PREFIX + defaultBranch;
  return isSetUp && source === shared && !await dataBranchExists(layout, own) ? shared : own;
}

/** Quotes a command for the user to paste into a shell. Git allows `$`, `;` and quotes in a branch's name. */
export function commandLine(...words: string[]): string {
  return words.map(shellWord).join(" ");
}

/** Returns the command that publishes a data branch's commits. */
export function publishCommand({ isSetUp, remote }: BranchLayout, name: string): string {
  return isSetUp
    ? commandLine("idd", "sync", "--branch", name)
    : commandLine("git", "push", remote ?? "origin", name);
}
