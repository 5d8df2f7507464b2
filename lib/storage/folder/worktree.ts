// Git operations on the user's own worktree of a data branch: committing the questionnaire's files, and moving the
// worktree to another commit. A move is noted in a file first, so that the next process can complete an interrupted one.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { fileName, NO_RECORDS, OWN_FILES } from "../../model/format/files.ts";
import { applyDelta, deltaBetween } from "../../model/merge/delta.ts";
import { mergeRecords } from "../../model/merge/merge.ts";
import { isImagePath } from "../../model/records/images.ts";
import type { Records } from "../../model/records/types.ts";
import { readLiveRecords, readRecordsOrNone } from "../branch/commits.ts";
import { newCredentialKinds } from "../branch/credential_check.ts";
import { readState, writeState } from "../files.ts";
import { identityIn, identityVariables } from "../git/identity.ts";
import { changedPaths, readFiles, readTree, type Tree } from "../git/objects.ts";
import { readRef } from "../git/repository.ts";
import { git, type Repository } from "../git/run.ts";
import type { Task } from "../task.ts";
import { Folder } from "./folder.ts";

/** Returns the commit at the tip of a local branch. */
export async function headOf(repository: Repository, name: string): Promise<string> {
  const head = await readRef(repository, `refs/heads/${name}`);
  if (head !== undefined) return head;
  throw new Failure(`the branch ${name} has no commit`, {
    code: "git",
    hint: "Commit its idd folder once with git.",
  });
}

const isRecordFile = (path: string): boolean => fileName(path) !== undefined;
const isQuestionnaireFile = (path: string): boolean => isRecordFile(path) || isImagePath(path);

/** Returns the paths that differ from the last commit. The questionnaire's files count even if git ignores them. */
export async function dirtyPaths(worktree: Repository): Promise<string[]> {
  const options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=traditional"];
  const output = await git(worktree, ["status", ...options, "--", ".", ":(exclude)tmp/idd"]);
  const paths: string[] = [];
  for (const entry of output.split("\0").filter((each) => each !== "")) {
    // An entry is two letters of status, a space and the path.
    const path = entry.slice(3);
    const isIgnored = entry.startsWith("!!");
    if (!isIgnored || isQuestionnaireFile(path)) paths.push(path);
  }
  return paths;
}

/**
 * Checks the records that were `found` in a folder, which may have been edited by hand, against the `committed` ones.
 * It refuses a new credential, and returns the records with anything that was deleted put back.
 */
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
  for (const note of notes) task.progress(note);
  return records;
}

/** Commits the questionnaire's files. Returns false if they are unchanged. The caller must hold the worktree's lock. */
export async function commitWorktree(worktree: Repository, name: string, task: Task): Promise<boolean> {
  const editedPaths = async () => (await dirtyPaths(worktree)).filter(isQuestionnaireFile);
  if ((await editedPaths()).length === 0) return false;
  const folder = new Folder(worktree.top!);
  const found = await folder.load("all");
  const tree = await readTree(worktree, await headOf(worktree, name));
  const committed = await readRecordsOrNone(
    worktree,
    new Map([...tree].filter(([path]) => isRecordFile(path))),
  );
  await folder.save(found, await reviewEdits(folder, committed, found, task));

  // Putting deleted records back may have undone the only edits.
  const paths = await editedPaths();
  if (paths.length === 0) return false;
  const env = identityVariables(await identityIn(worktree));
  const names = paths.map((path) => fileName(path) ?? "an image");
  const subject = `idd: record changes to ${names.join(", ")} [skip ci]`;
  await git(worktree, ["add", "--force", "--", ...paths]);
  const commit = ["-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "--quiet", "--no-gpg-sign"];
  await git(worktree, [...commit, "--allow-empty", "-m", subject, "--", ...paths], { env });
  return true;
}

/** While a move is under way, this file holds the commits that it goes `from` and `to`. */
const moveJournalPath = ({ top }: Repository): string => join(new Folder(top!).tmp, "moving.json");
/** A file or link at one of these paths would take the place of a folder that idd writes to. */
const RESERVED_PATH = /^(idd|tmp|tmp\/idd(\/.*)?)$/i;

/** Moves a worktree whose records are committed to another commit. The caller must hold the worktree's lock. */
export async function moveWorktree(worktree: Repository, from: string, to: string): Promise<void> {
  const [before, after] = await Promise.all([readTree(worktree, from), readTree(worktree, to)]);
  const otherPaths = changedPaths(before, after).filter((path) => !isRecordFile(path));
  const reserved = otherPaths.find((path) => after.has(path) && RESERVED_PATH.test(path));
  if (reserved !== undefined) {
    throw new Failure(`the incoming commit holds ${reserved}, a path that idd keeps for itself`);
  }
  const uncommitted = otherPaths.length === 0 ? [] : await dirtyPaths(worktree);
  const conflicting = uncommitted.find((path) => otherPaths.includes(path));
  if (conflicting !== undefined) {
    const path = join(worktree.top!, conflicting);
    throw new Failure(`${path} has uncommitted changes that an incoming commit would overwrite`, {
      hint: "Commit or undo them with git, then run `idd sync`.",
    });
  }
  writeState(moveJournalPath(worktree), { from, to });
  await applyMove(worktree, { before, after, to, isResumed: false });
}

interface WorktreeMove {
  before: Tree;
  after: Tree;
  /** The commit whose files are `after`. */
  to: string;
  /** The move was interrupted, so the files may have been edited since it began, and are merged instead of replaced. */
  isResumed: boolean;
}

/** Writes the files of records through `Folder`. Git would write them in place, where a reader could meet half of one. */
async function moveRecordFiles(
  worktree: Repository,
  { before, after, isResumed }: WorktreeMove,
): Promise<void> {
  const folder = new Folder(worktree.top!);
  const { records: current } = await folder.inspect("all", { allowIncomplete: true });
  const incoming = await readLiveRecords(worktree, after).catch(() => undefined);
  if (isResumed && incoming !== undefined) {
    const outgoing = await readLiveRecords(worktree, before).catch(() => NO_RECORDS);
    return await folder.save(current, applyDelta(current, deltaBetween(outgoing, incoming)));
  }
  const writeOrder = (path: string) => (OWN_FILES as readonly string[]).indexOf(fileName(path)!);
  const paths = changedPaths(before, after).filter(isRecordFile).sort((a, b) =>
    writeOrder(a) - writeOrder(b)
  );
  const written = paths.filter((path) => after.has(path));
  const contents = await readFiles(worktree, written.map((path) => [path, after.get(path)!]));
  const files = new Map([...contents].map(([path, bytes]) => [fileName(path)!, bytes]));
  await folder.save(current, incoming ?? current, files);
  for (const path of paths) {
    if (!after.has(path)) host.remove(join(folder.root, path));
  }
}

async function applyMove(worktree: Repository, move: WorktreeMove): Promise<void> {
  const otherPaths = changedPaths(move.before, move.after).filter((path) => !isRecordFile(path));
  if (otherPaths.length > 0) {
    const restore = ["--literal-pathspecs", "restore", `--source=${move.to}`, "--staged", "--worktree"];
    await git(worktree, [...restore, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: otherPaths.join("\0"),
    });
  }
  await moveRecordFiles(worktree, move);
  await git(worktree, ["reset", "--quiet", move.to]);
  host.remove(moveJournalPath(worktree));
}

async function completeInterruptedMove(worktree: Repository): Promise<void> {
  const { from, to } = readState<{ from: string; to: string }>(moveJournalPath(worktree)) ?? {};
  if (to === undefined) return;
  // If HEAD has moved, then either the move had ended or the user has taken over.
  if (await git(worktree, ["rev-parse", "HEAD"]) !== from) return host.remove(moveJournalPath(worktree));
  const before = await readTree(worktree, from);
  const after = await readTree(worktree, to);
  await applyMove(worktree, { before, after, to, isResumed: true });
}

/** Runs `work` under the worktree's lock, after completing any move that a killed process left half done. */
export function lockWorktree<T>(worktree: Repository, work: () => Promise<T>): Promise<T> {
  return new Folder(worktree.top!).locked(async () => {
    await completeInterruptedMove(worktree);
    return work();
  });
}
