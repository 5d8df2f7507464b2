// A questionnaire that is kept as files in a folder, under `idd/`. A change to several files is made safe by a lock and
// a journal, both in `tmp/idd/`: the journal is written first, so the next holder of the lock can complete a change
// that was interrupted. Only call a method that writes from inside `locked`.
import { Failure } from "../../errors.ts";
import { toBytes } from "../../host/bytes.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { PROJECT_FILE_BYTES } from "../../limits.ts";
import { linkProblems } from "../../model/format/check_links.ts";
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
import { isSealedPath, SEALED_FOLDER } from "../../model/format/sealing.ts";
import { applyDelta, type Delta, deltaBetween } from "../../model/merge/delta.ts";
import type { FileScope } from "../../model/operations/operations.ts";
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
import type { SealedSource } from "../index/sealed.ts";
import { withLock } from "../lock.ts";
import { isKnownValid, rememberValid } from "./valid_cache.ts";

export interface InspectOptions {
  /** Parse and check every file again. */
  skipCache?: boolean;
  /** Accept what a half-done change leaves behind: missing files, and files that disagree with each other. */
  allowIncomplete?: boolean;
}

/** The decoded files by path, so that a server parses only those that have changed. */
const decodedFiles = new Map<string, { version: string; file: DecodedFile }>();

export class Folder {
  readonly root: string;
  /** The scratch folder, which git ignores. */
  readonly tmp: string;
  readonly #journalPath: string;

  constructor(root: string) {
    this.root = root;
    this.tmp = join(root, "tmp", "idd");
    this.#journalPath = join(this.tmp, "journal.json");
  }

  /** Returns the path of a file, given its short name, such as "questions". */
  pathOf(name: string): string {
    return join(this.root, filePath(name));
  }

  /** Whether a change to several files has begun and not ended. */
  get isInterrupted(): boolean {
    return exists(this.#journalPath);
  }

  #namesIn(scope: FileScope): readonly string[] {
    if (scope === "core") return OWN_FILES;
    if (scope !== "all") return scope;
    const present = host.listFolder(join(this.root, "idd")).flatMap((entry) =>
      fileName(`idd/${entry}`) ?? []
    );
    return [...OWN_FILES, ...present.filter(isCollectionName).sort()];
  }

  /** Returns a value that differs after any of the files has changed. */
  version(scope: FileScope = "all"): string {
    return this.#namesIn(scope).map((name) => host.stat(this.pathOf(name))?.version).join();
  }

  /** The files of sealed records. A folder reads those that it has, and never seals any itself. */
  get sealed(): SealedSource {
    const fullPath = (path: string) => join(this.root, path);
    const paths = host.listFolder(fullPath(SEALED_FOLDER)).map((name) => `${SEALED_FOLDER}/${name}`);
    return {
      files: paths.filter(isSealedPath).sort().map((
        path,
      ) => [path, host.stat(fullPath(path))?.version ?? ""]),
      folder: join(this.tmp, "cache"),
      read: (files) => {
        const contents = files.map(([path]) =>
          [path, readBytes(fullPath(path), PROJECT_FILE_BYTES)!] as const
        );
        return Promise.resolve(new Map(contents));
      },
    };
  }

  /** Reads the records as they were at one moment. It takes the lock only if a writer gets in the way. */
  async read(scope: FileScope): Promise<Records> {
    const version = this.version(scope);
    const inspection = await this.inspect(scope);
    // If there is no journal now, and no file has changed since it was read, the files belong together.
    const isConsistent = !this.isInterrupted && version === this.version(scope);
    return isConsistent ? validRecords(inspection) : this.locked(() => this.load(scope));
  }

  /** Runs `work` under the folder's lock, after completing any change that a killed process left half done. */
  async locked<T>(work: () => T | Promise<T>): Promise<T> {
    refuseLink(join(this.root, "idd"));
    makeIgnoredFolder(this.tmp);
    return await withLock(join(this.tmp, "lock"), "the project's files", async () => {
      const journal = readState<{ delta?: Delta }>(this.#journalPath);
      if (journal?.delta !== undefined) await this.#completeChange(journal.delta);
      if (journal !== undefined) host.remove(this.#journalPath);
      return work();
    });
  }

  /** Reads the records without taking the lock. Throws if they are invalid. */
  async load(scope: FileScope, options?: InspectOptions): Promise<Records> {
    return validRecords(await this.inspect(scope, options));
  }

  /** Like `load`, but returns the problems instead of throwing. */
  async inspect(scope: FileScope, { skipCache, allowIncomplete }: InspectOptions = {}): Promise<Inspection> {
    const files = new Map<string, DecodedFile>();
    for (const name of this.#namesIn(scope)) {
      const file = await this.#decode(name, skipCache);
      const isRequired = !allowIncomplete && (name === "page" || name === "questions");
      if (file !== undefined) files.set(name, file);
      else if (isRequired) files.set(name, unreadable(name, "is missing"));
    }
    // The links between files cannot be checked if the scope lists only some of them.
    return inspect(files, { links: typeof scope === "string" && !allowIncomplete });
  }

  async #decode(name: string, skipCache = false): Promise<DecodedFile | undefined> {
    const path = this.pathOf(name);
    const version = host.stat(path)?.version;
    if (version === undefined) return undefined;
    const known = decodedFiles.get(path);
    if (!skipCache && known?.version === version) return known.file;
    try {
      const bytes = readBytes(path, PROJECT_FILE_BYTES);
      if (bytes === undefined) return undefined;
      if (skipCache) return checkFile(name, bytes);
      const file = await this.#checkUnlessKnownValid(name, bytes);
      decodedFiles.set(path, { version, file });
      return file;
    } catch (error) {
      if (error instanceof Unreadable) return unreadable(name, error.message);
      throw error;
    }
  }

  async #checkUnlessKnownValid(name: string, bytes: Uint8Array): Promise<DecodedFile> {
    if (await isKnownValid(this.tmp, name, bytes)) {
      return { content: fromJson(name, JSON.parse(decodeText(bytes))), problems: [] };
    }
    const file = checkFile(name, bytes);
    if (file.problems.length === 0) await rememberValid(this.tmp, name, bytes);
    return file;
  }

  #encodeChanges(before: Records, after: Records): Map<string, Uint8Array> {
    const hasFormatFile = exists(this.pathOf(FORMAT_FILE));
    const changed = [...filesToWrite(before, after, { hasFormatFile })];
    return new Map(changed.map(([name, content]) => [name, encodeFile(name, content)]));
  }

  /** Writes the files that differ, either all or none. Pass their bytes by name if those must be kept exactly. */
  async save(before: Records, after: Records, exactFiles?: ReadonlyMap<string, Uint8Array>): Promise<void> {
    const files = exactFiles ?? this.#encodeChanges(before, after);
    const writes = [...files].map(([name, bytes]) => ({ path: this.pathOf(name), bytes }));
    if (files.size > 1 && !this.isInterrupted) {
      const journal = { delta: deltaBetween(before, after) };
      writes.unshift({ path: this.#journalPath, bytes: toBytes(JSON.stringify(journal)) });
    }
    if (files.size > 0) this.#replaceFiles(writes);
    host.remove(this.#journalPath);
    for (const [name, bytes] of files) await rememberValid(this.tmp, name, bytes);
  }

  /** Every new file is complete on the disk before the first takes its place, so a full disk changes nothing. */
  #replaceFiles(writes: readonly { path: string; bytes: Uint8Array }[]): void {
    const stagedPath = (index: number) => join(this.tmp, `staged${index}`);
    try {
      host.makeFolder(join(this.root, "idd"));
      for (const [index, { path, bytes }] of writes.entries()) {
        host.remove(stagedPath(index));
        host.writeFile(stagedPath(index), bytes, { durable: true, mode: host.stat(path)?.mode });
      }
    } catch (error) {
      for (const index of writes.keys()) host.remove(stagedPath(index));
      throw error;
    }
    for (const [index, { path }] of writes.entries()) {
      host.rename(stagedPath(index), path);
      if (path === this.#journalPath) host.syncFolder(this.tmp);
    }
    host.syncFolder(join(this.root, "idd"));
  }

  /** The change is merged record by record, so it does not matter how far it got, or who has edited the files since. */
  async #completeChange(delta: Delta): Promise<void> {
    const collections = Object.keys(delta.after).filter(isCollectionName);
    const current = await this.load([...OWN_FILES, ...collections], { allowIncomplete: true });
    const after = applyDelta(current, delta);
    // A killed `init` may not have written its empty question file. A copy of the list makes `save` write it.
    const questions = exists(this.pathOf("questions")) ? after.questions : [...after.questions];
    if (linkProblems(after).length === 0) return this.save(current, { ...after, questions });
    const keptAt = join(this.tmp, `unfinished-${Date.now()}.json`);
    host.rename(this.#journalPath, keptAt);
    const message =
      `a change that an earlier run left unfinished no longer fits the files; it is kept in ${keptAt}`;
    throw new Failure(message, { hint: "Run this again." });
  }
}
