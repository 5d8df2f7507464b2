// One request's way to the records. Routes have no other, so what a visitor may see and do is decided here.
import { Failure, Refusal } from "../../errors.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import { parseWhySearch } from "../../memory/decisions/query.ts";
import { nounOf, type SetAsideReport } from "../../model/records/set_aside_report.ts";
import type { Publication } from "../../sync/publish.ts";
import { resolveSetAside, type SetAsideAction } from "../../questions/set_aside.ts";
import { entryId, type Source } from "../views/entries.ts";
import { accessOf, type Visitor } from "./gate.ts";
import type { Hub } from "../repositories/hub.ts";
import { headingOver, listOf, type Query } from "../views/item_list.ts";
import type { ServedClone } from "../repositories/served_clone.ts";
import type { ActionResult, ItemDetail, ListResponse, SetAsideRow } from "../protocol.ts";
import type { Overview } from "../views/overview.ts";
import type { Match } from "../views/search.ts";
import type { ServedRepository } from "../repositories/served_repository.ts";
import type { Work } from "../http/work.ts";
import { personOf } from "../../project/authors.ts";
import { LOCAL_PERSON, type Permission } from "../../project/actor.ts";
import { isSameActor } from "../../model/records/activity.ts";
import type { Context } from "../../registry/types.ts";

/** The questionnaire that holds an item, or that of a code branch. With neither, the repository's shared one. */
export interface Target {
  id?: string;
  branch?: string;
}

export interface Place {
  repository: ServedRepository;
  clone: ServedClone;
  source: Source;
}

/** What a visitor may not see is refused in the same words as what does not exist. */
export function unknownItem(): Refusal {
  return new Refusal("Nothing here has that id", {
    code: "unknown-id",
    hint: "It may have been removed. If it was asked elsewhere a moment ago, it will appear here by itself.",
  });
}

/**
 * Tells the clone how publishing went, and gives the reason if it failed. A change that is set aside fails the request
 * instead, so that the page keeps the form open for a correction.
 */
async function notePublication(clone: ServedClone, publication: Publication): Promise<string | undefined> {
  const { refused, setAside, unpublishedBecause } = publication;
  const refusedChange = refused && setAside?.[0];
  await clone.notePublication(refusedChange ? undefined : unpublishedBecause);
  if (!refusedChange) return unpublishedBecause && maskCredentials(unpublishedBecause);
  throw new Refusal(`The remote refused the ${nounOf(refusedChange)}: ${refusedChange.reason}`, {
    code: "set-aside",
    hint: "It is set aside, and no agent gets it. Correct it and send it again.",
  });
}

export class Visit {
  readonly visitor: Visitor;
  readonly #hub: Hub;
  readonly #work: Work;
  readonly #repo: string | undefined;

  /** `repo` is the repository that the request names. */
  constructor(visitor: Visitor, hub: Hub, work: Work, repo?: string) {
    this.visitor = visitor;
    this.#hub = hub;
    this.#work = work;
    this.#repo = hub.isSingle ? undefined : repo || undefined;
  }

  /** Those that the visitor may see. */
  async visible(): Promise<ServedRepository[]> {
    return (await this.#hub.repositories()).filter(({ name }) => this.visitor.roleIn(name) !== undefined);
  }

  /** Of those, the one that the request names, or else all. */
  async chosen(): Promise<ServedRepository[]> {
    return this.#chosenAmong(await this.visible());
  }

  #chosenAmong(visible: ServedRepository[]): ServedRepository[] {
    const repo = this.#repo;
    if (repo === undefined) return visible;
    const exact = visible.filter(({ name }) => name === repo);
    return exact.length > 0 ? exact : visible.filter((repository) => repository.isNamed(repo));
  }

  #isReadOnly({ name }: ServedRepository): true | undefined {
    return !accessOf(this.visitor, name).permissions.includes("answer") || undefined;
  }

  /** The name that the visitor's answers carry. */
  async name(): Promise<string> {
    const clone = (await this.chosen())[0]?.clones[0];
    return this.visitor.person?.name ??
      (clone && (await personOf(await clone.open(undefined), { actor: LOCAL_PERSON })).user) ??
      "";
  }

  async inbox(query: Query): Promise<ListResponse> {
    const visible = await this.visible();
    const chosen = this.#chosenAmong(visible);
    const overviews = await Promise.all(visible.map((repository) => repository.overview()));
    const shown = overviews.filter((_, at) => chosen.includes(visible[at]!));
    const list = await listOf(shown, overviews, {
      ...query,
      given: await this.#standing(chosen, shown, query),
    });
    const setAside = this.#setAsideIn(visible).map(({ row }) => row);
    if (setAside.length > 0) list.setAside = setAside;
    if (this.#hub.isSingle) return { ...visible[0]!.heading, ...list };
    const repositories = visible.map((repository, at) => ({
      name: repository.name,
      open: overviews[at]!.count("open"),
      isChosen: chosen.includes(repository),
      isReadOnly: this.#isReadOnly(repository),
    }));
    const heading = headingOver(chosen);
    const { person, problem } = this.visitor;
    if (problem !== undefined) heading.problems.push(problem);
    return { ...heading, ...list, person: person?.name, personId: person?.id, repositories };
  }

  /** The remote may have refused a text because it holds a secret, so on a team server only its author reads it. */
  #setAsideIn(
    repositories: readonly ServedRepository[],
  ): { row: SetAsideRow; repository: ServedRepository; clone: ServedClone }[] {
    const { person } = this.visitor;
    const rowOf = (repository: ServedRepository, report: SetAsideReport): SetAsideRow => {
      const repo = repository.name || undefined;
      const isOwn = person === undefined || isSameActor(report.by, person);
      if (isOwn) return { ...report, repo, mayResolve: !this.#isReadOnly(repository) };
      return { ...report, repo, text: undefined, reason: "", mayResolve: false };
    };
    return repositories.flatMap((repository) =>
      repository.clones.flatMap((clone) =>
        clone.contents.sources.flatMap(({ view }) => view.setAside).map((report) => (
          { row: rowOf(repository, report), repository, clone }
        ))
      )
    );
  }

  /** Retries or discards one of the visitor's changes that the remote refused. */
  async resolveSetAside(id: string, action: SetAsideAction): Promise<ActionResult> {
    const found = this.#setAsideIn(await this.chosen()).find(({ row }) => row.id === id);
    if (found === undefined) throw unknownItem();
    if (!found.row.mayResolve) {
      throw new Refusal("Only its author can retry or discard this, with write access", {
        code: "forbidden",
      });
    }
    const publication = await this.#enter(
      found,
      "answer",
      (context) => resolveSetAside(context.project!.store, context, id, action),
    );
    return { id, unpublishedBecause: await notePublication(found.clone, publication) };
  }

  /** What stands, where the search asks for that. */
  async #standing(
    chosen: ServedRepository[],
    overviews: Overview[],
    { search }: Query,
  ): Promise<Match[] | undefined> {
    const subject = parseWhySearch(search);
    const found: Match[] = [];
    if (subject === undefined) return undefined;
    for (const [at, overview] of overviews.entries()) {
      const repository = chosen[at]!;
      const clone = repository.clones[0]!;
      if (clone.contents.withheld.length > 0) continue;
      // A path or a branch that is half typed, or that is another repository's, has no decisions.
      const reasons = await this.#enter(
        { repository, clone },
        "read",
        ({ questions }) => questions.why(subject),
      )
        .catch((error) => error instanceof Refusal ? [] : Promise.reject(error));
      for (const { kind, id } of reasons) {
        const itemKey = overview.keyOf(kind === "note" ? id : entryId({ kind, id }));
        if (itemKey !== undefined) found.push({ overview, itemKey });
      }
    }
    return found;
  }

  /** Where to look for an item. The named repository comes first, as a fork has the same ids. */
  async #candidates(): Promise<ServedRepository[]> {
    return [...new Set([...await this.chosen(), ...await this.visible()])];
  }

  async item(id: string): Promise<ItemDetail | undefined> {
    for (const repository of await this.#candidates()) {
      const item = await (await repository.overview()).item(id);
      if (item) return { ...item, isReadOnly: this.#isReadOnly(repository) };
    }
  }

  /** The one questionnaire that the request means. */
  async place(target: Target): Promise<Place> {
    const places: Place[] = [];
    const chosen = await this.chosen();
    for (const repository of chosen) {
      const source = (await repository.overview()).sourceFor(target);
      const clone = repository.clones.find(({ key }) => key === source?.clone);
      if (source && clone) places.push({ repository, clone, source });
    }
    if (places.length === 1) return places[0]!;
    if (places.length > 1) {
      throw new Refusal("Several repositories may be meant", {
        code: "ambiguous",
        hint: "Choose one first.",
      });
    }
    if (target.id !== undefined) throw unknownItem();
    if (chosen.length === 0) {
      throw new Refusal("There is no such repository here", { code: "unknown-repository" });
    }
    throw new Failure(chosen[0]!.heading.problems[0] ?? "its questionnaire cannot be read");
  }

  /** Goes through the entry point as the visitor. Without a `source`, the call is on the shared questionnaire. */
  async #enter<T>(
    { repository, clone, source }: Omit<Place, "source"> & Partial<Place>,
    permission: Permission,
    call: (context: Context) => Promise<T>,
  ): Promise<T> {
    const project = await clone.open(source?.name);
    // A bare copy and a plain folder have no checkout, and their key is their folder.
    const cwd = project.checkout?.top ?? clone.key;
    return this.#work.run({ ...accessOf(this.visitor, repository.name), project, cwd }, permission, call);
  }

  /** Calls the service to read. */
  async read<T>(target: Target, call: (context: Context, place: Place) => Promise<T>): Promise<T> {
    const place = await this.place(target);
    const [withheld] = place.clone.contents.withheld;
    // The service reads across a repository's questionnaires, so it would show the withheld one too.
    if (withheld !== undefined) throw new Failure(withheld, { code: "purged" });
    return this.#enter(place, "read", (context) => call(context, place));
  }

  /** Syncs at once the clones that are out of sync, and fails if one still is. It records nothing. */
  async retry(): Promise<void> {
    const outOfSync = (await this.chosen()).flatMap((repository) =>
      repository.clones.filter(({ failureCode }) => failureCode).map((clone) => ({ repository, clone }))
    );
    await Promise.all(outOfSync.map(async ({ repository, clone }) => {
      await this.#enter({ repository, clone }, "read", ({ questions }) => questions.sync());
      await clone.notePublication(undefined);
    }));
  }

  /** Calls the service to write, in the visitor's name. */
  async change(
    target: Target,
    call: (context: Context, place: Place) => Promise<Partial<ActionResult> & Publication>,
  ): Promise<Partial<ActionResult>> {
    const place = await this.place(target);
    const outcome = await this.#enter(place, "answer", (context) => {
      place.clone.cancelPoll();
      return call(context, place);
    });
    const unpublishedBecause = await notePublication(place.clone, outcome);
    for (const other of place.repository.clones) if (other !== place.clone) other.poke();
    return { id: outcome.id, accepted: outcome.accepted, unpublishedBecause };
  }
}
