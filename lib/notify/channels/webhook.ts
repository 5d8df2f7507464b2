// The channel that posts a notification to a URL: an ntfy topic, or a chat's incoming webhook.
import { VERSION } from "../../version.ts";
import type { Channel } from "../channel.ts";
import { type Notification, textOf } from "../notification.ts";
import { discordMessage } from "./discord_webhook.ts";
import { ntfyDailyLimit, ntfyMessage } from "./ntfy.ts";
import { post } from "./post.ts";
import { slackMessage } from "./slack_webhook.ts";
import { textToBase64, type WebhookFormat, type WebhookMessage } from "./webhook_format.ts";
import { WEBHOOK_FORMATS, type WebhookFormatName } from "../../project/clone_settings.ts";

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
    headers.authorization = `Basic ${textToBase64(credentials)}`;
  }
  if (formatName === "discord" || (formatName === "slack" && isDiscordHost(address))) {
    // Discord may block other user agents, and reports a message that it did not save only with `wait`.
    headers["user-agent"] = `DiscordBot (https://www.npmjs.com/package/@debonet/idd, ${VERSION})`;
    url.searchParams.set("wait", "true");
  }
  return { url, headers, body };
}

export function webhookChannel(address: URL, format?: string): Channel {
  return {
    send(notification, task) {
      const request = webhookRequest(address, format, notification);
      return post({ ...request, explainRefusal: (response) => ntfyDailyLimit(address.host, response) }, task);
    },
  };
}
