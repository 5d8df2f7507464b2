// The agents that work in one clone: who they are, whether they are alive, and what each has been shown.
// Each has a folder of small files. None of it is committed, and losing it loses no record.
import { systemCode } from "../errors.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { agentsFolder } from "../storage/clone.ts";
import { ifWritable, replaceFile } from "../storage/files.ts";
import { cloneFolder } from "../storage/git/repository.ts";
import type { Store } from "../storage/store.ts";

export type AgentState = "waiting" | "working" | "idle" | "gone";

export interface Agent {
  session: string;
  /** The client's name, such as "Claude Code". */
  tool?: string;
  /** The git user. */
  user?: string;
  /** The code branch. */
  branch?: string;
  /** The top of the checkout that it works in. */
  checkout?: string;
  state: AgentState;
  lastSeen: string;
  /** When a hook or a call last came from it. A heartbeat does not count. */
  lastActive: string;
  /** The questions that it is blocked on. */
  waitingFor: string[];
  /** Between a prompt and the end of the reply. A wait may go on in the background after it. */
  isInTurn: boolean;
  /** Whether its client is known to have ended. An agent is gone too when nothing has told of it for long. */
  hasEnded: boolean;
  /** Whether its client runs idd's hooks. Without them, an idle agent reads as working. */
  hasHooks?: boolean;
}

/** What a hook or a call tells of an agent. A member that is left out keeps its value. */
export type Sighting = Pick<Agent, "tool" | "user" | "branch" | "checkout" | "hasHooks"> & {
  state: Exclude<AgentState, "waiting">;
};

type Stored = Sighting & Pick<Agent, "session" | "lastActive">;

/** A file that a process rewrites while it runs. One without `waitingFor` ends when the agent's client does. */
interface Heartbeat {
  at: number;
  waitingFor?: readonly string[];
  hasEnded?: boolean;
}

const BEAT_MS = 2000;
const MISSED_BEATS_MS = 8000;
/** How long an agent counts as alive when only hooks tell of it. */
export const UNWATCHED_MS = 30 * 60_000;
const FORGET_MS = 7 * 24 * 60 * 60_000;
const LOCK_WAIT_MS = 3000;

function read<T>(path: string): T | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(host.readFile(path)));
  } catch {
    return undefined;
  }
}

function write(path: string, value: object): void {
  ifWritable(() => replaceFile(path, JSON.stringify(value), {}));
}

/** Sessions and keys may hold characters that file names cannot. */
const fileName = (text: string): string => host.sha256(text).slice(0, 32);

export class Agents {
  readonly #folder: string;
  readonly #now: () => Date;

  constructor(cloneFolder: string, now: () => Date) {
    this.#folder = agentsFolder(cloneFolder);
    this.#now = now;
  }

  folderOf(session: string): string {
    return join(this.#folder, fileName(session));
  }

  get(session: string): Agent | undefined {
    return this.#read(this.folderOf(session));
  }

  /** The most recently active first. */
  list(): Agent[] {
    return host.listFolder(this.#folder).flatMap((name) => this.#read(join(this.#folder, name)) ?? [])
      .sort((a, b) => Date.parse(b.lastActive) - Date.parse(a.lastActive));
  }

  see(session: string, sighting: Sighting): void {
    const path = join(this.folderOf(session), "agent.json");
    const known = read<Stored>(path);
    if (known === undefined) this.#forgetOld();
    write(path, { ...known, ...sighting, session, lastActive: this.#now().toISOString() });
  }

  /**
   * For a process that lives as long as the agent's client, such as its MCP server. The agent is gone as soon as
   * the returned function is called, or a few seconds after the process is killed.
   */
  keepAlive(session: string): () => void {
    const { path, stop } = this.#beat(session, {});
    return () => {
      stop();
      if (host.stat(path)) write(path, { at: this.#now().getTime(), hasEnded: true });
    };
  }

  /** The agent is waiting for these questions until the returned function is called. */
  startWaiting(session: string, ids: readonly string[]): () => void {
    if (this.get(session) === undefined) return () => {};
    const { path, stop } = this.#beat(session, { waitingFor: ids });
    return () => {
      stop();
      ifWritable(() => host.remove(path));
    };
  }

  /** One process at a time wakes an agent. Gives the release, or undefined while another has the job. */
  becomeWaker(session: string): Promise<(() => void) | undefined> {
    return this.#lock(session, "waker.lock");
  }

  /** False in a sandbox that makes the git folder read-only. */
  async canMark(session: string): Promise<boolean> {
    await this.markShown(session, ["anything"]);
    return this.wasShown(session, "anything");
  }

  wasShown(session: string, key: string): boolean {
    return host.stat(this.#markOf(session, key)) !== undefined;
  }

  /** Marks the keys as shown, and gives those that were not. Of processes that race, one gets each key. */
  async markShown(session: string, keys: readonly string[]): Promise<string[]> {
    const unshown = () => keys.filter((key) => !this.wasShown(session, key));
    if (unshown().length === 0) return [];
    const release = await this.#lock(session, "shown.lock");
    try {
      const first = unshown();
      for (const key of first) write(this.#markOf(session, key), {});
      return first.filter((key) => this.wasShown(session, key));
    } finally {
      release?.();
    }
  }

  /** The keys of the decisions that the session has been shown. They come by the hundred, so they share a file. */
  remembered(session: string): Set<string> {
    return new Set(read<string[]>(join(this.folderOf(session), "remembered.json")));
  }

  /** As `markShown`, for the keys of `remembered`. */
  async remember(session: string, keys: readonly string[]): Promise<string[]> {
    const release = await this.#lock(session, "shown.lock");
    try {
      const known = this.remembered(session);
      const first = keys.filter((key) => !known.has(key));
      if (first.length > 0) write(join(this.folderOf(session), "remembered.json"), [...known, ...first]);
      return this.remembered(session).has(first[0]!) ? first : [];
    } finally {
      release?.();
    }
  }

  /** For keys whose delivery failed. */
  unmarkShown(session: string, keys: readonly string[]): void {
    for (const key of keys) ifWritable(() => host.remove(this.#markOf(session, key)));
  }

  #markOf(session: string, key: string): string {
    return join(this.folderOf(session), "shown", fileName(key));
  }

  async #lock(session: string, name: string): Promise<(() => void) | undefined> {
    try {
      host.makeFolder(this.folderOf(session));
      return await host.lock(join(this.folderOf(session), name), LOCK_WAIT_MS);
    } catch (error) {
      if (systemCode(error) === undefined) throw error;
    }
  }

  #beat(session: string, heartbeat: Omit<Heartbeat, "at">): { path: string; stop(): void } {
    const folder = this.folderOf(session);
    const path = join(folder, "heartbeats", `${host.randomHex(8)}.json`);
    // Writing would bring back the folders of a clone that has been deleted.
    const beat = () => host.stat(folder) && write(path, { ...heartbeat, at: this.#now().getTime() });
    const timer = setInterval(beat, BEAT_MS);
    beat();
    return { path, stop: () => clearInterval(timer) };
  }

  #read(folder: string): Agent | undefined {
    const stored = read<Stored>(join(folder, "agent.json"));
    const active = Date.parse(stored?.lastActive ?? "");
    if (stored === undefined || Number.isNaN(active)) return undefined;
    const now = this.#now().getTime();
    const heartbeats = host.listFolder(join(folder, "heartbeats")).filter((name) => name.endsWith(".json"))
      .flatMap((name) => read<Heartbeat>(join(folder, "heartbeats", name)) ?? []);
    const beating = heartbeats.filter(({ at, hasEnded }) => !hasEnded && now - at < MISSED_BEATS_MS);
    // A heartbeat that stopped well before the last hook belongs to an earlier run of a resumed session.
    const hasStopped = heartbeats.some(({ at, waitingFor, hasEnded }) =>
      waitingFor === undefined && at + (hasEnded ? 0 : BEAT_MS) >= active
    );
    // A wait can outlive the client that started it.
    const hasEnded = stored.state === "gone" || (hasStopped && beating.every(({ waitingFor }) => waitingFor));
    const isAlive = !hasEnded && (beating.length > 0 || now - active < UNWATCHED_MS);
    const waitingFor = isAlive ? beating.flatMap(({ waitingFor = [] }) => waitingFor) : [];
    const seen = stored.state === "gone" ? active : Math.max(active, ...heartbeats.map(({ at }) => at));
    return {
      ...stored,
      state: !isAlive ? "gone" : waitingFor.length > 0 ? "waiting" : stored.state,
      lastSeen: new Date(seen).toISOString(),
      waitingFor,
      isInTurn: stored.state === "working",
      hasEnded,
    };
  }

  #forgetOld(): void {
    for (const name of host.listFolder(this.#folder)) {
      const folder = join(this.#folder, name);
      const lastSeen = this.#read(folder)?.lastSeen;
      const seen = lastSeen === undefined ? host.stat(folder)?.modifiedMs ?? 0 : Date.parse(lastSeen);
      if (this.#now().getTime() - seen > FORGET_MS) ifWritable(() => host.remove(folder));
    }
  }
}

export function agentsBeside({ repository, scratch }: Store, now: () => Date): Agents {
  return new Agents(repository === undefined ? scratch : cloneFolder(repository), now);
}
