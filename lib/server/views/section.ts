// Sorted lists of a repository's items. The live items form one section and the sealed items another, so that a
// change to a live item does not sort and count the many sealed ones again.
import { byUrgency, type ItemKey } from "./entries.ts";
import type { Filter } from "../protocol.ts";

const MAX_CACHED_FILTERS = 32;

/** A filter for one repository. In place of a person, it has every spelling of `to` that means them there. */
export interface ItemFilter extends Omit<Filter, "to"> {
  addressees?: readonly string[];
}

/** Returns whether an item passes a filter. Filters apply only to questions and thoughts. */
export function matches(itemKey: ItemKey, { branch, user, addressees }: ItemFilter): boolean {
  if (itemKey.codeBranches === undefined) return true;
  const onBranch = !branch || itemKey.codeBranches.includes(branch) || itemKey.dataBranch === branch;
  const isAddressed = addressees === undefined || addressees.includes(itemKey.to!);
  return onBranch && (!user || itemKey.user === user) && isAddressed;
}

/** Items in the list's order, with the names that the page's filters offer. */
export class Section {
  readonly items: readonly ItemKey[];
  /** The names by which a search finds its items, without repeats. */
  readonly names: readonly string[];
  readonly byId: Map<string, ItemKey> = new Map();
  readonly branches: Set<string> = new Set();
  readonly users: Set<string> = new Set();
  readonly addressees: Set<string> = new Set();
  readonly #views = new Map<string, Map<string, ItemKey[]>>();

  /** If an item is given several times, the copy with the highest weight is kept. */
  constructor(all: Iterable<ItemKey>) {
    for (const itemKey of all) {
      const earlier = this.byId.get(itemKey.id);
      if (earlier === undefined || itemKey.weight > earlier.weight) this.byId.set(itemKey.id, itemKey);
    }
    this.items = [...this.byId.values()].sort(byUrgency);
    this.names = [...new Set(this.items.flatMap(({ names }) => names))];
    for (const { codeBranches = [], user, to } of this.items) {
      for (const branch of codeBranches) this.branches.add(branch);
      if (user !== undefined) this.users.add(user);
      if (to !== undefined) this.addressees.add(to);
    }
  }

  /** Returns the items that pass a filter, grouped by view. */
  views(filter: ItemFilter): ReadonlyMap<string, readonly ItemKey[]> {
    const key = JSON.stringify(filter);
    if (!this.#views.has(key)) {
      if (this.#views.size >= MAX_CACHED_FILTERS) this.#views.clear();
      const views = new Map<string, ItemKey[]>();
      for (const itemKey of this.items.filter((each) => matches(each, filter))) {
        if (!views.has(itemKey.view)) views.set(itemKey.view, []);
        views.get(itemKey.view)!.push(itemKey);
      }
      this.#views.set(key, views);
    }
    return this.#views.get(key)!;
  }
}

/** Keeps the section of a repository's sealed items, and sorts it again only when they change, which is rare. */
export class SealedSectionCache {
  #keyLists: readonly (readonly ItemKey[])[] = [];
  #allSealed = new Section([]);
  /** The sealed items without those that a live copy hides, and the hidden ids joined into one string. */
  #shown = { hiddenIds: "", section: this.#allSealed };

  /** Returns the live section and the sealed one, with no item in both. `keyLists` has each questionnaire's sealed keys. */
  sectionsWith(live: readonly ItemKey[], keyLists: readonly (readonly ItemKey[])[]): Section[] {
    if (
      keyLists.length !== this.#keyLists.length || keyLists.some((keys, at) => keys !== this.#keyLists[at])
    ) {
      this.#keyLists = keyLists;
      this.#allSealed = new Section(keyLists.flat());
      this.#shown = { hiddenIds: "", section: this.#allSealed };
    }
    const { byId, items } = this.#allSealed;
    const liveSection = new Section(live.filter((itemKey) => {
      const sealedCopy = byId.get(itemKey.id);
      const isSameQuestionnaire = sealedCopy?.clone === itemKey.clone &&
        sealedCopy?.dataBranch === itemKey.dataBranch;
      return sealedCopy === undefined || isSameQuestionnaire || itemKey.weight >= sealedCopy.weight;
    }));
    const hiddenIds = liveSection.items.filter(({ id }) => byId.has(id)).map(({ id }) => id).sort().join();
    if (hiddenIds !== this.#shown.hiddenIds) {
      this.#shown = { hiddenIds, section: new Section(items.filter(({ id }) => !liveSection.byId.has(id))) };
    }
    return [liveSection, this.#shown.section];
  }
}
