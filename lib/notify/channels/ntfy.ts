// The webhook format of ntfy, which takes the message as the body and everything else in headers.
import type { NotificationText } from "../notification.ts";
import { toBase64, type WebhookMessage } from "./webhook_format.ts";

/** A header holds only ASCII. ntfy decodes RFC 2047 for the rest, so text that looks encoded is encoded too. */
function encodeHeader(text: string): string {
  const isPlain = /^[ -~]*$/.test(text) && !text.includes("=?");
  return isPlain ? text : `=?UTF-8?B?${toBase64(text)}?=`;
}

export function ntfyMessage({ heading, titles, footer, link }: NotificationText): WebhookMessage {
  const headers: Record<string, string> = { title: encodeHeader(heading) };
  if (link) headers.click = link;
  return { headers, body: [...titles, footer].join("\n") };
}
