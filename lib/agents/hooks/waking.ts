// Wakes an idle agent when there is news of its questions. The process that does this is called the agent's waker. It
// is the `wake` hook, which the client runs in the background, or for Codex the MCP server.
import { outcomeKey } from "../../model/operations/offers.ts";
import type { Agents } from "../../presence/agents.ts";
import type { Project } from "../../project/project.ts";
import { agentsOf } from "../../questions/offers.ts";
import { watchProject } from "../../questions/watch.ts";
import { checkNews, type HookTask, markShown } from "./news.ts";
import { newsText } from "./news_text.ts";

export interface WakeOptions {
  /** Hands news to the client. With it, the waker goes on watching; without it, the waker returns the first news. */
  deliver?(news: string): Promise<void>;
  /**
   * Whether to wake the agent also in a later turn. Claude Code runs no hook when a person interrupts a turn, so there
   * an agent that seems to be in a turn may be idle.
   */
  interrupts?: boolean;
}

/**
 * A client must seem to have ended for this long before that is believed. After the machine has slept, its heartbeat is
 * late for a moment. And a resumed session counts as ended until its `start` hook has run.
 */
const END_CONFIRMED_AFTER_MS = 8000;

/** Returns a function to call now and then. It returns true once the session's client has surely ended. */
export function watchForClientEnd(agents: Agents, session: string): () => boolean {
  let endedSince: number | undefined;
  return () => {
    const agent = agents.get(session);
    if (agent !== undefined && !agent.hasEnded) {
      endedSince = undefined;
      return false;
    }
    endedSince ??= Date.now();
    return Date.now() - endedSince > END_CONFIRMED_AFTER_MS;
  };
}

/**
 * Watches for the session's news, and delivers or returns it once the agent is idle. Returns undefined when the session
 * expects no more news, has ended, or already has another waker.
 */
export async function wakeOnNews(
  project: Project,
  task: HookTask,
  session: string,
  { deliver, interrupts }: WakeOptions,
): Promise<string | undefined> {
  const { isExpecting } = await checkNews(project, task, session);
  if (!isExpecting) return undefined;
  const agents = agentsOf(project, task);
  const releaseLock = await agents.becomeWaker(session);
  if (releaseLock === undefined) return undefined;
  const hasClientEnded = watchForClientEnd(agents, session);
  let hasBeenIdle = false;

  /** Runs after each change. It returns an object to end the watch, and undefined to go on. */
  async function look(): Promise<{ text?: string } | undefined> {
    const agent = agents.get(session);
    const { news, isExpecting } = await checkNews(project, task, session);
    if (!isExpecting || hasClientEnded()) return {};
    // During a turn the news is left to the `stop` hook, since the agent may read the answer by itself before then.
    const isIdle = !agent?.isInTurn || !agent.hasHooks;
    if (isIdle) hasBeenIdle = true;
    const mayWake = interrupts ? hasBeenIdle : isIdle;
    if (agent === undefined || agent.hasEnded || !mayWake) return undefined;

    const items = await markShown(project, task, session, news);
    if (items.length === 0) return undefined;
    if (deliver === undefined) {
      agents.see(session, { state: "working" });
      return { text: newsText(items) };
    }
    try {
      await deliver(newsText(items));
    } catch (error) {
      // The agent has not received the news, so a later hook must tell it.
      await agents.shownTo(session).remove(items.map(outcomeKey));
      throw error;
    }
    return undefined;
  }

  try {
    const result = await watchProject(project, task, Infinity, look);
    return result?.text;
  } finally {
    releaseLock();
  }
}
