// Writes several text files in the user's code checkout, either all of them or none.
//
// 1. Each new file is "staged": written in full to `.idd/local/`.
// 2. A journal that lists the writes is saved there.
// 3. The staged files are renamed into place. If one fails, the earlier ones are undone.
// 4. The journal is removed. If the process was killed before that, the next update completes the writes.
import { Failure, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, dirname, join, resolve } from "../../host/path.ts";
import { overLimit, PROJECT_FILE_BYTES } from "../../limits.ts";
import { exists, makeIgnoredFolder, readState } from "../files.ts";
import { withLock } from "../lock.ts";
import { entryKind, insideCheckout } from "./confinement.ts";

/** For each path from the checkout's top: the file's new text, text to append, or null to remove the file. */
export type CheckoutWrites = Readonly<Record<string, string | { append: string } | null>>;

type NewContent = CheckoutWrites[string];

/** An entry of the journal. It is done once its staged file has been moved into place, or its file removed. */
interface PlannedWrite {
  path: string;
  /** The file's version when the write was decided, or null if it was absent. */
  version: string | null;
  append?: string;
  remove?: boolean;
}

/** A file as it was before the update. */
interface OriginalFile {
  bytes: Uint8Array;
  mode: number;
  version: string;
}

/** A write that is ready to be moved into place. */
interface StagedWrite {
  /** The file's real path. */
  target: string;
  original: OriginalFile | undefined;
  /** The path of the staged file. */
  staged: string;
  write: PlannedWrite;
}

const OWNER_MAY_WRITE = 0o200;
const BOM = [0xef, 0xbb, 0xbf];

const scratchFolder = (root: string): string => join(root, ".idd", "local");
const journalPath = (root: string): string => join(scratchFolder(root), "journal.json");
const stagedPath = (root: string, name: number | string): string =>
  join(scratchFolder(root), `staged-${name}`);

function readOriginal(target: string): OriginalFile | undefined {
  const info = host.stat(target);
  if (info === undefined) return undefined;
  if (info.kind !== "file") throw new Refusal(`${target} is not a file`);
  if (info.size > PROJECT_FILE_BYTES) throw new Refusal(`${target} ${overLimit(PROJECT_FILE_BYTES)}`);
  // A rename would replace even a read-only file, so the mode is checked here.
  if ((info.mode & OWNER_MAY_WRITE) === 0) {
    throw new Refusal(`${target} is read-only`, { hint: "Make it writable, and run this again." });
  }
  return { bytes: host.readFile(target) ?? new Uint8Array(), mode: info.mode, version: info.version };
}

/** Appending keeps all of the file's bytes. Replacing keeps its BOM, which a caller that read it as text never saw. */
function bytesToKeep(
  original: OriginalFile | undefined,
  content: NonNullable<NewContent>,
): ArrayLike<number> {
  const oldBytes = original?.bytes ?? [];
  if (typeof content !== "string") return oldBytes;
  const hadBom = BOM.every((byte, index) => oldBytes[index] === byte);
  return hadBom && !content.startsWith("\ufeff") ? BOM : [];
}

function stage(staged: string, original: OriginalFile | undefined, content: NonNullable<NewContent>): void {
  const kept = bytesToKeep(original, content);
  const added = new TextEncoder().encode(typeof content === "string" ? content : content.append);
  const bytes = new Uint8Array(kept.length + added.length);
  bytes.set(kept);
  bytes.set(added, kept.length);
  host.writeFile(staged, bytes, { durable: true, mode: original?.mode });
}

/** Returns false, and does nothing, if another program has changed the file and the write would discard that. */
function moveIntoPlace(staged: string, target: string, { version, append, remove }: PlannedWrite): boolean {
  const present = host.stat(target);
  if ((present?.version ?? null) !== version) {
    if (append === undefined) return false;
    stage(staged, readOriginal(target), { append });
  }
  if (remove) {
    host.remove(target);
  } else {
    if (present === undefined) host.makeFolder(dirname(target));
    host.rename(staged, target);
  }
  return true;
}

function saveJournal(root: string, plan: readonly PlannedWrite[]): void {
  const staged = stagedPath(root, "journal");
  host.writeFile(staged, JSON.stringify(plan), { durable: true });
  host.rename(staged, journalPath(root));
  host.syncFolder(scratchFolder(root));
}

/** Removes the journal, once the renames are safe on the disk. */
function closeJournal(root: string, targets: readonly string[]): void {
  for (const folder of new Set(targets.map((target) => dirname(target)))) host.syncFolder(folder);
  host.remove(journalPath(root));
}

/** Completes the writes of a process that was killed. If it had not moved any file yet, they are dropped instead. */
function completeInterruptedWrites(root: string): void {
  if (!exists(journalPath(root))) return;
  const plan = readState<PlannedWrite[]>(journalPath(root));
  if (!Array.isArray(plan) || plan.some((write) => typeof write?.path !== "string")) {
    throw new Failure(`${journalPath(root)} is not a list of writes`, { hint: "Delete that file." });
  }
  const remaining = [...plan.entries()].filter(([index, { path, remove }]) =>
    remove ? entryKind(resolve(root, path)) === "file" : exists(stagedPath(root, index))
  );
  if (remaining.length === plan.length) return closeJournal(root, []);

  const moved: string[] = [];
  const problems: string[] = [];
  for (const [index, write] of remaining) {
    const staged = stagedPath(root, index);
    const target = insideCheckout(root, write.path);
    if (moveIntoPlace(staged, target, write)) {
      moved.push(target);
    } else if (!write.remove) {
      const kept = join(scratchFolder(root), `unfinished-${Date.now()}-${index}-${basename(target)}`);
      host.rename(staged, kept);
      problems.push(`${write.path} changed before a killed run's write to it; that text is kept in ${kept}`);
    }
  }
  closeJournal(root, moved);
  if (problems.length > 0) throw new Failure(problems, { hint: "Run this again." });
}

/** Returns one write for each real file, by its real path. `CLAUDE.md` is often a link to `AGENTS.md`, for example. */
function writesByTarget(
  root: string,
  writes: CheckoutWrites,
): Map<string, { path: string; content: NewContent }> {
  const targets = new Map<string, { path: string; content: NewContent }>();
  const removedThroughLink = new Set<string>();
  for (const [path, content] of Object.entries(writes)) {
    const target = insideCheckout(root, path);
    const earlier = targets.get(target);
    if (earlier === undefined) {
      targets.set(target, { path, content });
    } else if (JSON.stringify(earlier.content) !== JSON.stringify(content)) {
      throw new Refusal(`${earlier.path} and ${path} are one file, which cannot take both texts`);
    }
    if (content !== null) continue;
    if (entryKind(resolve(root, path)) === "link") removedThroughLink.add(target);
    if (!exists(target)) targets.delete(target);
  }
  // Removing the file that a link leads to would break the link, so the file is emptied instead.
  for (const target of removedThroughLink) targets.get(target)!.content = "";
  return targets;
}

function stageAll(root: string, writes: CheckoutWrites): StagedWrite[] {
  return [...writesByTarget(root, writes)].map(([target, { path, content }], index) => {
    const original = readOriginal(target);
    const staged = stagedPath(root, index);
    host.remove(staged);
    if (content !== null) stage(staged, original, content);
    const append = typeof content === "string" ? undefined : content?.append;
    const write = { path, version: original?.version ?? null, append, remove: content === null };
    return { target, original, staged, write };
  });
}

/** Returns the folders that must be created for the file, the innermost first. */
function missingFolders(target: string): string[] {
  const folder = dirname(target);
  return exists(folder) ? [] : [folder, ...missingFolders(folder)];
}

function restoreOriginal(root: string, { target, original }: StagedWrite): void {
  if (original === undefined) return host.remove(target);
  const staged = stagedPath(root, "original");
  stage(staged, original, { append: "" });
  host.rename(staged, target);
}

function undoWrites(root: string, done: readonly StagedWrite[], newFolders: readonly string[]): void {
  // The journal goes first. Otherwise, after a kill here, the next update would complete a change that is half undone.
  host.remove(journalPath(root));
  for (const step of done) restoreOriginal(root, step);
  for (const folder of newFolders) {
    if (entryKind(folder) === "folder" && host.listFolder(folder).length === 0) host.remove(folder);
  }
}

function writeAll(root: string, writes: CheckoutWrites): void {
  const steps = stageAll(root, writes);
  // A single rename is atomic, and needs no journal.
  if (steps.length > 1) saveJournal(root, steps.map(({ write }) => write));
  const newFolders = steps.flatMap(({ target }) => missingFolders(target));
  const done: StagedWrite[] = [];
  try {
    for (const step of steps) {
      if (!moveIntoPlace(step.staged, step.target, step.write)) {
        throw new Failure(`${step.write.path} changed while it was being written`, {
          hint: "Run this again.",
        });
      }
      done.push(step);
    }
  } catch (error) {
    undoWrites(root, done, newFolders);
    throw error;
  }
  closeJournal(root, [...steps.map(({ target }) => target), ...newFolders]);
}

/** Runs `decide` under the checkout's lock, and then makes either all of the writes that it returns or none. */
export async function updateCheckout(
  root: string,
  decide: () => CheckoutWrites | Promise<CheckoutWrites>,
): Promise<void> {
  makeIgnoredFolder(scratchFolder(root), Refusal);
  await withLock(join(scratchFolder(root), "lock"), "the checkout's files", async () => {
    completeInterruptedWrites(root);
    writeAll(root, await decide());
  });
}

/** Completes an update that a killed process left half done, if there is one. */
export async function finishCheckoutWrites(root: string): Promise<void> {
  if (exists(journalPath(root))) await updateCheckout(root, () => ({}));
}
