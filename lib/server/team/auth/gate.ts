// Decides who a request to a team server comes from, and which repositories they may use.
import type { Hono } from "hono";
import type { Admission, Gate, Role, Visitor } from "../../auth/gate.ts";
import { activeSessions, actorOf, isAccessUnconfirmed, type Person, type Session } from "../person.ts";
import type { Team } from "../team.ts";
import type { Sessions } from "./sessions.ts";
import type { SignIn } from "./sign_in_routes.ts";

/** Sessions and a forge's roles also expire without any file changing, so the gate's version changes this often. */
const EXPIRY_CHECK_MS = 30_000;

export class TeamGate implements Gate {
  readonly id: string;
  readonly routes: Hono;
  readonly turnAway: Gate["turnAway"];
  readonly forge: string | undefined;
  readonly #team: Team;
  readonly #sessions: Sessions;
  readonly #log: (line: string) => void;

  constructor(team: Team, sessions: Sessions, signIn: SignIn, log: (line: string) => void) {
    this.id = sessions.serverId;
    this.routes = signIn.routes;
    this.turnAway = signIn.turnAway;
    this.forge = signIn.forge;
    this.#team = team;
    this.#sessions = sessions;
    this.#log = log;
  }

  version(): string {
    const { people, repositories } = this.#team;
    return [people.version(), repositories.version(), Math.floor(Date.now() / EXPIRY_CHECK_MS)].join();
  }

  admit(request: Request): Admission | undefined {
    const found = this.#sessions.find(request);
    if (found === undefined) return undefined;
    const { person, session, reach, secret } = found;
    // The request does not wait for this write. If it fails, the next request tries again.
    this.#team.people.markUsed(found).catch(({ code }) => {
      this.#log(`cannot record that ${person.name} used their sign-in (${code})`);
    });
    return {
      visitor: this.#visitorFor(person, session),
      reach,
      cookie: this.#sessions.signInCookie(request, secret, reach),
    };
  }

  #rolesByName(person: Person): Map<string, Role> {
    return new Map(this.#team.accessOf(person).map(({ name, role }) => [name, role]));
  }

  /** A visitor keeps the roles that they had on admission. When those change, their event stream is ended. */
  #visitorFor(person: Person, session: Session): Visitor {
    const roles = this.#rolesByName(person);
    return {
      person: actorOf(person),
      problem: isAccessUnconfirmed(person)
        ? "the forge has not confirmed your access lately, so nothing is shown until it does"
        : undefined,
      roleIn: (repository) => roles.get(repository),
      colleaguesIn: (name) => {
        const repository = this.#team.repositories.list().find((hosted) => hosted.name === name);
        return repository === undefined || !roles.has(name) ? [] : this.#team.membersOf(repository);
      },
      signInId: session.records,
      accessVersion: () => {
        const admitted = JSON.stringify([...roles]);
        return this.#currentRoles(person, session) === admitted ? admitted : undefined;
      },
    };
  }

  /** Returns the person's present roles as JSON, or undefined if the session has ended. */
  #currentRoles({ id }: Person, session: Session): string | undefined {
    try {
      const person = this.#team.people.withId(id);
      if (person === undefined || person.suspended) return undefined;
      const isSignedIn = activeSessions(person).some(({ records }) => records === session.records);
      return isSignedIn ? JSON.stringify([...this.#rolesByName(person)]) : undefined;
    } catch {
      // While one of the team's files is damaged, nobody counts as signed in.
      return undefined;
    }
  }
}
