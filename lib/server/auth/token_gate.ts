// The gate of `idd serve`: whoever has the token is the machine's user, and may do everything.
import type { Hono } from "hono";
import { parse } from "hono/utils/cookie";
import type { Admission, Gate } from "./gate.ts";
import { isFreshTicket, isSame, keyFor } from "./keys.ts";
import { KEY_HEADER } from "../protocol.ts";
import { signedOutPage } from "./sign_in_page.ts";
import type { Site } from "../http/site.ts";

/** The token or one-time ticket in a pasted link. */
const PASTED_TOKEN = /[?&]token=([\w.-]*\w)/;

export class TokenGate implements Gate {
  readonly id: string;
  readonly routes: Hono;
  readonly turnAway: Gate["turnAway"];
  readonly #site: Site;
  readonly #token: () => string | undefined;
  readonly #usedTickets = new Set<string>();

  /** `command` is the one that prints the link. */
  constructor(id: string, site: Site, token: () => string | undefined, command = "idd serve") {
    this.id = id;
    this.#site = site;
    this.#token = token;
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
    return this.#token();
  }

  admit(request: Request): Admission | undefined {
    const token = this.#token();
    if (token === undefined) return undefined;
    const { headers } = request;
    const name = `idd_${this.id}`;
    const site = this.#site;
    const key = keyFor(token, "records");
    const shellKey = keyFor(token, "shell");
    const admitted = (reach: Admission["reach"]): Admission => ({
      visitor: { roleIn: () => "write", accessVersion: this.#token },
      reach,
      cookie: site.cookie(request, name, site.isSecure(request) && reach === "records" ? key : shellKey),
    });

    const inLink = new URL(request.url).searchParams.get("token") ?? undefined;
    if (isSame(inLink, token) || this.#redeemTicket(inLink, token)) return { ...admitted("records"), key };
    const bearer = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
    const cookie = parse(headers.get("cookie") ?? "", name)[name];
    if (isSame(bearer, token) || isSame(headers.get(KEY_HEADER) ?? undefined, key) || isSame(cookie, key)) {
      return admitted("records");
    }
    return isSame(cookie, shellKey) ? admitted("shell") : undefined;
  }

  /** A ticket stands in for the token once, in the link that `idd serve` hands to a browser. */
  #redeemTicket(ticket: string | undefined, token: string): boolean {
    if (ticket === undefined || this.#usedTickets.has(ticket) || !isFreshTicket(ticket, token)) return false;
    this.#usedTickets.add(ticket);
    return true;
  }
}
