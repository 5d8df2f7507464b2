// Finding records in a questionnaire's sealed files, through indexes that are made when they are first needed.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { fromPlain, itemIds, type PlainRecords } from "../../model/records/items.ts";
import { COUNTS } from "../../model/search/postings.ts";
import { bestDocuments, type Corpus, queryTerms } from "../../model/search/ranking.ts";
import { matchesWholeWord } from "../../model/text/words.ts";
import { exists, ifWritable, replaceFile } from "../files.ts";
import { buildIndex, IndexList, RecordIndex, runsOf } from "./record_index.ts";
import { indexedGroups, keyOf } from "./sealed_groups.ts";

export type SealedFile = readonly [path: string, version: string];

export interface SealedSource {
  /** In the order of sealing. */
  files: readonly SealedFile[];
  /** Where the indexes are kept. */
  folder: string;
  read(files: readonly SealedFile[]): Promise<Map<string, Uint8Array>>;
}

/** An index covers this many files. So there are few indexes, and a record is indexed only three times. */
const RUN_LENGTHS = [64, 8, 1];

function namedRuns(files: readonly SealedFile[]): Map<string, SealedFile[]> {
  return new Map(
    runsOf(files, RUN_LENGTHS).map((run) => [`${host.sha256(run.join()).slice(0, 24)}.index`, run]),
  );
}

/** Keeps those of the last few versions, which another process may be reading. */
function removeOldIndexes({ files, folder }: SealedSource): void {
  const kept = new Set(
    [0, 1, 2].flatMap((back) => [...namedRuns(files.slice(0, files.length - back)).keys()]),
  );
  for (const name of host.listFolder(folder)) {
    if (name.endsWith(".index") && !kept.has(name)) host.remove(join(folder, name));
  }
}

export class Sealed {
  /** By a name that stands for its content, the index of each run of files, the oldest first. */
  readonly runs: ReadonlyMap<string, RecordIndex<PlainRecords>>;
  readonly #paths: readonly string[];
  #all: PlainRecords[] | undefined;

  /** Throws if a file that has no index yet is invalid. */
  static async open(source: SealedSource): Promise<Sealed> {
    const runs = new Map<string, RecordIndex<PlainRecords>>();
    for (const [name, run] of namedRuns(source.files)) {
      const path = join(source.folder, name);
      let index = RecordIndex.open<PlainRecords>(path);
      if (index === undefined) {
        const files = (await import("../codec.ts")).decodeSealed(await source.read(run));
        const bytes = buildIndex(files.flatMap(indexedGroups));
        ifWritable(() => (replaceFile(path, bytes), removeOldIndexes(source)));
        index = RecordIndex.open(path) ?? RecordIndex.of(bytes);
      }
      runs.set(name, index);
    }
    return new Sealed(runs, [...runs.keys()].map((name) => join(source.folder, name)).filter(exists));
  }

  private constructor(runs: Sealed["runs"], paths: readonly string[]) {
    this.runs = runs;
    this.#paths = paths;
  }

  /** False once somebody has deleted the cache. */
  isIntact(): boolean {
    return this.#paths.every(exists);
  }

  all(): PlainRecords[] {
    return this.#all ??= [...this.runs.values()].flatMap((index) => index.all());
  }

  /** Every version of the groups that may hold an id or a digest with one of these starts, the oldest first. */
  find(prefixes: readonly string[]): PlainRecords[] {
    return [...this.runs.values()].flatMap((index) =>
      [...new Set(prefixes.flatMap((prefix) => index.find(keyOf(prefix), keyOf(prefix, "f"))))]
        .sort((a, b) => a - b).map((number) => index.record(number))
    );
  }

  /** The groups that match best, of several questionnaires together, and for each the one that holds it. */
  static best(
    all: readonly Sealed[],
    query: string,
    limit: number,
  ): { groups: PlainRecords[]; holders: Sealed[]; corpus: Corpus } {
    const groups = new IndexList(all.flatMap(({ runs }) => [...runs.values()]));
    const counts = queryTerms(query).map((term) => {
      const times = new Uint16Array(groups.lengths.length);
      for (const { start, postings } of groups.postings(term, matchesWholeWord(term), 1)) {
        for (let at = 0; at < postings.length; at++) {
          times[start + Math.floor(postings[at]! / COUNTS)]! += postings[at]! % COUNTS;
        }
      }
      return times;
    });
    const { best, corpus } = bestDocuments(groups.lengths, counts, limit);
    const byIndex = all.flatMap((sealed) => Array.from(sealed.runs, () => sealed));
    best.sort((a, b) => a - b);
    return {
      groups: best.map((number) => groups.record(number)),
      holders: best.map((number) => byIndex[groups.indexOf(number)]!),
      corpus,
    };
  }

  /** The ids in the groups that match best. */
  search(query: string, limit: number): { ids: string[]; corpus: Corpus } {
    const { groups, corpus } = Sealed.best([this], query, limit);
    return { ids: groups.flatMap((group) => itemIds(fromPlain(group))), corpus };
  }
}
