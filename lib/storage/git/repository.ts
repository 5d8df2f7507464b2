// Finds a repository, its worktrees and its refs by reading the files that gitrepository-layout(5) describes.
// Starting git for this would take longer than most commands do in all.
import { host } from "../../host/mod.ts";
import { basename, dirname, join, resolve } from "../../host/path.ts";
import { filePath } from "../../model/format/files.ts";
import { exists, readLine } from "../files.ts";
import type { Repository } from "./run.ts";
import { OFFLINE, tryGit } from "./run.ts";
import { pathIn } from "../paths.ts";
import { isServerNamed, serverFolderName } from "../server/variables.ts";

export type { Repository };

/** The data branch for the code branch `main` is `idd-main`. */
export const DATA_PREFIX = "idd-";

export function bareRepositoryAt(gitDir: string): Repository {
  return { top: undefined, gitDir, commonDir: gitDir };
}

/** Returns the repository if the folder is the top of a checkout, or is a bare repository. */
export function repositoryAt(folder: string): Repository | undefined {
  const dotGit = join(folder, ".git");
  const kind = host.stat(dotGit)?.kind;
  if (kind === undefined) {
    const isGitFolder = ["HEAD", "objects", "refs"].every((name) => exists(join(folder, name)));
    return isGitFolder && basename(folder) !== ".git" ? bareRepositoryAt(folder) : undefined;
  }
  // In a linked worktree or a submodule, `.git` is a file that names the git folder.
  const target = kind === "file" ? resolve(folder, readLine(dotGit)?.replace(/^gitdir: /, "") ?? "") : dotGit;
  if (!exists(join(target, "HEAD"))) return undefined;
  const gitDir = host.realPath(target);
  const commonDir = resolve(gitDir, readLine(join(gitDir, "commondir")) ?? ".");
  return { top: folder, gitDir, commonDir };
}

/** Returns the repository that the folder is in, at any depth. */
export function findRepository(folder: string): Repository | undefined {
  const parent = dirname(folder);
  return repositoryAt(folder) ?? (parent === folder ? undefined : findRepository(parent));
}

/** Whether the repository is a checkout that reaches a team server with a token, in place of a git remote. */
export function usesServer({ top }: Repository): boolean {
  return top !== undefined && isServerNamed();
}

/** Returns the folder that holds a folder for each team server and token that the clone has used. */
export function serverCopiesFolder({ commonDir }: Repository): string {
  return pathIn(join(commonDir, "idd"), "servers/");
}

/**
 * Returns idd's folder inside the git folder. All worktrees of a clone share it. What comes from a team server has a
 * folder of its own in there, so that it never mixes with what the clone publishes to a git remote.
 */
export function cloneFolder(repository: Repository): string {
  if (usesServer(repository)) return join(serverCopiesFolder(repository), serverFolderName());
  return join(repository.commonDir, "idd");
}

/** Returns the top of the main worktree, or the git folder if that cannot be told. */
export function mainCheckout({ top, gitDir, commonDir }: Repository): string {
  if (basename(commonDir) === ".git") return dirname(commonDir);
  return gitDir === commonDir && top !== undefined ? top : commonDir;
}

/** Returns the top of the linked worktree that has this git folder, unless it has been deleted. */
function linkedWorktreeTop(gitDir: string): string | undefined {
  const dotGit = readLine(join(gitDir, "gitdir"));
  if (dotGit === undefined) return undefined;
  const top = dirname(resolve(gitDir, dotGit));
  return exists(top) ? host.realPath(top) : undefined;
}

/** This is false for a copy of a worktree: it points to the original's repository, which does not point back. */
export function isLinkedBothWays({ top, gitDir, commonDir }: Repository): boolean {
  return gitDir === commonDir || linkedWorktreeTop(gitDir) === top;
}

/** Returns the git folder of each linked worktree. */
export function worktreeEntries({ commonDir }: Repository): string[] {
  const folder = join(commonDir, "worktrees");
  return exists(folder) ? host.listFolder(folder).map((entry) => join(folder, entry)) : [];
}

/** Returns the folders where git expects the repository's checkouts, the main one first. */
export function checkoutFolders(repository: Repository): string[] {
  const linked = worktreeEntries(repository).flatMap((entry) => linkedWorktreeTop(entry) ?? []);
  return [mainCheckout(repository), ...linked];
}

/** Returns the checkouts that exist and still belong to the repository, the main one first. */
export function listWorktrees(repository: Repository): Repository[] {
  const belongs = (found: Repository) =>
    found.top !== undefined && found.commonDir === repository.commonDir && isLinkedBothWays(found);
  return checkoutFolders(repository).flatMap((folder) => repositoryAt(folder) ?? []).filter(belongs);
}

/** Whether the commit is a questionnaire, which has a page file. Returns undefined if a partial clone cannot tell. */
export async function holdsPage(repository: Repository, commit: string): Promise<boolean | undefined> {
  const listing = await askGit(repository, ["ls-tree", "--full-tree", commit, "--", filePath("page")]);
  return listing === undefined ? undefined : listing !== "";
}

/** Runs git without the network. */
function askGit(repository: Repository, args: string[]): Promise<string | undefined> {
  return tryGit(repository, args, OFFLINE);
}

/** Reftable is git's newer, binary storage for refs. Only git itself can read it. */
const usesReftable = ({ commonDir }: Repository): boolean => exists(join(commonDir, "reftable"));

/** Returns the name of the branch that is checked out, or undefined on a detached HEAD. */
export async function currentBranch(repository: Repository): Promise<string | undefined> {
  const head = usesReftable(repository)
    ? await askGit(repository, ["symbolic-ref", "--quiet", "HEAD"])
    : readLine(join(repository.gitDir, "HEAD"));
  return /^(?:ref: )?refs\/heads\/(.+)/.exec(head ?? "")?.[1];
}

/** Adds a loose ref, which is a file of its own, to `refs`. If `ref` is a folder, it adds all the refs in it. */
function addLooseRefs(refs: Map<string, string>, commonDir: string, ref: string): void {
  const path = join(commonDir, ref);
  if (host.stat(path)?.kind === "folder") {
    for (const entry of host.listFolder(path)) addLooseRefs(refs, commonDir, `${ref}/${entry}`);
  } else if (!ref.endsWith(".lock")) {
    const commit = readLine(path);
    if (commit !== undefined && /^[0-9a-f]{40,64}$/.test(commit)) refs.set(ref, commit);
  }
}

/** Adds the refs with a prefix from lines of `<commit> <ref>`, unless `refs` has them already. */
function addListedRefs(refs: Map<string, string>, listing: string | undefined, prefix: string): void {
  // The listing may have many thousands of lines, so it is searched instead of split.
  const text = `\n${listing ?? ""}\n`;
  let space = text.indexOf(` ${prefix}`);
  while (space !== -1) {
    const commit = text.slice(text.lastIndexOf("\n", space) + 1, space);
    const ref = text.slice(space + 1, text.indexOf("\n", space));
    if (!refs.has(ref)) refs.set(ref, commit);
    space = text.indexOf(` ${prefix}`, space + 1);
  }
}

function relativeTo(folder: string, refs: ReadonlyMap<string, string>): Map<string, string> {
  return new Map([...refs].map(([ref, commit]) => [ref.slice(folder.length), commit]));
}

/** Returns the commit of each ref in a folder such as `refs/heads/`, by its name there. Names must have the prefix. */
export async function readRefs(
  repository: Repository,
  folder: string,
  prefix = "",
): Promise<Map<string, string>> {
  if (!usesReftable(repository)) return readRefFiles(repository, folder, prefix);
  const refs = new Map<string, string>();
  const listing = await askGit(repository, ["for-each-ref", "--format=%(objectname) %(refname)", folder]);
  addListedRefs(refs, listing, folder + prefix);
  return relativeTo(folder, refs);
}

/** Like `readRefs`, for a repository that is known to keep its refs in files, as idd's data repository does. */
export function readRefFiles({ commonDir }: Repository, folder: string, prefix = ""): Map<string, string> {
  const refs = new Map<string, string>();
  // Git packs a ref before it removes the loose file, so reading the loose ones first never misses a ref.
  for (const entry of host.listFolder(join(commonDir, folder))) {
    if (entry.startsWith(prefix)) addLooseRefs(refs, commonDir, folder + entry);
  }
  addListedRefs(refs, readLine(join(commonDir, "packed-refs")), folder + prefix);
  return relativeTo(folder, refs);
}

/** Returns the commit of one ref, given its full name. */
export async function readRef(repository: Repository, ref: string): Promise<string | undefined> {
  const loose = new Map<string, string>();
  addLooseRefs(loose, repository.commonDir, ref);
  if (loose.has(ref)) return loose.get(ref);
  const name = ref.slice(ref.lastIndexOf("/") + 1);
  const refs = await readRefs(repository, ref.slice(0, -name.length), name);
  return refs.get(name);
}

/** Whether git knows the branch, either locally or on `remote`. */
export async function branchExists(
  repository: Repository,
  remote: string | null | undefined,
  name: string,
): Promise<boolean> {
  if (await readRef(repository, `refs/heads/${name}`) !== undefined) return true;
  if (typeof remote !== "string") return false;
  return await readRef(repository, `refs/remotes/${remote}/${name}`) !== undefined;
}

/** Returns the names of the local branches, and of the remotes' branches as they were last fetched. */
export async function branchNames(repository: Repository): Promise<Set<string>> {
  const tracking = await readRefs(repository, "refs/remotes/");
  const local = await readRefs(repository, "refs/heads/");
  const withoutRemote = [...tracking.keys()].map((name) => name.replace(/^[^/]+\//, ""));
  return new Set([...local.keys(), ...withoutRemote]);
}

/** Returns the tips of the `idd-*` branches by name: the local ones, or a remote's as they were last fetched. */
export function dataBranchTips(repository: Repository, remote?: string): Promise<Map<string, string>> {
  return readRefs(repository, remote === undefined ? "refs/heads/" : `refs/remotes/${remote}/`, DATA_PREFIX);
}
