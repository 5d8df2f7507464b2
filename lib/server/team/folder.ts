// A team server's data folder. The `idd team` commands write its files, and a running server follows them.
import { Failure } from "../../errors.ts";
import { userDataFolder } from "../../host/data_folder.ts";
import { host } from "../../host/mod.ts";
import { dirname, join, resolve } from "../../host/path.ts";
import { readState, writeState } from "../../storage/files.ts";
import { withLock } from "../../storage/lock.ts";

/** The folder that `--data` names, or else the user's own. */
export function teamFolder(cwd: string, given: string | undefined): string {
  if (given !== undefined) return resolve(cwd, given);
  const base = userDataFolder();
  if (base !== undefined) return join(base, "team");
  throw new Failure("there is no folder to keep the team's data in", { hint: "Name one with --data." });
}

/** Only its owner may enter it. */
export function makePrivateFolder(folder: string): void {
  // What root wrote there, the server could no longer read.
  if ((host.stat(folder)?.owner ?? host.userId()) !== host.userId()) {
    throw new Failure(`${folder} belongs to another user`, {
      hint: "Run this as the user who runs the server.",
    });
  }
  host.makeFolder(dirname(folder));
  host.makeFolder(folder, 0o700);
}

/** A file of JSON that only its owner can read, and that several processes change. */
export class StateFile<T extends object> {
  readonly #path: string;
  readonly #empty: T;
  #known: { version: string | undefined; state: T } | undefined;

  constructor(folder: string, name: string, empty: T) {
    this.#path = join(folder, name);
    this.#empty = empty;
  }

  version(): string | undefined {
    return host.stat(this.#path)?.version;
  }

  /** As of now. The same object until the file changes. */
  read(): T {
    const version = this.version();
    if (this.#known === undefined || this.#known.version !== version) {
      this.#known = { version, state: { ...this.#empty, ...readState<T>(this.#path) } };
    }
    return this.#known.state;
  }

  /** `change` must not alter what it is given. If it gives that back, nothing is written. */
  update(change: (state: T) => T): Promise<T> {
    makePrivateFolder(dirname(this.#path));
    return withLock(`${this.#path}.lock`, "the team's settings", () => {
      this.#known = undefined;
      const before = this.read();
      const after = change(before);
      if (after !== before) writeState(this.#path, after, { durable: true, mode: 0o600 });
      this.#known = undefined;
      return after;
    });
  }
}
