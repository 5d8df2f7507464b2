// Decisions of every kind in one form: answers, open questions, standing notes, and what plugins have recorded.
import type { Outcome } from "../../model/records/decision_text.ts";
import type { Author } from "../../model/records/types.ts";

/**
 * `unconfirmed` is an agent's own decision, a proposal or a reported answer. `assumed` is an open question that an
 * agent has gone past.
 */
export type DecisionState = "decided" | "unconfirmed" | "assumed" | "disputed" | "open";

/** Whether an agent decided, assumed or reported it, and no person has yet. */
export const isUnconfirmed = ({ state }: Decision): boolean => state === "unconfirmed" || state === "assumed";

/** As `why` lists it. */
export interface Decision extends Outcome {
  /** `question`, `note`, or a plugin's kind, such as `decision`. */
  kind: string;
  id: string;
  state: DecisionState;
  title: string;
  /** Set in place of `answer` and `note` when they are too long for the index. The record itself has them. */
  tooLong?: true;
  /** The rationale that a plugin's record gives. A person's note is never one. */
  reason?: string;
  /** The start of what led to it. */
  context?: string;
  by?: string;
  /** The agent that reported the answer, until a person confirms it. */
  reportedBy?: Author;
  time?: string;
  /** The files, folders and globs that it was given, and the files of the commit that carried it out. */
  paths?: readonly string[];
  /** The question that a plugin's record was made from. */
  question?: string;
  /** The code branch that it was asked or decided on. */
  branch?: string;
}

/** What serves only to find an item, and to tell whom to show it. */
interface Traces {
  /** What looks like a path in its text. */
  named?: readonly string[];
  /** The names of the agent's session that asked or decided. */
  sessions?: readonly string[];
}

export type IndexedDecision = Decision & Traces;

/** One version of an item, as the index keeps it. The same item can be sealed, live and on several branches. */
export interface DecisionEntry extends Traces {
  id: string;
  /** The items that it takes the place of. */
  covers?: readonly string[];
  /** Of two versions, the one that has gone further counts, and otherwise the later. */
  progress: number;
  /** Absent once it is no longer in force. */
  decision?: Decision;
}

export const indexedDecisionOf = (
  { decision, named, sessions }: DecisionEntry,
): IndexedDecision | undefined => decision && { ...decision, named, sessions };

/** Picks the entries that are in force. They must be given the earliest first. */
export function entriesInForce(entries: readonly DecisionEntry[]): DecisionEntry[] {
  const latest = new Map<string, DecisionEntry>();
  const covered = new Set<string>();
  entries.forEach((entry) => {
    if (entry.progress >= (latest.get(entry.id)?.progress ?? 0)) latest.set(entry.id, entry);
  });
  latest.forEach(({ covers }) => covers?.forEach((id) => covered.add(id)));
  return [...latest.values()].filter(({ id, decision }) => decision && !covered.has(id));
}

/** Of equals, the one that was listed later. */
export function newestFirst<T extends Decision>(all: readonly T[]): T[] {
  const timed = all.map((item) => ({ item, time: Date.parse(item.time ?? "") || 0 }));
  return timed.reverse().sort((a, b) => b.time - a.time).map(({ item }) => item);
}

/** Names what an item says now, so that a session is shown it once, and again when it changes. */
export function shownKey({ id, state, answer = "", note = "" }: IndexedDecision): string {
  return [id, `${state} ${answer}${note}`].map((part) => hashKey(part).toString(36)).join("-");
}

/** FNV-1a. An edit hook cannot afford to load the runtime's cryptography, and a clash costs only a look. */
export function hashKey(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

export const branchKey = (branch: string): number => hashKey(`branch ${branch}`);
