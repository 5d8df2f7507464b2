// Posts a notification to a service, and works out from the outcome whether it is safe to try again.
import { Failure, systemCode } from "../../errors.ts";
import { httpFetch, retryAfterMs } from "../../host/http.ts";
import { withSignal } from "../../host/signals.ts";
import type { Task } from "../../storage/task.ts";
import type { DeliveryFailure } from "../channel.ts";

/** An agent is waiting for a command in the foreground, so the service gets less time there. */
const FOREGROUND_TIMEOUT_SECONDS = 3;
const BACKGROUND_TIMEOUT_SECONDS = 15;

export interface PostRequest {
  url: URL;
  headers: Record<string, string>;
  body: string | Uint8Array<ArrayBuffer>;
  /** Recognises a refusal that means more than its status says. */
  explainRefusal?(response: Response): Promise<DeliveryFailure | undefined>;
}

/** A 504 is left out, because the service behind the gateway may have got the request. */
function isSafeToRetry(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 504);
}

function isReachable({ origin }: URL, signal: AbortSignal): Promise<boolean> {
  return httpFetch(origin, { method: "HEAD", redirect: "manual", signal }).then(() => true, () => false);
}

async function postWithin(
  { url, headers, body, explainRefusal }: PostRequest,
  signal: AbortSignal,
  timeoutSeconds: number,
): Promise<DeliveryFailure | undefined> {
  try {
    const response = await httpFetch(url, { method: "POST", headers, body, redirect: "manual", signal });
    const explained = response.ok ? undefined : await explainRefusal?.(response);
    await response.body?.cancel().catch(() => {});
    if (response.ok) return undefined;
    return explained ?? {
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

/** Resolves to undefined if the service has accepted the request. It follows no redirect. */
export function post(request: PostRequest, task: Task): Promise<DeliveryFailure | undefined> {
  const seconds = task.isBackground ? BACKGROUND_TIMEOUT_SECONDS : FOREGROUND_TIMEOUT_SECONDS;
  const bounds = { parents: [task.signal], limitMs: seconds * 1000 };
  return withSignal(bounds, (signal) => postWithin(request, signal, seconds));
}
