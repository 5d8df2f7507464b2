// A visit is one request by an admitted visitor. It is a route's only way to the repositories: it hides those that the
// visitor may not see, and takes every call on a questionnaire through the entry point, as the visitor's actor. It
// knows nothing of cookies, so whatever can name a visitor can make one.
import { Failure, Refusal } from "../../errors.ts";
import { ownTurn } from "../../host/turns.ts";
import { nounOf } from "../../model/records/set_aside_report.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import type { Permission } from "../../project/actor.ts";
import type { Context } from "../../registry/types.ts";
import type { Publication } from "../../sync/publish.ts";
import type { RequestRunner } from "../http/request_runner.ts";
import type { ActionResult, ItemDetail } from "../protocol.ts";
import type { Hub } from "../repositories/hub.ts";
import type { ServedClone } from "../repositories/served_clone.ts";
import type { ServedRepository } from "../repositories/served_repository.ts";
import type { AccountsIn, Overview } from "../views/overview.ts";
import { accessOf, type Visitor } from "./gate.ts";

/** Names the questionnaire that holds an item, or that of a code branch. With neither, the repository's shared one. */
export interface VisitTarget {
  id?: string;
  branch?: string;
}

/** Where the server keeps a questionnaire. On a user's own machine, a repository may have several clones. */
export interface QuestionnaireLocation {
  repository: ServedRepository;
  clone: ServedClone;
  /** The data branch. By default, the one that the clone itself uses. */
  dataBranch?: string;
}

/** What a route does once it has passed the entry point. */
type Action<Result> = (context: Context, location: QuestionnaireLocation) => Promise<Result>;

/** Creates the refusal for an item that does not exist. One that the visitor may not see gets the same words. */
export function unknownItem(): Refusal {
  return new Refusal("Nothing here has that id", {
    code: "unknown-id",
    hint: "It may have been removed. If it was asked elsewhere a moment ago, it will appear here by itself.",
  });
}

/**
 * Tells the clone how publishing went, and returns the reason if it failed. A change that the remote refused fails the
 * request instead, so that the page keeps the form open for a correction.
 */
export async function reportPublication(
  clone: ServedClone,
  publication: Publication,
): Promise<string | undefined> {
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
  readonly #runner: RequestRunner;
  readonly #repositoryName: string | undefined;

  /** `repositoryName` is the repository that the request names, if it does. */
  constructor(visitor: Visitor, hub: Hub, runner: RequestRunner, repositoryName?: string) {
    this.visitor = visitor;
    this.#hub = hub;
    this.#runner = runner;
    this.#repositoryName = hub.isSingle ? undefined : repositoryName || undefined;
  }

  /** Whether the server is the viewer of one clone, and so has no repositories to choose among. */
  get isSingleRepository(): boolean {
    return this.#hub.isSingle;
  }

  /** Returns the repositories that the visitor may see. */
  async visible(): Promise<ServedRepository[]> {
    const repositories = await this.#hub.repositories();
    return repositories.filter(({ name }) => this.visitor.roleIn(name) !== undefined);
  }

  /** Returns the visible repository that the request names, or all the visible ones if it names none. */
  async chosen(): Promise<ServedRepository[]> {
    return this.chosenAmong(await this.visible());
  }

  /** Like `chosen`, for a caller that already has the visible repositories. */
  chosenAmong(visible: ServedRepository[]): ServedRepository[] {
    const wanted = this.#repositoryName;
    if (wanted === undefined) return visible;
    const exactMatches = visible.filter(({ name }) => name === wanted);
    return exactMatches.length > 0
      ? exactMatches
      : visible.filter((repository) => repository.isNamed(wanted));
  }

  /** Whether the page should offer no forms in a repository. It is undefined and not false, so that JSON leaves it out. */
  isReadOnly({ name }: ServedRepository): true | undefined {
    return accessOf(this.visitor, name).permissions.includes("answer") ? undefined : true;
  }

  /** Returns the name under which the visitor's answers are recorded, or "" if they have none. */
  async visitorName(): Promise<string> {
    if (this.visitor.person !== undefined) return this.visitor.person.name;
    const [repository] = await this.chosen();
    return await repository?.localUserName() ?? "";
  }

  /** Returns a function that names those who can open a repository: a team's people, or else only the visitor. */
  async accounts(): Promise<AccountsIn> {
    const { colleaguesIn } = this.visitor;
    if (colleaguesIn !== undefined) return (repository) => colleaguesIn(repository).map(({ name }) => name);
    const name = await this.visitorName();
    return () => [name];
  }

  /** Returns the listed and the invited people, less those who can only read, or undefined if there are none. */
  #peopleWhoCanAnswer({ name: repository }: ServedRepository, overview: Overview): string[] | undefined {
    const colleagues = this.visitor.colleaguesIn?.(repository) ?? [];
    const directory = overview.directory(() => colleagues.map(({ name }) => name));
    const names = directory.names.filter((person) => {
      const accounts = colleagues.filter(({ name }) => directory.isFor(person, name));
      return accounts.length === 0 || accounts.some(({ role }) => role === "write");
    });
    return names.length === 0 ? undefined : names.sort();
  }

  /** Finds an item in any visible repository. The one that the request names comes first, as a fork has the same ids. */
  async item(id: string): Promise<ItemDetail | undefined> {
    const visible = await this.visible();
    for (const repository of new Set([...this.chosenAmong(visible), ...visible])) {
      const overview = await repository.overview();
      const item = await overview.item(id);
      if (item === undefined) continue;
      const people = item.people && (this.#peopleWhoCanAnswer(repository, overview) ?? item.people);
      return { ...item, people, isReadOnly: this.isReadOnly(repository) };
    }
    return undefined;
  }

  /** Finds the one questionnaire that a target means among the chosen repositories, or refuses. */
  async locate(target: VisitTarget): Promise<QuestionnaireLocation> {
    const locations: QuestionnaireLocation[] = [];
    const chosen = await this.chosen();
    for (const repository of chosen) {
      const source = (await repository.overview()).sourceFor(target);
      const clone = repository.clones.find(({ key }) => key === source?.clone);
      if (source && clone) locations.push({ repository, clone, dataBranch: source.name });
    }
    if (locations.length === 1) return locations[0]!;
    if (locations.length > 1) {
      throw new Refusal("Several repositories may be meant", {
        code: "ambiguous",
        hint: "Choose one first.",
      });
    }
    if (target.id !== undefined) throw unknownItem();
    if (chosen.length === 0) {
      throw new Refusal("There is no such repository here", { code: "unknown-repository" });
    }
    throw new Failure(chosen[0]!.heading.problems[0] ?? "The repository's questionnaire cannot be read");
  }

  /** Goes through the entry point as the visitor, and runs the action unless they lack the permission there. */
  async enter<Result>(
    location: QuestionnaireLocation,
    permission: Permission,
    action: Action<Result>,
  ): Promise<Result> {
    const { repository, clone, dataBranch } = location;
    const project = await clone.open(dataBranch);
    // A bare copy and a plain folder have no checkout, and their key is their folder.
    const cwd = project.checkout?.top ?? clone.key;
    const scope = { ...accessOf(this.visitor, repository.name), project, cwd };
    return this.#runner.run(scope, permission, (context) => action(context, location));
  }

  /** Runs an action that only reads the target's questionnaire. */
  async read<Result>(target: VisitTarget, action: Action<Result>): Promise<Result> {
    const location = await this.locate(target);
    // A team server withholds a branch that may still hold purged records. A read can reach any branch of the
    // repository, so none is allowed meanwhile.
    const [whyWithheld] = location.clone.contents.withheld;
    if (whyWithheld !== undefined) throw new Failure(whyWithheld, { code: "purged" });
    return this.enter(location, "read", action);
  }

  /** Runs an action that changes the target's questionnaire as a person, which takes the permission `answer`. */
  async change(
    target: VisitTarget,
    action: Action<Partial<ActionResult> & Publication>,
  ): Promise<Partial<ActionResult>> {
    await ownTurn();
    const location = await this.locate(target);
    const { repository, clone } = location;
    const outcome = await this.enter(location, "answer", (context) => {
      // Somebody is waiting for this change, so it should not queue behind a background fetch.
      clone.cancelPoll();
      return action(context, location);
    });
    const unpublishedBecause = await reportPublication(clone, outcome);
    for (const other of repository.clones) {
      if (other !== clone) other.poke();
    }
    return { id: outcome.id, accepted: outcome.accepted, unpublishedBecause };
  }

  /** Syncs the chosen clones that are out of sync, now, and fails if one still is. It records nothing. */
  async retrySync(): Promise<void> {
    const outOfSync = (await this.chosen()).flatMap((repository) =>
      repository.clones.filter(({ failureCode }) => failureCode).map((clone) => ({ repository, clone }))
    );
    await Promise.all(outOfSync.map(async (location) => {
      await this.enter(location, "read", ({ questions }) => questions.sync());
      await location.clone.notePublication(undefined);
    }));
  }
}
