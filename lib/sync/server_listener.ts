// Listens to the event stream of the team server that a clone has adopted, so that the sync loop need not poll.
import type { Clone } from "../storage/clone.ts";
import {
  adoptedServer,
  headersFor,
  noteListening,
  routeUrl,
  type TeamServer,
} from "../storage/remote/team_server.ts";

/**
 * The server sends a comment every 20 seconds. A stream that has been silent for longer than this may have died
 * without an error, as happens after the machine sleeps or changes its network.
 */
const TRUSTED_FOR_MS = 30_000;

interface Connection {
  clone: Clone;
  server: TeamServer;
  stop: AbortController;
  /** Whether the server has promised to report every change. */
  pushWorks: boolean;
  lastHeardAt: number;
}

export class ServerListener {
  readonly #onEvent: (hasChanged: boolean) => void;
  #connection: Connection | undefined;

  /** `onEvent` is called when the remote may have changed, and with false when the stream can no longer be relied on. */
  constructor(onEvent: (hasChanged: boolean) => void) {
    this.#onEvent = onEvent;
  }

  /** Whether every change of the remote is being reported. */
  get isUp(): boolean {
    const connection = this.#connection;
    if (connection === undefined || !connection.pushWorks) return false;
    return Math.abs(Date.now() - connection.lastHeardAt) < TRUSTED_FOR_MS;
  }

  /** Connects to the clone's server, unless its address and key are unchanged. Without a server, it disconnects. */
  listenFor(clone: Clone | undefined): void {
    const server = clone && adoptedServer(clone);
    const current = this.#connection?.server;
    if (server?.address === current?.address && server?.key === current?.key) return;
    this.close();
    if (clone !== undefined && server !== undefined) this.#connect(clone, server);
  }

  /** Tells the clone's other processes whether all reported changes have been fetched. If so, they skip their fetch. */
  noteCaughtUp(isCaughtUp: boolean): void {
    if (this.isUp) noteListening(this.#connection!.clone, isCaughtUp);
  }

  close(): void {
    const connection = this.#connection;
    if (connection === undefined) return;
    this.#connection = undefined;
    connection.stop.abort();
    if (connection.pushWorks) noteListening(connection.clone, false);
  }

  #connect(clone: Clone, server: TeamServer): void {
    const connection = { clone, server, stop: new AbortController(), pushWorks: false, lastHeardAt: 0 };
    this.#connection = connection;
    const report = () => {
      if (connection.stop.signal.aborted) return;
      noteListening(clone, false);
      // A stream that has just come up counts as a change, since events may have been missed while it was down.
      this.#onEvent(connection.pushWorks);
    };
    const options = {
      url: routeUrl(server, "events"),
      headers: headersFor(server, clone),
      signal: connection.stop.signal,
      onPush(works: boolean) {
        if (works === connection.pushWorks) return;
        connection.pushWorks = works;
        report();
      },
      onInvalidate: report,
      // A token that has been revoked ends the wait. The fetch that this starts is what learns why.
      onSignedOut: clone.server === undefined ? undefined : () => this.#onEvent(true),
      onHeard() {
        connection.lastHeardAt = Date.now();
      },
    };
    // Most clones have no team server, and their waiters should not load the library that parses the stream.
    import("./event_stream.ts").then(({ listenToEvents }) => listenToEvents(options));
  }
}
