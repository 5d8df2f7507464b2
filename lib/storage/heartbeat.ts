// Heartbeats are how the processes of one machine tell each other that they are alive. A heartbeat is a small file
// in a `heartbeats` folder. Its process rewrites it with the current time, which is called a beat, and removes it when
// it stops. A process that is killed leaves its file behind, and counts as dead once it has missed a few beats.
//
// The `home` of a heartbeat is the folder that holds that `heartbeats` folder, usually idd's folder in a clone.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { exists, ifWritable, readJsonIfIntact, replaceFile } from "./files.ts";
import { pathIn } from "./paths.ts";

/** How often a heartbeat that has been started beats. */
export const BEAT_INTERVAL_MS = 2000;
/** A process counts as dead when its last beat is this old. */
export const DEAD_AFTER_MS = 6000;
/** The file of a killed process is removed when it is this old. */
const REMOVED_AFTER_MS = 7 * 24 * 60 * 60_000;

/** The content of a heartbeat's file. */
interface StoredBeat<Details> {
  at: number;
  details: Details;
}

/** The last beat of a heartbeat. */
export interface Beat<Details> {
  /** When it was written, in milliseconds since 1970. */
  at: number;
  /** What the process said about itself. */
  details: Details;
  /** Whether the beat is recent enough for the process to count as alive. */
  isAlive: boolean;
  /** Removes the heartbeat's file. */
  remove(): void;
}

const folderIn = (home: string): string => pathIn(home, "heartbeats/");

/** One heartbeat file. All processes that use the same home and name share it. */
export class Heartbeat<Details = void> {
  readonly #home: string;
  readonly #path: string;
  readonly #now: () => number;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(home: string, name: string, now: () => number = Date.now) {
    this.#home = home;
    this.#path = join(folderIn(home), name);
    this.#now = now;
  }

  /** Beats once. In a read-only sandbox nothing is written, and that is not an error. */
  beat(details: Details): void {
    const beat: StoredBeat<Details> = { at: this.#now(), details };
    ifWritable(() => {
      // Without this check, a beat would bring back the folders of a clone that has been deleted.
      if (exists(this.#home)) replaceFile(this.#path, JSON.stringify(beat), {});
    });
  }

  /** Beats now, and keeps beating until `stop` is called. Calling it again changes the details. */
  start(details: Details): void {
    clearInterval(this.#timer);
    this.#timer = setInterval(() => this.beat(details), BEAT_INTERVAL_MS);
    this.beat(details);
  }

  /** Stops beating, and removes the file. */
  stop(): void {
    clearInterval(this.#timer);
    ifWritable(() => host.remove(this.#path));
  }

  /** Returns the last beat, or undefined if the file is absent or damaged. */
  lastBeat(): Beat<Details> | undefined {
    const stored = readJsonIfIntact<StoredBeat<Details>>(this.#path);
    if (typeof stored?.at !== "number") return undefined;
    // The clock may have been set back since the beat.
    const ageMs = Math.abs(this.#now() - stored.at);
    return {
      at: stored.at,
      details: stored.details,
      isAlive: ageMs < DEAD_AFTER_MS,
      remove: () => this.stop(),
    };
  }
}

/** The heartbeats of one kind, such as those of viewers. Each process of that kind has a file of its own. */
export class HeartbeatGroup<Details> {
  readonly #home: string;
  readonly #kind: string;
  readonly #now: () => number;

  constructor(home: string, kind: string, now: () => number = Date.now) {
    this.#home = home;
    this.#kind = kind;
    this.#now = now;
  }

  /** Returns a new heartbeat in this group, which has not beaten yet. */
  add(): Heartbeat<Details> {
    return new Heartbeat(this.#home, `${this.#kind}-${host.randomHex(8)}`, this.#now);
  }

  /** Returns the last beat of each member, dead ones included, the most recent first. */
  lastBeats(): Beat<Details>[] {
    const beats: Beat<Details>[] = [];
    for (const name of host.listFolder(folderIn(this.#home))) {
      // A name with a dot belongs to a file that is still being written.
      if (!name.startsWith(`${this.#kind}-`) || name.includes(".")) continue;
      const beat = new Heartbeat<Details>(this.#home, name, this.#now).lastBeat();
      if (beat === undefined) continue;
      if (this.#now() - beat.at > REMOVED_AFTER_MS) beat.remove();
      else beats.push(beat);
    }
    return beats.sort((a, b) => b.at - a.at);
  }
}
