// The digest is the list of earlier decisions that an agent reads before its new question reaches a person. idd only
// ranks them and fits them into a fixed size. The agent judges whether one of them settles its question.
import { byteLength } from "../../host/bytes.ts";
import { NOTE_RULE } from "../../model/records/decision_text.ts";
import { clipped } from "../../model/text/text.ts";
import type { IndexedDecision } from "../decisions/decision.ts";
import {
  type DecisionLine,
  idText,
  lineFor,
  type LineRoom,
  lineText,
  TITLE_ONLY,
} from "../decisions/line.ts";

export interface Digest {
  /** The likeliest decisions, whole. */
  earlier: DecisionLine[];
  /** The next likeliest, each as its short id and its title. */
  more: string[];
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
const MAX_TITLE_LENGTH = 80;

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
  const fits = (entry: DecisionLine | string, limit: number) =>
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
