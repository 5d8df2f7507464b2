// The earlier decisions that an agent reads before its question reaches a person. The agent is the judge.
import { shortId } from "../ids.ts";
import { clipped } from "../text.ts";
import { type Standing, STATE_WORDS } from "./standing.ts";

export interface Earlier {
  id: string;
  title: string;
  /** Null while nobody has answered. */
  answer: string | null;
}

const DIGEST_BYTES = 8 * 1024;
/** For the sentences around the list. */
const RESERVED_BYTES = 200;

/** The likeliest are given at length. The rest are cut shorter, so that more of them fit. */
const AT_LENGTH = 15;
const LONG = { title: 140, answer: 120 };
const SHORT = { title: 80, answer: 45 };

function inBrief({ id, state, title, answer = "stands" }: Standing, longest: typeof LONG): Earlier {
  const remark = STATE_WORDS[state] && ` (${STATE_WORDS[state]})`;
  return {
    id,
    title: clipped(title, longest.title),
    answer: state === "open" ? null : clipped(answer, longest.answer) + remark,
  };
}

const lineOf = ({ id, title, answer }: Earlier): string =>
  `${clipped(shortId(id), 80)} ${title} -> ${answer ?? "(open)"}`;

/** As many as fit. */
export function digestFrom(likeliest: Iterable<Standing>): Map<Standing, Earlier> {
  const digest = new Map<Standing, Earlier>();
  const encoder = new TextEncoder();
  let bytes = RESERVED_BYTES;
  for (const standing of likeliest) {
    const earlier = inBrief(standing, digest.size < AT_LENGTH ? LONG : SHORT);
    if ((bytes += encoder.encode(lineOf(earlier)).length + 1) > DIGEST_BYTES) break;
    digest.set(standing, earlier);
  }
  return digest;
}

export function digestText(earlier: readonly Earlier[]): string {
  return ["Not asked yet. These were decided or asked before, the likeliest first:", ...earlier.map(lineOf)]
    .join("\n");
}

export const DIGEST_ADVICE =
  "If one of them settles your question, follow it. If none does, ask the same again, and it goes through.";
