// The channel that posts a notification to a URL: an ntfy topic, or a chat's incoming webhook.
import { Failure, systemCode } from "../../errors.ts";
import { httpFetch, retryAfterMs } from "../../host/http.ts";
import { withSignal } from "../../host/signals.ts";
import { VERSION } from "../../version.ts";
import type { Channel, DeliveryFailure } from "../channel.ts";
import { type Notification, textOf } from "../notification.ts";
import { discordMessage } from "./discord_webhook.ts";
import { ntfyMessage } from "./ntfy.ts";
import { slackMessage } from "./slack_webhook.ts";
import { toBase64, type WebhookFormat, type WebhookMessage } from "./webhook_format.ts";
import { WEBHOOK_FORMATS, type WebhookFormatName } from "../../project/clone_settings.ts";

/** An agent is waiting for a command in the foreground, so the service gets less time there. */
const FOREGROUND_TIMEOUT_SECONDS = 3;
const BACKGROUND_TIMEOUT_SECONDS = 15;

const FORMATS: Record<WebhookFormatName, WebhookFormat> = {
  ntfy: ntfyMessage,
  slack: slackMessage,
  discord: discordMessage,
};

const isDiscordHost = ({ hostname }: URL): boolean => /(^|\.)discord(app)?\.com$/.test(hostname);

function guessFormat(address: URL): WebhookFormatName {
  const { hostname, pathname } = address;
  if (isDiscordHost(address)) return pathname.endsWith("/slack") ? "slack" : "discord";
  if (/\/api\/(v\d+\/)?webhooks\/\d+\/[^/]+$/.test(pathname)) return "discord";
  // An ntfy topic is a single name, while Slack, Mattermost, Rocket.Chat and Google Chat have paths like these.
  if (/\/(services|hooks|webhooks?|workflows|triggers|spaces)\/./.test(pathname)) return "slack";
  return !hostname.includes("ntfy") && /\/(slack|(web)?hooks?)\/?$/.test(pathname) ? "slack" : "ntfy";
}

export interface WebhookRequest extends WebhookMessage {
  url: URL;
}

/** Builds the request. Without a `format`, the address decides. A `user:password@` in it becomes a header. */
export function webhookRequest(
  address: URL,
  format: string | undefined,
  notification: Notification,
): WebhookRequest {
  const formatName = WEBHOOK_FORMATS.find((name) => name === format) ?? guessFormat(address);
  const { headers, body } = FORMATS[formatName](textOf(notification));
  const url = new URL(address.origin + address.pathname + address.search);
  headers["user-agent"] = `idd/${VERSION}`;
  if (address.username || address.password) {
    const credentials = decodeURIComponent(`${address.username}:${address.password}`);
    headers.authorization = `Basic ${toBase64(credentials)}`;
  }
  if (formatName === "discord" || (formatName === "slack" && isDiscordHost(address))) {
    // Discord may block other user agents, and reports a message that it did not save only with `wait`.
    headers["user-agent"] = `DiscordBot (https://www.npmjs.com/package/@debonet/idd, ${VERSION})`;
    url.searchParams.set("wait", "true");
  }
  return { url, headers, body };
}

/** A 504 is left out, because the service behind the gateway may have got the request. */
function isSafeToRetry(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 504);
}

function isReachable({ origin }: URL, signal: AbortSignal): Promise<boolean> {
  return httpFetch(origin, { method: "HEAD", redirect: "manual", signal }).then(() => true, () => false);
}

async function post(
  { url, headers, body }: WebhookRequest,
  signal: AbortSignal,
  timeoutSeconds: number,
): Promise<DeliveryFailure | undefined> {
  try {
    const response = await httpFetch(url, { method: "POST", headers, body, redirect: "manual", signal });
    await response.body?.cancel().catch(() => {});
    if (response.ok) return undefined;
    return {
      reason: `${url.host} answered with status ${response.status}`,
      retryAfterMs: isSafeToRetry(response.status) ? retryAfterMs(response.headers) : undefined,
    };
  } catch (error) {
    // A malformed proxy variable fails the request before it is sent, and would fail a retry too.
    if (error instanceof Failure) return { reason: error.message };
    if (signal.aborted) return { reason: `${url.host} did not answer within ${timeoutSeconds} seconds` };
    // Runtimes do not report reliably whether a request was sent. If the host answers now, it may have been.
    if (await isReachable(url, signal)) return { reason: `${url.host} broke off the connection` };
    const code = systemCode((error as Error).cause);
    return { reason: `${url.host} cannot be reached${code ? ` (${code})` : ""}`, retryAfterMs: 0 };
  }
}

export function webhookChannel(address: URL, format?: string): Channel {
  return {
    send(notification, task) {
      const request = webhookRequest(address, format, notification);
      const seconds = task.isBackground ? BACKGROUND_TIMEOUT_SECONDS : FOREGROUND_TIMEOUT_SECONDS;
      const bounds = { parents: [task.signal], limitMs: seconds * 1000 };
      return withSignal(bounds, (signal) => post(request, signal, seconds));
    },
  };
}
