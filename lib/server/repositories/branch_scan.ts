// Finds out which data branches a served clone has. A scan costs more than checking the known branches for changes,
// so it is repeated only at an interval, and after any contact with the remote, which may have brought a new branch.
import { remoteStateVersion } from "../../storage/remote/remote_state.ts";
import { readRemoteState } from "../../storage/remote/remote_state.ts";
import type { Store } from "../../storage/store.ts";
import { attempt } from "../../storage/task.ts";
import type { CloneSpec } from "./clone_spec.ts";

export class BranchScan {
  /** A store for each data branch, with the project's own first. */
  stores: readonly Store[] = [];
  /** The branches of a hosted clone whose history was rewritten on the remote. */
  rewritten: readonly string[] = [];
  /** Why the last scan failed, if it did. The lists above are then those of an earlier scan. */
  problem: string | undefined;
  readonly #spec: CloneSpec;
  #scannedAt = 0;
  #remoteVersion: string | undefined;

  constructor(spec: CloneSpec) {
    this.#spec = spec;
  }

  /** Makes the next scan due at once. */
  expire(): void {
    this.#scannedAt = 0;
  }

  /** Returns true if a scan was due, and so was made. */
  async scanIfDue(intervalMs: number): Promise<boolean> {
    const folder = this.stores[0]?.scratch;
    const remoteVersion = folder && remoteStateVersion({ folder });
    const isRecent = Math.abs(Date.now() - this.#scannedAt) < intervalMs;
    if (isRecent && remoteVersion === this.#remoteVersion) return false;

    this.#remoteVersion = remoteVersion;
    this.#scannedAt = Date.now();
    const failure = await attempt(() => this.#scan());
    this.problem = failure?.message;
    return true;
  }

  /** Returns a value that differs when the branches, or the records on any of them, have changed. */
  version(): string {
    const storeVersions = this.stores.map((store) => [store.name, store.version()]);
    return [storeVersions, this.rewritten, this.problem].join();
  }

  async #scan(): Promise<void> {
    const { store } = await this.#spec.open();
    this.stores = [store, ...await store.others()];
    if (this.#spec.hostedUrl === undefined) return;
    const { problems = {} } = readRemoteState({ folder: store.scratch });
    this.rewritten = Object.keys(problems).filter((name) => problems[name]!.code === "purged");
  }
}
