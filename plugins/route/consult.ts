// Asks a person how to go on with a request that is too vague to route.
//
// The first question offers three choices: proceed, clarify, or escalate to a plan. After "clarify", a second
// question offers the agent's interpretations of the request. The plugin keeps no state between runs: each
// question's key is derived from the agent's assessment, so a later run finds the question and its answer.
import {
  type AnswerReport,
  type Author,
  type Context,
  type Draft,
  ensureAsked,
  markHandled,
  originalId,
  Refusal,
  shortId,
} from "../../lib/api.ts";
import type { Assessment } from "./assessment.ts";
import { legacyChoiceQuestion, legacyInterpretationQuestion } from "./migrate_0_1_questions.ts";
import { choiceOfKey, choiceQuestion, interpretationQuestion, type KeyedDraft } from "./questions.ts";
import type { Choice } from "./rules.ts";

/**
 * Why there is no verdict yet. The first three describe the question; for the last two, the agent has to send
 * a new assessment.
 */
export type Obstacle = "waiting" | "conflict" | "withdrawn" | "needs-interpretations" | "needs-new-score";

/** What the person has said so far about a vague request. */
export interface Consultation {
  choice?: Choice;
  chosenBy?: "person" | "flag" | "unattended";
  /** The agent that passed the person's choice on, until a person confirms it. */
  reportedBy?: Author;
  /** The id of the question in which the person made the choice. */
  chosenIn?: string;
  /** What the person wrote beside their choice. */
  note?: string;
  /** The id of the latest question that was asked. */
  questionId?: string;
  /** What the person said that the request means. */
  clarification?: { question: string; answer: string };
  /** Set while the routing cannot go on. */
  obstacle?: Obstacle;
}

/** Whether to wait for an answer, and for at most how many seconds. */
export interface WaitFlags {
  wait?: boolean;
  timeout?: number;
}

/** Refuses an assessment that would put a credential into a question, which the whole team can read. */
function refuseCredentials({ title, vagueness, interpretations }: Assessment, context: Context): void {
  const textByMember = {
    title,
    "vagueness.v1.reason": vagueness!.v1.reason,
    "vagueness.v4.reason": vagueness!.v4.reason,
    ...Object.fromEntries(interpretations.map((text, index) => [`interpretations[${index}]`, text])),
  };
  const problems = new Set<string>();
  for (const [member, text] of Object.entries(textByMember)) {
    for (const { kind } of context.findCredentials(text)) {
      problems.add(`${member} holds ${kind}; questions are shared, so leave it out`);
    }
  }
  if (problems.size > 0) throw new Refusal([...problems], { code: "credential" });
}

/** Returns when to stop waiting, in epoch milliseconds, or undefined if the command should not wait. */
function deadlineOf({ wait, timeout }: WaitFlags): number | undefined {
  if (timeout !== undefined) return Date.now() + timeout * 1000;
  return wait ? Infinity : undefined;
}

/**
 * Asks the question unless it exists, waits until the deadline, and returns the answer or the obstacle.
 * `legacyDraft` gives the wording of version 0.1.0, so that a question from that version is not asked twice.
 */
async function askAndWait(
  draft: KeyedDraft,
  legacyDraft: (attempt: number) => Draft,
  context: Context,
  deadline: number | undefined,
): Promise<{ questionId: string; answer?: AnswerReport; reportedBy?: Author; obstacle?: Obstacle }> {
  let question = await ensureAsked(context, draft, legacyDraft);
  const id = originalId(question);
  if (question.state === "open" && deadline !== undefined) {
    context.progress(`waiting for an answer to ${shortId(question.id)}: ${question.title}`, "status");
    const timeoutSeconds = deadline === Infinity ? undefined : Math.max(deadline - Date.now(), 0) / 1000;
    question = await context.questions.wait(question.id, { timeoutSeconds, untilComment: true });
  }
  // A wait follows replacements, but a question that someone else put in its place has other options.
  if (originalId(question) !== id) return { questionId: id, obstacle: "withdrawn" };
  const { id: questionId, state, answer } = question;
  if (state === "conflict" || state === "withdrawn") return { questionId, obstacle: state };
  if (state !== "answered") return { questionId, obstacle: "waiting" };
  await markHandled(context, question);
  return { questionId, answer, reportedBy: question.reportedBy };
}

/** Treats an answer as a clarification of the request, which the agent then has to score again. */
function clarificationFrom(question: Draft, { choice, text, note }: AnswerReport): Consultation {
  // X is the key of "Other", whose text says nothing about the request.
  const optionText = choice === "X" ? "" : text;
  const answer = [optionText, note].filter(Boolean).join(" — ") || text;
  return { clarification: { question: question.title, answer }, obstacle: "needs-new-score" };
}

/** Asks which of the agent's interpretations the person means. */
async function askForInterpretation(
  work: Assessment,
  context: Context,
  deadline: number | undefined,
): Promise<Consultation> {
  const draft = interpretationQuestion(work);
  const legacyDraft = (attempt: number) => legacyInterpretationQuestion(work, attempt);
  const { answer, questionId, obstacle } = await askAndWait(draft, legacyDraft, context, deadline);
  if (answer === undefined) return { questionId, obstacle };
  return { questionId, obstacle, ...clarificationFrom(draft, answer) };
}

/** Asks whichever question is due, and returns what the person has said so far. */
export async function consultPerson(
  work: Assessment,
  context: Context,
  flags: WaitFlags,
): Promise<Consultation> {
  refuseCredentials(work, context);
  if (!await context.hasProject()) {
    throw new Refusal(
      "the request is vague, so a person must choose, but there is no idd/page.json to ask in",
      {
        code: "no-project",
        hint: "Run `idd setup`, or pass --choice with what the person said, or --unattended.",
      },
    );
  }
  const deadline = deadlineOf(flags);

  const draft = choiceQuestion(work);
  const legacyDraft = (attempt: number) => legacyChoiceQuestion(work, attempt);
  const { answer, ...asked } = await askAndWait(draft, legacyDraft, context, deadline);
  if (answer === undefined) return asked;

  const choice = choiceOfKey(work, answer.choice);
  if (choice === undefined) return { ...asked, ...clarificationFrom(draft, answer) };
  const chosen: Consultation = {
    ...asked,
    choice,
    chosenBy: "person",
    chosenIn: asked.questionId,
    note: answer.note || undefined,
  };
  if (choice !== "clarify") return chosen;
  if (work.interpretations.length === 0) return { ...chosen, obstacle: "needs-interpretations" };
  return { ...chosen, ...await askForInterpretation(work, context, deadline) };
}
