// What stands, as text for a terminal or an agent, and as a table for a pull request.
import { shortId } from "../ids.ts";
import { markdownText } from "../markdown/escape.ts";
import { oneLine } from "../text.ts";
import { type Firmness, type Standing, STATE_WORDS } from "./standing.ts";

type Shown = Standing & { governs?: readonly string[] };

const MOST_FILES = 5;

const VERBS: Partial<Record<Firmness, string>> = { open: "Asked", assumed: "Assumed" };

function originOf({ kind, state, by, time, branch }: Standing): string {
  const verb = kind === "note" ? "A standing note" : VERBS[state] ?? "Decided";
  const who = by ? ` by ${by}` : "";
  const when = time ? ` on ${time.slice(0, 10)}` : "";
  return oneLine(`${verb}${who}${when}${branch ? ` (${branch})` : ""}.`);
}

function marksOf({ kind, state }: Standing): string {
  const name = kind === "question" || kind === "note" ? "" : oneLine(kind);
  const words = STATE_WORDS[state];
  return name && words ? `${name}; ${words}` : name || words;
}

/** Users' text is on one line each, and indented, so that it cannot pass for a line of idd's own. */
export function standingText(standing: Shown, { withFiles = false, withContext = true } = {}): string {
  const { id, title, answer, reason, context, governs } = standing;
  const marks = marksOf(standing);
  const lines = [`${oneLine(shortId(id))}  ${title}${marks && `  [${marks}]`}`];
  if (answer) lines.push(`-> ${answer}`);
  if (reason) lines.push(`Why: ${reason}`);
  else if (context && withContext) lines.push(`Context: ${context}`);
  lines.push(originOf(standing));
  if (withFiles && governs?.length) {
    const more = governs.length > MOST_FILES ? ` and ${governs.length - MOST_FILES} more` : "";
    lines.push(`For ${oneLine(governs.slice(0, MOST_FILES).join(", "))}${more}`);
  }
  return lines.join("\n    ");
}

/** One that starts a word and holds no bar, so that neither a bare address nor the table can break it up. */
const CODE_SPAN = /(?<!\S)`[^`|]+`(?!`)/;

/** Around whole words only, so that the marks in a glob or in `__init__` stay text. */
const EMPHASIS =
  /(?<!\S)(?<mark>\*{1,3}|_|~~)(?<words>[\p{L}\p{N}`](?:.*?[^\s*_~\\])??)\k<mark>(?=[,.:;!?)]*(?!\S))/u;
const MARKUP = new RegExp(`${CODE_SPAN.source}|${EMPHASIS.source}`, "gu");

/** Code stays code and emphasis stays emphasis. All else is shown as it is. */
function cell(text: string): string {
  const line = oneLine(text);
  const literal = (part: string) => part.replace(/\S(?:.*\S)?/, markdownText);
  let shown = "";
  let end = 0;
  for (const { 0: found, index, groups } of line.matchAll(MARKUP)) {
    const { mark, words } = groups!;
    shown += literal(line.slice(end, index)) + (mark === undefined ? found : mark + cell(words!) + mark);
    end = index + found.length;
  }
  return shown + literal(line.slice(end));
}

function tableRow({ id, state, title, answer = "", reason = "", by = "" }: Standing): string {
  const decision = [cell(answer), STATE_WORDS[state] && `_(${STATE_WORDS[state]})_`].filter(Boolean).join(
    " ",
  );
  const name = /^[\w./-]+$/.test(id) ? `\`${shortId(id)}\`` : markdownText(id);
  return `| ${[cell(title), decision, cell(reason), markdownText(by), name].join(" | ")} |`;
}

export function standingTable(all: readonly Standing[]): string {
  if (all.length === 0) return "No decisions.";
  const head = [
    "## Decisions",
    "",
    "| Question | Decision | Note | By | Id |",
    "| --- | --- | --- | --- | --- |",
  ];
  return [...head, ...all.map(tableRow)].join("\n");
}
