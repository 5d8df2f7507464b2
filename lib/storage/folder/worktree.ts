// Git's work on a data worktree of the user's own: committing its files, and moving it to another commit.
import { Failure } from "../../errors.ts";
import { join } from "../../host/path.ts";
import { host } from "../../host/mod.ts";
import { applyDelta, deltaBetween } from "../../model/merge/delta.ts";
import { fileName, NO_RECORDS, OWN_FILES } from "../../model/format/files.ts";
import { isImagePath } from "../../model/records/images.ts";
import { mergeRecords } from "../../model/merge/merge.ts";
import type { Records } from "../../model/records/types.ts";
import { type Clone, ensureDataRepository } from "../clone.ts";
import { readLiveRecords, readRecordsOrNone } from "../branch/commits.ts";
import { readState, writeState } from "../files.ts";
import { Folder } from "./folder.ts";
import { identityIn, identityVariables } from "../git/identity.ts";
import { changedPaths, readFiles, readTree, type Tree } from "../git/objects.ts";
import { readRef } from "../git/repository.ts";
import { git, type Repository, tryGit } from "../git/run.ts";
import { newCredentialKinds } from "../branch/credential_check.ts";
import type { Task } from "../task.ts";

export async function headOf(repository: Repository, name: string): Promise<string> {
  const head = await readRef(repository, `refs/heads/${name}`);
  if (head !== undefined) return head;
  throw new Failure(`the branch ${name} has no commit`, {
    code: "git",
    hint: "Commit its idd folder once with git.",
  });
}

const isProjectFile = (path: string): boolean => fileName(path) !== undefined || isImagePath(path);

/** The paths that differ from the last commit. Project files count even where the user's rules ignore them. */
export async function dirtyPaths(worktree: Repository): Promise<string[]> {
  const status = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignored=traditional",
  ];
  const entries = (await git(worktree, [...status, "--", ".", ":(exclude)tmp/idd"])).split("\0");
  return entries.filter((entry) => entry !== "" && (!entry.startsWith("!!") || isProjectFile(entry.slice(3))))
    .map((entry) => entry.slice(3));
}

/** A folder's records with what was deleted from them put back. A credential that is new in them is refused. */
export async function reviewEdits(
  folder: Folder,
  committed: Records,
  found: Records,
  task: Task,
): Promise<Records> {
  const delta = deltaBetween(committed, found);
  for (const [name, records] of Object.entries(delta.after)) {
    const kinds = await newCredentialKinds(JSON.stringify(records), () => JSON.stringify(delta.before));
    if (kinds.length === 0) continue;
    throw new Failure(`${folder.pathOf(name)} holds ${kinds.join(" and ")}, so it was not committed`, {
      code: "credential",
      hint: "Remove the credential from that file, then run `idd sync`.",
    });
  }
  const { records, notes } = mergeRecords({ base: committed, local: found, published: committed });
  notes.forEach((note) => task.progress(note));
  return records;
}

/** Commits the project files of a worktree. Callers hold its lock. False if they are unchanged. */
export async function commitWorktree(worktree: Repository, name: string, task: Task): Promise<boolean> {
  const edited = async () => (await dirtyPaths(worktree)).filter(isProjectFile);
  if ((await edited()).length === 0) return false;
  const folder = new Folder(worktree.top!);
  const found = await folder.load("all");
  const tree = await readTree(worktree, await headOf(worktree, name));
  const committed = await readRecordsOrNone(
    worktree,
    new Map([...tree].filter(([path]) => fileName(path) !== undefined)),
  );
  await folder.save(found, await reviewEdits(folder, committed, found, task));
  const paths = await edited();
  const env = identityVariables(await identityIn(worktree));
  if (paths.length === 0) return false;
  const subject = `idd: record changes to ${
    paths.map((path) => fileName(path) ?? "an image").join(", ")
  } [skip ci]`;
  await git(worktree, ["add", "--force", "--", ...paths]);
  const commit = ["-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "--quiet", "--no-gpg-sign"];
  await git(worktree, [...commit, "--allow-empty", "-m", subject, "--", ...paths], { env });
  return true;
}

const movingFile = ({ top }: Repository): string => join(new Folder(top!).tmp, "moving.json");

/** Takes a worktree whose project files are committed to another commit. Callers hold its lock. */
export async function moveWorktree(worktree: Repository, from: string, to: string): Promise<void> {
  const [before, after] = await Promise.all([readTree(worktree, from), readTree(worktree, to)]);
  const others = changedPaths(before, after).filter((path) => fileName(path) === undefined);
  const intruder = others.find((path) => after.has(path) && /^(idd|tmp|tmp\/idd(\/.*)?)$/i.test(path));
  if (intruder !== undefined) {
    throw new Failure(`the incoming commit holds ${intruder}, a path that idd keeps for itself`);
  }
  const edited = others.length > 0 && (await dirtyPaths(worktree)).find((path) => others.includes(path));
  if (edited) {
    throw new Failure(
      `${join(worktree.top!, edited)} has uncommitted changes that an incoming commit would overwrite`,
      {
        hint: "Commit or undo them with git, then run `idd sync`.",
      },
    );
  }
  writeState(movingFile(worktree), { from, to });
  await writeMove(worktree, before, after, to);
}

/** With `merges`, the files may have been edited since the move began. */
async function writeMove(
  worktree: Repository,
  before: Tree,
  after: Tree,
  to: string,
  merges = false,
): Promise<void> {
  const changed = changedPaths(before, after);
  const others = changed.filter((path) => fileName(path) === undefined);
  const order = (path: string) => (OWN_FILES as readonly string[]).indexOf(fileName(path)!);
  const records = changed.filter((path) => !others.includes(path)).sort((a, b) => order(a) - order(b));
  if (others.length > 0) {
    const restore = ["--literal-pathspecs", "restore", `--source=${to}`, "--staged", "--worktree"];
    await git(worktree, [...restore, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: others.join("\0"),
    });
  }
  // Git would write the project files in place, where a reader could meet half of one.
  const folder = new Folder(worktree.top!);
  const current = (await folder.inspect("all", { allowIncomplete: true })).records;
  const incoming = await readLiveRecords(worktree, after).catch(() => undefined);
  if (merges && incoming !== undefined) {
    const delta = deltaBetween(await readLiveRecords(worktree, before).catch(() => NO_RECORDS), incoming);
    await folder.save(current, applyDelta(current, delta));
  } else {
    const bytes = await readFiles(
      worktree,
      records.flatMap((path) => after.has(path) ? [[path, after.get(path)!]] : []),
    );
    const files = new Map([...bytes].map(([path, content]) => [fileName(path)!, content]));
    await folder.save(current, incoming ?? current, files);
    for (const path of records.filter((path) => !after.has(path))) host.remove(join(folder.root, path));
  }
  await git(worktree, ["reset", "--quiet", to]);
  host.remove(movingFile(worktree));
}

/** Runs `work` alone on the worktree, after completing a move that a killed run left half done. */
export function lockWorktree<T>(worktree: Repository, work: () => Promise<T>): Promise<T> {
  return new Folder(worktree.top!).locked(async () => {
    const { from, to } = readState<{ from: string; to: string }>(movingFile(worktree)) ?? {};
    if (to !== undefined && await git(worktree, ["rev-parse", "HEAD"]) === from) {
      await writeMove(worktree, await readTree(worktree, from), await readTree(worktree, to), to, true);
    } else if (to !== undefined) host.remove(movingFile(worktree));
    return work();
  });
}

const COPY = [
  "-c",
  "protocol.version=2",
  "fetch",
  "--quiet",
  "--no-tags",
  "--no-write-fetch-head",
  "--no-auto-gc",
];
/** Only this disk is read, so a partial clone fails instead of going to the network. */
const ON_DISK = { env: { GIT_ALLOW_PROTOCOL: "file", GIT_NO_LAZY_FETCH: "1" } };

/** Copies a commit of the user's to a ref of idd's own repository, with its history where the clone has that. */
export async function copyFromUser(clone: Clone, commit: string, ref: string): Promise<void> {
  await ensureDataRepository(clone);
  const source = ["--update-shallow", "--", clone.repository.commonDir, `+${commit}:${ref}`];
  if (await tryGit(clone.dataRepository, [...COPY, ...source], ON_DISK) !== undefined) return;
  await git(clone.dataRepository, [...COPY, "--depth=1", ...source], ON_DISK);
}

export async function copyToUser({ repository, dataRepository }: Clone, commit: string): Promise<void> {
  await git(repository, [...COPY, "--no-recurse-submodules", "--", dataRepository.gitDir, commit], ON_DISK);
}
