// The digest is the list of earlier decisions that an agent reads before its new question reaches a person. idd only
// ranks them and fits them into a fixed size. The agent judges whether one of them settles its question.
import { openMatterSummary } from "../../model/amendments/amendment_text.ts";
import { byteLength } from "../../host/bytes.ts";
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

export interface Digest {
  /** The likeliest decisions, whole. */
  earlier: DigestLine[];
  /** The next likeliest, each as its short id and its title. */
  more: string[];
}

/** How many characters each text of a line may have. With no room for an answer, only the title is given. */
export interface LineRoom {
  title: number;
  answer: number;
  note: number;
}

/** Sizes are those of the JSON, which Claude Code shows to its model. The text that other clients show is shorter. */
const MAX_BYTES = 4096;
/** Once it has `MIN_COUNT` decisions, the digest ends at this size. The rest is for long notes and other scripts. */
const USUAL_BYTES = 3000;
const MIN_COUNT = 25;
/** This much of the size is kept for the advice, and for the members around the lists. */
const RESERVED_BYTES = 330;
/** Long notes must leave this much for titles. */
const MIN_TITLES_BYTES = 600;
const WHOLE_COUNT = 5;
const WHOLE: LineRoom = { title: 140, answer: 120, note: 400 };
export const TITLE_ONLY: LineRoom = { title: 60, answer: 0, note: 0 };
const MAX_TITLE_LENGTH = 80;
const MAX_NAME_LENGTH = 60;
export const MAX_ID_LENGTH = 80;

/** What the agent is told to do with the digest. */
export const DIGEST_ADVICE = `If one of them settles your question, follow it. ${NOTE_RULE} ` +
  "If a title alone looks close, read it with `show` or `search`. If none settles it, ask the same again, and it " +
  "goes through.";

/** Takes decisions in the order given for as long as they fit. `listed` has those that it took, in that order. */
export function digestFrom(
  likeliestFirst: Iterable<IndexedDecision>,
): { digest: Digest; listed: IndexedDecision[] } {
  const digest: Digest = { earlier: [], more: [] };
  const listed: IndexedDecision[] = [];
  const fits = (entry: DigestLine | string, limit: number) =>
    RESERVED_BYTES + byteLength(JSON.stringify([digest, entry])) <= limit;
  for (const decision of likeliestFirst) {
    const isAmongClosest = listed.length < WHOLE_COUNT && digest.more.length === 0;
    const lines = isAmongClosest ? [lineFor(decision, WHOLE), lineFor(decision, TITLE_ONLY)] : [];
    const line = lines.find((each) => fits(each, MAX_BYTES - MIN_TITLES_BYTES));
    if (line !== undefined) {
      digest.earlier.push(line);
    } else {
      const title = `${idText(decision.id)} ${clipped(decision.title, MAX_TITLE_LENGTH)}`;
      if (!fits(title, listed.length < MIN_COUNT ? MAX_BYTES : USUAL_BYTES)) break;
      digest.more.push(title);
    }
    listed.push(decision);
  }
  return { digest, listed };
}

/** Writes the digest as the agent reads it. */
export function digestText({ earlier, more }: Digest): string {
  const lines = [
    "Not asked yet. These were decided or asked before, the likeliest first:",
    ...earlier.map(lineText),
  ];
  if (more.length > 0) lines.push("Less likely, by title:", ...more);
  return lines.join("\n");
}

function idText(id: string): string {
  return clipped(shortId(id), MAX_ID_LENGTH);
}

export function lineFor(decision: Decision, room: LineRoom): DigestLine {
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

export function lineText({ id, title, answer, by }: DigestLine): string {
  const subject = `${idText(id)} ${title}`.trimEnd();
  const text = `${subject} -> ${answer ?? "(open)"}`;
  return by === undefined ? text : `${text} (by ${by})`;
}
