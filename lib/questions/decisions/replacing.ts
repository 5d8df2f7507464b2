// Replacing a question that a person has answered. Moving it to the history would end their decision, which an agent
// may only propose. So `ask --replaces` and `archive` leave it where it is, and record an amendment instead.
import { Refusal } from "../../errors.ts";
import { amendedDecisions } from "../../memory/amendments/amended_list.ts";
import { isPluginStep } from "../../memory/search/wording.ts";
import { hasAnswerOfPerson } from "../../model/operations/reported_answers.ts";
import { shortId } from "../../model/records/ids.ts";
import { questionsById } from "../../model/records/questions.ts";
import { reportQuestion } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import type { Caller } from "../../project/caller.ts";
import type { Found } from "../../project/find.ts";
import { linkTo, viewersOf } from "../../project/links.ts";
import type { Project } from "../../project/project.ts";
import { amendDecisions } from "./amend.ts";

/** A plain folder does not say who answered, and its commands do exactly what format 1 says. */
function canBeAmended({ id, records, store }: Found): boolean {
  return store.recordsAuthors && !isPluginStep(questionsById(records).get(id)!);
}

/** Replacing a question in conflict would end both answers, and there is no one decision to attach a proposal to. */
export function refuseAgentInConflict(project: Project, caller: Caller, { id, records, store }: Found): void {
  if (caller.actor.kind !== "agent" || !store.recordsAuthors) return;
  if (States.of(records).state(id) !== "conflict" || !hasAnswerOfPerson(records, id)) return;
  const { running, away } = viewersOf(project);
  const link = project.hosting ? project.hosting.linkTo(id) : linkTo(running ?? away, id);
  throw new Refusal(`${shortId(id)} has conflicting answers, so an agent cannot replace it`, {
    code: "person-only",
    hint: `A person settles it under Conflicts in the viewer: ${link ?? "`idd serve` starts one"}`,
  });
}

/** Says whether an amendment, and not the history, must record that this question is replaced. */
export async function needsAmendment(project: Project, caller: Caller, found: Found): Promise<boolean> {
  const { id, records } = found;
  if (!canBeAmended(found)) return false;
  const { state, reportedBy } = reportQuestion(records, id);
  if (state !== "answered") return false;
  const amended = await amendedDecisions(project, caller);
  const own = amended.find((decision) => decision.id === id);
  if (own?.ended) return false;
  if (caller.actor.kind === "agent" && (reportedBy === undefined || own?.confirmedBy)) return true;
  // An earlier decision has ended because this one was answered, which must not be forgotten.
  return amended.some(({ ended }) => States.of(records).latest(ended?.successor ?? "") === id);
}

/** Says whether the replacement must become a proposal if it turns out that a person has answered meanwhile. */
export function yieldsToAnswer({ actor }: Caller, found: Found): boolean {
  return actor.kind === "agent" && canBeAmended(found) && !hasAnswerOfPerson(found.records, found.id);
}

/** Records and publishes the replacement. Returns true if it is only a proposal. */
export async function replaceByAmendment(
  project: Project,
  caller: Caller,
  id: string,
  successor: string,
): Promise<boolean> {
  const { results } = await amendDecisions(project, caller, [{ id, action: "replace", successor }]);
  const isProposal = results[0]!.outcome === "proposed";
  if (isProposal) {
    caller.progress(
      `${shortId(id)} is a person's decision, and stays in force until a person agrees to replace it`,
    );
  }
  return isProposal;
}
