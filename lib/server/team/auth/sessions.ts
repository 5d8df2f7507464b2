// Connects a team server's sessions to HTTP: finds the session of a request, and makes the cookies for one.
import { parse } from "hono/utils/cookie";
import { viewerId } from "../../../project/viewer_state.ts";
import type { Admission } from "../../auth/gate.ts";
import { KEY_HEADER } from "../../protocol.ts";
import type { Site } from "../../http/site.ts";
import { type FoundSession, shellKeyOf } from "../people.ts";
import type { Team } from "../team.ts";

export class Sessions {
  /** Distinguishes this server's cookie and browser storage from those of another on the same host. */
  readonly serverId: string;
  readonly #cookieName: string;
  readonly #team: Team;
  readonly #site: Site;

  constructor(team: Team, site: Site) {
    this.#team = team;
    this.#site = site;
    this.serverId = viewerId(team.folder);
    this.#cookieName = `idd_${this.serverId}`;
  }

  /** Returns the session that the request's key header or cookie belongs to, with that secret. */
  find({ headers }: Request): FoundSession & { secret: string } | undefined {
    const cookie = parse(headers.get("cookie") ?? "", this.#cookieName)[this.#cookieName];
    for (const secret of [headers.get(KEY_HEADER), cookie]) {
      if (!secret) continue;
      const found = this.#team.people.findSession(secret);
      if (found !== undefined) return { ...found, secret };
    }
  }

  /** Returns a `Set-Cookie` header. Over plain HTTP other ports see the cookie, so it holds only the weaker secret. */
  signInCookie(request: Request, secret: string, reach: Admission["reach"]): string {
    const value = reach === "shell" || this.#site.isSecure(request) ? secret : shellKeyOf(secret);
    return this.#site.cookie(request, this.#cookieName, value);
  }

  signOutCookie(request: Request): string {
    return this.#site.cookie(request, this.#cookieName, "", 0);
  }
}
