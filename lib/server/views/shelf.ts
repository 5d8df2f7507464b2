// What a server keeps in memory of one questionnaire's sealed records: enough to count, filter and order them.
import { NO_RECORDS } from "../../model/format/files.ts";
import { digestsIn } from "../../model/records/ids.ts";
import { overlay, type PlainRecords } from "../../model/records/items.ts";
import type { Records } from "../../model/records/types.ts";
import type { View } from "../../storage/view.ts";
import { itemEntries, type Placed, placeOf, type SealedPart } from "./entries.ts";

const NOBODY = { waiting: new Map<string, string[]>(), sessions: [] };

export class Shelf {
  readonly #clone: string;
  readonly #name: string | undefined;
  /** By the name of an index, which stands for its content. So a sealed record is read only when its index is new. */
  #runs = new Map<string, Placed[]>();
  #part: SealedPart = { items: [], cited: NO_RECORDS };
  #collections: unknown[] = [];

  constructor(clone: string, name: string | undefined) {
    this.#clone = clone;
    this.#name = name;
  }

  /** Each member is the same object for as long as it holds. */
  async read(view: View): Promise<SealedPart> {
    const sealed = await view.sealed();
    const indexes = [...sealed?.runs ?? []];
    let { items, cited } = this.#part;
    const hasNewRuns = indexes.map(([name]) => name).join() !== [...this.#runs.keys()].join();
    if (hasNewRuns) {
      this.#runs = new Map(
        indexes.map(([name, index]) => [name, this.#runs.get(name) ?? this.#place(index.all())]),
      );
      // Of two versions of a record, the later counts.
      items = [...new Map([...this.#runs.values()].flat().map((placed) => [placed.id, placed])).values()];
    }
    const collections = [...view.live.collections.values()];
    const haveNewCollections = collections.length !== this.#collections.length ||
      collections.some((collection, at) => collection !== this.#collections[at]);
    if (hasNewRuns || haveNewCollections) cited = recordsIn(sealed?.find(digestsIn(collections)) ?? []);
    this.#collections = collections;
    return this.#part = { items, cited };
  }

  #place(groups: readonly PlainRecords[]): Placed[] {
    const source = { clone: this.#clone, name: this.#name, records: recordsIn(groups), presence: NOBODY };
    // Thousands of items have the same few lists of names.
    const lists = new Map<string, readonly string[]>();
    const shared = (list: readonly string[] = []) => {
      const key = list.join("\n");
      if (!lists.has(key)) lists.set(key, list);
      return lists.get(key)!;
    };
    return itemEntries(source).map(placeOf).map((placed) => (
      { ...placed, names: shared(placed.names), codeBranches: shared(placed.codeBranches) }
    ));
  }
}

export const recordsIn = (groups: readonly PlainRecords[]): Records => overlay(groups, NO_RECORDS);
