// The server's end of the event stream (server-sent events). An event says only that something has changed, never
// what, so a subscriber learns nothing that it could not load.
import type { Context } from "hono";
import type { Gate, Visitor } from "../auth/gate.ts";
import type { Hub } from "../repositories/hub.ts";
import type { ServedRepository } from "../repositories/served_repository.ts";
import { refuse } from "./requests.ts";

export const MAX_STREAMS = 1000;
/** Anybody can read a public repository's key, so clones must leave room for people's pages. */
export const MAX_CLONE_STREAMS = 800;
/** On a team server, this is the share of one repository's key or of one person. */
export const MAX_STREAMS_PER_OWNER = 200;
/** Proxies drop a connection that is silent for a minute, so an idle stream gets a comment this often. */
const KEEP_ALIVE_MS = 20_000;
const CHECK_EVERY_MS = 500;
/** A subscriber that is this many events behind already has reason to reload, so further events are dropped. */
const MAX_QUEUED_EVENTS = 16;
/** Each event makes a page load its list. Pages are told one after another, so that other requests get in between. */
const BETWEEN_PAGES_MS = 2;
const INVALIDATE_EVENT = "event: invalidate\ndata: {}\n\n";
const KEEP_ALIVE_COMMENT = ":\n\n";

export interface EventSubscriber {
  visitor: Visitor;
  /** The repository that the request names, if any. */
  repo?: string;
  /** The repositories that the request covers and the visitor may read. */
  chosen: readonly ServedRepository[];
  /**
   * Set for a clone, as opposed to a page. Each event costs it a fetch, so it is told only when the remote has moved.
   * Its tag keeps it from being told of its own pushes. With `readsServer` it fetches from this server, and not from
   * the remote.
   */
  clone?: { repository: string; tag: string; readsServer?: boolean };
  /** Is called when the stream opens, and returns a function that is called when it closes. `end` closes it. */
  onOpen?(end: () => void): () => void;
}

interface Stream extends Omit<EventSubscriber, "chosen"> {
  controller: ReadableStreamDefaultController<Uint8Array>;
  /** The visitor's access version when the stream was opened. */
  accessVersion: string | undefined;
  /** The repositories that it reports on, by name. */
  repositories: Map<string, ServedRepository>;
  /** The value of `push` in the last `ready` event that it was sent. */
  lastPush?: boolean;
  lastSentAt: number;
  onClose?(): void;
}

/** Returns whose share a stream counts against. The user of a personal viewer has no share, only the overall limit. */
function ownerOf({ clone, visitor }: Pick<EventSubscriber, "clone" | "visitor">): string | undefined {
  if (visitor.person !== undefined) return `person ${visitor.person.id}`;
  return clone && `repository ${clone.repository}`;
}

/** Keeps the open streams, and tells each of the changes that its visitor may know of. */
export class EventStreams {
  readonly #hub: Hub;
  readonly #gate: Gate;
  readonly #streams = new Set<Stream>();
  /** The pages that have yet to be told of a change, in the order in which they will be. */
  readonly #pendingPages = new Set<Stream>();
  #nextPageTimer: ReturnType<typeof setTimeout> | undefined;
  #gateVersion: string | undefined;
  /** Set while any stream is open. */
  #stopWatching: (() => void) | undefined;

  constructor(hub: Hub, gate: Gate) {
    this.#hub = hub;
    this.#gate = gate;
  }

  respond(c: Context, subscriber: EventSubscriber): Response {
    const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no" };
    if (c.req.method === "HEAD") return c.body(null, 200, headers);
    if (this.#hasRoomFor(subscriber)) return c.body(this.#open(subscriber), 200, headers);
    return refuse(c, 503, "busy", "Too many event streams are open", "Close some, or poll.");
  }

  /** Tells a repository's clones that its remote has moved, except for the clone that moved it. */
  notifyClones({ name }: ServedRepository, senderTag?: string): void {
    for (const stream of this.#streams) {
      const { clone } = stream;
      if (clone === undefined || clone.readsServer || (senderTag && clone.tag === senderTag)) continue;
      if (stream.visitor.roleIn(name) !== undefined) this.#send(stream, INVALIDATE_EVENT);
    }
  }

  /** Tells the checkouts that fetch from this server that its copy of a repository has moved. */
  notifyServerReaders({ name }: ServedRepository): void {
    for (const stream of this.#streams) {
      if (stream.clone?.readsServer && stream.clone.repository === name) this.#send(stream, INVALIDATE_EVENT);
    }
  }

  close(): void {
    for (const stream of this.#streams) this.#end(stream);
  }

  #hasRoomFor(subscriber: EventSubscriber): boolean {
    const streams = [...this.#streams];
    if (streams.length >= MAX_STREAMS) return false;
    if (subscriber.clone && streams.filter(({ clone }) => clone).length >= MAX_CLONE_STREAMS) return false;
    const owner = ownerOf(subscriber);
    return owner === undefined ||
      streams.filter((each) => ownerOf(each) === owner).length < MAX_STREAMS_PER_OWNER;
  }

  #open({ visitor, repo, chosen, clone, onOpen }: EventSubscriber): ReadableStream<Uint8Array> {
    this.#stopWatching ??= this.#startWatching();
    const repositories = new Map(chosen.map((repository) => [repository.name, repository]));
    const accessVersion = visitor.accessVersion();
    let stream: Stream;
    return new ReadableStream({
      start: (controller) => {
        stream = { controller, visitor, accessVersion, repo, clone, repositories, lastSentAt: 0 };
        stream.onClose = onOpen?.(() => this.#end(stream));
        this.#streams.add(stream);
        this.#send(stream);
      },
      cancel: () => this.#remove(stream),
    }, { highWaterMark: MAX_QUEUED_EVENTS });
  }

  /** Follows changes to the repositories and to people's access. Returns a function that stops doing so. */
  #startWatching(): () => void {
    const stopListening = this.#hub.listen((repository) => this.#onRepositoryChanged(repository));
    const timer = setInterval(() => {
      this.#endStreamsWithChangedAccess();
      this.#keepAlive();
    }, CHECK_EVERY_MS);
    return () => {
      stopListening();
      clearInterval(timer);
    };
  }

  /** A visitor who still has some access connects again, and is admitted with their new roles. */
  #endStreamsWithChangedAccess(): void {
    const version = this.#gate.version();
    if (version === this.#gateVersion) return;
    this.#gateVersion = version;
    for (const stream of this.#streams) {
      const { accessVersion, visitor } = stream;
      if (accessVersion === undefined || visitor.accessVersion() !== accessVersion) this.#end(stream);
    }
  }

  #keepAlive(): void {
    const idleSince = Date.now() - KEEP_ALIVE_MS;
    for (const stream of this.#streams) {
      if (stream.lastSentAt < idleSince) this.#send(stream, KEEP_ALIVE_COMMENT);
    }
  }

  #onRepositoryChanged(repository: ServedRepository): void {
    this.#endStreamsWithChangedAccess();
    for (const stream of this.#streams) {
      // A clone's key is stored in the repository, so it can change without the gate's version changing.
      if (stream.clone !== undefined && stream.visitor.accessVersion() === undefined) this.#end(stream);
      const isSubscribed = this.#hub.isSingle || !stream.repo || repository.isNamed(stream.repo);
      if (!isSubscribed || stream.visitor.roleIn(repository.name) === undefined) continue;
      stream.repositories.set(repository.name, repository);
      if (stream.clone === undefined) this.#pendingPages.add(stream);
      else this.#send(stream);
    }
    if (this.#nextPageTimer === undefined) this.#notifyNextPage();
  }

  #notifyNextPage(): void {
    const [stream] = this.#pendingPages;
    this.#nextPageTimer = undefined;
    if (stream === undefined) return;
    this.#nextPageTimer = setTimeout(() => this.#notifyNextPage(), BETWEEN_PAGES_MS);
    this.#pendingPages.delete(stream);
    this.#send(stream, INVALIDATE_EVENT);
  }

  /** A waiting agent stops polling on `push: true`, so that is sent only while the server would see every change. */
  #canPush({ repo, repositories }: Stream): boolean {
    const isCovered = (repository: ServedRepository) => {
      const isOnlyAndUnnamed = this.#hub.isSingle && !repository.heading.repository;
      return repository.isInSync && (!repo || repository.isNamed(repo) || isOnlyAndUnnamed);
    };
    return repositories.size > 0 && [...repositories.values()].every(isCovered);
  }

  /** Sends `text`, preceded by a `ready` event if the value of `push` has changed. */
  #send(stream: Stream, text = ""): void {
    if (stream.controller.desiredSize! <= 0) return;
    const push = this.#canPush(stream);
    const ready = push === stream.lastPush
      ? ""
      : `retry: 1000\nevent: ready\ndata: ${JSON.stringify({ push })}\n\n`;
    if (ready === "" && text === "") return;
    stream.lastPush = push;
    stream.lastSentAt = Date.now();
    stream.controller.enqueue(new TextEncoder().encode(ready + text));
  }

  #end(stream: Stream): void {
    if (!this.#streams.has(stream)) return;
    this.#remove(stream);
    stream.controller.close();
  }

  #remove(stream: Stream): void {
    if (this.#streams.delete(stream)) stream.onClose?.();
    this.#pendingPages.delete(stream);
    if (this.#streams.size > 0) return;
    this.#stopWatching?.();
    this.#stopWatching = undefined;
  }
}
