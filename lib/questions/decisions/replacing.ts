// Replacing a question that a person has answered. Moving it to the history would end their decision, which an agent
// may only propose. So `ask --replaces` and `archive` leave it where it is, and record an amendment instead.
import { amendedDecisions } from "../../memory/amendments/amended_list.ts";
import { isPluginStep } from "../../memory/search/wording.ts";
import { markdownText } from "../../model/markdown/escape.ts";
import { outcomeLine, outcomeOf } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { questionsById } from "../../model/records/questions.ts";
import { reportQuestion } from "../../model/records/report.ts";
import { States } from "../../model/records/states.ts";
import type { Quotes } from "../../model/records/types.ts";
import type { Caller } from "../../project/caller.ts";
import type { Found } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { amendDecisions } from "./amend.ts";

/** Says whether an amendment, and not the history, must record that this question is replaced. */
export async function needsAmendment(project: Project, caller: Caller, found: Found): Promise<boolean> {
  const { id, records, store } = found;
  // A plain folder does not say who answered, and its commands do exactly what format 1 says.
  if (!store.recordsAuthors || isPluginStep(questionsById(records).get(id)!)) return false;
  const { state, reportedBy } = reportQuestion(records, id);
  if (state !== "answered") return false;
  const amended = await amendedDecisions(project, caller);
  const own = amended.find((decision) => decision.id === id);
  if (own?.ended) return false;
  if (caller.actor.kind === "agent" && (reportedBy === undefined || own?.confirmedBy)) return true;
  // An earlier decision has ended because this one was answered, which must not be forgotten.
  return amended.some(({ ended }) => States.of(records).latest(ended?.successor ?? "") === id);
}

/** Whoever answers the new question must see which decision their answer ends. */
export function quoteOfReplaced({ id, records }: Found): Quotes {
  const { title, answer, answeredBy } = reportQuestion(records, id);
  const whose = answeredBy?.user ? `${answeredBy.user}'s earlier` : "an earlier";
  const text = `An answer here replaces ${whose} decision on "${title}": ${outcomeLine(outcomeOf(answer!))}`;
  return { [id]: markdownText(text) };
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
