// Reading one question, together with the agents that have to do with it.
import type { QuestionReport } from "../../model/records/report.ts";
import { observeClone, type QuestionAgents, Roster } from "../../presence/roster.ts";
import { lookUp, reportOn } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";

/** Finds the question whose id starts with `prefix`, in any of the repository's questionnaires. Uses no network. */
export async function getQuestion(
  project: Project,
  caller: Pick<Caller, "now">,
  prefix: string,
): Promise<(QuestionReport & QuestionAgents) | undefined> {
  const found = await lookUp(project, prefix);
  if (found === undefined) return undefined;
  const report = reportOn(project, found);
  const now = caller.now();
  const roster = new Roster(found.records, observeClone(found.store, now), now);
  return { ...report, ...roster.agentsOfQuestion(report) };
}
