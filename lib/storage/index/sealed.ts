// Finds records in a questionnaire's sealed files, which hold the settled records and never change. The files are
// read through indexes, which are built when they are first needed.
//
// Records come in groups: a thought, or a question with all its replacements and conflicts. A group that changed after
// it was sealed is sealed again later, so there can be several versions of it, of which the last counts.
import { fromPlain, itemIds, type PlainRecords } from "../../model/records/items.ts";
import { rankByKeywords } from "../../model/search/ranking.ts";
import { indexFileName, IndexFolder, splitIntoRuns } from "./index_folder.ts";
import type { RecordIndex } from "./record_index.ts";
import { indexedGroups, sealedKey } from "./sealed_groups.ts";

export type SealedFile = readonly [path: string, version: string];

/** Where a questionnaire's sealed files are, and how to read them. */
export interface SealedSource {
  /** The files, in the order of sealing. */
  files: readonly SealedFile[];
  /** The folder that keeps their indexes. */
  folder: string;
  read(files: readonly SealedFile[]): Promise<Map<string, Uint8Array>>;
}

/** One index covers a run of this many files. So there are few indexes, and a record is indexed at most three times. */
const RUN_LENGTHS = [64, 8, 1];

function runsByIndexName(files: readonly SealedFile[]): Map<string, SealedFile[]> {
  return new Map(splitIntoRuns(files, RUN_LENGTHS).map((run) => [indexFileName(run.join()), run]));
}

/** Includes the indexes from before the last two files were sealed, which another process may still be reading. */
function indexNamesInUse(files: readonly SealedFile[]): Set<string> {
  const recentLists = [files, files.slice(0, -1), files.slice(0, -2)];
  return new Set(recentLists.flatMap((list) => [...runsByIndexName(list).keys()]));
}

export class Sealed {
  /** The index of each run of files, the oldest first. The key is its file name, which identifies its content. */
  readonly runs: ReadonlyMap<string, RecordIndex<PlainRecords>>;
  readonly #folder: IndexFolder<PlainRecords>;
  #allGroups: PlainRecords[] | undefined;

  /** Builds the indexes that are missing, and throws if one of the files that it reads for that is invalid. */
  static async open(source: SealedSource): Promise<Sealed> {
    const folder = new IndexFolder<PlainRecords>(source.folder);
    const runs = new Map<string, RecordIndex<PlainRecords>>();
    for (const [name, files] of runsByIndexName(source.files)) {
      let index = folder.open(name);
      if (index === undefined) {
        // The codec brings the schemas with it, which a mere lookup should not have to load.
        const { decodeSealed } = await import("../decode.ts");
        const contents = decodeSealed(await source.read(files));
        index = folder.build(name, contents.flatMap(indexedGroups));
        folder.removeAllBut(indexNamesInUse(source.files));
      }
      runs.set(name, index);
    }
    return new Sealed(runs, folder);
  }

  private constructor(runs: Sealed["runs"], folder: IndexFolder<PlainRecords>) {
    this.runs = runs;
    this.#folder = folder;
  }

  /** Returns false once an index file has been deleted or cut short. The caller must then call `Sealed.open` again. */
  isIntact(): boolean {
    return this.#folder.isIntact();
  }

  /** Returns every version of every group, the oldest first. */
  all(): PlainRecords[] {
    this.#allGroups ??= [...this.runs.values()].flatMap((index) => index.all());
    return this.#allGroups;
  }

  /** Returns every version of the groups that may hold an id or a digest with one of the prefixes, the oldest first. */
  find(prefixes: readonly string[]): PlainRecords[] {
    return [...this.runs.values()].flatMap((index) => {
      const numbers = prefixes.flatMap((prefix) => index.find(sealedKey(prefix), sealedKey(prefix, "f")));
      return [...new Set(numbers)].sort((a, b) => a - b).map((number) => index.record(number));
    });
  }

  /** Returns the ids in the `limit` groups that best match some keywords. */
  idsMatching(query: string, limit: number): string[] {
    const indexes = [...this.runs.values()];
    const { matches } = rankByKeywords(indexes, query, limit);
    return matches.flatMap(({ segment, position }) => itemIds(fromPlain(indexes[segment]!.record(position))));
  }
}
