// Looking up the decisions in force, in the indexes that update.ts keeps.
import {
  type Decision,
  entriesInForce,
  type Entry,
  type IndexedDecision,
  keyOf,
  withTraces,
} from "./decision.ts";
import type { RecordIndex } from "../../storage/index/record_index.ts";

export class Memory {
  /** Of two versions of an item, the one in the later index is the later. */
  readonly indexes: readonly RecordIndex<Entry>[];
  readonly #known = new Map<string, IndexedDecision | undefined>();

  constructor(indexes: readonly RecordIndex<Entry>[]) {
    this.indexes = indexes;
  }

  all(): Decision[] {
    return entriesInForce(([] as Entry[]).concat(...this.indexes.map((index) => index.all()))).map((
      { decision },
    ) => decision!);
  }

  /** When the first decision about a path was made, in milliseconds; no earlier rename matters. */
  oldest(): number {
    return Math.min(...this.indexes.map((index) => index.oldest()));
  }

  /** The decisions in force that have one of the keys, with a few more where keys clash. */
  withKeys(keys: Iterable<number>): IndexedDecision[] {
    const ids = new Set(this.#entries([...new Set(keys)]).map(({ id }) => id));
    return [...ids].flatMap((id) => this.get(id) ?? []);
  }

  /** As `withKeys`, for each key that has any. */
  byKey(keys: Iterable<number>): Map<number, IndexedDecision[]> {
    return new Map([...new Set(keys)].map((key) => [key, this.withKeys([key])]));
  }

  /** Undefined if it is not in force. */
  get(id: string): IndexedDecision | undefined {
    if (!this.#known.has(id)) {
      const rivals = this.#entries([keyOf(id)]);
      const ids = [...new Set(rivals.map((rival) => rival.id))];
      // A later version of a rival may no longer take this one's place.
      const entries = ids.length > 1 ? this.#entries(ids.map(keyOf)) : rivals;
      const entry = entriesInForce(entries).find((each) => each.id === id);
      this.#known.set(id, entry && withTraces(entry));
    }
    return this.#known.get(id);
  }

  #entries(keys: readonly number[]): Entry[] {
    const entries: Entry[] = [];
    for (const index of this.indexes) {
      const numbers: number[] = [];
      for (const key of keys) index.find(key, key, numbers);
      if (numbers.length > 1) numbers.sort((a, b) => a - b);
      for (const number of numbers) entries.push(index.record(number));
    }
    return entries;
  }
}
