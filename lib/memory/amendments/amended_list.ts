// Tells what amendments have done to decisions, for the commands and pages that show a decision's own record.
import type { Amended } from "../../model/amendments/amendment_text.ts";
import type { Caller } from "../../project/caller.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import type { Decision } from "../decisions/decision.ts";
import { readAmendments } from "./read_amendments.ts";

/** Lists every decision that has amendments, as they leave it. One that is no longer in force has `ended`. */
export async function amendedDecisions(project: Project, caller: Caller): Promise<Decision[]> {
  const amendments = await readAmendments(await new QuestionnaireReader(project).all());
  if (amendments.length === 0) return [];
  // This needs the decision index, which `show` and `search` otherwise do without.
  const { openDecisionBook } = await import("./decision_book.ts");
  const { amended } = await openDecisionBook(project, caller);
  return amended.histories().map((history) => amended.decisionOf(history));
}

/** A question's report, or a hit of a search. */
interface Shown {
  id: string;
  state?: string;
  replacedBy?: string;
  paths?: readonly string[];
}

/** Adds to each record what has become of the decision that it holds. Nothing is read for an unanswered question. */
export async function withAmendments<T extends Shown>(
  project: Project,
  caller: Caller,
  records: readonly T[],
): Promise<(T & Amended)[]> {
  if (records.every(({ state }) => state === "open" || state === "withdrawn")) return [...records];
  const decisions = await amendedDecisions(project, caller);
  return records.map((record) => {
    const currentId = record.replacedBy ?? record.id;
    const decision = decisions.find(({ id, question }) => id === currentId || question === currentId);
    if (decision === undefined) return record;
    const { ended, reworded, confirmedBy, disputes, proposals, paths } = decision;
    return { ...record, paths, ended, reworded, confirmedBy, disputes, proposals };
  });
}
