// An index of one repository's items at one moment, from which the server answers the page's requests. The server
// makes a new one whenever the repository changes, so whatever an overview works out can be cached in it.
import { notificationReason, threadOf } from "../../model/operations/comments.ts";
import { Directory } from "../../model/people/directory.ts";
import { type Contributions, type Listing, questionDocuments } from "../../model/records/documents.ts";
import { epochMs } from "../../model/records/fields.ts";
import { reportQuestion } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import { askedTogether } from "../../model/records/together.ts";
import type { Comment } from "../../model/records/types.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { agentIn } from "./agent_entries.ts";
import {
  entriesOf,
  type Entry,
  isEntry,
  itemEntries,
  type ItemKey,
  peopleOf,
  type Source,
} from "./entries.ts";
import type { Filter, ItemDetail, ListResponse, NewQuestion, Reference, Row } from "../protocol.ts";
import { recordPage } from "./record_page.ts";
import { replacedIds, rowOf } from "./rows.ts";
import { type ItemFilter, SealedSectionCache, type Section } from "./section.ts";
import { recordsIn } from "./sealed_keys.ts";

/** The members of a list's response that describe the repository, and not its rows. */
export type Heading = Pick<
  ListResponse,
  "title" | "repository" | "remote" | "unpublishedBecause" | "problems"
>;

/** Returns the names of the people who can open a repository on this server. */
export type AccountsIn = (repository: string) => readonly string[];

/** Returns the latest comment on an open question of which people should be notified. */
function notifyingComment(entry: Entry): Comment | undefined {
  return entry.view === "open" && "source" in entry
    ? threadOf(entry.source.records, entry.id).findLast(notificationReason)
    : undefined;
}

/** Returns when an item last needed people's attention: when it was asked, answered in conflict or commented on. */
function newsTime(entry: Entry): number {
  const times = [entry.time];
  if (entry.kind === "question") times.push(epochMs(entry.question.createdAt));
  if (entry.view === "conflict" && "source" in entry) {
    const conflicts = States.of(entry.source.records).conflicts(entry.id);
    times.push(...conflicts.map(({ time }) => epochMs(time)));
  }
  const comment = notifyingComment(entry);
  if (comment !== undefined) times.push(epochMs(comment.time));
  return Math.max(...times);
}

export class Overview {
  /** The repository's questionnaires. The first is the one that the viewer was started on. */
  readonly sources: readonly Source[];
  /** Two sections: the live items, and then the sealed ones. */
  readonly sections: readonly Section[];
  readonly #repo: string | undefined;
  readonly #newest = new Map<string, NewQuestion[]>();
  /** Rows are cached, because every open page asks for the same ones. */
  readonly #rows = new WeakMap<Entry, Row>();
  #documents: (readonly Listing[])[] | undefined;

  /** `repo` is the name to put on the rows. `sealedCache` lets successive overviews share the sorted sealed items. */
  constructor(
    sources: readonly Source[],
    added: Contributions,
    repo?: string,
    sealedCache: SealedSectionCache = new SealedSectionCache(),
  ) {
    this.sources = sources;
    this.#repo = repo;
    this.sections = sealedCache.sectionsWith(
      entriesOf(sources, added),
      sources.map(({ sealed }) => sealed.items),
    );
  }

  /** Returns whom this repository's questions can be for. */
  directory(accountsIn: AccountsIn): Directory {
    return new Directory(peopleOf(this.sources), accountsIn(this.#repo ?? ""));
  }

  /** Works out what a filter means in this repository. */
  itemFilter({ to, ...others }: Filter, accountsIn: AccountsIn): ItemFilter {
    if (to === undefined) return others;
    const directory = this.directory(accountsIn);
    const spellings = this.sections.flatMap(({ addressees }) => [...addressees]);
    return {
      ...others,
      addressees: spellings.filter((each) => directory.passesFilter(each, to)),
    };
  }

  /** Returns the key of the item with exactly this id. */
  keyOf(id: string): ItemKey | undefined {
    return this.sections[0]!.byId.get(id) ?? this.sections[1]!.byId.get(id);
  }

  /** Returns the entry of a plugin's record, or undefined if the id is not one's. */
  record(id: string): Extract<Entry, { kind: "record" }> | undefined {
    const itemKey = this.keyOf(id);
    return itemKey && isEntry(itemKey) && itemKey.kind === "record" ? itemKey : undefined;
  }

  /** Returns a view's live entries, unfiltered. Open questions and conflicts are never sealed, so it has all of those. */
  live(view: string): Entry[] {
    return (this.sections[0]!.views({}).get(view) ?? []) as Entry[];
  }

  count(view: string): number {
    return this.live(view).length;
  }

  /** Returns the items of a view that needed people's attention most recently, for notifications. */
  newest(view: string, limit: number): NewQuestion[] {
    if (!this.#newest.has(view)) {
      const timed = this.live(view).map((entry) => ({ entry, time: newsTime(entry) }));
      const news = timed.sort((a, b) => b.time - a.time).slice(0, limit)
        .map(({ entry, time }) => ({
          id: entry.id,
          repo: this.#repo,
          title: rowOf(entry).title,
          to: entry.to,
          comment: notifyingComment(entry)?.id,
          time,
        }));
      this.#newest.set(view, news);
    }
    return this.#newest.get(view)!;
  }

  /** The texts of what is live. Ranking keeps its own work for as long as a list is the same object. */
  documents(): (readonly Listing[])[] {
    this.#documents ??= [
      ...this.sources.map(({ records }) => questionDocuments(records)),
      (this.sections[0]!.items as Entry[]).flatMap((entry) => "listing" in entry ? [entry.listing] : []),
    ];
    return this.#documents;
  }

  #sourceOf({ clone, dataBranch }: ItemKey): Source | undefined {
    return this.sources.find((source) => source.clone === clone && source.name === dataBranch);
  }

  /** Returns the entries for some keys, in no particular order. Sealed records are read from disk. */
  async #entries(wanted: readonly ItemKey[]): Promise<Entry[]> {
    const entries = wanted.filter(isEntry);
    const sealed = wanted.filter((itemKey): boolean => !isEntry(itemKey));
    for (const source of new Set(sealed.map((itemKey) => this.#sourceOf(itemKey)!))) {
      const ids = new Set(sealed.filter((itemKey) => this.#sourceOf(itemKey) === source).map(({ id }) => id));
      const records = recordsIn((await source.view.sealed())!.find([...ids]));
      entries.push(
        ...itemEntries({ ...source, records, published: undefined }).filter(({ id }) => ids.has(id)),
      );
    }
    return entries;
  }

  /** Returns the rows for some keys, in no particular order. */
  async rows(wanted: readonly ItemKey[]): Promise<Row[]> {
    return (await this.#entries(wanted)).map((entry) => {
      if (!this.#rows.has(entry)) this.#rows.set(entry, { ...rowOf(entry), repo: this.#repo });
      return this.#rows.get(entry)!;
    });
  }

  /** Finds an item by its id, or by a prefix that matches exactly one question or thought. */
  #find(id: string): ItemKey | undefined {
    const start = id.toLowerCase();
    const exact = this.keyOf(id) ?? this.keyOf(start);
    if (exact !== undefined || !/^[0-9a-f]{1,63}$/.test(start)) return exact;
    const found = this.sections.flatMap(({ items }) =>
      items.filter((each) => each.clone && each.id.startsWith(start))
    );
    return found.length === 1 ? found[0] : undefined;
  }

  /** Returns everything that the reading pane shows of an item. */
  async item(id: string): Promise<ItemDetail | undefined> {
    const itemKey = this.#find(id);
    const [entry] = await this.#entries(itemKey ? [itemKey] : []);
    if (entry === undefined) return undefined;
    const row = { ...rowOf(entry), repo: this.#repo };
    if (entry.kind === "agent") {
      const { awaits, claims } = entry.agent;
      return { ...row, awaits: await this.#references(awaits), claims: await this.#references(claims) };
    }
    if (entry.kind !== "question") {
      const page = await recordPage(entry.listing, (ids) => this.#references(ids));
      return { ...row, title: entry.listing.title, text: entry.listing.text, page };
    }
    return { ...row, ...this.#questionDetails(entry) };
  }

  #questionDetails(entry: Extract<Entry, { kind: "question" }>): Partial<ItemDetail> {
    const { records, presence, name } = entry.source;
    const report = (id: string) => ({
      ...reportQuestion(records, id),
      branch: name,
      replaces: replacedIds(records, id),
    });
    const question = report(entry.id);
    const waiting = presence.waiting.get(entry.id)?.flatMap((each) =>
      agentIn(entry.source, each)?.name ?? []
    );
    const group = askedTogether(records, entry.question);
    const together = group.length > 1 ? group.map(({ id }) => report(id)) : undefined;
    const people = [...new Set(this.sections.flatMap(({ addressees, users }) => [...addressees, ...users]))]
      .sort();
    return { question, waiting, together, people };
  }

  async #references(ids: readonly string[]): Promise<Reference[]> {
    const rows = await this.rows([...new Set(ids)].flatMap((id) => this.keyOf(id) ?? []));
    return rows.map(({ id, title }) => ({ id, title }));
  }

  /**
   * Returns the questionnaire that holds the item `id`. Without an id, it returns that of the code branch, or else the
   * one that the viewer was started on.
   */
  sourceFor({ id, branch }: { id?: string; branch?: string }): Source | undefined {
    const itemKey = id === undefined ? undefined : this.keyOf(id);
    if (id !== undefined) return itemKey && (this.record(id)?.holder ?? this.#sourceOf(itemKey));
    const branchSource = branch &&
      this.sources.find(({ name }) => name === DATA_PREFIX + branch || name === branch);
    return branchSource || this.sources[0];
  }
}
