// The listening end of a viewer's event stream (server-sent events).
import { createParser } from "eventsource-parser";
import { httpFetch } from "../host/http.ts";
import { delay, withSignal } from "../host/signals.ts";

export interface StreamEvent {
  type: string;
  data: string;
}

/** A stream that sends a longer event is dropped. idd's own events are far shorter. */
const LONGEST_EVENT = 64 * 1024;
/** A viewer sends a comment every 20 seconds, so a connection that is silent for this long is dead. */
const LONGEST_SILENCE_MS = 90_000;

export async function* readEvents(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<StreamEvent> {
  const decoder = new TextDecoder();
  const events: StreamEvent[] = [];
  let isTooLong = false;
  let afterReturn = false;
  const parser = createParser({
    maxBufferSize: LONGEST_EVENT,
    onEvent: ({ event = "message", data }) => events.push({ type: event, data }),
    onError: ({ type }) => isTooLong ||= type === "max-buffer-size-exceeded",
  });
  for await (const piece of pieces) {
    const text = decoder.decode(piece, { stream: true });
    // The parser would hold a line that ends in CR until more arrives. Version 4 does not, but needs Node 22.
    parser.feed((afterReturn ? text.replace(/^\n/, "") : text).replace(/\r\n?/g, "\n"));
    if (text !== "") afterReturn = text.endsWith("\r");
    yield* events.splice(0);
    if (isTooLong) return;
  }
}

export interface Subscription {
  url: string;
  headers: Record<string, string>;
  signal: AbortSignal;
  /** Called when push delivery starts or stops working. */
  onPush(works: boolean): void;
  onInvalidate(): void;
  /** Called whenever anything arrives, comments included. */
  onHeard?(): void;
  /** Called when the viewer wants a token, or another one. */
  onSignedOut?(): void;
}

function saysPushWorks(data: string): boolean {
  try {
    return JSON.parse(data)?.push === true;
  } catch {
    return false;
  }
}

async function listenOnce(
  { url, headers, onPush, onInvalidate, onHeard, onSignedOut }: Subscription,
  signal: AbortSignal,
  onPiece: () => void,
): Promise<void> {
  async function* piecesOf(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const piece of body) {
      onPiece();
      onHeard?.();
      yield piece;
    }
  }
  try {
    const request = {
      headers: { accept: "text/event-stream", ...headers },
      signal,
      redirect: "manual" as const,
    };
    const { ok, status, body } = await httpFetch(url, request);
    if (status === 401) onSignedOut?.();
    if (!ok || body === null) return await body?.cancel();
    for await (const { type, data } of readEvents(piecesOf(body))) {
      if (type === "ready") onPush(saysPushWorks(data));
      if (type === "invalidate") onInvalidate();
    }
  } catch {
    // The subscriber polls while the stream is down, so an error needs no handling.
  } finally {
    onPush(false);
  }
}

/** Listens, and connects again with growing pauses, until the signal aborts. */
export async function listenToEvents(subscription: Subscription): Promise<void> {
  for (let pauseMs = 1000; !subscription.signal.aborted; pauseMs = Math.min(pauseMs * 2, 60_000)) {
    const started = Date.now();
    await withSignal(
      { parents: [subscription.signal], limitMs: LONGEST_SILENCE_MS },
      (signal, renew) => listenOnce(subscription, signal, renew),
    );
    if (Date.now() - started > 60_000) pauseMs = 1000;
    await delay(pauseMs, subscription.signal).catch(() => {});
  }
}
