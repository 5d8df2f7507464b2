// The gate of a team server: a session names a person, who has a role in some repositories.
import type { Hono } from "hono";
import { parse } from "hono/utils/cookie";
import { viewerId } from "../../service/viewer_access.ts";
import type { Admission, Gate, Role, Visitor } from "../gate.ts";
import { KEY_HEADER } from "../protocol.ts";
import type { Site } from "../site.ts";
import { type Person, type Session, shellKeyOf } from "./people.ts";
import { hasLapsed, type Team } from "./team.ts";

/** The roles of a forge's people lapse with time alone, so standings are looked at this often. */
const LAPSE_CHECK_MS = 30_000;

export type Entrance = Pick<Gate, "turnAway" | "forge"> & { routes: Hono };

/** Finds a request's session, and makes the cookie for one. */
export class Sessions {
  readonly id: string;
  readonly #team: Team;
  readonly #site: Site;

  constructor(team: Team, site: Site) {
    this.#team = team;
    this.#site = site;
    this.id = viewerId(team.folder);
  }

  of(
    request: Request,
  ): { person: Person; session: Session; reach: Admission["reach"]; secret: string } | undefined {
    const name = `idd_${this.id}`;
    const { headers } = request;
    for (const secret of [headers.get(KEY_HEADER), parse(headers.get("cookie") ?? "", name)[name]]) {
      const holder = secret && this.#team.people.holderOf(secret);
      if (holder) return { ...holder, secret };
    }
  }

  cookie(request: Request, secret: string, reach: Admission["reach"]): string {
    const value = reach === "shell" || this.#site.isSecure(request) ? secret : shellKeyOf(secret);
    return this.#site.cookie(request, `idd_${this.id}`, value);
  }

  endingCookie(request: Request): string {
    return this.#site.cookie(request, `idd_${this.id}`, "", 0);
  }
}

export class TeamGate implements Gate {
  readonly id: string;
  readonly routes: Hono;
  readonly turnAway: Gate["turnAway"];
  readonly forge: string | undefined;
  readonly #team: Team;
  readonly #sessions: Sessions;

  constructor(team: Team, sessions: Sessions, entrance: Entrance) {
    this.id = sessions.id;
    this.#team = team;
    this.#sessions = sessions;
    this.routes = entrance.routes;
    this.turnAway = entrance.turnAway;
    this.forge = entrance.forge;
  }

  version(): string {
    const { people, repositories } = this.#team;
    return [people.version(), repositories.version(), Math.floor(Date.now() / LAPSE_CHECK_MS)].join();
  }

  admit(request: Request): Admission | undefined {
    const found = this.#sessions.of(request);
    if (found === undefined) return undefined;
    const { person, session, reach, secret } = found;
    return {
      visitor: this.#visitor(person, session),
      reach,
      cookie: this.#sessions.cookie(request, secret, reach),
    };
  }

  /** The roles are those at admission. A stream, which outlasts them, is ended when its standing differs. */
  #visitor(person: Person, session: Session): Visitor {
    const rolesOf = (holder: Person) =>
      new Map<string, Role>(this.#team.accessOf(holder).map(({ name, role }) => [name, role]));
    const roles = rolesOf(person);
    const admitted = JSON.stringify([...roles]);
    return {
      person: { id: person.id, name: person.name },
      problem: hasLapsed(person)
        ? "the forge has not confirmed your access lately, so nothing is shown until it does"
        : undefined,
      roleIn: (repository) => roles.get(repository),
      standing: () => {
        try {
          const current = this.#team.people.list().find(({ id }) => id === person.id);
          const isSignedIn = current?.sessions.some(({ records }) => records === session.records);
          return isSignedIn && JSON.stringify([...rolesOf(current!)]) === admitted ? admitted : undefined;
        } catch { /* While a file is damaged, nobody is signed in. */ }
      },
    };
  }
}
