// A questionnaire as files in a folder, with a lock and a journal. Methods that write are for holders of `locked`.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { toBytes } from "../../host/bytes.ts";
import { PROJECT_FILE_BYTES } from "../../limits.ts";
import { linkProblems } from "../../model/format/check_links.ts";
import { applyDelta, type Delta, deltaBetween } from "../../model/merge/delta.ts";
import {
  encodeFile,
  fileName,
  filePath,
  filesToWrite,
  FORMAT_FILE,
  fromJson,
  isCollectionName,
  OWN_FILES,
} from "../../model/format/files.ts";
import { decodeText, Unreadable } from "../../model/format/json.ts";
import type { Scope } from "../../model/operations/operations.ts";
import { isSealedPath, SEALED_FOLDER } from "../../model/format/sealing.ts";
import type { Records } from "../../model/records/types.ts";
import {
  checkFile,
  type DecodedFile,
  inspect,
  type Inspection,
  unreadable,
  validRecords,
} from "../decode.ts";
import { exists, makeIgnoredFolder, readBytes, readState, refuseLink } from "../files.ts";
import { withLock } from "../lock.ts";
import type { SealedSource } from "../index/sealed.ts";
import { isKnownValid, rememberValid } from "./valid_cache.ts";

export interface InspectOptions {
  /** Use no cache. */
  skipCache?: boolean;
  /** Accept what a half-done change leaves: missing files, and records that disagree between files. */
  allowIncomplete?: boolean;
}

/** By path, so that a server parses only the files that have changed. */
const decoded = new Map<string, { version: string; file: DecodedFile }>();

export class Folder {
  readonly root: string;
  readonly tmp: string;
  readonly #journal: string;

  constructor(root: string) {
    this.root = root;
    this.tmp = join(root, "tmp", "idd");
    this.#journal = join(this.tmp, "journal.json");
  }

  pathOf(name: string): string {
    return join(this.root, filePath(name));
  }

  get isInterrupted(): boolean {
    return exists(this.#journal);
  }

  #names(scope: Scope): readonly string[] {
    if (scope === "core") return OWN_FILES;
    if (scope !== "all") return scope;
    const present = host.listFolder(join(this.root, "idd")).flatMap((entry) =>
      fileName(`idd/${entry}`) ?? []
    );
    return [...OWN_FILES, ...present.filter(isCollectionName).sort()];
  }

  version(scope: Scope = "all"): string {
    return this.#names(scope).map((name) => host.stat(this.pathOf(name))?.version).join();
  }

  get sealed(): SealedSource {
    const at = (path: string) => join(this.root, path);
    const paths = host.listFolder(at(SEALED_FOLDER)).map((name) => `${SEALED_FOLDER}/${name}`);
    return {
      files: paths.filter(isSealedPath).sort().map((path) => [path, host.stat(at(path))?.version ?? ""]),
      folder: join(this.tmp, "cache"),
      read: (files) => {
        const contents = files.map(([path]) => [path, readBytes(at(path), PROJECT_FILE_BYTES)!] as const);
        return Promise.resolve(new Map(contents));
      },
    };
  }

  /** The records at one moment. Takes the lock only when a writer gets in the way. */
  async read(scope: Scope): Promise<Records> {
    const version = this.version(scope);
    const inspection = await this.inspect(scope);
    // With no journal now, and no file changed since it was read, they all stood together just now.
    const isWhole = !this.isInterrupted && version === this.version(scope);
    return isWhole ? validRecords(inspection) : this.locked(() => this.load(scope));
  }

  /** Runs `work` alone, after completing whatever a killed run left half done. */
  async locked<T>(work: () => T | Promise<T>): Promise<T> {
    refuseLink(join(this.root, "idd"));
    makeIgnoredFolder(this.tmp);
    return await withLock(join(this.tmp, "lock"), "the project's files", async () => {
      const journal = readState<{ delta?: Delta }>(this.#journal);
      if (journal?.delta !== undefined) await this.#complete(journal.delta);
      if (journal !== undefined) host.remove(this.#journal);
      return work();
    });
  }

  async load(scope: Scope, options?: InspectOptions): Promise<Records> {
    return validRecords(await this.inspect(scope, options));
  }

  async inspect(scope: Scope, { skipCache, allowIncomplete }: InspectOptions = {}): Promise<Inspection> {
    const files = new Map<string, DecodedFile>();
    for (const name of this.#names(scope)) {
      const file = await this.#decode(name, skipCache);
      if (file !== undefined) files.set(name, file);
      else if (!allowIncomplete && (name === "page" || name === "questions")) {
        files.set(name, unreadable(name, "is missing"));
      }
    }
    return inspect(files, { links: typeof scope === "string" && !allowIncomplete });
  }

  async #decode(name: string, skipCache = false): Promise<DecodedFile | undefined> {
    const path = this.pathOf(name);
    const version = host.stat(path)?.version;
    const known = decoded.get(path);
    if (version === undefined) return undefined;
    if (!skipCache && known?.version === version) return known.file;
    try {
      const bytes = readBytes(path, PROJECT_FILE_BYTES);
      if (bytes === undefined || skipCache) return bytes && checkFile(name, bytes);
      const isValid = await isKnownValid(this.tmp, name, bytes);
      const file = isValid
        ? { content: fromJson(name, JSON.parse(decodeText(bytes))), problems: [] }
        : checkFile(name, bytes);
      if (!isValid && file.problems.length === 0) await rememberValid(this.tmp, name, bytes);
      decoded.set(path, { version, file });
      return file;
    } catch (error) {
      if (error instanceof Unreadable) return unreadable(name, error.message);
      throw error;
    }
  }

  /** Writes the files that differ, all or none. `files` are their bytes, where those must be kept as they are. */
  async save(before: Records, after: Records, files?: ReadonlyMap<string, Uint8Array>): Promise<void> {
    const hasFormatFile = exists(this.pathOf(FORMAT_FILE));
    files ??= new Map(
      [...filesToWrite(before, after, { hasFormatFile })].map((
        [name, content],
      ) => [name, encodeFile(name, content)]),
    );
    const writes = [...files].map(([name, bytes]) => ({ path: this.pathOf(name), bytes }));
    if (files.size > 1 && !this.isInterrupted) {
      writes.unshift({
        path: this.#journal,
        bytes: toBytes(JSON.stringify({ delta: deltaBetween(before, after) })),
      });
    }
    if (files.size > 0) this.#replace(writes);
    host.remove(this.#journal);
    for (const [name, bytes] of files) await rememberValid(this.tmp, name, bytes);
  }

  /** Every new file is whole on the disk before the first takes its place, so a full disk changes nothing. */
  #replace(writes: readonly { path: string; bytes: Uint8Array }[]): void {
    const staged = (index: number) => join(this.tmp, `staged${index}`);
    try {
      host.makeFolder(join(this.root, "idd"));
      writes.forEach(({ path, bytes }, index) => {
        host.remove(staged(index));
        host.writeFile(staged(index), bytes, { durable: true, mode: host.stat(path)?.mode });
      });
    } catch (error) {
      writes.forEach((_, index) => host.remove(staged(index)));
      throw error;
    }
    writes.forEach(({ path }, index) => {
      host.rename(staged(index), path);
      if (path === this.#journal) host.syncFolder(this.tmp);
    });
    host.syncFolder(join(this.root, "idd"));
  }

  /** The change is merged by record, so it does not matter how far its run came, or who has changed the files since. */
  async #complete(delta: Delta): Promise<void> {
    const touched = Object.keys(delta.after).filter(isCollectionName);
    const current = await this.load([...OWN_FILES, ...touched], { allowIncomplete: true });
    const after = applyDelta(current, delta);
    // A killed `init` may not have written its empty question file.
    const questions = exists(this.pathOf("questions")) ? after.questions : [...after.questions];
    if (linkProblems(after).length === 0) return this.save(current, { ...after, questions });
    const aside = join(this.tmp, `unfinished-${Date.now()}.json`);
    host.rename(this.#journal, aside);
    throw new Failure(
      `a change that an earlier run left unfinished no longer fits the files; it is kept in ${aside}`,
      {
        hint: "Run this again.",
      },
    );
  }
}
