// The sending end of the event stream. Events say that something changed, never what.
import type { Context } from "hono";
import { ownTurn } from "../host/turns.ts";
import type { Gate, Visitor } from "./gate.ts";
import { refuse } from "./http.ts";
import type { Hub } from "./hub.ts";
import type { Served } from "./served.ts";

export const MOST_STREAMS = 1000;
/** Proxies drop a connection that is silent for a minute. */
const COMMENT_EVERY_MS = 20_000;
const CHECK_EVERY_MS = 500;
/** A reader that is this many events behind already has reason to look, so more are dropped. */
const MOST_QUEUED = 16;
/** Each event makes a page load its list. So pages are told one after another, and other requests get in between. */
const BETWEEN_PAGES_MS = 2;
const INVALIDATE = "event: invalidate\ndata: {}\n\n";

export interface Reader {
  visitor: Visitor;
  /** The repository that it names, if any, and those that this means for the visitor. */
  repo?: string;
  chosen: readonly Served[];
  /** The tag of a clone. Each event costs it a fetch, so it hears only that the remote has moved. */
  clone?: string;
}

interface Stream extends Omit<Reader, "chosen"> {
  controller: ReadableStreamDefaultController<Uint8Array>;
  /** The visitor's when it was opened. */
  standing: string | undefined;
  /** By name, those that it reports on. */
  repositories: Map<string, Served>;
  push?: boolean;
  sentAt: number;
}

export class EventStreams {
  readonly #hub: Hub;
  readonly #gate: Gate;
  readonly #streams = new Set<Stream>();
  /** The pages that have yet to hear of a change, in the order in which they will. */
  readonly #behind = new Set<Stream>();
  #telling: ReturnType<typeof setTimeout> | undefined;
  #gateVersion: string | undefined;
  #stop: (() => void) | undefined;

  constructor(hub: Hub, gate: Gate) {
    this.#hub = hub;
    this.#gate = gate;
  }

  respond(c: Context, reader: Reader): Response {
    const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no" };
    if (c.req.method === "HEAD") return c.body(null, 200, headers);
    if (this.#streams.size < MOST_STREAMS) return c.body(this.#open(reader), 200, headers);
    return refuse(c, 503, "busy", `${MOST_STREAMS} event streams are open`, "Close some, or poll.");
  }

  /** Says that the repository's remote has moved, to every clone but the one that moved it. */
  tellClones({ name }: Served, mover?: string): void {
    for (const stream of this.#streams) {
      const isTold = stream.clone !== undefined && (!mover || stream.clone !== mover);
      if (isTold && stream.visitor.roleIn(name) !== undefined) this.#send(stream, INVALIDATE);
    }
  }

  #open({ visitor, repo, chosen, clone }: Reader): ReadableStream<Uint8Array> {
    if (this.#stop === undefined) {
      const unlisten = this.#hub.listen((repository) => this.#tell(repository));
      const timer = setInterval(() => this.#check(), CHECK_EVERY_MS);
      this.#stop = () => (unlisten(), clearInterval(timer));
    }
    const repositories = new Map(chosen.map((repository) => [repository.name, repository]));
    let stream: Stream;
    return new ReadableStream({
      start: (controller) => {
        stream = { controller, visitor, standing: visitor.standing(), repo, clone, repositories, sentAt: 0 };
        this.#streams.add(stream);
        this.#send(stream, "");
      },
      cancel: () => this.#forget(stream),
    }, { highWaterMark: MOST_QUEUED });
  }

  close(): void {
    for (const stream of this.#streams) this.#end(stream);
  }

  /** A visitor who may still see something connects again, and is admitted anew. */
  #endOutdated(): void {
    const version = this.#gate.version();
    if (version === this.#gateVersion) return;
    this.#gateVersion = version;
    for (const stream of this.#streams) {
      if (stream.standing === undefined || stream.visitor.standing() !== stream.standing) this.#end(stream);
    }
  }

  #check(): void {
    this.#endOutdated();
    const silentSince = Date.now() - COMMENT_EVERY_MS;
    for (const stream of this.#streams) if (stream.sentAt < silentSince) this.#send(stream, ":\n\n");
  }

  #tell(repository: Served): void {
    this.#endOutdated();
    for (const stream of this.#streams) {
      // A clone's key comes with the repository, not from the gate.
      if (stream.clone !== undefined && stream.visitor.standing() === undefined) this.#end(stream);
      const isMeant = this.#hub.isSingle || !stream.repo || repository.isNamed(stream.repo);
      if (!isMeant || stream.visitor.roleIn(repository.name) === undefined) continue;
      stream.repositories.set(repository.name, repository);
      if (stream.clone === undefined) this.#behind.add(stream);
      else this.#send(stream, "");
    }
    if (this.#telling === undefined) this.#tellNextPage();
  }

  #tellNextPage(): void {
    const [stream] = this.#behind;
    this.#telling = stream && setTimeout(() => ownTurn().then(() => this.#tellNextPage()), BETWEEN_PAGES_MS);
    if (stream === undefined) return;
    this.#behind.delete(stream);
    this.#send(stream, INVALIDATE);
  }

  /** A waiter stops polling on `push: true`, so that is said only while news of its repository does get here. */
  #pushes({ repo, repositories }: Stream): boolean {
    const isReported = (repository: Served) =>
      repository.isInSync &&
      (!repo || repository.isNamed(repo) || (this.#hub.isSingle && !repository.heading.repository));
    return repositories.size > 0 && [...repositories.values()].every(isReported);
  }

  #send(stream: Stream, event: string): void {
    if (stream.controller.desiredSize! <= 0) return;
    const push = this.#pushes(stream);
    if (push !== stream.push) {
      event = `retry: 1000\nevent: ready\ndata: ${JSON.stringify({ push })}\n\n${event}`;
    }
    if (event === "") return;
    stream.push = push;
    stream.sentAt = Date.now();
    stream.controller.enqueue(new TextEncoder().encode(event));
  }

  #end(stream: Stream): void {
    this.#forget(stream);
    stream.controller.close();
  }

  #forget(stream: Stream): void {
    this.#streams.delete(stream);
    this.#behind.delete(stream);
    if (this.#streams.size > 0) return;
    this.#stop?.();
    this.#stop = undefined;
  }
}
