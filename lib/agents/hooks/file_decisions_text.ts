// Words the decisions that a hook shows for some files. The text is paid for in every later request, so it is short.
import { byteLength } from "../../host/bytes.ts";
import { closingLines } from "../../memory/decisions/render.ts";
import type { GoverningDecision } from "../../memory/files/governing.ts";
import {
  type DecisionLine,
  lineFor,
  type LineRoom,
  lineText,
  MAX_ID_LENGTH,
  TITLE_ONLY,
} from "../../memory/decisions/line.ts";
import { shortId } from "../../model/records/ids.ts";
import { clipped, oneLine } from "../../model/text/text.ts";
import type { Occasion } from "./file_occasions.ts";
import { TURN_END_OPENING } from "./hooks.ts";

export interface Circumstances {
  occasion: Occasion;
  /** How many further decisions govern the files. */
  otherCount: number;
  /** Whether these are the first decisions that a hook shows the agent. */
  isFirst: boolean;
}

const MAX_BYTES = 1000;
/** The longest line is given each smaller room in turn, until the text fits. */
const ROOMS: readonly LineRoom[] = [
  { title: 100, answer: 120, note: 600 },
  { title: 60, answer: 50, note: 600 },
  TITLE_ONLY,
  { ...TITLE_ONLY, title: 20 },
];
/** If no room is small enough, a line is only the id. Three of this length always fit. */
const LAST_RESORT_ID_LENGTH = 50;
const MAX_FILES_NAMED = 3;
const MAX_FILE_NAMES_BYTES = 160;

const ADVICE: Readonly<Record<Occasion, string>> = {
  read: "Keep to them, or `ask` a person.",
  edit: "If your edit goes against one, undo it or `ask` a person.",
  "turn-end": "Check your changes. If one goes against a decision, undo it or `ask` a person.",
};

/** Such as "src/a.ts, src/b.ts and 2 more". */
function fileNames(decisions: readonly GoverningDecision[]): string {
  const paths = [...new Set(decisions.flatMap(({ governs }) => governs))];
  const named = paths.slice(0, MAX_FILES_NAMED);
  while (byteLength(named.join(", ")) > MAX_FILE_NAMES_BYTES) named.pop();
  if (named.length === 0) return "these files";
  const names = oneLine(named.join(", "));
  return named.length < paths.length ? `${names} and ${paths.length - named.length} more` : names;
}

/** Returns the sentences that follow the decisions: what to do about them, and how many more there are. */
function closingSentences(
  decisions: readonly GoverningDecision[],
  { otherCount, occasion, isFirst }: Circumstances,
): string[] {
  // The advice at a turn's end is the only prompt that the agent gets, so it is never left out.
  const advice = isFirst || occasion === "turn-end" ? [ADVICE[occasion]] : [];
  if (otherCount > 0) return [`${otherCount} more: see \`why\`.`, ...advice, ...closingLines(decisions)];
  if (advice.length > 0) advice.push("`why` has them in full.");
  return [...advice, ...closingLines(decisions)];
}

/** An ADR's id comes from its file's name, which often spells its title. The title is then left out. */
function withoutRepeatedTitle(line: DecisionLine): DecisionLine {
  const wordsOf = (text: string) => text.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean).join(" ");
  const isRepeated = line.id.length <= MAX_ID_LENGTH && wordsOf(line.id).endsWith(` ${wordsOf(line.title)}`);
  return isRepeated ? { ...line, title: "" } : line;
}

/** Lists the decisions in at most 1 KB. */
export function fileDecisionsText(
  decisions: readonly GoverningDecision[],
  circumstances: Circumstances,
): string {
  const opening = circumstances.occasion === "turn-end" ? TURN_END_OPENING : "idd has decisions for";
  const heading = `${opening} ${fileNames(decisions)}:`;
  const closing = closingSentences(decisions, circumstances).join(" ");

  const entries = decisions.map((decision) => {
    const [line, ...shorterLines] = ROOMS.map((room) =>
      `- ${lineText(withoutRepeatedTitle(lineFor(decision, room)))}`
    );
    shorterLines.push(`- ${clipped(shortId(decision.id), LAST_RESORT_ID_LENGTH)}`);
    return { line: line!, shorterLines };
  });
  const text = () => [heading, ...entries.map(({ line }) => line), closing].join("\n").trimEnd();
  while (byteLength(text()) > MAX_BYTES) {
    const [longest] = entries.filter(({ shorterLines }) => shorterLines.length > 0)
      .sort((a, b) => byteLength(b.line) - byteLength(a.line));
    if (longest === undefined) break;
    longest.line = longest.shorterLines.shift()!;
  }
  return text();
}
