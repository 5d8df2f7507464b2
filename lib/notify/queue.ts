// The queue of notifications that have not been sent yet, for a clone or a team server. Each entry is a file that
// names one question. The message is composed only when it is sent, so it goes to the person's current channel, and is
// dropped if the question has been answered meanwhile.
import { systemCode } from "../errors.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { digestOf } from "../model/records/ids.ts";
import { exists, readLine, writeState } from "../storage/files.ts";
import type { Task } from "../storage/task.ts";
import type { Channel, DeliveryFailure } from "./channel.ts";
import type { Notification } from "./notification.ts";

const FIRST_RETRY_MS = 2000;
const MAX_RETRY_MS = 15 * 60_000;
const EXPIRES_AFTER_MS = 24 * 60 * 60_000;
const DEFAULT_GATHER_SECONDS = 5;
/** However long a burst of questions goes on, the first of them waits no longer than this many pauses. */
export const MAX_GATHER_PAUSES = 6;

/** Returns how long a notification waits for further questions to join it. */
export function gatherMs(): number {
  const seconds = parseFloat(host.env("IDD_GATHER_SECONDS") ?? "");
  return (seconds >= 0 ? seconds : DEFAULT_GATHER_SECONDS) * 1000;
}

/** Whom a notification is for, and why. Entries that have the same envelope are sent as one notification. */
export interface Envelope {
  /** The person's id on a team server. A clone has only one recipient, and leaves this out. */
  to?: string;
  /** The id of one of the recipient's channels. It is left out for their webhook. */
  channel?: string;
  /** The repository's id on a team server. */
  repository?: string;
  /** Left out when the question is new. */
  reason?: string;
  /** Set if it tells of conflicting answers. It is then sent while they conflict, and not while the question is open. */
  isConflict?: true;
}

/** The content of one file in the queue's folder. */
interface Entry {
  envelope: Envelope;
  /** The question's id. */
  id: string;
  addedAt: number;
  failures: number;
  /** When it may be tried again after a failure. */
  dueAt: number;
  /** How long it waits for further entries to join it. */
  gatherMs?: number;
  /** Why the last attempt failed, if the service's daily limit was the cause. */
  dailyLimit?: DeliveryFailure;
}

export interface Delivery {
  channel: Channel;
  notification: Notification;
}

/** What to do with some entries: send this delivery, keep them for `later`, or (undefined) drop them. */
export type Composed = Delivery | "later" | undefined;

export type Compose = (envelope: Envelope, questionIds: string[]) => Promise<Composed>;

/** The outcome of one attempt to send a notification. */
export interface Attempt {
  envelope: Envelope;
  failure?: DeliveryFailure;
}

function groupBy<Key>(entries: readonly Entry[], keyOf: (entry: Entry) => Key): Map<Key, Entry[]> {
  const keys = new Set(entries.map(keyOf));
  return new Map([...keys].map((key) => [key, entries.filter((entry) => keyOf(entry) === key)]));
}

/** A destination is one channel of one person. */
const destinationOf = ({ envelope }: Entry): string => JSON.stringify([envelope.to, envelope.channel]);

export class NotificationQueue {
  readonly #folder: string;
  readonly #now: () => number;
  /** The destinations to which this process is sending at the moment. */
  readonly #busyDestinations = new Set<string>();

  constructor(folder: string, now: () => number = Date.now) {
    this.#folder = folder;
    this.#now = now;
  }

  /** Adding an entry that is queued already changes nothing. With `gatherMs`, a burst becomes one notification. */
  add(envelope: Envelope, questionIds: readonly string[], gatherMs = 0): void {
    for (const [index, id] of questionIds.entries()) {
      // Entries are sorted by time, so adding the index keeps the questions in order.
      const entry = { envelope, id, addedAt: this.#now() + index, failures: 0, dueAt: 0, gatherMs };
      if (!exists(this.#pathOf(entry))) this.#save(entry);
    }
  }

  isEmpty(): boolean {
    return this.#fileNames().length === 0;
  }

  /** Returns the failure that holds the queue up, if a service has reached its daily limit. */
  dailyLimit(): DeliveryFailure | undefined {
    return this.#readEntries().find(({ dailyLimit }) => dailyLimit)?.dailyLimit;
  }

  /** Whether more questions may be about to join a batch, which is sorted oldest first. */
  #isGathering(batch: Entry[]): boolean {
    const { addedAt, gatherMs = 0 } = batch.at(-1)!;
    const isOverdue = this.#now() - batch[0]!.addedAt >= gatherMs * MAX_GATHER_PAUSES;
    return gatherMs > 0 && !isOverdue && this.#now() - addedAt < gatherMs;
  }

  /** Sends all that is due. Destinations are served in parallel, so that one slow service delays nobody else. */
  async sendDue(compose: Compose, task: Task): Promise<Attempt[]> {
    const byDestination = groupBy(this.#readEntries(), destinationOf);
    const sending = [...byDestination].map(([destination, entries]) =>
      this.#sendTo(destination, entries, compose, task)
    );
    return (await Promise.all(sending)).flat();
  }

  async #sendTo(
    destination: string,
    entries: Entry[],
    compose: Compose,
    task: Task,
  ): Promise<Attempt[]> {
    // A pause that a service asked for applies to everything for that destination.
    const isPaused = entries.some(({ dueAt }) => dueAt > this.#now());
    if (isPaused || this.#busyDestinations.has(destination)) return [];
    const attempts: Attempt[] = [];
    this.#busyDestinations.add(destination);
    try {
      for (const batch of groupBy(entries, ({ envelope }) => JSON.stringify(envelope)).values()) {
        if (this.#isGathering(batch)) continue;
        const attempt = await this.#sendBatch(batch, compose, task);
        if (attempt !== undefined) attempts.push(attempt);
        if (attempt?.failure?.retryAfterMs !== undefined) break;
      }
    } finally {
      this.#busyDestinations.delete(destination);
    }
    return attempts;
  }

  /** Sends entries that share an envelope. Resolves to undefined if there was nothing to send. */
  async #sendBatch(batch: Entry[], compose: Compose, task: Task): Promise<Attempt | undefined> {
    const { envelope } = batch[0]!;
    const delivery = await compose(envelope, batch.map(({ id }) => id));
    if (delivery === "later" || task.signal.aborted) return undefined;
    const taken = batch.filter((entry) => this.#take(entry));
    if (delivery === undefined) return undefined;

    const { channel, notification } = delivery;
    const questions = notification.questions.filter(({ id }) => taken.some((entry) => entry.id === id));
    if (questions.length === 0) return undefined;
    const failure = await channel.send({ ...notification, questions }, task);
    if (failure?.retryAfterMs !== undefined) this.#requeue(taken, failure);
    return { envelope, failure };
  }

  #requeue(entries: Entry[], failure: DeliveryFailure): void {
    // Writing would bring back the folders of a clone that has been deleted.
    if (!exists(this.#folder)) return;
    const failures = Math.max(...entries.map((entry) => entry.failures)) + 1;
    const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), MAX_RETRY_MS);
    const dueAt = this.#now() + (failure.retryAfterMs || backoffMs);
    const dailyLimit = failure.isDailyLimit ? failure : undefined;
    for (const entry of entries) this.#save({ ...entry, failures, dueAt, dailyLimit });
  }

  /**
   * Removes an entry, and returns false if another process got it first. An entry is removed before it is sent, so
   * that a process that is killed never causes a second notification.
   */
  #take(entry: Entry): boolean {
    const takenPath = `${this.#pathOf(entry)}.${host.randomHex(4)}`;
    try {
      host.rename(this.#pathOf(entry), takenPath);
    } catch (error) {
      if (systemCode(error) === "ENOENT") return false;
      throw error;
    }
    host.remove(takenPath);
    return true;
  }

  #pathOf({ envelope, id }: Entry): string {
    return join(this.#folder, `${digestOf(envelope, id).slice(0, 32)}.json`);
  }

  #save(entry: Entry): void {
    writeState(this.#pathOf(entry), entry, { durable: true, mode: 0o600 });
  }

  #fileNames(): string[] {
    return host.listFolder(this.#folder).filter((name) => name.endsWith(".json"));
  }

  /** Returns the entries, oldest first, and deletes those that have expired. */
  #readEntries(): Entry[] {
    const entries: Entry[] = [];
    for (const name of this.#fileNames()) {
      const text = readLine(join(this.#folder, name));
      if (text === undefined) continue;
      const entry = JSON.parse(text) as Entry;
      if (this.#now() - entry.addedAt > EXPIRES_AFTER_MS) host.remove(this.#pathOf(entry));
      else entries.push(entry);
    }
    return entries.sort((a, b) => a.addedAt - b.addedAt);
  }
}
