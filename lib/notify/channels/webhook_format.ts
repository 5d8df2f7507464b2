// What the webhook channel needs to know about a service: how to turn a notification's text into a POST request.
import type { NotificationText } from "../notification.ts";

/** The values of `idd config notify-format`. */
export const WEBHOOK_FORMATS = ["ntfy", "slack", "discord"] as const;
export type WebhookFormatName = typeof WEBHOOK_FORMATS[number];

export interface WebhookMessage {
  headers: Record<string, string>;
  body: string;
}

export type WebhookFormat = (text: NotificationText) => WebhookMessage;

/** Encodes a text's UTF-8, for a header. */
export function toBase64(text: string): string {
  return btoa(String.fromCharCode(...new TextEncoder().encode(text)));
}
