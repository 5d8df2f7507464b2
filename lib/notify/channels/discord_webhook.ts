// The format of Discord's webhooks.
import type { NotificationText } from "../notification.ts";
import type { WebhookMessage } from "./webhook_format.ts";

const MARKDOWN_SYNTAX = /[\\`*_[\]<>|~#]/g;

/** An agent's words must mention nobody and disguise no link, so Markdown is escaped and mentions are turned off. */
export function discordMessage({ heading, titles, footer }: NotificationText): WebhookMessage {
  const escaped = [heading, ...titles].join("\n").replace(MARKDOWN_SYNTAX, "\\$&");
  return {
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ content: `${escaped}\n${footer}`, allowed_mentions: { parse: [] } }),
  };
}
