// One moment of one repository, as the page asks for it.
import { notificationReason, threadOf } from "../../model/operations/comments.ts";
import { type Contributions, type Listing, questionDocuments } from "../../model/records/documents.ts";
import { epochMs } from "../../model/records/fields.ts";
import { reportQuestion } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import { askedTogether } from "../../model/records/together.ts";
import type { Comment } from "../../model/records/types.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { agentIn } from "./agent_entries.ts";
import { entriesOf, type Entry, isEntry, itemEntries, type Placed, type Source } from "./entries.ts";
import type { Inbox, Item, News, Reference, Row } from "../protocol.ts";
import { recordPage } from "./record_page.ts";
import { replacedIds, rowOf } from "./rows.ts";
import { Archive, type Section } from "./section.ts";
import { recordsIn } from "./shelf.ts";

export type Heading = Pick<Inbox, "title" | "repository" | "remote" | "unpublishedBecause" | "problems">;

/** The latest comment that is news to people. */
function tellingComment(entry: Entry): Comment | undefined {
  return entry.view === "open" && "source" in entry
    ? threadOf(entry.source.records, entry.id).findLast(notificationReason)
    : undefined;
}

/** A conflict is as new as its latest answer, and an open question as such a comment. */
function newsTime(entry: Entry): number {
  const rejected = entry.view === "conflict" && "source" in entry
    ? States.of(entry.source.records).conflicts(entry.id)
    : [];
  return Math.max(
    entry.time,
    entry.kind === "question" ? epochMs(entry.question.createdAt) : entry.time,
    ...[...rejected, tellingComment(entry) ?? []].flat().map(({ time }) => epochMs(time)),
  );
}

export class Overview {
  /** The first is the viewer's own questionnaire. */
  readonly sources: readonly Source[];
  /** What is live, then what is sealed. */
  readonly sections: readonly Section[];
  readonly #repo: string | undefined;
  readonly #newest = new Map<string, News[]>();
  /** Every open page asks for the same rows. */
  readonly #rows = new WeakMap<Entry, Row>();
  #documents: (readonly Listing[])[] | undefined;

  /** `repo` goes on its rows. `archive` carries the work on sealed items over from an earlier moment. */
  constructor(
    sources: readonly Source[],
    added: Contributions,
    repo?: string,
    archive: Archive = new Archive(),
  ) {
    this.sources = sources;
    this.#repo = repo;
    this.sections = archive.sectionsWith(
      entriesOf(sources, added),
      sources.map(({ sealed }) => sealed.items),
    );
  }

  placed(id: string): Placed | undefined {
    return this.sections[0]!.byId.get(id) ?? this.sections[1]!.byId.get(id);
  }

  /** A plugin's record. */
  record(id: string): Extract<Entry, { kind: "record" }> | undefined {
    const placed = this.placed(id);
    return placed && isEntry(placed) && placed.kind === "record" ? placed : undefined;
  }

  /** The live entries of a view, whatever the filter. Nothing that is open or in conflict is sealed. */
  live(view: string): Entry[] {
    return (this.sections[0]!.views({}).get(view) ?? []) as Entry[];
  }

  count(view: string): number {
    return this.live(view).length;
  }

  newest(view: string, most: number): News[] {
    if (!this.#newest.has(view)) {
      const timed = this.live(view).map((entry) => ({ entry, time: newsTime(entry) }));
      const news = timed.sort((a, b) => b.time - a.time).slice(0, most)
        .map(({ entry, time }) => ({
          id: entry.id,
          repo: this.#repo,
          title: rowOf(entry).title,
          comment: tellingComment(entry)?.id,
          time,
        }));
      this.#newest.set(view, news);
    }
    return this.#newest.get(view)!;
  }

  /** The texts of what is live. Ranking keeps its own work for as long as a list is the same object. */
  documents(): (readonly Listing[])[] {
    return this.#documents ??= [
      ...this.sources.map(({ records }) => questionDocuments(records)),
      (this.sections[0]!.items as Entry[]).flatMap((entry) => "listing" in entry ? [entry.listing] : []),
    ];
  }

  #sourceOf({ clone, dataBranch }: Placed): Source | undefined {
    return this.sources.find((source) => source.clone === clone && source.name === dataBranch);
  }

  /** Reads those that are sealed. In no set order. */
  async #entries(wanted: readonly Placed[]): Promise<Entry[]> {
    const entries = wanted.filter(isEntry);
    const sealed = wanted.filter((placed): boolean => !isEntry(placed));
    for (const source of new Set(sealed.map((placed) => this.#sourceOf(placed)!))) {
      const ids = new Set(sealed.filter((placed) => this.#sourceOf(placed) === source).map(({ id }) => id));
      const records = recordsIn((await source.view.sealed())!.find([...ids]));
      entries.push(
        ...itemEntries({ ...source, records, published: undefined }).filter(({ id }) => ids.has(id)),
      );
    }
    return entries;
  }

  async rows(wanted: readonly Placed[]): Promise<Row[]> {
    return (await this.#entries(wanted)).map((entry) => {
      if (!this.#rows.has(entry)) this.#rows.set(entry, { ...rowOf(entry), repo: this.#repo });
      return this.#rows.get(entry)!;
    });
  }

  /** By id, or by a start that only one question or thought has. */
  #find(id: string): Placed | undefined {
    const start = id.toLowerCase();
    const exact = this.placed(id) ?? this.placed(start);
    if (exact !== undefined || !/^[0-9a-f]{1,63}$/.test(start)) return exact;
    const found = this.sections.flatMap(({ items }) =>
      items.filter((each) => each.clone && each.id.startsWith(start))
    );
    return found.length === 1 ? found[0] : undefined;
  }

  async item(id: string): Promise<Item | undefined> {
    const placed = this.#find(id);
    const [entry] = await this.#entries(placed ? [placed] : []);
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
    const kin = askedTogether(records, entry.question);
    const together = kin.length > 1 ? kin.map(({ id }) => report(id)) : undefined;
    const people = [...new Set(this.sections.flatMap(({ addressees, users }) => [...addressees, ...users]))]
      .sort();
    return { ...row, question, waiting, together, people };
  }

  async #references(ids: readonly string[]): Promise<Reference[]> {
    const rows = await this.rows([...new Set(ids)].flatMap((id) => this.placed(id) ?? []));
    return rows.map(({ id, title }) => ({ id, title }));
  }

  /** The questionnaire that holds an item. With no id, a code branch's own, or else the viewer's. */
  sourceFor({ id, branch }: { id?: string; branch?: string }): Source | undefined {
    const placed = id === undefined ? undefined : this.placed(id);
    if (id !== undefined) return placed && (this.record(id)?.holder ?? this.#sourceOf(placed));
    const own = branch && this.sources.find(({ name }) => name === DATA_PREFIX + branch || name === branch);
    return own || this.sources[0];
  }
}
