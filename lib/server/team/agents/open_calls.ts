// Keeps track of the calls that agents have under way, limits their number, and ends those that may not go on.
import { CommandError, Failure, Refusal } from "../../../errors.ts";
import { delay } from "../../../host/signals.ts";
import type { Team } from "../team.ts";
import { isExpired, type Token } from "./tokens.ts";

export const MAX_OPEN_CALLS_PER_TOKEN = 250;
const CHECK_EVERY_MS = 500;
/** When the server stops, the responses that say so get this long to go out. */
const LAST_RESPONSES_MS = 200;

interface OpenCall {
  tokenId: string;
  stop: AbortController;
  ended: Promise<unknown>;
}

/** Returns the reason why a token opens nothing, or undefined if it is good. */
export function whyNotValid({ repositories }: Team, token: Token | undefined): Refusal | undefined {
  const hint = "Whoever runs the server can make a new one with `idd team token`.";
  const refusal = (message: string) => new Refusal(message, { code: "bad-token", hint });
  if (token === undefined) return refusal("the token is not known to this server, or has been revoked");
  if (isExpired(token)) return refusal(`the token expired on ${new Date(token.expiresAt).toISOString()}`);
  if (repositories.list().some(({ id }) => id === token.repositoryId)) return undefined;
  return refusal("the token's repository is no longer hosted here");
}

function serverStopping(): Failure {
  return new Failure("the server is stopping", {
    code: "stopping",
    hint: "Nothing is lost. Make the same call again in a few seconds, until the server is back.",
  });
}

export class OpenCalls {
  readonly #team: Team;
  readonly #calls = new Set<OpenCall>();
  /** Set while any call is open. */
  #timer: ReturnType<typeof setInterval> | undefined;
  #isStopping = false;

  constructor(team: Team) {
    this.#team = team;
  }

  isFull({ id }: Token): boolean {
    return [...this.#calls].filter(({ tokenId }) => tokenId === id).length >= MAX_OPEN_CALLS_PER_TOKEN;
  }

  async run<Result>(token: Token, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    if (this.#isStopping) throw serverStopping();
    const stop = new AbortController();
    const ended = work(stop.signal);
    const call = { tokenId: token.id, stop, ended };
    this.#calls.add(call);
    this.#timer ??= setInterval(() => this.#endCallsOfBadTokens(), CHECK_EVERY_MS);
    try {
      return await ended;
    } finally {
      this.#calls.delete(call);
      if (this.#calls.size === 0) {
        clearInterval(this.#timer);
        this.#timer = undefined;
      }
    }
  }

  /** Interrupts all calls, and resolves when they have ended. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    const calls = [...this.#calls];
    for (const { stop } of calls) stop.abort(serverStopping());
    await Promise.allSettled(calls.map(({ ended }) => ended));
    if (calls.length > 0) await delay(LAST_RESPONSES_MS);
  }

  #endCallsOfBadTokens(): void {
    const reasons = new Map<string, CommandError | undefined>();
    for (const { tokenId, stop } of this.#calls) {
      if (!reasons.has(tokenId)) reasons.set(tokenId, this.#reasonToEnd(tokenId));
      const reason = reasons.get(tokenId);
      if (reason !== undefined) stop.abort(reason);
    }
  }

  #reasonToEnd(tokenId: string): CommandError | undefined {
    try {
      return whyNotValid(this.#team, this.#team.tokens.list().find(({ id }) => id === tokenId));
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      // While one of the team's files is damaged, no token counts. The error would name a path on the server.
      return new Failure("the server cannot read its tokens", { hint: "Tell whoever runs it." });
    }
  }
}
