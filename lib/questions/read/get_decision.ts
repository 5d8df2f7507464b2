// Reading one decision that is not a question: a standing note, or a plugin's record such as a ledger entry.
import { matchDecision, openDecisionBook } from "../../memory/amendments/decision_book.ts";
import type { Decision } from "../../memory/decisions/decision.ts";
import { withWholeTexts } from "../../memory/decisions/whole_texts.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";

/** Finds the decision with this id, or a short form of it, and gives it as amendments leave it. Uses no network. */
export async function getDecision(
  project: Project,
  caller: Caller,
  id: string,
): Promise<Decision | undefined> {
  const { recorded, amended } = await openDecisionBook(project, caller);
  const found = matchDecision(recorded.all(), id);
  const history = found && amended.historyOf(found.id);
  if (history === undefined) return undefined;
  const [whole] = await withWholeTexts(project, caller, [amended.decisionOf(history)]);
  return whole;
}
