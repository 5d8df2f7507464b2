// All-or-nothing writes of text files in the user's code checkout.
import { Failure, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { basename, dirname, isAbsolute, join, relative, resolve } from "../../host/path.ts";
import { overLimit, PROJECT_FILE_BYTES } from "../../limits.ts";
import { exists, makeIgnoredFolder, readState } from "../files.ts";
import { withLock } from "../lock.ts";

/** By path from the checkout's top: a file's whole new text, text to add at its end, or null to remove it. */
export type CheckoutWrites = Readonly<Record<string, string | { append: string } | null>>;

type Content = CheckoutWrites[string];

/** An entry of the journal. It is done once its staged file has been moved into place, or its file removed. */
interface PlannedWrite {
  path: string;
  /** The file's version when the write was decided; null if it was absent. */
  version: string | null;
  append?: string;
  remove?: boolean;
}

interface Original {
  bytes: Uint8Array;
  mode: number;
  version: string;
}

const OWNER_MAY_WRITE = 0o200;
const BOM = [0xef, 0xbb, 0xbf];

const scratchOf = (root: string): string => join(root, ".idd", "local");
const journalOf = (root: string): string => join(scratchOf(root), "journal.json");
const stagedOf = (root: string, name: number | string): string => join(scratchOf(root), `staged-${name}`);
const kindOf = (path: string) => host.stat(path, { followLinks: false })?.kind;

/** Where a path really leads, though its last parts may not exist yet. */
export function realPathOfNew(path: string, isParent = false): string {
  if (kindOf(path) === undefined) return join(realPathOfNew(dirname(path), true), basename(path));
  const info = host.stat(path);
  if (info === undefined) throw new Refusal(`${path} is a symbolic link to nothing`);
  if (isParent && info.kind !== "folder") throw new Refusal(`${path} is not a folder`);
  return host.realPath(path);
}

/** Where a path really leads. One that leaves the checkout's own files, by `..` or by a link, is refused. */
export function insideCheckout(root: string, path: string): string {
  const real = realPathOfNew(resolve(root, path));
  const fromTop = relative(root, real);
  const steps = fromTop.toLowerCase().split(/[\\/]/);
  if (steps[0] === ".." || steps[0] === ".idd" || steps.includes(".git") || isAbsolute(fromTop)) {
    throw new Refusal(`${path} leads outside the checkout's files, to ${real}`, { code: "outside-checkout" });
  }
  return real;
}

function readOriginal(target: string): Original | undefined {
  const info = host.stat(target);
  if (info === undefined) return undefined;
  if (info.kind !== "file") throw new Refusal(`${target} is not a file`);
  if (info.size > PROJECT_FILE_BYTES) throw new Refusal(`${target} ${overLimit(PROJECT_FILE_BYTES)}`);
  // A rename would replace it all the same.
  if ((info.mode & OWNER_MAY_WRITE) === 0) {
    throw new Refusal(`${target} is read-only`, { hint: "Make it writable, and run this again." });
  }
  return { bytes: host.readFile(target) ?? new Uint8Array(), mode: info.mode, version: info.version };
}

/** Appending keeps the file's bytes. Replacing keeps its BOM, which whoever read it as text never saw. */
function stage(staged: string, original: Original | undefined, content: NonNullable<Content>): void {
  const old = original?.bytes ?? [];
  const hasBom = BOM.every((byte, index) => old[index] === byte);
  const kept = typeof content !== "string" ? old : hasBom && !content.startsWith("\ufeff") ? BOM : [];
  const added = new TextEncoder().encode(typeof content === "string" ? content : content.append);
  const bytes = new Uint8Array(kept.length + added.length);
  bytes.set(kept);
  bytes.set(added, kept.length);
  host.writeFile(staged, bytes, { durable: true, mode: original?.mode });
}

/** False if another program has changed the file since, and the write would discard that. */
function moveIntoPlace(staged: string, target: string, { version, append, remove }: PlannedWrite): boolean {
  const present = host.stat(target);
  if ((present?.version ?? null) !== version) {
    if (append === undefined) return false;
    stage(staged, readOriginal(target), { append });
  }
  if (remove) host.remove(target);
  else {
    if (present === undefined) host.makeFolder(dirname(target));
    host.rename(staged, target);
  }
  return true;
}

function closeJournal(root: string, targets: readonly string[]): void {
  for (const folder of new Set(targets.map((target) => dirname(target)))) host.syncFolder(folder);
  host.remove(journalOf(root));
}

/** Completes what a killed run began. If none of its files had moved yet, it is dropped instead. */
function recover(root: string): void {
  if (!exists(journalOf(root))) return;
  const plan = readState<PlannedWrite[]>(journalOf(root));
  if (!Array.isArray(plan) || plan.some((write) => typeof write?.path !== "string")) {
    throw new Failure(`${journalOf(root)} is not a list of writes`, { hint: "Delete that file." });
  }
  const waiting = [...plan.entries()].filter(([index, { path, remove }]) =>
    remove ? kindOf(resolve(root, path)) === "file" : exists(stagedOf(root, index))
  );
  const moved: string[] = [];
  const overtaken: string[] = [];
  for (const [index, write] of waiting.length === plan.length ? [] : waiting) {
    const staged = stagedOf(root, index);
    const target = insideCheckout(root, write.path);
    if (moveIntoPlace(staged, target, write)) moved.push(target);
    else if (!write.remove) {
      const aside = join(scratchOf(root), `unfinished-${Date.now()}-${index}-${basename(target)}`);
      host.rename(staged, aside);
      overtaken.push(
        `${write.path} changed before a killed run's write to it; that text is kept in ${aside}`,
      );
    }
  }
  closeJournal(root, moved);
  if (overtaken.length > 0) throw new Failure(overtaken, { hint: "Run this again." });
}

/** One write for each real file: `CLAUDE.md` is often a link to `AGENTS.md`. */
function byTarget(root: string, writes: CheckoutWrites): Map<string, { path: string; content: Content }> {
  const targets = new Map<string, { path: string; content: Content }>();
  const linked = new Set<string>();
  for (const [path, content] of Object.entries(writes)) {
    const target = insideCheckout(root, path);
    const twin = targets.get(target);
    if (twin === undefined) targets.set(target, { path, content });
    else if (JSON.stringify(twin.content) !== JSON.stringify(content)) {
      throw new Refusal(`${twin.path} and ${path} are one file, which cannot take both texts`);
    }
    if (content !== null) continue;
    // Removing what a link leads to would leave the link broken.
    if (kindOf(resolve(root, path)) === "link") linked.add(target);
    if (!exists(target)) targets.delete(target);
  }
  for (const target of linked) targets.get(target)!.content = "";
  return targets;
}

function missingFolders(target: string): string[] {
  const folder = dirname(target);
  return exists(folder) ? [] : [folder, ...missingFolders(folder)];
}

function restore(root: string, target: string, original: Original | undefined): void {
  if (original === undefined) return host.remove(target);
  const staged = stagedOf(root, "original");
  stage(staged, original, { append: "" });
  host.rename(staged, target);
}

function writeAll(root: string, writes: CheckoutWrites): void {
  const steps = [...byTarget(root, writes)].map(([target, { path, content }], index) => {
    const original = readOriginal(target);
    const staged = stagedOf(root, index);
    host.remove(staged);
    if (content !== null) stage(staged, original, content);
    const append = typeof content === "string" ? undefined : content?.append;
    const write = { path, version: original?.version ?? null, append, remove: content === null };
    return { target, original, staged, write };
  });
  if (steps.length > 1) {
    host.writeFile(stagedOf(root, "journal"), JSON.stringify(steps.map(({ write }) => write)), {
      durable: true,
    });
    host.rename(stagedOf(root, "journal"), journalOf(root));
    host.syncFolder(scratchOf(root));
  }
  const newFolders = steps.flatMap(({ target }) => missingFolders(target));
  let moved = 0;
  try {
    for (const { staged, target, write } of steps) {
      if (!moveIntoPlace(staged, target, write)) {
        throw new Failure(`${write.path} changed while it was being written`, { hint: "Run this again." });
      }
      moved++;
    }
  } catch (error) {
    // The journal goes first: were this run killed now, it would add the rest to files that are already undone.
    host.remove(journalOf(root));
    for (const { target, original } of steps.slice(0, moved)) restore(root, target, original);
    for (const folder of newFolders) {
      if (kindOf(folder) === "folder" && host.listFolder(folder).length === 0) host.remove(folder);
    }
    throw error;
  }
  closeJournal(root, [...steps.map(({ target }) => target), ...newFolders]);
}

/** Runs `decide` alone among idd's runs, then writes all that it returns or nothing. */
export async function updateCheckout(
  root: string,
  decide: () => CheckoutWrites | Promise<CheckoutWrites>,
): Promise<void> {
  makeIgnoredFolder(scratchOf(root), Refusal);
  await withLock(join(scratchOf(root), "lock"), "the checkout's files", async () => {
    recover(root);
    writeAll(root, await decide());
  });
}

export async function finishCheckoutWrites(root: string): Promise<void> {
  if (exists(journalOf(root))) await updateCheckout(root, () => ({}));
}
