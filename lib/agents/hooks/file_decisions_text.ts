// Words the decisions that a hook shows for some files. The text is paid for in every later request, so it is short.
import { byteLength } from "../../host/bytes.ts";
import { closingLines } from "../../memory/decisions/render.ts";
import type { GoverningDecision } from "../../memory/files/governing.ts";
import { lineFor, type LineRoom, lineText, TITLE_ONLY } from "../../memory/search/digest.ts";
import { oneLine } from "../../model/text/text.ts";
import type { Occasion } from "./file_hook.ts";
import { TURN_END_OPENING } from "./hooks.ts";

const MAX_BYTES = 1000;
/** The longest line is given each smaller room in turn, until the text fits. */
const ROOMS: readonly LineRoom[] = [
  { title: 100, answer: 120, note: 600 },
  { title: 60, answer: 50, note: 600 },
  TITLE_ONLY,
  { ...TITLE_ONLY, title: 20 },
];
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

/** Lists the decisions in at most 1 KB. `otherCount` is the number of further decisions that govern the files. */
export function fileDecisionsText(
  decisions: readonly GoverningDecision[],
  otherCount: number,
  occasion: Occasion,
): string {
  const opening = occasion === "turn-end" ? TURN_END_OPENING : "idd has decisions for";
  const heading = `${opening} ${fileNames(decisions)}:`;
  const pointer = otherCount > 0
    ? `\`why\` has these in full, and ${otherCount} more.`
    : "`why` has these in full.";
  const closing = [ADVICE[occasion], ...closingLines(decisions), pointer].join(" ");

  const entries = decisions.map((decision) => {
    const [line, ...shorterLines] = ROOMS.map((room) => `- ${lineText(lineFor(decision, room))}`);
    return { line: line!, shorterLines };
  });
  const text = () => [heading, ...entries.map(({ line }) => line), closing].join("\n");
  while (byteLength(text()) > MAX_BYTES) {
    const [longest] = entries.filter(({ shorterLines }) => shorterLines.length > 0)
      .sort((a, b) => byteLength(b.line) - byteLength(a.line));
    if (longest === undefined) break;
    longest.line = longest.shorterLines.shift()!;
  }
  return text();
}
