// The gate of `idd serve`. Whoever has its token counts as the machine's user, and may do everything. A program sends
// the token as a bearer. A browser opens a link with the token or a one-time ticket, and is then given two keys that
// are derived from the token: one for records, and one that opens only the "shell" (the empty page and its events).
import type { Hono } from "hono";
import { parse as parseCookies } from "hono/utils/cookie";
import type { Site } from "../http/site.ts";
import { KEY_HEADER } from "../protocol.ts";
import type { Admission, Gate } from "./gate.ts";
import { isValidTicket, keyFor, matchesSecret } from "./keys.ts";
import { signedOutPage } from "./sign_in_page.ts";

/** Matches the token or the ticket in a link that somebody has pasted. */
const PASTED_TOKEN = /[?&]token=([\w.-]*\w)/;

export class TokenGate implements Gate {
  readonly id: string;
  readonly routes: Hono;
  readonly turnAway: Gate["turnAway"];
  readonly #site: Site;
  readonly #readToken: () => string | undefined;
  readonly #cookieName: string;
  readonly #usedTickets = new Set<string>();

  /** `command` is what a signed-out visitor is told to run to get the link. */
  constructor(id: string, site: Site, readToken: () => string | undefined, command = "idd serve") {
    this.id = id;
    this.#site = site;
    this.#readToken = readToken;
    this.#cookieName = `idd_${id}`;
    const { routes, turnAway } = signedOutPage({
      site,
      advice: `Run \`${command}\`, and open the link that it prints. Once in each browser is enough.`,
      destinationOf(pasted) {
        const token = PASTED_TOKEN.exec(pasted)?.[1];
        return token && `?token=${token}`;
      },
    });
    this.routes = routes;
    this.turnAway = turnAway;
  }

  version(): string | undefined {
    return this.#readToken();
  }

  /** All browsers share one sign-in, which lasts until the token is rotated. */
  signInId(): string | undefined {
    const token = this.#readToken();
    return token && keyFor(token, "sign-in");
  }

  admit(request: Request): Admission | undefined {
    const token = this.#readToken();
    if (token === undefined) return undefined;
    const recordsKey = keyFor(token, "records");

    const tokenInLink = new URL(request.url).searchParams.get("token") ?? undefined;
    if (matchesSecret(tokenInLink, token) || this.#redeemTicket(tokenInLink, token)) {
      return { ...this.#admission(request, token, "records"), key: recordsKey };
    }

    const { headers } = request;
    const bearer = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
    const keyInHeader = headers.get(KEY_HEADER) ?? undefined;
    const cookie = parseCookies(headers.get("cookie") ?? "", this.#cookieName)[this.#cookieName];
    const hasRecordsKey = matchesSecret(keyInHeader, recordsKey) || matchesSecret(cookie, recordsKey);
    if (hasRecordsKey || matchesSecret(bearer, token)) return this.#admission(request, token, "records");
    if (matchesSecret(cookie, keyFor(token, "shell"))) return this.#admission(request, token, "shell");
    return undefined;
  }

  #admission(request: Request, token: string, reach: Admission["reach"]): Admission {
    // Over plain HTTP, other servers on this host see the cookie too, so there it holds only the shell's key.
    const cookieKey = keyFor(token, this.#site.isSecure(request) ? reach : "shell");
    return {
      visitor: { roleIn: () => "write", accessVersion: this.#readToken, signInId: this.signInId() },
      reach,
      cookie: this.#site.cookie(request, this.#cookieName, cookieKey),
    };
  }

  /** Accepts a valid ticket the first time that it is shown, and never again. */
  #redeemTicket(ticket: string | undefined, token: string): boolean {
    if (ticket === undefined || this.#usedTickets.has(ticket) || !isValidTicket(ticket, token)) return false;
    this.#usedTickets.add(ticket);
    return true;
  }
}
