// What the webhook channel needs to know about a service: how to turn a notification's text into a POST request.
import type { NotificationText } from "../notification.ts";

export interface WebhookMessage {
  headers: Record<string, string>;
  body: string;
}

export type WebhookFormat = (text: NotificationText) => WebhookMessage;

/** Encodes a text's UTF-8, for a header. */
export function textToBase64(text: string): string {
  return btoa(String.fromCharCode(...new TextEncoder().encode(text)));
}
