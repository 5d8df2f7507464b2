// The ways in which a request to a forge can fail. Only `GrantEnded` says something about a person's access.
import { Failure } from "../../../errors.ts";
import { retryAfterMs } from "../../../host/http.ts";

export const FORGE_TIMEOUT_MS = 15_000;

/** The forge no longer accepts the person's token, because it has expired or they have revoked it. */
export class GrantEnded extends Failure {
  constructor(forge: string, reason: string | number) {
    super(`${forge} turned the sign-in down (${reason})`, { code: "grant-ended" });
  }
}

/** The forge gave no usable answer. A later request may succeed. */
export class ForgeUnavailable extends Failure {
  /** The pause that the forge asked for, or 0. */
  readonly retryAfterMs: number;

  constructor(forge: string, reason: string | number, headers?: Headers) {
    super(`${forge} did not answer as expected (${reason})`, { code: "forge" });
    this.retryAfterMs = headers === undefined ? 0 : retryAfterMs(headers) || quotaResetMs(headers);
  }
}

/** The forge refuses requests for a while, because there were too many. */
export class RateLimited extends ForgeUnavailable {
  constructor(forge: string, headers: Headers) {
    super(forge, "rate limit", headers);
  }
}

/** Returns how long it is until a quota that is used up is renewed, or 0. */
function quotaResetMs(headers: Headers): number {
  if (headers.get("x-ratelimit-remaining") !== "0") return 0;
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  return Math.max(Number(headers.get("x-ratelimit-reset")) * 1000 - now, 0) || 0;
}

/**
 * GitHub uses status 403 both for "no access" and for its rate limits. Its secondary limit may come with none of the
 * usual headers, and then only the body tells them apart.
 */
export function isRateLimit({ status, headers }: Response, body: unknown): boolean {
  if (status !== 403) return status === 429;
  if (headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0") return true;
  const { message, documentation_url } = (body ?? {}) as Record<string, unknown>;
  return /rate[ -]limit|abuse detection/i.test(`${message} ${documentation_url}`);
}
