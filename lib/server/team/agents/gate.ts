// Admits the requests that carry an agent's token as bearer, within that token's limits. A token opens only the routes
// that are behind this gate. The gate for people does not know tokens at all.
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { INPUT_BYTES, overLimit } from "../../../limits.ts";
import { refuse } from "../../http/requests.ts";
import type { Hub } from "../../repositories/hub.ts";
import { RateLimit } from "../rate_limit.ts";
import type { Team } from "../team.ts";
import { AgentVisit } from "./agent_visit.ts";
import { hostingOf } from "./hosting.ts";
import { MAX_OPEN_CALLS_PER_TOKEN, OpenCalls, whyNotValid } from "./open_calls.ts";
import type { Token } from "./tokens.ts";

/** This lets 200 agents on one token each connect and ask within the same minute. */
export const REQUESTS_PER_MINUTE = 1200;

/** The variables of a route that is behind the gate. */
export interface AgentEnv {
  Variables: { agent: AgentVisit };
}

function turnAway(c: Context, message: string, hint: string | undefined): Response {
  c.header("www-authenticate", "Bearer");
  return refuse(c, 401, "bad-token", message, hint);
}

export class AgentGate {
  readonly #team: Team;
  readonly #hub: Hub;
  readonly #log: (line: string) => void;
  readonly #calls: OpenCalls;
  readonly #requests = new RateLimit(REQUESTS_PER_MINUTE);

  constructor(team: Team, hub: Hub, log: (line: string) => void) {
    this.#team = team;
    this.#hub = hub;
    this.#log = log;
    this.#calls = new OpenCalls(team);
  }

  /** Returns the middleware to put before a route, which then finds its visit in `c.var.agent`. */
  admit(maxBodyBytes: number = INPUT_BYTES): MiddlewareHandler<AgentEnv> {
    const limitBody = bodyLimit({
      maxSize: maxBodyBytes,
      onError: (c) => refuse(c, 413, "too-large", `The request ${overLimit(maxBodyBytes)}`, "Send less."),
    });
    return async (c, next) => {
      const secret = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
      // Some clients send a variable that is not set as it is written.
      if (secret === undefined || /^[${]/.test(secret)) {
        const hint = "Set IDD_TOKEN, where the agent runs, to what `idd team token` printed.";
        return turnAway(c, "the request has no token in its Authorization header", hint);
      }
      const token = this.#team.tokens.withSecret(secret);
      const refusal = whyNotValid(this.#team, token);
      if (refusal !== undefined) return turnAway(c, refusal.message, refusal.hint);

      const overLimits = this.#refuseOverLimits(c, token!);
      if (overLimits !== undefined) return overLimits;
      c.set("agent", await this.#visitOf(token!));
      return await limitBody(c, next);
    };
  }

  /** Interrupts the agents' open calls, and resolves when they have ended. */
  stop(): Promise<void> {
    return this.#calls.stop();
  }

  #refuseOverLimits(c: Context, token: Token): Response | undefined {
    const seconds = this.#requests.secondsToWait(token.id);
    if (seconds > 0) {
      c.header("retry-after", String(seconds));
      const message = `the token has made ${REQUESTS_PER_MINUTE} requests in a minute, which is its limit`;
      return refuse(c, 429, "too-many", message, `Try again in ${seconds} seconds.`);
    }
    this.#requests.count(token.id);
    if (!this.#calls.isFull(token)) return undefined;
    const message = `the token has ${MAX_OPEN_CALLS_PER_TOKEN} calls open, which is its limit`;
    return refuse(c, 429, "too-many", message, "Try again later, or give some agents another token.");
  }

  async #visitOf(token: Token): Promise<AgentVisit> {
    // The request does not wait for this write. If it fails, the next request tries again.
    this.#team.tokens.markUsed(token).catch(({ code }) => {
      this.#log(`cannot record that the token ${token.name} was used (${code})`);
    });
    const { name } = this.#team.repositories.list().find(({ id }) => id === token.repositoryId)!;
    const repository = (await this.#hub.repositories()).find((served) => served.name === name)!;
    await repository.clones[0]!.prepareForRequest();
    return new AgentVisit(token, repository, hostingOf(this.#team, this.#hub, repository), this.#calls);
  }
}
