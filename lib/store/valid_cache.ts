import { host } from "../host/mod.ts";
import { dirname, join } from "../host/path.ts";
import { VERSION } from "../version.ts";
import { makeIgnoredFolder, readLine, replaceFile } from "./files.ts";

const ENTRIES_KEPT = 64;

/** `written` also says that the content is in the one written form. */
export type Verdict = "valid" | "written";

/**
 * Remembers large files that passed their own checks, by the digest of their bytes and idd's version. An entry
 * cannot go stale, and losing one costs only time.
 */
export class ValidCache {
  readonly #tmp: string;
  readonly #path: string;

  constructor(tmp: string) {
    this.#tmp = tmp;
    this.#path = join(tmp, "cache", "valid");
  }

  async keyOf(name: string, bytes: Uint8Array): Promise<string> {
    return `${VERSION} ${name} ${await host.digest(bytes)}`;
  }

  verdict(key: string): Verdict | undefined {
    const lines = this.#lines();
    return (["written", "valid"] as const).find((verdict) => lines.includes(`${key} ${verdict}`));
  }

  remember(key: string, verdict: Verdict): void {
    try {
      if (host.stat(dirname(this.#tmp), { followLinks: false })?.kind === "link") return;
      makeIgnoredFolder(this.#tmp);
      replaceFile(this.#path, [`${key} ${verdict}`, ...this.#lines()].slice(0, ENTRIES_KEPT).join("\n"), {});
    } catch { /* A read-only or full disk must not fail a read. */ }
  }

  #lines(): string[] {
    try {
      return readLine(this.#path)?.split("\n") ?? [];
    } catch {
      return [];
    }
  }
}
