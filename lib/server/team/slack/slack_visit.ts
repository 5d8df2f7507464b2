// What one person may see and do in one repository from Slack. It is the page's `Visit`, with the rights that the person
// has at the moment when it is made.
import { linkTo } from "../../../project/links.ts";
import type { Visitor } from "../../auth/gate.ts";
import { Visit } from "../../auth/visit.ts";
import type { RequestRunner } from "../../http/request_runner.ts";
import type { Hub } from "../../repositories/hub.ts";
import { actorOf, hasName, type Person } from "../person.ts";
import type { HostedRepository } from "../repositories.ts";
import type { Team } from "../team.ts";
import { wordingOf } from "./blocks/controls.ts";
import type { Entered } from "./blocks/dialogs.ts";
import type { Shown } from "./blocks/question.ts";

/** The parts of the running server that Slack works with. */
export interface ServerParts {
  team: Team;
  hub: Hub;
  runner: RequestRunner;
}

export class SlackVisit {
  readonly repository: HostedRepository;
  readonly #team: Team;
  readonly #person: Person;
  readonly #visit: Visit;

  /** Returns undefined if the person may not read the repository. */
  static of(server: ServerParts, person: Person, repositoryId: string): SlackVisit | undefined {
    const access = server.team.accessOf(person).find(({ id }) => id === repositoryId);
    if (access === undefined || person.suspended) return undefined;
    return new SlackVisit(server, person, access, {
      person: actorOf(person),
      roleIn: (name) => name === access.name ? access.role : undefined,
      colleaguesIn: (name) => name === access.name ? server.team.membersOf(access) : [],
      accessVersion: () => access.role,
    });
  }

  private constructor(server: ServerParts, person: Person, repository: HostedRepository, visitor: Visitor) {
    this.repository = repository;
    this.#team = server.team;
    this.#person = person;
    this.#visit = new Visit(visitor, server.hub, server.runner, repository.name);
  }

  linkTo(id: string): string {
    return linkTo(this.#team.address(), id, this.repository.name)!;
  }

  /** Returns a question in its latest wording, or undefined if it is not there. */
  async show(id: string): Promise<Shown | undefined> {
    const first = await this.#visit.item(id);
    const replacedBy = first?.question?.replacedBy;
    const latest = replacedBy === undefined ? first : await this.#visit.item(replacedBy);
    if (first?.question === undefined || latest?.question === undefined) return undefined;
    return {
      repository: this.repository.id,
      question: latest.question,
      isReworded: wordingOf(first.question) !== wordingOf(latest.question),
      mayAnswer: !latest.isReadOnly,
      link: this.linkTo(latest.id),
    };
  }

  /** Returns the names of the others to whom a question can be handed over. */
  async otherPeople(id: string): Promise<string[]> {
    const item = await this.#visit.item(id);
    return item?.people?.filter((name) => !hasName(this.#person, name)) ?? [];
  }

  /** Whether part of the repository cannot be read at the moment, so that a missing question may come back. */
  async hasProblems(): Promise<boolean> {
    return (await this.#visit.chosen()).some(({ heading }) => heading.problems.length > 0);
  }

  /** Records an answer or a comment as the page does. Resolves to false if another answer came first. */
  async record(id: string, entered: Entered, at: string): Promise<boolean> {
    const { accepted } = await this.#visit.change({ id }, ({ questions }) => {
      if (entered.kind === "comment") {
        return questions.comment({ id, text: entered.text, to: entered.to, at, byPerson: true });
      }
      return questions.reply({ id, choices: entered.choices, note: entered.note, value: entered.value });
    });
    return accepted !== false;
  }
}
