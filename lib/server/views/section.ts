// A sorted list of what a repository holds, which is counted once for each filter.
import { isAddressedTo } from "../../model/operations/comments.ts";
import { byUrgency, type Placed } from "./entries.ts";
import type { Filter } from "../protocol.ts";

const MOST_FILTERS_KEPT = 32;

export function matches(placed: Placed, { branch, user, to }: Filter): boolean {
  if (placed.codeBranches === undefined) return true;
  const onBranch = !branch || placed.codeBranches.includes(branch) || placed.dataBranch === branch;
  return onBranch && (!user || placed.user === user) && (to === undefined || isAddressedTo(placed.to, to));
}

export class Section {
  readonly items: readonly Placed[];
  /** Those of all its items, each once. */
  readonly names: readonly string[];
  readonly byId: Map<string, Placed> = new Map();
  readonly branches: Set<string> = new Set();
  readonly users: Set<string> = new Set();
  readonly addressees: Set<string> = new Set();
  readonly #views = new Map<string, Map<string, Placed[]>>();

  /** Of several copies of an item, it keeps the one that counts. */
  constructor(all: Iterable<Placed>) {
    for (const placed of all) {
      const earlier = this.byId.get(placed.id);
      if (earlier === undefined || placed.weight > earlier.weight) this.byId.set(placed.id, placed);
    }
    this.items = [...this.byId.values()].sort(byUrgency);
    this.names = [...new Set(this.items.flatMap(({ names }) => names))];
    for (const { codeBranches = [], user, to } of this.items) {
      for (const branch of codeBranches) this.branches.add(branch);
      if (user !== undefined) this.users.add(user);
      if (to !== undefined) this.addressees.add(to);
    }
  }

  /** What passes the filter, by view. */
  views(filter: Filter): ReadonlyMap<string, readonly Placed[]> {
    const key = JSON.stringify(filter);
    if (!this.#views.has(key)) {
      if (this.#views.size >= MOST_FILTERS_KEPT) this.#views.clear();
      const views = new Map<string, Placed[]>();
      for (const placed of this.items.filter((each) => matches(each, filter))) {
        views.get(placed.view)?.push(placed) ?? views.set(placed.view, [placed]);
      }
      this.#views.set(key, views);
    }
    return this.#views.get(key)!;
  }
}

/** A repository's sealed items. They are sorted anew only when they change, which is rare. */
export class Archive {
  #shelves: readonly (readonly Placed[])[] = [];
  #whole = new Section([]);
  #shown = { hidden: "", section: this.#whole };

  /** The live items and the sealed ones, with no item in both. */
  sectionsWith(live: readonly Placed[], shelves: readonly (readonly Placed[])[]): Section[] {
    if (shelves.length !== this.#shelves.length || shelves.some((shelf, at) => shelf !== this.#shelves[at])) {
      this.#shelves = shelves;
      this.#whole = new Section(shelves.flat());
      this.#shown = { hidden: "", section: this.#whole };
    }
    const { byId, items } = this.#whole;
    const current = new Section(live.filter((placed) => {
      const twin = byId.get(placed.id);
      const isOwnTwin = twin?.clone === placed.clone && twin?.dataBranch === placed.dataBranch;
      return twin === undefined || isOwnTwin || placed.weight >= twin.weight;
    }));
    const hidden = current.items.filter(({ id }) => byId.has(id)).map(({ id }) => id).sort().join();
    if (hidden !== this.#shown.hidden) {
      this.#shown = { hidden, section: new Section(items.filter(({ id }) => !current.byId.has(id))) };
    }
    return [current, this.#shown.section];
  }
}
