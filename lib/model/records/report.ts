// Reports: questions and answers in the form that commands, the viewer, MCP and plugins get. A summary is what a
// list shows, and a report adds the rest. Their members are documented JSON output, so their names must not change.
import { attributionOf } from "./activity.ts";
import { addresseeOf, awaitsAgent, threadOf } from "../operations/comments.ts";
import {
  latestRevision,
  overturnedRevision,
  type RevisionKind,
  revisionKind,
  revisionsUpTo,
} from "../operations/corrections.ts";
import { withoutOldMarks } from "../format/details.ts";
import { isBlank, sameVerdict, withX } from "./options.ts";
import { questionsById } from "./questions.ts";
import type { SetAsideReport } from "./set_aside_report.ts";
import { fromFormat1Verdict, keysOf, toFormat1Verdict } from "../format/format_1.ts";
import { type State, States } from "./states.ts";
import type {
  Answer,
  Attribution,
  Author,
  Comment,
  Details,
  Kind,
  Option,
  Question,
  Records,
  Verdict,
} from "./types.ts";

export interface AnswerReport extends Verdict {
  /** The answer in words: the chosen options' texts, or the value. Empty when only a note was given. */
  text: string;
  /** For `many`: the chosen keys. */
  choices?: string[];
  /** Set on a former answer that nobody gave: it is what the agent assumed. */
  assumed?: true;
  time: string;
}

/** A question as a list shows it. `answeredBy` and `reportedBy` say who gave the question's own answer. */
export interface QuestionSummary
  extends Attribution, Pick<Details, "key" | "data" | "plugin" | "to" | "paths"> {
  id: string;
  state: State;
  title: string;
  createdAt: string;
  /** The decision in force: for a superseded question, its replacement's. Never a blank. */
  answer?: AnswerReport;
  /** The choice that the agent goes on with while the question is open. It is not an answer. */
  assumed?: string;
  /** Set while the question is open, a person has asked back, and no agent has replied. */
  askedBack?: true;
  /** The active question that took this one's place. */
  replacedBy?: string;
  /** Who gave the answer of that question. */
  replacementAuthor?: Attribution;
  /** On the latest correction: the question as it was first asked. */
  original?: string;
  /** The changes to it that the remote refused: the question itself, an answer or a comment. */
  setAside?: SetAsideReport[];
}

/** All that is known of a question. */
export interface QuestionReport extends QuestionSummary, Pick<Details, "assume" | "attachments"> {
  body: string;
  /** Set while the remote refuses every push from this clone, so that the question has reached nobody. */
  strandedBecause?: string;
  /** Set where the texts are Markdown. */
  markdown?: true;
  kind: Kind;
  /** Shared by the questions that were asked together. */
  batch?: string;
  /** The thread, the oldest first. */
  comments?: readonly Comment[];
  options: readonly Option[];
  /** An answer that was replaced: a superseded question's own, or the one that this question corrects. */
  formerAnswer?: AnswerReport;
  /** Answers that came too late and differ from the accepted one, until the conflict is settled. */
  conflicts?: (AnswerReport & Attribution & { id: string })[];
  /** True until an agent runs `done`. */
  pending: boolean;
  claimedBy?: string;
  askedBy?: Author;
  handledAt?: string;
  /** The commits that `done` recorded, and the files that they changed, also for the answers that this corrects. */
  commits?: readonly string[];
  changed?: readonly string[];
  withdrawnAt?: string;
  /** Why it was withdrawn. */
  withdrawalNote?: string;
  /** The question whose answer this one corrects. */
  corrects?: string;
  /** What this revision did to the answer of `corrects`. */
  revises?: RevisionKind;
  /** On a question that a revision has replaced: what became of its answer. */
  revised?: RevisionKind;
  /** The data branch, when it is not the current one. */
  branch?: string;
}

export function reportAnswer(question: Question, answer: Answer): AnswerReport {
  const { choice, note, value } = fromFormat1Verdict(question, answer);
  const keys = keysOf(question, choice);
  const chosen = withX(question.options).filter(({ key }) => keys.includes(key));
  return {
    choice,
    ...question.kind === "many" && { choices: keys },
    ...value !== undefined && { value },
    text: value ?? chosen.map(({ text }) => text).join("; "),
    note,
    time: answer.time,
  };
}

/** Reports a question's accepted answer, unless it is blank. Passing `question` saves looking it up. */
function decisionOn(records: Records, id: string | undefined, question?: Question): AnswerReport | undefined {
  const answer = id === undefined ? undefined : records.answers.get(id);
  if (answer === undefined || isBlank(answer)) return undefined;
  return reportAnswer(question ?? questionsById(records).get(id!)!, answer);
}

/** Reports the choice that an agent assumed as if it were an answer. */
export function reportAssumption(question: Question): AnswerReport | undefined {
  const { assume: choice, createdAt: time } = question;
  if (choice === undefined) return undefined;
  return {
    ...reportAnswer(question, { ...toFormat1Verdict(question, { choice, note: "" }), time }),
    assumed: true,
  };
}

/** Returns the assumption if the answer chose something else. A note without a choice overrules nothing. */
export function overruledAssumption(
  question: Question,
  answer: AnswerReport | undefined,
): AnswerReport | undefined {
  return answer?.choice && answer.choice !== question.assume ? reportAssumption(question) : undefined;
}

/** Returns the id of the first revision of a corrected question, or undefined if this is the first. */
function originalOf({ activity }: Records, id: string): string | undefined {
  const earlier = new Set<string>();
  let next = activity.get(id)?.corrects;
  while (next !== undefined && !earlier.has(next)) {
    earlier.add(next);
    next = activity.get(next)?.corrects;
  }
  return [...earlier].at(-1);
}

/** Returns who gave a summary's `answer`, which may be the answer to the question's replacement. */
export function answerAuthor(summary: Attribution & Pick<QuestionSummary, "replacementAuthor">): Attribution {
  return summary.replacementAuthor ?? { answeredBy: summary.answeredBy, reportedBy: summary.reportedBy };
}

export function summarize(records: Records, question: Question): QuestionSummary {
  const { id, title, createdAt, plugin, key, data, paths } = question;
  const states = States.of(records);
  const state = states.state(id);
  const thread = threadOf(records, id);
  const to = addresseeOf(question, thread);
  const assumed = state === "open" ? question.assume : undefined;
  const askedBack = (state === "open" && awaitsAgent(thread)) || undefined;
  const author = attributionOf(records, id);
  const summary = {
    id,
    state,
    title,
    createdAt,
    plugin,
    key,
    data,
    to,
    paths,
    assumed,
    askedBack,
    ...author,
  };
  if (state !== "superseded") {
    return { ...summary, answer: decisionOn(records, id, question), original: originalOf(records, id) };
  }
  const replacedBy = states.latest(id);
  const replacementAuthor = attributionOf(records, replacedBy);
  return { ...summary, answer: decisionOn(records, replacedBy), replacedBy, replacementAuthor };
}

/** Returns the files that were changed for an answer, and for the earlier answers that it corrects. */
export function filesChangedFor(records: Records, id: string): string[] | undefined {
  const files = revisionsUpTo(records, id).flatMap((each) => records.activity.get(each)?.changed ?? []);
  return files.length === 0 ? undefined : [...new Set(files)];
}

/** Returns the answer that no longer holds: a superseded question's own, or the one that a correction overturned. */
function formerAnswerOf(
  records: Records,
  question: Question,
  summary: QuestionSummary,
): AnswerReport | undefined {
  const { id, state, answer, replacedBy } = summary;
  if (state !== "superseded") {
    return decisionOn(records, overturnedRevision(records, id)) ?? overruledAssumption(question, answer);
  }
  const own = decisionOn(records, id);
  // A settlement or a confirmation can give the same answer again, which is then still in force.
  const isInForce = own !== undefined && latestRevision(records, id) === replacedBy &&
    sameVerdict(own, answer);
  return isInForce ? undefined : own;
}

/** Reports a question, which must be among the records. */
export function reportQuestion(records: Records, id: string): QuestionReport {
  const question = questionsById(records).get(id)!;
  const summary = summarize(records, question);
  const thread = threadOf(records, id);
  const { askedBy, handledAt, withdrawnAt, withdrawalNote, corrects, markdown, batch, quotes } =
    records.activity.get(id) ?? {};
  // A revision settles every conflict before it, so only the latest revision can have any.
  const latest = latestRevision(records, id);
  const conflicts = States.of(records).conflicts(latest).map((conflict) => ({
    id: conflict.id,
    ...reportAnswer(question, conflict),
    ...attributionOf(records, conflict.id),
  }));
  return {
    ...summary,
    body: [...Object.values(quotes ?? {}), withoutOldMarks(question.body)].filter(Boolean).join("\n\n"),
    markdown,
    kind: question.kind ?? "one",
    options: question.kind === "text" ? [] : withX(question.options),
    assume: question.assume,
    attachments: question.attachments,
    batch,
    comments: thread.length === 0 ? undefined : thread,
    formerAnswer: formerAnswerOf(records, question, summary),
    conflicts: conflicts.length === 0 ? undefined : conflicts,
    pending: records.pending.has(id),
    claimedBy: records.claims.get(`answer:${id}`)?.sessionId,
    askedBy,
    handledAt,
    commits: records.activity.get(id)?.commits,
    changed: filesChangedFor(records, id),
    withdrawnAt,
    withdrawalNote,
    corrects,
    revises: corrects === undefined ? undefined : revisionKind(records, corrects, id),
    revised: latest === id ? undefined : revisionKind(records, id, latest),
  };
}

/** Returns the active questions in the order in which they were asked, followed by the superseded ones. */
export function allQuestions({ questions, history }: Records): Question[] {
  return [...questions, ...history.map((entry) => entry.question)];
}
