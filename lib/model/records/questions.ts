// Finds, makes and archives questions. A question is active until another replaces it. It is then archived: it
// moves from `questions` to `history`, and its state is `superseded`.
import { Refusal } from "../../errors.ts";
import { refuseCredentials } from "../text/credentials.ts";
import { detailsOf, toStored } from "../format/details.ts";
import { filePath } from "../format/files.ts";
import { isSameQuestion, questionId } from "./ids.ts";
import { formatJson } from "../format/json.ts";
import { withX } from "./options.ts";
import type { Draft, Question, Records } from "./types.ts";

const indexes = new WeakMap<object, { history: object; byId: Map<string, Question> }>();

/** Returns the active and archived questions. The map is built once for each version of the two lists. */
export function questionsById({ questions, history }: Records): ReadonlyMap<string, Question> {
  const known = indexes.get(questions);
  if (known?.history === history) return known.byId;
  const byId = new Map<string, Question>();
  for (const entry of history) byId.set(entry.questionId, entry.question);
  for (const question of questions) byId.set(question.id, question);
  indexes.set(questions, { history, byId });
  return byId;
}

function isArchived(records: Records, id: string): boolean {
  return records.history.some((entry) => entry.questionId === id);
}

/** Finds the question that asks the same as a draft, whatever branch it was asked on. An active one comes first. */
export function findSameQuestion(records: Records, draft: Draft): Question | undefined {
  // A revision has the key of the question that it corrects, but it is the original that is wanted here.
  const isSame = (question: Question) =>
    isSameQuestion(question, draft) && (draft.key === undefined || question.revision === undefined);
  return records.questions.find(isSame) ?? records.history.find((entry) => isSame(entry.question))?.question;
}

/**
 * Returns the draft, and the same with its accents composed and decomposed. They look alike but have different ids.
 */
export function spellingsOf(draft: Draft): Draft[] {
  const json = JSON.stringify(draft);
  const forms = ["NFC", "NFD"].filter((form) => json.normalize(form) !== json);
  const spelled = (form: string): Draft =>
    JSON.parse(json, (_, value) => typeof value === "string" ? value.normalize(form) : value);
  return [draft, ...forms.map(spelled)];
}

export function newQuestion(
  branchHash: string,
  draft: Draft & Pick<Question, "revision">,
  now: Date,
): Question {
  const { title, body, revision } = draft;
  const options = withX(draft.options).map(({ key, text, tag, description, preview }) => (
    { key, text, ...tag && { tag }, ...description && { description }, ...preview && { preview } }
  ));
  return {
    id: questionId(branchHash, draft),
    branchHash,
    title,
    body,
    options,
    createdAt: now.toISOString(),
    ...detailsOf(draft),
    ...revision && { revision },
  };
}

/** Adds a question for the plumbing command `add`, which refuses a duplicate. */
export function addQuestion(records: Records, draft: Draft, now: Date): Records {
  refuseCredentials(draft);
  const existing = findSameQuestion(records, draft);
  if (existing !== undefined) {
    const file = filePath(isArchived(records, existing.id) ? "history" : "questions");
    throw new Refusal(`${file} already holds this question:\n${formatJson(toStored(existing)).trimEnd()}`, {
      code: "duplicate",
    });
  }
  return { ...records, questions: [...records.questions, newQuestion(records.page.branchHash, draft, now)] };
}

/** Returns an active question, or throws a `Refusal` that calls it by `role`. */
export function activeQuestion(records: Records, id: string, role = "question"): Question {
  const question = questionsById(records).get(id);
  if (question === undefined) {
    throw new Refusal(`${role} ${id} is not in ${filePath("questions")}`, { code: "unknown-id" });
  }
  if (isArchived(records, id)) {
    throw new Refusal(`${role} ${id} is not active: it is in ${filePath("history")}`, { code: "superseded" });
  }
  return question;
}

/** Moves a question to the history. Both it and its replacement must be active. */
export function archiveQuestion(records: Records, id: string, replacementId: string, now: Date): Records {
  if (id === replacementId) throw new Refusal(`question ${id} cannot replace itself`);
  const question = activeQuestion(records, id);
  activeQuestion(records, replacementId, "replacement");
  return {
    ...records,
    questions: records.questions.filter((other) => other !== question),
    history: [...records.history, {
      questionId: id,
      question,
      replacedBy: replacementId,
      time: now.toISOString(),
    }],
  };
}
