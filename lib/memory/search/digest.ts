// The earlier decisions that an agent reads before its question reaches a person. The agent is the judge.
import { NOTE_RULE } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { clipped } from "../../model/text/text.ts";
import { outcomeInBrief, stateRemark } from "../decisions/render.ts";
import { type IndexedDecision, isUnconfirmed } from "../decisions/decision.ts";

export interface Earlier {
  id: string;
  title: string;
  /** The choice with its note, and a remark if it is unconfirmed or disputed. Null while nobody has answered. */
  answer: string | null;
  /** Who decided, unless it is unconfirmed. */
  by?: string;
}

const DIGEST_BYTES = 8 * 1024;
/** For the sentences around the list. */
const RESERVED_BYTES = 200;

/** The likeliest are given at length. The rest are cut shorter, so that more of them fit. */
const AT_LENGTH = 15;
const LONG = { title: 140, answer: 120, note: 400 };
const SHORT = { title: 80, answer: 45, note: 100 };

function inBrief(decision: IndexedDecision, room: typeof LONG): Earlier {
  const { id, state } = decision;
  const title = clipped(decision.title, room.title);
  if (state === "open") return { id, title, answer: null };
  const outcome = outcomeInBrief(decision, room) || "in force";
  const remark = stateRemark(decision);
  const answer = remark === "" ? outcome : `${outcome} (${remark})`;
  if (isUnconfirmed(decision) || !decision.by) return { id, title, answer };
  return { id, title, answer, by: clipped(decision.by, 60) };
}

function lineOf({ id, title, answer, by }: Earlier): string {
  const line = `${clipped(shortId(id), 80)} ${title} -> ${answer ?? "(open)"}`;
  return by === undefined ? line : `${line} (by ${by})`;
}

/** As many as fit. */
export function digestFrom(likeliest: Iterable<IndexedDecision>): Map<IndexedDecision, Earlier> {
  const digest = new Map<IndexedDecision, Earlier>();
  const encoder = new TextEncoder();
  let bytes = RESERVED_BYTES;
  for (const decision of likeliest) {
    const earlier = inBrief(decision, digest.size < AT_LENGTH ? LONG : SHORT);
    if ((bytes += encoder.encode(lineOf(earlier)).length + 1) > DIGEST_BYTES) break;
    digest.set(decision, earlier);
  }
  return digest;
}

export function digestText(earlier: readonly Earlier[]): string {
  return ["Not asked yet. These were decided or asked before, the likeliest first:", ...earlier.map(lineOf)]
    .join("\n");
}

export const DIGEST_ADVICE = `If one of them settles your question, follow it. ${NOTE_RULE} ` +
  "Read one that is too long to show with `show` or `search`. If none settles it, ask the same again, and it " +
  "goes through.";
