import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { VERSION } from "../version.ts";
import { makeIgnoredFolder, replaceFile } from "./files.ts";

/** Up to here, comparing with a copy costs less than loading a hash function. */
const OWN_KEY_BYTES = 2 * 1024 * 1024;
const ENTRIES_KEPT = 24;

/** `written` also says that the content is in the one written form. */
export type Verdict = "valid" | "written";

/** A file's content, as far as telling it from any other goes. */
export interface ContentKey {
  name: string;
  size: number;
  /** The bytes themselves, or a large file's digest. */
  proof: Uint8Array;
}

export async function keyOf(name: string, bytes: Uint8Array): Promise<ContentKey> {
  const proof = bytes.length <= OWN_KEY_BYTES ? bytes : new TextEncoder().encode(await host.digest(bytes));
  return { name, size: bytes.length, proof };
}

export function sameKey(a: ContentKey, b: ContentKey): boolean {
  return a.size === b.size && host.sameBytes(a.proof, b.proof);
}

/**
 * Remembers files that passed their own checks, by their content and idd's version. An entry cannot go stale, and
 * losing one costs only time.
 */
export class ValidCache {
  readonly #tmp: string;
  readonly #folder: string;

  constructor(tmp: string) {
    this.#tmp = tmp;
    this.#folder = join(tmp, "cache");
  }

  verdict(key: ContentKey): Verdict | undefined {
    try {
      return (["written", "valid"] as const).find((verdict) => {
        const path = this.#pathOf(key, verdict);
        return host.stat(path)?.size === key.proof.length && host.sameBytes(host.readFile(path)!, key.proof);
      });
    } catch {
      return undefined;
    }
  }

  remember(key: ContentKey, verdict: Verdict): void {
    try {
      makeIgnoredFolder(this.#tmp);
      this.#dropOldest();
      replaceFile(this.#pathOf(key, verdict), key.proof, {});
    } catch { /* A read-only or full disk must not fail a read. */ }
  }

  #pathOf({ name, size }: ContentKey, verdict: Verdict): string {
    return join(this.#folder, `${name}-${size}-${verdict}-${VERSION}`);
  }

  #dropOldest(): void {
    const entries = host.listFolder(this.#folder);
    if (entries.length < ENTRIES_KEPT) return;
    const dated = entries.map((entry) => join(this.#folder, entry)).map((path) => ({
      path,
      time: host.stat(path)?.modifiedMs ?? 0,
    }));
    for (const { path } of dated.sort((a, b) => b.time - a.time).slice(ENTRIES_KEPT / 2)) host.remove(path);
  }
}
