// One attempt to post a notice, and whether another is safe and worth making.
import { systemCode } from "../errors.ts";
import { withSignal } from "../host/signals.ts";
import type { Task } from "../storage/task.ts";
import { type Notice, noticeRequest } from "./notice.ts";

export interface Letter {
  address: URL;
  /** One of `NOTICE_FORMATS`, where the address does not show it. */
  format?: string;
  notice: Notice;
}

export interface Undelivered {
  /** It does not hold the address's secret part. */
  reason: string;
  /** Set if it did not arrive and may yet: the pause that the service asked for, or else 0. */
  retryAfterMs?: number;
}

/** `Retry-After` holds seconds or a date. A date is read against the service's own clock. */
export function retryAfterMs(headers: Headers, now: number = Date.now()): number {
  const value = headers.get("retry-after") ?? "";
  const sentAt = Date.parse(headers.get("date") ?? "") || now;
  const pauseMs = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - sentAt;
  return pauseMs > 0 ? pauseMs : 0;
}

/** Runtimes do not agree on how to say whether a request left. If the host answers now, it may well have. */
function isReachable({ origin }: URL, signal: AbortSignal): Promise<boolean> {
  return fetch(origin, { method: "HEAD", redirect: "manual", signal }).then(() => true, () => false);
}

/** A notice that may have arrived is not to be tried again, so that nobody gets one twice. */
export function deliver({ address, format, notice }: Letter, task: Task): Promise<Undelivered | undefined> {
  const limitSeconds = task.isBackground ? 15 : 3;
  return withSignal({ parents: [task.signal], limitMs: limitSeconds * 1000 }, async (signal) => {
    const request = noticeRequest(address, format, notice);
    try {
      const { ok, status, headers, body } = await fetch(request, { signal });
      await body?.cancel().catch(() => {});
      if (ok) return undefined;
      const mayPass = status === 408 || status === 429 || (status >= 500 && status !== 504);
      const reason = `${address.host} answered with status ${status}`;
      return { reason, retryAfterMs: mayPass ? retryAfterMs(headers) : undefined };
    } catch (error) {
      if (signal.aborted) return { reason: `${address.host} did not answer within ${limitSeconds} seconds` };
      if (await isReachable(address, signal)) return { reason: `${address.host} broke off the connection` };
      const code = systemCode((error as Error).cause);
      return { reason: `${address.host} cannot be reached${code ? ` (${code})` : ""}`, retryAfterMs: 0 };
    }
  });
}
