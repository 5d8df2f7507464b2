// The decision index cuts long texts short. An export must not, so this reads them again from the records themselves.
import { oneLine } from "../../model/text/text.ts";
import type { Caller } from "../../project/caller.ts";
import { find, QuestionnaireReader, reportOn } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import type { Decision } from "./decision.ts";
import { checkoutEntries, collectionEntries } from "./plugin_entries.ts";
import { decisionOf } from "./question_entries.ts";

/** A decision that a person has reworded is whole already, and its record has only the former words. */
function isCutShort({ title, answer, reason, tooLong, reworded }: Decision): boolean {
  return !reworded && (tooLong || [title, answer, reason].some((text) => text?.endsWith("…")));
}

/** Returns the decisions in plugins' records, by id. Of several copies, the current questionnaire's counts. */
async function pluginDecisions(project: Project, { contributions }: Caller): Promise<Map<string, Decision>> {
  if (contributions === undefined) return new Map();
  const sources = await new QuestionnaireReader(project).all();
  const lists = [];
  for (const { store } of sources.toReversed()) lists.push(await collectionEntries(store, contributions));
  lists.push(await checkoutEntries(sources[0]!.view, contributions));
  const decisions = lists.flatMap(({ entries }) => entries).flatMap((entry) => entry.whole?.() ?? []);
  return new Map(decisions.map((decision) => [decision.id, decision]));
}

function withTextsOf<T extends Decision>(decision: T, whole: Decision): T {
  const line = (text = "") => oneLine(text) || undefined;
  return {
    ...decision,
    title: oneLine(whole.title),
    answer: line(whole.answer),
    note: line(whole.note),
    reason: line(whole.reason),
    verbatim: whole.verbatim,
    tooLong: undefined,
  };
}

/** Returns the decisions with their whole titles, choices, notes and reasons. */
export async function withWholeTexts<T extends Decision>(
  project: Project,
  caller: Caller,
  decisions: readonly T[],
): Promise<T[]> {
  let fromPlugins: Map<string, Decision> | undefined;
  async function readWhole({ kind, id }: Decision): Promise<Decision | undefined> {
    if (kind === "question") return decisionOf(reportOn(project, await find(project, id)));
    fromPlugins ??= await pluginDecisions(project, caller);
    return fromPlugins.get(id);
  }

  const result: T[] = [];
  for (const decision of decisions) {
    const whole = isCutShort(decision) ? await readWhole(decision) : undefined;
    result.push(whole === undefined ? decision : withTextsOf(decision, whole));
  }
  return result;
}
