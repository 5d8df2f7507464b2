// Where a repository keeps its questionnaires, whether `idd setup` made them or a person did.
import { join } from "../../host/path.ts";
import { shellWord } from "../../model/text/text.ts";
import { currentClone } from "../../project/project.ts";
import { dataBranches } from "../../storage/branch/branches.ts";
import { type Clone, provideOwnRepository } from "../../storage/clone.ts";
import { fetchedTips } from "../../storage/remote/fetched_refs.ts";
import { branchExists, DATA_PREFIX, readRef, type Repository } from "../../storage/git/repository.ts";
import { gitConfig, tryGit } from "../../storage/git/run.ts";
import { remoteName } from "../../storage/remote/remote.ts";
import type { Setup } from "../../storage/settings.ts";
import type { Task } from "../../storage/task.ts";
import { worktreeOn } from "../../storage/folder/user_branch.ts";

export interface Arrangement extends Setup {
  repository: Repository;
  clone: Clone;
  /** Only after `idd setup` do branches without a questionnaire share the default branch's. */
  isSetUp: boolean;
}

export async function arrangementIn(clone: Clone): Promise<Arrangement> {
  const { repository, defaultBranch } = clone;
  if (defaultBranch === undefined) return inferredArrangement(clone);
  return { repository, clone, remote: await remoteName(clone) ?? null, defaultBranch, isSetUp: true };
}

export async function arrangementOf(repository: Repository, task: Task): Promise<Arrangement> {
  return arrangementIn(await currentClone(repository, task));
}

/** The same clone, with an empty repository and state of idd's own in a throwaway folder. */
export async function cloneIn(folder: string, clone: Clone): Promise<Clone> {
  const gitDir = join(folder, "repository.git");
  const other = { ...clone, folder, own: { top: undefined, gitDir, commonDir: gitDir } };
  await provideOwnRepository(other);
  return other;
}

async function inferredArrangement(clone: Clone): Promise<Arrangement> {
  const { repository } = clone;
  const remote = (await gitConfig(repository)).has("remote.origin.url") ? "origin" : null;
  const head = await tryGit(repository, ["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
  const has = async (name: string) =>
    await branchExists(repository, remote, name) || branchExists(repository, remote, DATA_PREFIX + name);
  const defaultBranch = head?.slice("refs/remotes/origin/".length) ??
    (!await has("main") && await has("master") ? "master" : "main");
  return {
    remote,
    defaultBranch,
    repository,
    clone: { ...clone, remote: remote ?? undefined },
    isSetUp: false,
  };
}

/** The commit of a data branch that the user keeps by hand. After `setup`, only one that is checked out counts. */
export async function userTip(
  { repository, isSetUp }: Arrangement,
  name: string,
): Promise<string | undefined> {
  if (isSetUp && await worktreeOn(repository, name) === undefined) return undefined;
  return readRef(repository, `refs/heads/${name}`);
}

export async function dataBranchExists(arrangement: Arrangement, name: string): Promise<boolean> {
  const { clone, isSetUp, remote } = arrangement;
  if (isSetUp) return (await dataBranches(clone)).includes(name);
  return await userTip(arrangement, name) !== undefined ||
    (remote !== null && (await fetchedTips(clone)).has(name));
}

/** The data branch that takes in `source` when code is merged into `codeBranch`. It may not exist yet. */
export async function receivingBranch(
  arrangement: Arrangement,
  codeBranch: string | null,
  source: string,
): Promise<string> {
  const { defaultBranch, isSetUp } = arrangement;
  const own = DATA_PREFIX + (codeBranch ?? defaultBranch);
  const shared = DATA_PREFIX + defaultBranch;
  return isSetUp && source === shared && !await dataBranchExists(arrangement, own) ? shared : own;
}

/** Git allows `$`, `;` and quotes in a branch's name, and these lines are meant to be pasted. */
export function commandLine(...words: string[]): string {
  return words.map(shellWord).join(" ");
}

/** The line that publishes a data branch's commits. */
export function publishLine({ isSetUp, remote }: Arrangement, name: string): string {
  return isSetUp
    ? commandLine("idd", "sync", "--branch", name)
    : commandLine("git", "push", remote ?? "origin", name);
}
