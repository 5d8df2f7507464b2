// Making commits with git's plumbing and a private index: no hook runs, and no leftover index.lock is in the way.
import { type FileContent, host } from "../host/mod.ts";
import { dirname, join } from "../host/path.ts";
import type { Repository } from "./repository.ts";
import { git, gitConfig } from "./run.ts";
import type { TreeEntry } from "./trees.ts";

export interface CommitPlan {
  /** A few words and ids. Users' text stays out: a forge would act on "fixes #1" in it. */
  subject: string;
  parents: readonly string[];
  /** The commit whose tree is the starting point. */
  base: string | undefined;
  /** Paths to take from the work tree. */
  paths: readonly string[];
  /** Paths to set to objects that git already has, or to remove. */
  entries?: ReadonlyMap<string, TreeEntry | undefined>;
}

const parentsOfOurs = new Map<string, readonly string[]>();

export function isOurSubject(subject: string): boolean {
  return subject.startsWith("idd: ") && subject.endsWith(" [skip ci]");
}

/** Whether this process made `commit` directly on `parent`, and on nothing else. */
export function madeHereOn(commit: string, parent: string | undefined): boolean {
  return parent !== undefined && parentsOfOurs.get(commit)?.join() === parent;
}

export async function gitUser(repository: Repository): Promise<string | undefined> {
  return host.env("GIT_AUTHOR_NAME") || (await gitConfig(repository)).get("user.name") || undefined;
}

/** A fresh container often has no git identity, and a question must not fail for that. */
async function identity(repository: Repository): Promise<string[]> {
  const config = await gitConfig(repository);
  const fallbacks = Object.entries({
    "user.name": "idd",
    "user.email": host.env("EMAIL") || "idd@localhost",
  });
  return fallbacks.flatMap(([key, value]) => config.get(key) ? [] : ["-c", `${key}=${value}`]);
}

/** Makes a commit and moves no ref. The file `index` is left describing the new commit. */
export async function makeCommit(repository: Repository, index: string, plan: CommitPlan): Promise<string> {
  const env = { GIT_INDEX_FILE: index };
  const [user] = await Promise.all([
    identity(repository),
    git(repository, ["read-tree", plan.base ?? "--empty"], { env }),
  ]);
  if (plan.entries?.size) {
    const removal = { mode: "0", object: "0".repeat(plan.base!.length) };
    const input = [...plan.entries].map(([path, { mode, object } = removal as TreeEntry]) =>
      `${mode} ${object}\t${path}\0`
    );
    await git(repository, ["update-index", "-z", "--index-info"], { env, input: input.join("") });
  }
  if (plan.paths.length > 0) { // Compressing a whole file that will soon be packed as a difference is the largest cost of a commit.
    await git(repository, ["-c", "core.looseCompression=0", "update-index", "--add", "--", ...plan.paths], {
      env,
    });
  }
  const tree = await git(repository, ["write-tree"], { env });
  const parents = plan.parents.flatMap((parent) => ["-p", parent]);
  const commit = await git(repository, [
    ...user,
    "commit-tree",
    ...parents,
    "-m",
    `idd: ${plan.subject} [skip ci]`,
    tree,
  ]);
  if (parentsOfOurs.size > 100) parentsOfOurs.clear();
  parentsOfOurs.set(commit, plan.parents);
  return commit;
}

const ABANDONED_SCRATCH_MS = 3_600_000;

/** A folder of this run's own: a killed run's git process may still be writing in another. */
export async function withScratch<T>(
  { gitDir }: Repository,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const parent = join(gitDir, "idd", "scratch");
  const folder = join(parent, `${Date.now()}-${Math.random().toString(36).slice(2)}`);
  for (const old of host.listFolder(parent)) {
    if (Date.now() - parseInt(old) > ABANDONED_SCRATCH_MS) host.remove(join(parent, old));
  }
  host.makeFolder(folder);
  try {
    return await use(folder);
  } finally {
    host.remove(folder);
  }
}

/** Makes a commit from contents, touching no worktree and no ref. */
export function commitContents(
  repository: Repository,
  plan: Omit<CommitPlan, "paths">,
  contents: ReadonlyMap<string, FileContent>,
): Promise<string> {
  return withScratch(repository, (folder) => {
    for (const [path, content] of contents) {
      host.makeFolder(dirname(join(folder, path)));
      host.writeFile(join(folder, path), content);
    }
    return makeCommit({ ...repository, top: folder }, join(folder, "index"), {
      ...plan,
      paths: [...contents.keys()],
    });
  });
}
