// The record of what one agent session has been shown. Hooks, waits and `ask` all consult it, so that the agent is told
// each thing once. It has two parts:
// - news, such as answers, comments and refusals, which is never told again;
// - decisions and standing notes, which are shown again once a compaction has taken them out of the agent's context.
//
// The caller chooses a key for each thing. A key should change when the thing does, so that a changed thing is shown
// again. Only a hash of the key is stored, since a key may quote an answer that is later purged.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { ifWritable, readJsonIfIntact, replaceFile } from "../storage/files.ts";
import { hashedName, lockIn } from "./agent_folder.ts";

/** Maps the hash of each key to the time when it was shown, in milliseconds since 1970. */
type Entries = Record<string, number>;

/** A key that is added only to find out whether the record can be written. */
const PROBE_KEY = "anything";
/** The only key that a record has after a reset. */
const RESET_KEY = "reset";

/** Release 0.2.0 kept two records, without times: a file in `shown/` for each hash, and a list of plain keys. */
function readFromRelease020(folder: string): Entries {
  const hashes = host.listFolder(join(folder, "shown"));
  const keys = readJsonIfIntact<string[]>(join(folder, "remembered.json")) ?? [];
  return Object.fromEntries([...hashes, ...keys.map(hashedName)].map((hash) => [hash, 0]));
}

/** Reads the record once, when it is first needed, and again for each change. Make a new one to see others' changes. */
export class ShownRecord {
  readonly #folder: string;
  readonly #path: string;
  readonly #now: () => Date;
  #entries: Entries | undefined;

  /** `folder` is the session's own folder. */
  static ofNews(folder: string, now: () => Date): ShownRecord {
    return new ShownRecord(folder, "shown.json", now);
  }

  /** A subagent has a context of its own. */
  static inContext(folder: string, now: () => Date, subagent?: string): ShownRecord {
    const name = subagent === undefined ? "context.json" : `context-${hashedName(subagent)}.json`;
    return new ShownRecord(folder, name, now);
  }

  private constructor(folder: string, fileName: string, now: () => Date) {
    this.#folder = folder;
    this.#path = join(folder, fileName);
    this.#now = now;
  }

  has(key: string): boolean {
    this.#entries ??= this.#read();
    return hashedName(key) in this.#entries;
  }

  /**
   * Records the keys, and returns those that were new. When processes race, each key is new to only one of them.
   * If the record cannot be written, as in a read-only sandbox, no key is returned.
   */
  async add(keys: readonly string[]): Promise<string[]> {
    if (keys.every((key) => this.has(key))) return [];
    let newKeys: string[] = [];
    await this.#update((entries) => {
      newKeys = keys.filter((key) => !this.has(key));
      for (const key of newKeys) entries[hashedName(key)] = this.#now().getTime();
    });
    return newKeys.filter((key) => this.has(key));
  }

  /** Removes the keys, so that they are shown again. */
  async remove(keys: readonly string[]): Promise<void> {
    if (!keys.some((key) => this.has(key))) return;
    await this.#update((entries) => {
      for (const key of keys) delete entries[hashedName(key)];
    });
  }

  /** Removes every key, because the agent's context has been compacted or cleared. */
  reset(): Promise<void> {
    return this.#update((entries) => {
      for (const hash of Object.keys(entries)) delete entries[hash];
      entries[hashedName(RESET_KEY)] = this.#now().getTime();
    });
  }

  wasReset(): boolean {
    return this.has(RESET_KEY);
  }

  /** Returns false in a sandbox that makes the git folder read-only. */
  async isWritable(): Promise<boolean> {
    await this.add([PROBE_KEY]);
    return this.has(PROBE_KEY);
  }

  #read(): Entries {
    return readJsonIfIntact<Entries>(this.#path) ?? readFromRelease020(this.#folder);
  }

  /** Applies `change` to a copy of the latest entries, and keeps the copy only if it could be saved. */
  async #update(change: (entries: Entries) => void): Promise<void> {
    const release = await lockIn(this.#folder, "shown.lock");
    try {
      this.#entries = this.#read();
      const changed = { ...this.#entries };
      change(changed);
      ifWritable(() => {
        replaceFile(this.#path, JSON.stringify(changed), {});
        this.#entries = changed;
      });
    } finally {
      release?.();
    }
  }
}
