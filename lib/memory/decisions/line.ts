// Puts a decision on one line, for the digest and the hooks, which have little room.
import { openMatterSummary } from "../../model/amendments/amendment_text.ts";
import { outcomeLine, reportedByText, TOO_LONG } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { clipped } from "../../model/text/text.ts";
import { type Decision, isUnconfirmed } from "./decision.ts";
import { stateText } from "./render.ts";

/** The parts of a line. The digest's JSON has them as they are. */
export interface DecisionLine {
  id: string;
  title: string;
  /** The choice with its note, and a remark if it is unconfirmed or disputed. It is null while nobody has answered. */
  answer: string | null;
  /** Who decided. It is absent if the decision is unconfirmed. */
  by?: string;
}

/** How many characters each text of a line may have. With no room for an answer, only the title is given. */
export interface LineRoom {
  title: number;
  answer: number;
  note: number;
}

export const TITLE_ONLY: LineRoom = { title: 60, answer: 0, note: 0 };
const MAX_NAME_LENGTH = 60;
export const MAX_ID_LENGTH = 80;

export function idText(id: string): string {
  return clipped(shortId(id), MAX_ID_LENGTH);
}

export function lineFor(decision: Decision, room: LineRoom): DecisionLine {
  const { id, state, by } = decision;
  const title = clipped(decision.title, room.title);
  if (state === "open") return { id, title, answer: null };
  const outcome = outcomeText(decision, room);
  const remark = stateRemark(decision);
  const answer = remark === "" ? outcome : `${outcome} (${remark})`;
  if (isUnconfirmed(decision) || !by) return { id, title, answer };
  return { id, title, answer, by: clipped(by, Math.min(MAX_NAME_LENGTH, room.title)) };
}

function outcomeText(decision: Decision, room: LineRoom): string {
  if (decision.tooLong || room.answer === 0) return TOO_LONG;
  // A decision has no outcome of its own where its title says it all, as a standing note's does.
  return outcomeLine(decision, room) || "in force";
}

/** Returns a remark such as "unconfirmed: reported by Claude Code". It is empty for a person's undisputed decision. */
function stateRemark(decision: Decision): string {
  const state = stateText(decision);
  const remark = decision.reportedBy === undefined
    ? state
    : `${state}: ${reportedByText(decision.reportedBy)}`;
  return [remark, openMatterSummary(decision)].filter(Boolean).join("; ");
}

export function lineText({ id, title, answer, by }: DecisionLine): string {
  const subject = `${idText(id)} ${title}`.trimEnd();
  const text = `${subject} -> ${answer ?? "(open)"}`;
  return by === undefined ? text : `${text} (by ${by})`;
}
