// Sets up the Web API client of Slack's SDK, and says what its errors mean.
import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
  type WebClientOptions,
} from "@slack/web-api";
import { Failure, systemCode } from "../../../errors.ts";
import { httpFetch } from "../../../host/http.ts";
import type { DeliveryFailure } from "../../../notify/channel.ts";
import type { SlackSettings } from "./settings.ts";

const TIMEOUT_MS = 15_000;

/** Slack did nothing, and the same call can succeed later, if need be once the operator has replaced a token. */
const PASSING_ERRORS = [
  "ratelimited",
  "rate_limited",
  "service_unavailable",
  "request_timeout",
  "invalid_auth",
  "account_inactive",
  "token_expired",
  "token_revoked",
  "missing_scope",
];
/** Slack failed, perhaps after it had done what was asked. */
const UNCERTAIN_ERRORS = ["internal_error", "fatal_error"];

/** The SDK's own log can quote a question, so idd logs its errors instead. */
export const SILENT_LOGGER: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

/** By itself the SDK would retry for half an hour, and could post a message twice. idd's queues do the retrying. */
export function clientOptions({ apiUrl }: SlackSettings): WebClientOptions {
  return {
    slackApiUrl: apiUrl,
    fetch: (url, init) => httpFetch(url, init as RequestInit),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: TIMEOUT_MS,
    logger: SILENT_LOGGER,
  };
}

export function botClient(settings: SlackSettings): WebClient {
  return new WebClient(settings.botToken, clientOptions(settings));
}

/** Returns Slack's name for an error, such as `message_not_found`. The SDK puts any reply that is not JSON there too. */
export function slackCode(error: unknown): string | undefined {
  const code = error instanceof WebAPIPlatformError ? error.data.error : undefined;
  return code !== undefined && /^\w{1,60}$/.test(code) ? code : undefined;
}

export interface SlackFailure extends DeliveryFailure {
  /** True if Slack may have carried out the call all the same. */
  isUncertain?: boolean;
}

/** Describes an error of the SDK without quoting anything that was sent. */
export function failureOf(error: unknown): SlackFailure {
  if (error instanceof WebAPIRateLimitedError) {
    return { reason: "Slack's rate limit was reached", retryAfterMs: error.retryAfter * 1000 };
  }
  if (error instanceof WebAPIHTTPError) {
    const reason = `Slack answered with status ${error.statusCode}`;
    return { reason, retryAfterMs: 0, isUncertain: error.statusCode === 504 };
  }
  const code = slackCode(error);
  if (code !== undefined) {
    const isUncertain = UNCERTAIN_ERRORS.includes(code);
    const mayPass = isUncertain || PASSING_ERRORS.includes(code);
    return { reason: `Slack answered ${code}`, retryAfterMs: mayPass ? 0 : undefined, isUncertain };
  }
  const original = error instanceof WebAPIRequestError ? error.original : undefined;
  // This is a malformed proxy variable.
  if (original instanceof Failure) return { reason: original.message, retryAfterMs: 0 };
  const cause = systemCode(original?.cause);
  return {
    reason: `Slack cannot be reached${cause ? ` (${cause})` : ""}`,
    retryAfterMs: 0,
    isUncertain: true,
  };
}
