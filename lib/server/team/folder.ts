// Finds a team server's data folder, and reads and writes the JSON files in it. The `idd team` commands and a running
// server share these files, so each sees the other's changes at once.
import { Failure } from "../../errors.ts";
import { userDataFolder } from "../../host/data_folder.ts";
import { host } from "../../host/mod.ts";
import { dirname, join, resolve } from "../../host/path.ts";
import { readState, writeState } from "../../storage/files.ts";
import { withLock } from "../../storage/lock.ts";

/** Returns the folder that `--data` names, or else the default one in the user's data folder. */
export function teamFolder(cwd: string, given: string | undefined): string {
  if (given !== undefined) return resolve(cwd, given);
  const base = userDataFolder();
  if (base !== undefined) return join(base, "team");
  throw new Failure("there is no folder to keep the team's data in", { hint: "Name one with --data." });
}

/** Makes a folder that only its owner may enter, and refuses one that belongs to another user. */
export function makePrivateFolder(folder: string): void {
  // If root wrote files there, the server could no longer read them.
  if ((host.stat(folder)?.owner ?? host.userId()) !== host.userId()) {
    throw new Failure(`${folder} belongs to another user`, {
      hint: "Run this as the user who runs the server.",
    });
  }
  host.makeFolder(dirname(folder));
  host.makeFolder(folder, 0o700);
}

/** A JSON file that only its owner can read, and that several processes can change safely. */
export class StateFile<T extends object> {
  readonly #path: string;
  readonly #defaults: T;
  #cached: { version: string | undefined; state: T } | undefined;

  constructor(folder: string, name: string, defaults: T) {
    this.#path = join(folder, name);
    this.#defaults = defaults;
  }

  /** Changes whenever the file does. It is undefined while there is no file. */
  version(): string | undefined {
    return host.stat(this.#path)?.version;
  }

  /** Returns the current content. The file is parsed again only when it has changed. */
  read(): T {
    const version = this.version();
    if (this.#cached === undefined || this.#cached.version !== version) {
      this.#cached = { version, state: { ...this.#defaults, ...readState<T>(this.#path) } };
    }
    return this.#cached.state;
  }

  /** Changes the file under a lock. `change` must return a new object, or its argument to leave the file as it is. */
  update(change: (state: T) => T): Promise<T> {
    makePrivateFolder(dirname(this.#path));
    return withLock(`${this.#path}.lock`, "the team's settings", () => {
      this.#cached = undefined;
      const before = this.read();
      const after = change(before);
      if (after !== before) writeState(this.#path, after, { durable: true, mode: 0o600 });
      this.#cached = undefined;
      return after;
    });
  }
}
