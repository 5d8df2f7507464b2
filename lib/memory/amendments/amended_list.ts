// Tells what amendments have done to decisions, for the commands and pages that show a decision's own record.
import type { Caller } from "../../project/caller.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import type { Decision } from "../decisions/decision.ts";
import { openDecisionBook } from "./decision_book.ts";
import { readAmendments } from "./read_amendments.ts";

/** Lists every decision that has amendments, as they leave it. One that is no longer in force has `ended`. */
export async function amendedDecisions(project: Project, caller: Caller): Promise<Decision[]> {
  // Most repositories have no amendments, and then the decision index is not needed.
  const amendments = await readAmendments(await new QuestionnaireReader(project).all());
  if (amendments.length === 0) return [];
  const { amended } = await openDecisionBook(project, caller);
  return amended.histories().map((history) => amended.decisionOf(history));
}
