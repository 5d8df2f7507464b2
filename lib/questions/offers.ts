// What a clone knows of its agents and branches, for the rule in model/offers.ts.
import { updateActivity } from "../model/records/activity.ts";
import { revisionsUpTo } from "../model/operations/corrections.ts";
import { outcomeKey, type Recipient } from "../model/operations/offers.ts";
import { reportQuestion } from "../model/records/report.ts";
import type { Records } from "../model/records/types.ts";
import { branchNames } from "../storage/git/repository.ts";
import { type Agents, agentsBeside } from "../presence/agents.ts";
import { localWaits, presenceIn } from "../presence/blocked.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";

export function agentsOf({ store }: Project, { now }: Pick<Caller, "now">): Agents {
  return agentsBeside(store, now);
}

export async function recipientOf(
  project: Project,
  caller: Pick<Caller, "now">,
  session: string,
): Promise<Recipient> {
  const { checkout, store, codeBranch } = project;
  const agents = agentsOf(project, caller);
  const branches = checkout && await branchNames(checkout);
  // An agent in another clone shows life only by waiting.
  const waiters = new Set(
    [...presenceIn((await store.read()).live, localWaits(store), caller.now()).waiting.values()].flat(),
  );
  return {
    session,
    branch: codeBranch,
    isAlive(other) {
      const agent = agents.get(other);
      return agent === undefined ? waiters.has(other) : agent.state !== "gone";
    },
    branchExists: (name) => branches?.has(name) ?? false,
  };
}

/** For reports only. A wait or a hook gives an agent an answer without a commit, and a correction should name it. */
export function withShownAnswers(project: Project, caller: Pick<Caller, "now">, records: Records): Records {
  const agents = agentsOf(project, caller);
  for (
    const id of [...records.pending.keys()].flatMap((pending) => revisionsUpTo(records, pending).slice(1))
  ) {
    const { session, clientSession = session } = records.activity.get(id)?.askedBy ?? {};
    const answer = reportQuestion(records, id).formerAnswer;
    if (
      !answer || clientSession === undefined || !agents.shownTo(clientSession).has(outcomeKey({ id, answer }))
    ) continue;
    records = updateActivity(records, id, { givenAt: answer.time });
  }
  return records;
}
