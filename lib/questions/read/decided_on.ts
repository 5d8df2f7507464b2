// Lists what was decided on one code branch, for the summary that `list --markdown` puts on a pull request.
import { type Decision, newestFirst, withoutInternalFacts } from "../../memory/decisions/decision.ts";
import type { DecisionIndex } from "../../memory/index/decision_index.ts";
import { branchKey } from "../../memory/index/keys.ts";
import { updateDecisionIndex } from "../../memory/index/update.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { listQuestions } from "./listing.ts";

/** Returns the branch's decisions, the oldest first, without standing notes. The default is the checkout's branch. */
export async function decidedOn(project: Project, caller: Caller, givenBranch?: string): Promise<Decision[]> {
  const { index } = await updateDecisionIndex(project, new QuestionnaireReader(project), caller);
  const branch = givenBranch ?? project.codeBranch;
  // If the checkout's branch has a questionnaire of its own, all that it holds belongs to the branch.
  const hasOwnQuestionnaire = givenBranch === undefined && project.store.name === DATA_PREFIX + branch;
  const decisions = branch === undefined || hasOwnQuestionnaire
    ? await inOwnQuestionnaire(project, index)
    : index.withKeys([branchKey(branch)]).filter((decision) => decision.branch === branch);
  const withoutNotes = decisions.filter(({ kind }) => kind !== "note");
  return newestFirst(withoutNotes).reverse().map(withoutInternalFacts);
}

/** The index covers every questionnaire. This leaves out the decisions that come from another one's questions. */
async function inOwnQuestionnaire(project: Project, index: DecisionIndex): Promise<Decision[]> {
  const ownIds = new Set((await listQuestions(project)).map(({ id }) => id));
  return index.all().filter((decision) => {
    const questionId = decision.kind === "question" ? decision.id : decision.question;
    return questionId === undefined || ownIds.has(questionId);
  });
}
