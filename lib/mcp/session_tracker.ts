// The server lives as long as its client. So it is the heartbeat of the sessions that call it, and it wakes
// Codex's, whose hooks may not have been reviewed yet.
import { AGENT_TITLES } from "../agents/names.ts";
import { recordSighting } from "../presence/sightings.ts";
import { queueInCodex, wakeOnNews } from "../agents/hooks/waking.ts";
import { toCommandError } from "../errors.ts";
import { cloneFolder, findRepository } from "../storage/git/repository.ts";
import { Agents } from "../presence/agents.ts";
import { reportNow, startReporting } from "../presence/reporter.ts";
import { agentsOf } from "../questions/offers.ts";
import type { Client } from "../project/caller.ts";
import { openProject, type Project } from "../project/project.ts";

const now = (): Date => new Date();

export class SessionTracker {
  /** What ends each heartbeat. The key is a questionnaire's folder and a session, as for `#wakers`. */
  readonly #heartbeats = new Map<string, () => void>();
  readonly #reportings: (() => void)[] = [];
  readonly #wakers = new Map<string, Promise<unknown>>();
  readonly #stop = new AbortController();
  readonly #report: (text: string) => void;

  constructor(report: (text: string) => void) {
    this.#report = report;
  }

  /** For a session that the server knows before any call. Its start hook makes the agent known. */
  expect(cwd: string, session: string): void {
    const repository = findRepository(cwd);
    if (repository) this.#heartbeats.set("", new Agents(cloneFolder(repository), now).keepAlive(session));
  }

  /** Notes a call, and gives what to run once it has ended. */
  async noteCall(place: { cwd: string; branch: string | undefined }, client: Client): Promise<() => void> {
    // The call itself says why there is no questionnaire.
    const project = await openProject(place).catch(() => undefined);
    if (project === undefined) return () => {};
    const key = `${project.store.scratch} ${client.session}`;
    await recordSighting(project, { now }, client, { state: "working" });
    if (!this.#heartbeats.has(key)) {
      const agents = agentsOf(project, { now });
      this.#heartbeats.set(key, agents.keepAlive(client.session));
      this.#reportings.push(startReporting(project.store, client.session, () => {
        const agent = agents.get(client.session);
        if (agent === undefined || agent.state === "gone") return "gone";
        return agent.isInTurn ? "working" : "idle";
      }));
    }
    return () => client.tool === AGENT_TITLES.codex && this.#wake(key, project, client.session);
  }

  async end(): Promise<void> {
    this.#stop.abort();
    for (const stop of this.#heartbeats.values()) stop();
    await reportNow();
    for (const stop of this.#reportings) stop();
    await Promise.all(this.#wakers.values());
  }

  #wake(key: string, project: Project, session: string): void {
    const { signal } = this.#stop;
    const task = { signal, now, progress() {} };
    const deliver = (news: string) => queueInCodex(session, news);
    // A waker that is running may be just about to end, so each call lines up another.
    const waker = Promise.resolve(this.#wakers.get(key))
      .then(() => signal.aborted ? undefined : wakeOnNews(project, task, session, { deliver }))
      .catch((error) =>
        signal.aborted || this.#report(`cannot wake Codex: ${toCommandError(error).message}`)
      );
    this.#wakers.set(key, waker);
  }
}
