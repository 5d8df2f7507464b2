// Opens, builds and removes index files, both for sealed records and for decisions.
//
// A file is named after what it was built from, so it never changes and needs no lock: two processes that build it at
// once write the same bytes. A file that is missing or damaged is built again. Where the folder cannot be written, as
// in a sandbox, the new index serves from memory.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { ifWritable, replaceFile } from "../files.ts";
import { buildIndex, type IndexedRecord, RecordIndex } from "./record_index.ts";

const EXTENSION = ".index";
/** A file that is younger than this may belong to another process, which has yet to note that it uses the file. */
const GRACE_MS = 5000;

/** Returns the name of an index file. `version` must differ whenever the file's content would. */
export function indexFileName(version: string): string {
  return host.sha256(version).slice(0, 24) + EXTENSION;
}

/**
 * Splits a list into runs, each of which gets an index file. Each run has the first of the `lengths` that fits what is
 * left. With falling lengths, a list that grows at its end keeps most of its runs, and so most of its files.
 */
export function splitIntoRuns<T>(list: readonly T[], lengths: readonly number[]): T[][] {
  const runs: T[][] = [];
  let start = 0;
  while (start < list.length) {
    const remaining = list.length - start;
    const length = lengths.find((candidate) => candidate <= remaining) ?? remaining;
    runs.push(list.slice(start, start + length));
    start += length;
  }
  return runs;
}

export class IndexFolder<T> {
  readonly #path: string;
  readonly #mayWrite: boolean;
  readonly #opened = new Map<string, RecordIndex<T>>();
  /** The names of the opened indexes that have no file. */
  readonly #onlyInMemory = new Set<string>();

  constructor(path: string, mayWrite = true) {
    this.#path = path;
    this.#mayWrite = mayWrite;
  }

  /** Returns undefined if the index has to be built. */
  open(name: string): RecordIndex<T> | undefined {
    const index = this.#opened.get(name) ?? RecordIndex.open<T>(join(this.#path, name));
    if (index !== undefined) this.#opened.set(name, index);
    return index;
  }

  /** Builds an index, saves it if that is possible, and opens it. */
  build(name: string, records: readonly IndexedRecord<T>[]): RecordIndex<T> {
    const bytes = buildIndex(records);
    if (this.#mayWrite) ifWritable(() => replaceFile(join(this.#path, name), bytes));
    // Reading from the file spares a server from holding a large index in memory.
    const saved = this.open(name);
    if (saved !== undefined) return saved;
    const inMemory = RecordIndex.fromBytes<T>(bytes);
    this.#opened.set(name, inMemory);
    this.#onlyInMemory.add(name);
    return inMemory;
  }

  /** Returns false once the file of an opened index has been deleted or cut short. */
  isIntact(): boolean {
    return [...this.#opened].every(([name, { size }]) =>
      this.#onlyInMemory.has(name) || host.stat(join(this.#path, name))?.size === size
    );
  }

  /** Removes the index files that have none of these names. */
  removeAllBut(namesInUse: ReadonlySet<string>): void {
    ifWritable(() => {
      for (const name of host.listFolder(this.#path)) {
        if (!name.endsWith(EXTENSION) || namesInUse.has(name)) continue;
        const path = join(this.#path, name);
        const ageMs = Date.now() - (host.stat(path)?.modifiedMs ?? 0);
        if (ageMs > GRACE_MS) host.remove(path);
      }
    });
  }
}
