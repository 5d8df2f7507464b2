// Looking up the decisions in force, in the indexes that update.ts keeps.
import {
  type Decision,
  type DecisionEntry,
  entriesInForce,
  hashKey,
  type IndexedDecision,
  indexedDecisionOf,
} from "../decisions/decision.ts";
import type { RecordIndex } from "../../storage/index/record_index.ts";

export class DecisionIndex {
  /** Of two versions of an item, the one in the later index is the later. */
  readonly indexes: readonly RecordIndex<DecisionEntry>[];
  readonly #known = new Map<string, IndexedDecision | undefined>();

  constructor(indexes: readonly RecordIndex<DecisionEntry>[]) {
    this.indexes = indexes;
  }

  all(): Decision[] {
    return entriesInForce(([] as DecisionEntry[]).concat(...this.indexes.map((index) => index.all()))).map((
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
      const rivals = this.#entries([hashKey(id)]);
      const ids = [...new Set(rivals.map((rival) => rival.id))];
      // A later version of a rival may no longer take this one's place.
      const entries = ids.length > 1 ? this.#entries(ids.map(hashKey)) : rivals;
      const entry = entriesInForce(entries).find((each) => each.id === id);
      this.#known.set(id, entry && indexedDecisionOf(entry));
    }
    return this.#known.get(id);
  }

  #entries(keys: readonly number[]): DecisionEntry[] {
    const entries: DecisionEntry[] = [];
    for (const index of this.indexes) {
      const numbers: number[] = [];
      for (const key of keys) index.find(key, key, numbers);
      if (numbers.length > 1) numbers.sort((a, b) => a - b);
      for (const number of numbers) entries.push(index.record(number));
    }
    return entries;
  }
}
