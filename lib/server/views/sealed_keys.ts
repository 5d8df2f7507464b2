// Keeps in memory the keys of one questionnaire's sealed items (settled records that have moved out of the live
// files), which is enough to count, filter and sort them.
import { NO_RECORDS } from "../../model/format/files.ts";
import { digestsIn } from "../../model/records/ids.ts";
import { overlay, type PlainRecords } from "../../model/records/items.ts";
import type { Records } from "../../model/records/types.ts";
import type { View } from "../../storage/view.ts";
import { itemEntries, type ItemKey, type SealedPart, toItemKey } from "./entries.ts";

const NO_PRESENCE = { waiting: new Map<string, string[]>() };

/** Remembers the keys between reads, so that a sealed record is read only once. */
export class SealedKeyCache {
  readonly #clone: string;
  readonly #name: string | undefined;
  /** The keys from each of the sealed records' indexes. An index is named by its content, so these never go stale. */
  #runs = new Map<string, ItemKey[]>();
  #part: SealedPart = { items: [], cited: NO_RECORDS };
  #collections: unknown[] = [];

  constructor(clone: string, name: string | undefined) {
    this.#clone = clone;
    this.#name = name;
  }

  /** Brings the keys up to date. A member of the result stays the same object for as long as it is unchanged. */
  async read(view: View): Promise<SealedPart> {
    const sealed = await view.sealed();
    const indexes = [...sealed?.runs ?? []];
    let { items, cited } = this.#part;
    const hasNewRuns = indexes.map(([name]) => name).join() !== [...this.#runs.keys()].join();
    if (hasNewRuns) {
      this.#runs = new Map(
        indexes.map(([name, index]) => [name, this.#runs.get(name) ?? this.#keysOf(index.all())]),
      );
      // If two indexes hold the same record, the later one replaces the earlier.
      items = [...new Map([...this.#runs.values()].flat().map((itemKey) => [itemKey.id, itemKey])).values()];
    }
    const collections = [...view.live.collections.values()];
    const haveNewCollections = collections.length !== this.#collections.length ||
      collections.some((collection, at) => collection !== this.#collections[at]);
    if (hasNewRuns || haveNewCollections) cited = recordsIn(sealed?.find(digestsIn(collections)) ?? []);
    this.#collections = collections;
    this.#part = { items, cited };
    return this.#part;
  }

  #keysOf(groups: readonly PlainRecords[]): ItemKey[] {
    const source = {
      clone: this.#clone,
      name: this.#name,
      records: recordsIn(groups),
      presence: NO_PRESENCE,
    };
    // Thousands of items have the same few lists of names, so equal lists share one array.
    const lists = new Map<string, readonly string[]>();
    const intern = (list: readonly string[] = []) => {
      const key = list.join("\n");
      if (!lists.has(key)) lists.set(key, list);
      return lists.get(key)!;
    };
    return itemEntries(source).map(toItemKey).map((itemKey) => (
      { ...itemKey, names: intern(itemKey.names), codeBranches: intern(itemKey.codeBranches) }
    ));
  }
}

/** Combines groups of sealed records into one set. */
export const recordsIn = (groups: readonly PlainRecords[]): Records => overlay(groups, NO_RECORDS);
