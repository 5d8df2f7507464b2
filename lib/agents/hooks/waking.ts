// Waking an idle agent when one of its questions is answered.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { withSignal } from "../../host/signals.ts";
import { outcomeKey } from "../../model/operations/offers.ts";
import type { Agents } from "../../presence/agents.ts";
import { agentsOf } from "../../questions/offers.ts";
import type { Project } from "../../project/project.ts";
import { watchProject } from "../../questions/watch.ts";
import { checkNews, markShown, newsText, type Task } from "./news.ts";

export interface Waking {
  /** Hands the news to the client, for as long as there is more to come. Without it, the first news is returned. */
  deliver?(news: string): Promise<void>;
  /** Whether the client can take news during a turn. Claude Code runs no hook when a person interrupts one. */
  interrupts?: boolean;
}

/** After the machine has slept, a heartbeat is late for a moment though its process lives. And a resumed
 * session counts as ended until its start hook has run. */
const GONE_FOR_MS = 8000;
const QUEUE_MS = 10_000;

/** Gives a check to call now and then, which holds once the session's client has surely ended. */
export function watchForClientEnd(agents: Agents, session: string): () => boolean {
  let endedAt: number | undefined;
  return () => {
    endedAt = agents.get(session)?.hasEnded ?? true ? endedAt ?? Date.now() : undefined;
    return endedAt !== undefined && Date.now() - endedAt > GONE_FOR_MS;
  };
}

/** Returns when the session expects no more news, has ended, or has another waker. */
export async function wakeOnNews(
  project: Project,
  task: Task,
  session: string,
  { deliver, interrupts }: Waking,
): Promise<string | undefined> {
  if (!(await checkNews(project, task, session)).isExpecting) return undefined;
  const agents = agentsOf(project, task);
  const release = await agents.becomeWaker(session);
  if (release === undefined) return undefined;
  const isGone = watchForClientEnd(agents, session);
  let hasBeenIdle = false;
  const look = async (): Promise<{ news?: string } | undefined> => {
    const agent = agents.get(session);
    const { news, isExpecting } = await checkNews(project, task, session);
    if (!isExpecting || isGone()) return {};
    // During a turn the stop hook delivers, as by then the agent may have read the answer by itself.
    const isIdle = !agent?.isInTurn || !agent.hasHooks;
    hasBeenIdle ||= isIdle;
    if ((agent?.hasEnded ?? true) || !(interrupts ? hasBeenIdle : isIdle)) return undefined;
    const items = await markShown(project, task, session, news);
    if (items.length === 0) return undefined;
    if (deliver === undefined) {
      agents.see(session, { state: "working" });
      return { news: newsText(items) };
    }
    await deliver(newsText(items)).catch(async (error) => {
      await agents.shownTo(session).remove(items.map(outcomeKey));
      throw error;
    });
  };
  return (await watchProject(project, task, Infinity, look).finally(release))?.news;
}

/** An idle thread starts a turn with the message, and a busy one after its turn. */
export async function queueInCodex(thread: string, news: string): Promise<void> {
  const { code, stderr } = await withSignal(
    { parents: [], limitMs: QUEUE_MS },
    (signal) => host.run("codex", ["queue", `--thread=${thread}`, `--message=${news}`], { signal }),
  );
  if (code !== 0) throw new Failure(`codex queue failed: ${new TextDecoder().decode(stderr).trim()}`);
}
