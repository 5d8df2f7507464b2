// The state of one replay of an interview's script, and the two operations that all of its stages use:
// getting a person's answer to a question, and getting the agent's form (structured version) of an answer's
// free text.
//
// Both are generators. They return the value if it is on record. Otherwise they yield what is needed, and the
// replay ends there, since nothing ever resumes a generator.
import { linksIn, referencesIn } from "../brief.ts";
import { AgentForm } from "../document/schema.ts";
import type { Interview } from "../record.ts";
import type { StepQuestion } from "./questions.ts";
import type { Answers, FormNeed, InterviewOutcome, Need, ReplayResult, StepResponse } from "./types.ts";

/**
 * A part of the script. It either runs to its end and returns `Result`, or yields what the interview needs.
 */
export type ScriptPart<Result = void> = Generator<Need, Result, never>;

/**
 * Notes that end a stage without the agent having to read them. "Go" is not one, because it
 * is also a language.
 */
export const STOP_WORDS = ["enough", "ship it"];

function isEmptyForm(form: AgentForm): boolean {
  return Object.values(form).every((value) => !value || (Array.isArray(value) && value.length === 0));
}

/** Holds the inputs of a replay and collects its results. A step is a question's place in the interview. */
export class Playback {
  readonly outcome: InterviewOutcome;
  readonly progress: Omit<ReplayResult, "outcome" | "need"> = {
    decidingSteps: [],
    upcoming: [],
    unasked: [],
    round: 0,
  };

  /** If `asks` is false, a question that has no answer is skipped as if it had been withdrawn. */
  constructor(readonly interview: Interview, readonly answers: Answers, readonly asks: boolean) {
    const { refs, todos, notes, brief = "" } = interview;
    // A digest of this object's JSON is stored, so its members must keep their order.
    this.outcome = {
      decisions: {},
      items: [],
      deferred: [],
      warnings: [],
      refs: [...linksIn(brief), ...refs],
      todos: [...todos],
      notes: [...notes],
    };
  }

  /** Whether a person has answered the step's question, even if that answer is not settled yet. */
  isAnswered(step: string): boolean {
    return this.answers.has(step) && this.answers.get(step) !== "withdrawn";
  }

  /**
   * Returns the person's response to the step's question, or undefined if the question was
   * withdrawn or is skipped.
   */
  *ask(step: string, draft: StepQuestion): ScriptPart<StepResponse | undefined> {
    const answer = this.answers.get(step) ?? (this.asks ? "unsettled" : "withdrawn");
    if (answer === "unsettled") return yield { kind: "answer", step, draft };
    if (answer === "withdrawn") return undefined;
    this.outcome.refs.push(...referencesIn(answer.note));
    return {
      id: answer.id,
      step,
      question: draft.title,
      chosen: draft.options.find(({ key }) => key === answer.choice)?.text,
      action: draft.actions[answer.choice],
      words: answer.note.trim(),
      listed: answer.listed,
    };
  }

  /**
   * Returns the agent's form of a person's free text, and adds the form's references, todos and
   * notes to the outcome.
   */
  *formFor(need: FormNeed): ScriptPart<AgentForm> {
    let form: AgentForm | undefined = this.interview.forms[need.id];
    if (form === undefined) {
      // Free text about a decision is never skipped, because the decision is not known without it.
      const canSkip = !this.asks && need.kind !== "decision";
      form = canSkip ? {} : yield need;
    }
    for (const list of ["refs", "todos", "notes"] as const) this.outcome[list].push(...form[list] ?? []);
    // If the agent made nothing of the text, it is kept as a note so that it is not lost.
    if (isEmptyForm(form) && need.words !== "") {
      this.outcome.notes.push(`Said on "${need.question}": ${need.words}`);
    }
    return form;
  }
}
