// Finds the decisions that may already settle an open question, for the person who is about to answer it.
import { questionsById } from "../../model/records/questions.ts";
import { Corpus } from "../../model/search/bm25.ts";
import type { Caller } from "../../project/caller.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { type Decision, withoutInternalFacts } from "../decisions/decision.ts";
import { updateDecisionIndex } from "../index/update.ts";
import { rankByLikelihood } from "./likelihood.ts";
import { queryTerms } from "./terms.ts";
import { isPluginStep, wordingOf } from "./wording.ts";

const MAX_CLOSEST = 3;
/** A close decision scores at least this share of what the question itself would. */
const MIN_LIKELIHOOD = 0.15;

/** Returns the closest first. A plugin's own step, such as a consent, has none: it must be answered afresh. */
export async function closestDecisions(project: Project, caller: Caller, id: string): Promise<Decision[]> {
  const reader = new QuestionnaireReader(project);
  const found = await reader.lookUp(id);
  const question = found && questionsById(found.records).get(id);
  if (question === undefined || isPluginStep(question)) return [];

  const { index } = await updateDecisionIndex(project, reader, caller);
  const corpus = new Corpus(index.segments);
  const closest = new Map<string, Decision>();
  for (const document of rankByLikelihood(corpus, [queryTerms(wordingOf(question))], MIN_LIKELIHOOD)) {
    const { segment, position } = corpus.locate(document);
    const decision = index.get(index.segments[segment]!.record(position).id);
    if (decision === undefined || decision.id === id) continue;
    if (decision.state === "open" || decision.state === "assumed") continue;
    closest.set(decision.id, withoutInternalFacts(decision));
    if (closest.size === MAX_CLOSEST) break;
  }
  return [...closest.values()];
}
