// Finding a repository and reading its refs from the files that gitrepository-layout(5) describes. Starting git
// for this would cost more than most commands do.
import { host } from "../../host/mod.ts";
import { basename, dirname, join, resolve } from "../../host/path.ts";
import { filePath } from "../../model/format/files.ts";
import { exists, readLine } from "../files.ts";
import type { Repository } from "./run.ts";

export type { Repository };

export const DATA_PREFIX = "idd-";

export function repositoryAt(folder: string): Repository | undefined {
  const dotGit = join(folder, ".git");
  const kind = host.stat(dotGit)?.kind;
  if (kind === undefined) {
    const isBare = exists(join(folder, "HEAD")) && exists(join(folder, "objects")) &&
      exists(join(folder, "refs"));
    return isBare && basename(folder) !== ".git"
      ? { top: undefined, gitDir: folder, commonDir: folder }
      : undefined;
  }
  const link = kind === "file" ? resolve(folder, readLine(dotGit)?.replace(/^gitdir: /, "") ?? "") : dotGit;
  if (!exists(join(link, "HEAD"))) return undefined;
  const gitDir = host.realPath(link);
  return { top: folder, gitDir, commonDir: resolve(gitDir, readLine(join(gitDir, "commondir")) ?? ".") };
}

export function findRepository(folder: string): Repository | undefined {
  return repositoryAt(folder) ?? (dirname(folder) === folder ? undefined : findRepository(dirname(folder)));
}

/** Where idd keeps what belongs to this clone and is never synced. */
export function cloneFolder({ commonDir }: Repository): string {
  return join(commonDir, "idd");
}

export function mainCheckout({ top, gitDir, commonDir }: Repository): string {
  if (basename(commonDir) === ".git") return dirname(commonDir);
  return gitDir === commonDir && top !== undefined ? top : commonDir;
}

/** The folder that a linked worktree's entry in the repository points to. */
function linkedFolder(gitDir: string): string | undefined {
  const link = readLine(join(gitDir, "gitdir"));
  const folder = link === undefined ? undefined : dirname(resolve(gitDir, link));
  return folder !== undefined && exists(folder) ? host.realPath(folder) : undefined;
}

/** A copied worktree still points at the original's repository, which does not point back. */
export function isLinkedBothWays({ top, gitDir, commonDir }: Repository): boolean {
  return gitDir === commonDir || linkedFolder(gitDir) === top;
}

export function worktreeEntries({ commonDir }: Repository): string[] {
  const folder = join(commonDir, "worktrees");
  return exists(folder) ? host.listFolder(folder).map((entry) => join(folder, entry)) : [];
}

/** Where the repository's checkouts should be, the main one first. */
export function checkoutFolders(repository: Repository): string[] {
  return [
    mainCheckout(repository),
    ...worktreeEntries(repository).flatMap((entry) => linkedFolder(entry) ?? []),
  ];
}

/** The repository's checkouts that are in good order, the main one first. */
export function listWorktrees(repository: Repository): Repository[] {
  return checkoutFolders(repository)
    .flatMap((folder) => repositoryAt(folder) ?? [])
    .filter((found) =>
      found.top !== undefined && found.commonDir === repository.commonDir && isLinkedBothWays(found)
    );
}

/** A branch is a questionnaire only if it holds the page file. Undefined where a partial clone cannot tell. */
export async function holdsPage(repository: Repository, commit: string): Promise<boolean | undefined> {
  const { OFFLINE, tryGit } = await import("./run.ts");
  const listing = await tryGit(
    repository,
    ["ls-tree", "--full-tree", commit, "--", filePath("page")],
    OFFLINE,
  );
  return listing === undefined ? undefined : listing !== "";
}

/** Git's newer ref storage is binary, so there git is asked after all. */
async function askGit(repository: Repository, args: string[]): Promise<string | undefined> {
  return (await import("./run.ts")).tryGit(repository, args);
}

const usesReftable = ({ commonDir }: Repository): boolean => exists(join(commonDir, "reftable"));

/** Undefined on a detached HEAD. */
export async function currentBranch(repository: Repository): Promise<string | undefined> {
  const head = usesReftable(repository)
    ? await askGit(repository, ["symbolic-ref", "--quiet", "HEAD"])
    : readLine(join(repository.gitDir, "HEAD"));
  return /^(?:ref: )?refs\/heads\/(.+)/.exec(head ?? "")?.[1];
}

function addLooseRefs(refs: Map<string, string>, commonDir: string, ref: string): void {
  const path = join(commonDir, ref);
  if (host.stat(path)?.kind === "folder") {
    for (const entry of host.listFolder(path)) addLooseRefs(refs, commonDir, `${ref}/${entry}`);
  } else if (!ref.endsWith(".lock")) {
    const commit = readLine(path);
    if (/^[0-9a-f]{40,64}$/.test(commit ?? "")) refs.set(ref, commit!);
  }
}

/** The commit of each ref in a folder such as `refs/heads/`, by its name there. Only names with this `start` are read. */
export async function readRefs(
  repository: Repository,
  folder: string,
  start = "",
): Promise<Map<string, string>> {
  if (!usesReftable(repository)) return readRefFiles(repository, folder, start);
  const listed = await askGit(repository, ["for-each-ref", "--format=%(objectname) %(refname)", folder]);
  return withListedRefs(new Map(), listed, folder, start);
}

/** As `readRefs`, for a repository that is known to keep its refs in files, as idd's own does. */
export function readRefFiles({ commonDir }: Repository, folder: string, start = ""): Map<string, string> {
  const refs = new Map<string, string>();
  // Loose refs first: git packs a ref before it removes the loose one.
  for (const entry of host.listFolder(join(commonDir, folder))) {
    if (entry.startsWith(start)) addLooseRefs(refs, commonDir, folder + entry);
  }
  return withListedRefs(refs, readLine(join(commonDir, "packed-refs")), folder, start);
}

/** Adds the refs from lines of a commit and a ref, and names them all without their folder. */
function withListedRefs(
  refs: Map<string, string>,
  listed: string | undefined,
  folder: string,
  start: string,
): Map<string, string> {
  const prefix = folder + start;
  const text = `\n${listed ?? ""}\n`;
  for (let at = text.indexOf(` ${prefix}`); at !== -1; at = text.indexOf(` ${prefix}`, at + 1)) {
    const ref = text.slice(at + 1, text.indexOf("\n", at));
    if (!refs.has(ref)) refs.set(ref, text.slice(text.lastIndexOf("\n", at) + 1, at));
  }
  return new Map([...refs].map(([ref, commit]) => [ref.slice(folder.length), commit]));
}

export async function readRef(repository: Repository, ref: string): Promise<string | undefined> {
  const loose = new Map<string, string>();
  const name = ref.slice(ref.lastIndexOf("/") + 1);
  addLooseRefs(loose, repository.commonDir, ref);
  return loose.get(ref) ?? (await readRefs(repository, ref.slice(0, -name.length), name)).get(name);
}

/** Whether git knows the branch, here or on `remote`. */
export async function branchExists(
  repository: Repository,
  remote: string | null | undefined,
  name: string,
): Promise<boolean> {
  if (await readRef(repository, `refs/heads/${name}`) !== undefined) return true;
  return typeof remote === "string" &&
    await readRef(repository, `refs/remotes/${remote}/${name}`) !== undefined;
}

/** The names of this clone's branches, and of its remotes' as last fetched. */
export async function branchNames(repository: Repository): Promise<Set<string>> {
  const fetched = [...(await readRefs(repository, "refs/remotes/")).keys()].map((name) =>
    name.replace(/^[^/]+\//, "")
  );
  return new Set([...(await readRefs(repository, "refs/heads/")).keys(), ...fetched]);
}

/** The tips of the `idd-*` branches by name: this clone's, or a remote's as last fetched. */
export function dataBranchTips(repository: Repository, remote?: string): Promise<Map<string, string>> {
  return readRefs(repository, remote === undefined ? "refs/heads/" : `refs/remotes/${remote}/`, DATA_PREFIX);
}
