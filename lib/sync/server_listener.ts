// Listening to the team server's event stream for a clone. A process has one stream for it, however many wait.
import type { Clone } from "../storage/clone.ts";
import { adoptedServer, headersFor, noteListening, type TeamServer } from "../storage/remote/team_server.ts";
import type { News } from "./watcher.ts";

/** The server sends a comment every 20 seconds. After a sleep or a change of network, a stream can die without an error. */
const TRUSTED_FOR_MS = 30_000;

class Listener implements News {
  changedAt = 0;
  readonly server: TeamServer;
  readonly #clone: Clone;
  readonly #stop = new AbortController();
  readonly #followers = new Set<() => void>();
  #pushWorks = false;
  #heardAt = 0;

  constructor(clone: Clone, server: TeamServer) {
    this.#clone = clone;
    this.server = server;
    const subscription = {
      url: `${server.address}events`,
      headers: headersFor(server, clone),
      signal: this.#stop.signal,
      onPush: (works: boolean) => works !== this.#pushWorks && this.#notifyFollowers(works),
      onInvalidate: () => this.#notifyFollowers(this.#pushWorks),
      onHeard: () => this.#heardAt = Date.now(),
    };
    import("./event_stream.ts").then(({ subscribe }) => subscribe(subscription));
  }

  get isUp(): boolean {
    return this.#pushWorks && Math.abs(Date.now() - this.#heardAt) < TRUSTED_FOR_MS;
  }

  get isClosed(): boolean {
    return this.#stop.signal.aborted;
  }

  /** Returns a function that stops following. The stream is closed when the last follower has stopped. */
  follow(onNews: () => void): () => void {
    this.#followers.add(onNews);
    return () => {
      this.#followers.delete(onNews);
      if (this.#followers.size > 0) return;
      this.#stop.abort();
      if (this.#pushWorks) this.#notifyFollowers(false);
    };
  }

  /** A stream that has just come up counts as a change, since events may have been missed while it was down. */
  #notifyFollowers(pushWorks: boolean): void {
    this.#pushWorks = pushWorks;
    if (pushWorks) this.changedAt = Date.now();
    noteListening(this.#clone, false);
    for (const onNews of this.#followers) onNews();
  }
}

const listeners = new Map<string, Listener>();

/** Returns the clone's listener, if it has adopted a server. A new one is made when the address or the key changes. */
export function listenerFor(clone: Clone): News | undefined {
  const server = adoptedServer(clone);
  const known = listeners.get(clone.folder);
  if (server === undefined) return undefined;
  const isSame = known?.server.address === server.address && known.server.key === server.key;
  if (isSame && !known.isClosed) return known;
  listeners.set(clone.folder, new Listener(clone, server));
  return listeners.get(clone.folder);
}
