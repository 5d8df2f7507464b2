// All-or-nothing writes of text files in the user's code checkout.
import { Failure, Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { basename, dirname, isAbsolute, join, relative, resolve } from "../host/path.ts";
import { overLimit, PROJECT_FILE_BYTES } from "../limits.ts";
import { exists, makeIgnoredFolder, readState } from "./files.ts";
import { withLock } from "./lock.ts";

/** By path from the checkout's top: a file's whole new text, or text to add at its end. */
export type CheckoutWrites = Readonly<Record<string, string | { append: string }>>;

interface PlannedWrite {
  path: string;
  /** The file's version when the write was decided; null if it was absent. */
  version: string | null;
  append?: string;
}

const scratchOf = (root: string): string => join(root, ".idd", "local");
const journalOf = (root: string): string => join(scratchOf(root), "journal.json");
const stagedOf = (root: string, index: number): string => join(scratchOf(root), `staged${index}`);
const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

function realPathOfNew(path: string): string {
  if (host.stat(path, { followLinks: false }) === undefined) {
    return join(realPathOfNew(dirname(path)), basename(path));
  }
  if (!exists(path)) throw new Refusal(`${path} is a symbolic link to nothing`);
  return host.realPath(path);
}

/** Where a path really leads. One that leaves the checkout, by `..` or by a link, is refused. */
export function insideCheckout(root: string, path: string): string {
  const real = realPathOfNew(resolve(root, path));
  const [first] = relative(root, real).split(/[\\/]/);
  if (first === ".." || first?.toLowerCase() === ".git" || isAbsolute(relative(root, real))) {
    throw new Refusal(`${path} leads outside the checkout's files, to ${real}`, { code: "outside-checkout" });
  }
  return real;
}

/** Appending keeps the file's bytes, so its BOM and line endings stay as they are. */
function stage(staged: string, target: string, content: CheckoutWrites[string]): void {
  const info = host.stat(target);
  if (info !== undefined && info.kind !== "file") throw new Refusal(`${target} is not a file`);
  if ((info?.size ?? 0) > PROJECT_FILE_BYTES) throw new Refusal(`${target} ${overLimit(PROJECT_FILE_BYTES)}`);
  const old = typeof content === "string" ? [] : host.readFile(target) ?? [];
  const added = encode(typeof content === "string" ? content : content.append);
  const bytes = new Uint8Array(old.length + added.length);
  bytes.set(old);
  bytes.set(added, old.length);
  host.remove(staged);
  host.writeFile(staged, bytes, { durable: true, mode: info?.mode });
}

/** Moves into place each staged file that is still waiting. */
function complete(root: string, plan: readonly PlannedWrite[]): void {
  const overtaken: string[] = [];
  const folders = new Set<string>();
  plan.forEach(({ path, version, append }, index) => {
    const staged = stagedOf(root, index), target = insideCheckout(root, path);
    if (!exists(staged)) return;
    if ((host.stat(target)?.version ?? null) !== version) {
      if (append === undefined) {
        const aside = join(scratchOf(root), `unfinished-${Date.now()}-${basename(path)}`);
        host.rename(staged, aside);
        return void overtaken.push(
          `${path} changed before an unfinished write could be completed; that is kept in ${aside}`,
        );
      }
      stage(staged, target, { append });
    }
    host.makeFolder(dirname(target));
    host.rename(staged, target);
    folders.add(dirname(target));
  });
  folders.forEach((folder) => host.syncFolder(folder));
  host.remove(journalOf(root));
  if (overtaken.length > 0) throw new Failure(overtaken, { hint: "Run this again." });
}

/** Runs `decide` alone among idd's runs, then writes all that it returns or nothing. */
export function updateCheckout(
  root: string,
  decide: () => CheckoutWrites | Promise<CheckoutWrites>,
): Promise<void> {
  makeIgnoredFolder(insideCheckout(root, scratchOf(root)));
  return withLock(join(scratchOf(root), "lock"), "the checkout's files", async () => {
    const unfinished = readState<PlannedWrite[]>(journalOf(root));
    if (unfinished !== undefined) complete(root, unfinished);
    const plan = Object.entries(await decide()).map(([path, content], index): PlannedWrite => {
      const target = insideCheckout(root, path);
      const version = host.stat(target)?.version ?? null;
      stage(stagedOf(root, index), target, content);
      return { path, version, append: typeof content === "string" ? undefined : content.append };
    });
    // A folder that cannot be made must be found before the first file moves.
    for (const { path } of plan) host.makeFolder(dirname(insideCheckout(root, path)));
    if (plan.length > 1) {
      host.writeFile(stagedOf(root, -1), JSON.stringify(plan), { durable: true });
      host.rename(stagedOf(root, -1), journalOf(root));
      host.syncFolder(scratchOf(root));
    }
    complete(root, plan);
  });
}

export async function finishCheckoutWrites(root: string): Promise<void> {
  if (exists(journalOf(root))) await updateCheckout(root, () => ({}));
}
