// One form for decisions of every kind: answered questions, standing notes, and what plugins record, such as ledger
// entries. An open question takes this form too, so that an agent learns that it has been asked already.
import type { Amended } from "../../model/amendments/amendment_text.ts";
import type { DecidedAnswer } from "../../model/records/decision_text.ts";
import type { Author } from "../../model/records/types.ts";
import type { Implementation } from "../files/implementation.ts";
import { hashKey } from "../index/keys.ts";

/**
 * - `decided`: a person decided it.
 * - `unconfirmed`: an agent decided it, proposed it, or reported a person's answer.
 * - `assumed`: the question is open, and an agent has gone on with an assumption.
 * - `disputed`: people gave conflicting answers, or a person objects to it.
 * - `open`: nobody has answered.
 */
export type DecisionState = "decided" | "unconfirmed" | "assumed" | "disputed" | "open";

/** A decision as `why` lists it. `DecidedAnswer` adds the choice, as `answer`, and the person's `note`. */
export interface Decision extends DecidedAnswer, Amended {
  /** `question`, `note`, or a plugin's kind, such as `decision`. */
  kind: string;
  id: string;
  state: DecisionState;
  title: string;
  /** Set in place of `answer` and `note` when they are too long for the index. The record itself has them. */
  tooLong?: true;
  /** The rationale that a plugin's record gives. A person's note is never one. */
  reason?: string;
  /** The start of the text that led to the decision. */
  context?: string;
  /** Who decided. */
  by?: string;
  /** The agent that reported the answer, until a person confirms it. */
  reportedBy?: Author;
  time?: string;
  /** The files, folders and globs that it was given or inherited, or else the files of a small commit for it. */
  paths?: readonly string[];
  /** The id of the question that a plugin's record was made from. */
  question?: string;
  /** The code branch that it was asked or decided on. */
  branch?: string;
}

/** What the index knows of a decision for its own use. These members are never part of a command's result. */
export interface InternalFacts {
  /** Whatever looks like a path in the decision's text. */
  namedPaths?: readonly string[];
  /** What the commits that `done --commit` linked to it changed. */
  implementation?: Implementation;
  /** The ids of the records that it takes the place of. Whatever cites one of them concerns this decision. */
  formerIds?: readonly string[];
  /** The names of the agent's session that asked or decided, which need not be told of its own decision. */
  sessions?: readonly string[];
}

export type IndexedDecision = Decision & InternalFacts;

/** Removes the members that must not appear in a result. Any others stay. */
export function withoutInternalFacts<T extends IndexedDecision>(decision: T): Omit<T, keyof InternalFacts> {
  const {
    namedPaths: _namedPaths,
    implementation: _implementation,
    formerIds: _formerIds,
    sessions: _sessions,
    ...rest
  } = decision;
  return rest;
}

/** Says whether an agent decided, assumed or reported it, and no person has yet. */
export function isUnconfirmed({ state }: Decision): boolean {
  return state === "unconfirmed" || state === "assumed";
}

/** Sorts by time. Of two with the same time, the one that was listed later comes first. */
export function newestFirst<T extends Decision>(decisions: readonly T[]): T[] {
  const timed = decisions.map((decision) => ({ decision, time: Date.parse(decision.time ?? "") || 0 }));
  timed.reverse();
  timed.sort((a, b) => b.time - a.time);
  return timed.map(({ decision }) => decision);
}

/** Returns a short name for what a decision says now, so that a session is shown it once, and again if it changes. */
export function shownKey({ id, state, title, answer = "", note = "", proposals = [] }: Decision): string {
  const content = `${state} ${proposals.length} ${title} ${answer}${note}`;
  return `${hashKey(id).toString(36)}-${hashKey(content).toString(36)}`;
}

/** As `shownKey`, for a session that was only told that the decision exists, by its title or in a count. */
export function mentionedKey(decision: Decision): string {
  return `mentioned ${shownKey(decision)}`;
}

/** As `shownKey`, for a session that has carried the decision out. A corrected answer has another id. */
export function carriedOutKey(id: string): string {
  return `carried out ${hashKey(id).toString(36)}`;
}
