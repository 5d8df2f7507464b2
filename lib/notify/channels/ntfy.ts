// The webhook format of ntfy, which takes the message as the body and everything else in headers.
import type { DeliveryFailure } from "../channel.ts";
import type { NotificationText } from "../notification.ts";
import { textToBase64, type WebhookMessage } from "./webhook_format.ts";

/** ntfy's error code for "daily message quota reached". */
const DAILY_LIMIT_CODE = 42908;
/** ntfy does not say when its day ends. */
const DAILY_LIMIT_RETRY_MS = 15 * 60_000;

/** Returns the failure, if the response says that the sender has used up its messages for today. */
export async function ntfyDailyLimit(host: string, response: Response): Promise<DeliveryFailure | undefined> {
  if (response.status !== 429) return undefined;
  const error = await response.json().catch(() => undefined);
  if (error?.code !== DAILY_LIMIT_CODE) return undefined;
  return {
    reason: `${host} takes no more messages today, because its daily limit for this sender is reached`,
    retryAfterMs: DAILY_LIMIT_RETRY_MS,
    isDailyLimit: true,
  };
}

/** A header holds only ASCII. ntfy decodes RFC 2047 for the rest, so text that looks encoded is encoded too. */
function encodeHeader(text: string): string {
  const isPlain = /^[ -~]*$/.test(text) && !text.includes("=?");
  return isPlain ? text : `=?UTF-8?B?${textToBase64(text)}?=`;
}

export function ntfyMessage({ heading, titles, footer, link }: NotificationText): WebhookMessage {
  const headers: Record<string, string> = { title: encodeHeader(heading) };
  if (link) headers.click = link;
  return { headers, body: [...titles, footer].join("\n") };
}
