// Reads the amendments of all of a repository's questionnaires. The answer to a question of `idd review --ask` is
// turned into an amendment here, so it takes effect as soon as this clone has it, wherever it was given.
import { type Amendment, AMENDMENTS, amendmentsIn } from "../../model/amendments/amendment.ts";
import { oldestFirst } from "../../model/amendments/lifecycle.ts";
import { latestRevision } from "../../model/operations/corrections.ts";
import { questionsById } from "../../model/records/questions.ts";
import { reportQuestion } from "../../model/records/report.ts";
import type { Records } from "../../model/records/types.ts";
import type { StoreView } from "../../project/find.ts";

/** Returns an amendment for each person's answer. There are several if their answers conflict. */
function amendmentsFromAnswers(asking: Amendment, records: Records): Amendment[] {
  const { id, decision, source, saw, question = "", outcomes = {} } = asking;
  if (!questionsById(records).has(question)) return [];
  const { state, answer, answeredBy, conflicts = [] } = reportQuestion(
    records,
    latestRevision(records, question),
  );
  // A question that was replaced reports its replacement's answer, which is an answer to other words.
  if (answer === undefined || state === "superseded") return [];
  return [{ ...answer, answeredBy }, ...conflicts].flatMap(({ choice, note, time, answeredBy: by }) => {
    if (by === undefined || !Object.hasOwn(outcomes, choice)) return [];
    const effect = outcomes[choice]!;
    const origin = { decision, source, from: "person" as const, by, time, saw };
    return [{ ...effect, ...origin, id: `${id} ${choice} ${time}`, note: note || effect.note }];
  });
}

/** Returns each amendment once, the oldest first. It does not use the network. */
export async function readAmendments(sources: readonly StoreView[]): Promise<Amendment[]> {
  const byId = new Map<string, Amendment>();
  for (const { store } of sources) {
    const { live } = await store.read([AMENDMENTS]);
    for (const amendment of amendmentsIn(live)) byId.set(amendment.id, amendment);
  }
  const askings = [...byId.values()].filter(({ action }) => action === "ask");
  for (const { view } of askings.length === 0 ? [] : sources) {
    const records = await view.including(askings.flatMap(({ question }) => question ?? []));
    for (const answer of askings.flatMap((asking) => amendmentsFromAnswers(asking, records))) {
      byId.set(answer.id, answer);
    }
  }
  return oldestFirst([...byId.values()]);
}
