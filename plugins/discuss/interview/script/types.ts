// The types of what goes into an interview's script and what comes out of it. The script takes the person's
// answers, and gives the outcome so far and the interview's need: the one thing that it is waiting for.
//
// A step is a question's place in the interview, such as "decision-2". Gray areas are the phase's open
// decisions, and candidates are the items that the agent proposed for its Definition of Done. The interview has
// two stages: the first settles the gray areas, and the second the Definition of Done.
//
// idd does not interpret a person's free text. It asks the agent to restate that text as a form: a JSON object that
// holds a decision, or the items to add and remove.
import type { Criterion } from "../../jdi/context_file.ts";
import type { DecisionChange } from "../decision_changes.ts";
import { Item } from "../document/schema.ts";
import type { Decisions } from "../record.ts";
import type { OptionAction, StepQuestion } from "./questions.ts";

/** A person's answer, as it is stored. */
export interface StepAnswer {
  /**
   * The short id of the answered question. A correction has a new id, so whatever followed from the former
   * answer no longer applies.
   */
  id: string;
  /** The chosen option's key. */
  choice: string;
  note: string;
  /** The texts of the items that the question showed as a numbered list, to which the note may refer. */
  listed?: string[];
}

/** The answers, by step. An answer is unsettled while it conflicts with another or is not yet published. */
export type Answers = ReadonlyMap<string, StepAnswer | "withdrawn" | "unsettled">;

/** An answer together with what it means for its question. */
export interface StepResponse {
  id: string;
  step: string;
  /** The question's title. */
  question: string;
  /** The chosen option's text. Absent if the person picked none of the options. */
  chosen?: string;
  action?: OptionAction;
  /** The person's free text, or "" if they wrote none. */
  words: string;
  /** The texts of the items that the words may refer to. */
  listed?: string[];
}

/** The agent has to turn a person's free text into a form: a decision, or items to add and remove. */
export interface FormNeed extends StepResponse {
  kind: "decision" | "items";
  /** The item that the question was about. */
  item?: Item;
  /** Whether the person chose an option that calls for a new or changed item. */
  expectsItem?: boolean;
  /** Whether the text corrects an answer in an earlier interview of the phase. */
  isEarlier?: boolean;
}

/** Decisions have changed, so the agent has to check the Definition of Done against them. */
export interface ReviewNeed {
  kind: "review";
  /** The agent sends this id back as the member `for` of its JSON, to say which need it is meeting. */
  id: string;
  changed: DecisionChange[];
  decisions: Decisions;
  /** How far the questions about adding more items had got. A replay applies the review at that point. */
  round: number;
  /** The texts of the items, and of the candidates that have not been put to the person yet. */
  listed: string[];
}

/** A step with the question to ask in it. */
export interface DueQuestion {
  step: string;
  draft: StepQuestion;
}

/** Something that the agent has to send. */
export type AgentNeed = { kind: "gray-areas" } | { kind: "candidates" } | FormNeed | ReviewNeed;

/** What an interview is waiting for: the agent, or a person's answer. */
export type Need = AgentNeed | { kind: "answer" } & DueQuestion;

/**
 * What an interview has settled. A digest of its JSON is stored, so changing its members or their order would
 * make every finished interview rewrite its files.
 */
export interface InterviewOutcome {
  decisions: Decisions;
  items: Criterion[];
  /** The items that are left to the review of the pull request. */
  deferred: Criterion[];
  /** The documents, paths and links that were cited. */
  refs: string[];
  /** What came up but is outside this phase. */
  todos: string[];
  notes: string[];
  warnings: string[];
}

/** The result of playing the script as far as the answers allow. */
export interface ReplayResult {
  outcome: InterviewOutcome;
  /** Undefined once the interview is finished. */
  need: Need | undefined;
  /** The decisions at the end of the first stage. Absent until the agent has sent the candidates. */
  decided?: Decisions;
  /** The steps whose answers were read for a gray area. */
  decidingSteps: string[];
  /** The questions about the candidates after the current one. They are all asked together. */
  upcoming: DueQuestion[];
  /** The candidates that were skipped because they have no answer yet. */
  unasked: Item[];
  /** How many times the person has been asked whether to add more items. */
  round: number;
}
