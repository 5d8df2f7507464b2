// The digest is the list of earlier decisions that an agent reads before its new question reaches a person. idd only
// ranks them and fits them into a fixed size. The agent judges whether one of them settles its question.
import { NOTE_RULE, outcomeLine, reportedByText, TOO_LONG } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { clipped } from "../../model/text/text.ts";
import { type Decision, type IndexedDecision, isUnconfirmed } from "../decisions/decision.ts";
import { stateText } from "../decisions/render.ts";

/** One decision, as the digest gives it. */
export interface DigestLine {
  id: string;
  title: string;
  /** The choice with its note, and a remark if it is unconfirmed or disputed. It is null while nobody has answered. */
  answer: string | null;
  /** Who decided. It is absent if the decision is unconfirmed. */
  by?: string;
}

/** How many characters each text of a line may have. */
interface LineRoom {
  title: number;
  answer: number;
  note: number;
}

const MAX_DIGEST_BYTES = 8 * 1024;
/** This much of the size is kept for the sentences around the list. */
const RESERVED_BYTES = 200;
/** This many of the likeliest decisions get long lines. The rest get short ones, so that more of them fit. */
const LONG_LINE_COUNT = 15;
const LONG_LINE: LineRoom = { title: 140, answer: 120, note: 400 };
const SHORT_LINE: LineRoom = { title: 80, answer: 45, note: 100 };
const MAX_NAME_LENGTH = 60;
const MAX_ID_LENGTH = 80;

/** What the agent is told to do with the digest. */
export const DIGEST_ADVICE = `If one of them settles your question, follow it. ${NOTE_RULE} ` +
  "Read one that is too long to show with `show` or `search`. If none settles it, ask the same again, and it " +
  "goes through.";

/** Takes decisions in the order given for as long as they fit, and returns the line for each. */
export function digestFrom(likeliestFirst: Iterable<IndexedDecision>): Map<IndexedDecision, DigestLine> {
  const digest = new Map<IndexedDecision, DigestLine>();
  const encoder = new TextEncoder();
  let bytes = RESERVED_BYTES;
  for (const decision of likeliestFirst) {
    const line = lineFor(decision, digest.size < LONG_LINE_COUNT ? LONG_LINE : SHORT_LINE);
    bytes += encoder.encode(`${lineText(line)}\n`).length;
    if (bytes > MAX_DIGEST_BYTES) break;
    digest.set(decision, line);
  }
  return digest;
}

/** Writes the digest as the agent reads it. */
export function digestText(lines: readonly DigestLine[]): string {
  const heading = "Not asked yet. These were decided or asked before, the likeliest first:";
  return [heading, ...lines.map(lineText)].join("\n");
}

function lineFor(decision: Decision, room: LineRoom): DigestLine {
  const { id, state, by } = decision;
  const title = clipped(decision.title, room.title);
  if (state === "open") return { id, title, answer: null };
  const outcome = outcomeText(decision, room);
  const remark = stateRemark(decision);
  const answer = remark === "" ? outcome : `${outcome} (${remark})`;
  if (isUnconfirmed(decision) || !by) return { id, title, answer };
  return { id, title, answer, by: clipped(by, MAX_NAME_LENGTH) };
}

function outcomeText(decision: Decision, room: LineRoom): string {
  if (decision.tooLong) return TOO_LONG;
  // A decision has no outcome of its own where its title says it all, as a standing note's does.
  return outcomeLine(decision, room) || "in force";
}

/** Returns a remark such as "unconfirmed: reported by Claude Code". It is empty for a person's undisputed decision. */
function stateRemark(decision: Decision): string {
  const state = stateText(decision);
  return decision.reportedBy === undefined ? state : `${state}: ${reportedByText(decision.reportedBy)}`;
}

function lineText({ id, title, answer, by }: DigestLine): string {
  const text = `${clipped(shortId(id), MAX_ID_LENGTH)} ${title} -> ${answer ?? "(open)"}`;
  return by === undefined ? text : `${text} (by ${by})`;
}
