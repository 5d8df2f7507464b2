// Keeps track of the agent sessions that call this MCP server. The server lives as long as its client does, so it
// keeps their heartbeats and reports them to the team server. It also wakes Codex's sessions when they have news,
// because Codex runs no hooks until the user has reviewed them.
import { queueInCodex } from "../agents/hooks/codex_queue.ts";
import { wakeOnNews } from "../agents/hooks/waking.ts";
import { AGENT_TITLES } from "../agents/names.ts";
import { toCommandError } from "../errors.ts";
import { type Agent, Agents, agentsBeside, type AgentState } from "../presence/agents.ts";
import { reportNow, startReporting } from "../presence/reporter.ts";
import { recordSighting } from "../presence/sightings.ts";
import type { Client } from "../project/caller.ts";
import { openProject, type Project, type ProjectLocation } from "../project/project.ts";
import { cloneFolder, findRepository } from "../storage/git/repository.ts";

/** One session, in one of the clones or folders that it has made calls about. */
interface TrackedSession {
  stopHeartbeat(): void;
  stopReporting(): void;
  /** Settles when the last waker that was started for the session has ended. */
  waker: Promise<void>;
}

const now = (): Date => new Date();

/** Returns the state to report for an agent's client. It is never "waiting", since each wait reports itself. */
function clientStateOf(agent: Agent | undefined): AgentState {
  if (agent === undefined || agent.state === "gone") return "gone";
  return agent.isInTurn ? "working" : "idle";
}

export class SessionTracker {
  /** The key is the store's scratch folder and the session. */
  readonly #sessions = new Map<string, TrackedSession>();
  readonly #stop = new AbortController();
  readonly #log: (text: string) => void;
  #stopExpectedHeartbeat: (() => void) | undefined;

  constructor(log: (text: string) => void) {
    this.#log = log;
  }

  /** Starts the heartbeat of a session that has made no call yet. Claude Code names its session to the server. */
  expect(cwd: string, session: string): void {
    const repository = findRepository(cwd);
    if (repository === undefined) return;
    this.#stopExpectedHeartbeat = new Agents(cloneFolder(repository), now).keepAlive(session);
  }

  /** Records that the client is making a call. Returns a function to call once that call has ended. */
  async noteCall(location: ProjectLocation, client: Client): Promise<() => void> {
    // If there is no questionnaire, the call itself will say so.
    const project = await openProject(location).catch(() => undefined);
    if (project === undefined) return () => {};
    await recordSighting(project, { now }, client, { state: "working" });
    const tracked = this.#track(project, client.session);
    if (client.tool !== AGENT_TITLES.codex) return () => {};
    return () => {
      // A waker that is running may be just about to end, so each call lines up another one behind it.
      tracked.waker = tracked.waker.then(() => this.#wakeCodex(project, client.session));
    };
  }

  /** Makes known that the sessions have ended, and waits for their wakers to stop. */
  async end(): Promise<void> {
    this.#stop.abort();
    const sessions = [...this.#sessions.values()];
    this.#stopExpectedHeartbeat?.();
    for (const { stopHeartbeat } of sessions) stopHeartbeat();
    await reportNow();
    for (const { stopReporting } of sessions) stopReporting();
    await Promise.all(sessions.map(({ waker }) => waker));
  }

  #track({ store }: Project, session: string): TrackedSession {
    const key = `${store.scratch} ${session}`;
    const known = this.#sessions.get(key);
    if (known !== undefined) return known;
    const agents = agentsBeside(store, now);
    const tracked = {
      stopHeartbeat: agents.keepAlive(session),
      stopReporting: startReporting(store, session, () => clientStateOf(agents.get(session))),
      waker: Promise.resolve(),
    };
    this.#sessions.set(key, tracked);
    return tracked;
  }

  async #wakeCodex(project: Project, session: string): Promise<void> {
    const { signal } = this.#stop;
    if (signal.aborted) return;
    const deliver = (news: string) => queueInCodex(session, news);
    try {
      await wakeOnNews(project, { signal, now, progress() {} }, session, { deliver });
    } catch (error) {
      if (!signal.aborted) this.#log(`cannot wake Codex: ${toCommandError(error).message}`);
    }
  }
}
