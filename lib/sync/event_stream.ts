// The client's end of a viewer's or team server's event stream (server-sent events). It knows two events:
//
// - `ready` says in its `push` member whether the server will report every change, so that polling can stop.
// - `invalidate` says that the remote may have changed.
import { createParser } from "eventsource-parser";
import { httpFetch } from "../host/http.ts";
import { delay, withSignal } from "../host/signals.ts";

/** A stream that sends a longer event is dropped. idd's own events are far shorter. */
const MAX_EVENT_LENGTH = 64 * 1024;
/** A server sends a comment every 20 seconds, so a connection that is silent for this long is dead. */
const MAX_SILENCE_MS = 90_000;
const FIRST_RECONNECT_MS = 1000;
const MAX_RECONNECT_MS = 60_000;
/** After a connection that has lasted this long, the pauses start again from the shortest. */
const STABLE_AFTER_MS = 60_000;

export interface StreamEvent {
  type: string;
  data: string;
}

/** Parses a stream's bytes into events. It ends early at an event that is too long. */
export async function* readEvents(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<StreamEvent> {
  const decoder = new TextDecoder();
  const events: StreamEvent[] = [];
  let isTooLong = false;
  const parser = createParser({
    maxBufferSize: MAX_EVENT_LENGTH,
    onEvent({ event = "message", data }) {
      events.push({ type: event, data });
    },
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") isTooLong = true;
    },
  });

  // The parser would hold back a line that ends in CR until more arrives, so every line end is turned into LF here.
  // Version 4 of the parser does not do that, but needs Node 22.
  let endedInReturn = false;
  for await (const chunk of chunks) {
    const text = decoder.decode(chunk, { stream: true });
    const withoutSplitLineEnd = endedInReturn ? text.replace(/^\n/, "") : text;
    parser.feed(withoutSplitLineEnd.replace(/\r\n?/g, "\n"));
    if (text !== "") endedInReturn = text.endsWith("\r");
    yield* events.splice(0);
    if (isTooLong) return;
  }
}

export interface ListenOptions {
  url: string;
  /** These are read again for each connection. */
  headers: Record<string, string>;
  signal: AbortSignal;
  /** Called with the `push` of each `ready` event, and with false whenever a connection ends. */
  onPush(works: boolean): void;
  onInvalidate(): void;
  /** Called whenever anything arrives, comments included. */
  onHeard?(): void;
  /** Called when the server refuses the connection because it has no valid token. */
  onSignedOut?(): void;
}

function saysPushWorks(data: string): boolean {
  try {
    return JSON.parse(data)?.push === true;
  } catch {
    return false;
  }
}

/** Listens to one connection until it ends. `onChunk` is called whenever bytes arrive. */
async function listenOnce(
  { url, headers, onPush, onInvalidate, onHeard, onSignedOut }: ListenOptions,
  signal: AbortSignal,
  onChunk: () => void,
): Promise<void> {
  async function* chunksOf(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of body) {
      onChunk();
      onHeard?.();
      yield chunk;
    }
  }
  try {
    const { ok, status, body } = await httpFetch(url, {
      headers: { accept: "text/event-stream", ...headers },
      signal,
      // A redirect could take the token to another server.
      redirect: "manual",
    });
    if (status === 401) onSignedOut?.();
    if (!ok || body === null) return await body?.cancel();
    for await (const { type, data } of readEvents(chunksOf(body))) {
      if (type === "ready") onPush(saysPushWorks(data));
      if (type === "invalidate") onInvalidate();
    }
  } catch {
    // The sync loop polls while the stream is down, so an error needs no handling.
  } finally {
    onPush(false);
  }
}

/** Listens until the signal aborts. When a connection ends, it connects again after a pause that doubles each time. */
export async function listenToEvents(options: ListenOptions): Promise<void> {
  let pauseMs = FIRST_RECONNECT_MS;
  while (!options.signal.aborted) {
    const connectedAt = Date.now();
    const bounds = { parents: [options.signal], limitMs: MAX_SILENCE_MS };
    await withSignal(bounds, (signal, restartLimit) => listenOnce(options, signal, restartLimit));
    if (Date.now() - connectedAt > STABLE_AFTER_MS) pauseMs = FIRST_RECONNECT_MS;
    await delay(pauseMs, options.signal).catch(() => {});
    pauseMs = Math.min(pauseMs * 2, MAX_RECONNECT_MS);
  }
}
