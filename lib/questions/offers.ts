// An answer is offered to the agent that asked the question, and to the others only once that agent is gone. The rule
// is in model/operations/offers.ts. This file gathers the facts that it needs about the clone's agents and branches.
import { revisionsUpTo } from "../model/operations/corrections.ts";
import { outcomeKey, type Recipient } from "../model/operations/offers.ts";
import { updateActivity } from "../model/records/activity.ts";
import { reportQuestion } from "../model/records/report.ts";
import type { Records } from "../model/records/types.ts";
import { type Agents, agentsBeside } from "../presence/agents.ts";
import { localWaits, presenceIn } from "../presence/blocked.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { branchNames } from "../storage/git/repository.ts";

/** Opens this machine's record of the agents that work in the project. */
export function agentsOf({ store }: Project, { now }: Pick<Caller, "now">): Agents {
  return agentsBeside(store, now);
}

/** Describes a session that wants items from the inbox, and what it can tell about the other agents. */
export async function recipientOf(
  project: Project,
  caller: Pick<Caller, "now">,
  session: string,
): Promise<Recipient> {
  const { checkout, store, codeBranch, hosting } = project;
  // A team server's copy has no code branches, so it cannot tell that one has been deleted.
  if (hosting) {
    return {
      session,
      branch: codeBranch,
      isAlive: hosting.isAgentAlive,
      branchExists: () => true,
    };
  }
  const agents = agentsOf(project, caller);
  const branches = checkout && await branchNames(checkout);
  const { live } = await store.read();
  const { waiting } = presenceIn(live, localWaits(store), caller.now());
  const waitingSessions = new Set([...waiting.values()].flat());
  return {
    session,
    branch: codeBranch,
    isAlive(other) {
      const agent = agents.get(other);
      // All that this clone can know of an agent in another clone is whether it is waiting.
      return agent === undefined ? waitingSessions.has(other) : agent.state !== "gone";
    },
    // A sandbox knows only its own branch, and must not take the others for deleted.
    branchExists: (name) => store.clone?.server !== undefined || (branches?.has(name) ?? false),
  };
}

/**
 * Returns the records with a `givenAt` on each corrected answer that its asker was shown. A wait or a hook shows an
 * answer without a commit, so only this machine knows of it. With this, a report of the correction can name the answer
 * that the agent has been working from. The result is for reports, and must not be stored.
 */
export function withShownAnswers(project: Project, caller: Pick<Caller, "now">, records: Records): Records {
  const agents = agentsOf(project, caller);
  const corrections = [...records.pending.keys()].flatMap((id) => revisionsUpTo(records, id).slice(1));
  let result = records;
  for (const id of corrections) {
    const askedBy = result.activity.get(id)?.askedBy;
    const asker = askedBy?.clientSession ?? askedBy?.session;
    const answer = reportQuestion(result, id).formerAnswer;
    if (answer === undefined || asker === undefined) continue;
    const wasShown = agents.shownTo(asker).has(outcomeKey({ id, answer }));
    if (wasShown) result = updateActivity(result, id, { givenAt: answer.time });
  }
  return result;
}
