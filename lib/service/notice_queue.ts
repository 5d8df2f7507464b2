// The notices that are still to be sent, one file each. A notice is worded only when it leaves, so it goes to the
// address of that time, and not at all if its question has been answered meanwhile.
import { systemCode } from "../errors.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { digestOf } from "../model/ids.ts";
import { exists, readLine, writeState } from "../storage/files.ts";
import type { Task } from "../storage/task.ts";
import { deliver, type Letter, type Undelivered } from "./notice_delivery.ts";

const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 15 * 60_000;
const GIVE_UP_AFTER_MS = 24 * 60 * 60_000;

/** Notices with the same envelope that are due together go out as one. */
export interface Envelope {
  /** The person, on a server that has several. */
  to?: string;
  repository?: string;
  /** Why, unless it is that the question is new. */
  reason?: string;
}

interface Waiting {
  envelope: Envelope;
  id: string;
  addedAt: number;
  failures: number;
  dueAt: number;
}

/** Words a notice of those of the questions that are still open. `later` keeps them waiting; undefined drops them. */
export type Compose = (envelope: Envelope, ids: string[]) => Promise<Letter | "later" | undefined>;

export class NoticeQueue {
  readonly #folder: string;
  readonly #now: () => number;
  /** The people to whom this process is sending. */
  readonly #busy = new Set<string | undefined>();

  constructor(folder: string, now: () => number = Date.now) {
    this.#folder = folder;
    this.#now = now;
  }

  /** Adding one that is waiting already changes nothing. */
  add(envelope: Envelope, ids: readonly string[]): void {
    for (const [place, id] of ids.entries()) {
      const waiting = { envelope, id, addedAt: this.#now() + place, failures: 0, dueAt: 0 };
      if (!exists(this.#pathOf(waiting))) this.#save(waiting);
    }
  }

  isEmpty(): boolean {
    return this.#files().length === 0;
  }

  /** Gives the outcome of each attempt. One person's slow address holds up no other's. */
  async sendDue(compose: Compose, task: Task): Promise<{ to?: string; failure?: Undelivered }[]> {
    const all = this.#read();
    const outcomes: { to?: string; failure?: Undelivered }[] = [];
    const people = [...new Set(all.map(({ envelope }) => envelope.to))].filter((to) => !this.#busy.has(to));
    await Promise.all(people.map(async (to) => {
      const theirs = all.filter(({ envelope }) => envelope.to === to);
      // A pause that the service asked for holds for all that goes to the address.
      if (theirs.some(({ dueAt }) => dueAt > this.#now())) return;
      this.#busy.add(to);
      try {
        for (const key of new Set(theirs.map(({ envelope }) => JSON.stringify(envelope)))) {
          const batch = theirs.filter(({ envelope }) => JSON.stringify(envelope) === key);
          const outcome = await this.#send(batch, compose, task);
          if (outcome !== undefined) outcomes.push({ to, ...outcome });
          if (outcome?.failure?.retryAfterMs !== undefined) break;
        }
      } finally {
        this.#busy.delete(to);
      }
    }));
    return outcomes;
  }

  async #send(
    batch: Waiting[],
    compose: Compose,
    task: Task,
  ): Promise<{ failure?: Undelivered } | undefined> {
    const letter = await compose(batch[0]!.envelope, batch.map(({ id }) => id));
    if (letter === "later" || task.signal.aborted) return undefined;
    const taken = batch.filter((waiting) => this.#take(waiting));
    const questions = letter?.notice.questions.filter(({ id }) => taken.some((waiting) => waiting.id === id));
    if (letter === undefined || !questions?.length) return undefined;
    const failure = await deliver({ ...letter, notice: { ...letter.notice, questions } }, task);
    if (failure?.retryAfterMs === undefined) return { failure };
    const failures = Math.max(...taken.map((waiting) => waiting.failures)) + 1;
    const pauseMs = failure.retryAfterMs || Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS);
    const dueAt = this.#now() + pauseMs;
    // Writing would bring back the folders of a clone that has been deleted.
    if (exists(this.#folder)) taken.forEach((waiting) => this.#save({ ...waiting, failures, dueAt }));
    return { failure };
  }

  /** Of processes that race for a notice, one gets it. It leaves the disk before it is sent, so a kill repeats none. */
  #take(waiting: Waiting): boolean {
    const taken = `${this.#pathOf(waiting)}.${host.randomHex(4)}`;
    try {
      host.rename(this.#pathOf(waiting), taken);
    } catch (error) {
      if (systemCode(error) === "ENOENT") return false;
      throw error;
    }
    host.remove(taken);
    return true;
  }

  #pathOf({ envelope, id }: Waiting): string {
    return join(this.#folder, `${digestOf(envelope, id).slice(0, 32)}.json`);
  }

  #save(waiting: Waiting): void {
    writeState(this.#pathOf(waiting), waiting, { durable: true, mode: 0o600 });
  }

  #files(): string[] {
    return host.listFolder(this.#folder).filter((name) => name.endsWith(".json"));
  }

  /** The oldest first. Those that are too old to be news are removed. */
  #read(): Waiting[] {
    const all = this.#files().flatMap((name) => {
      const text = readLine(join(this.#folder, name));
      return text === undefined ? [] : [JSON.parse(text) as Waiting];
    });
    const isStale = ({ addedAt }: Waiting) => this.#now() - addedAt > GIVE_UP_AFTER_MS;
    for (const waiting of all.filter(isStale)) host.remove(this.#pathOf(waiting));
    return all.filter((waiting) => !isStale(waiting)).sort((a, b) => a.addedAt - b.addedAt);
  }
}
