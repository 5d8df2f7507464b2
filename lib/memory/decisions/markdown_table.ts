// Writes decisions as a Markdown table, for a pull request. In users' text, code stays code and emphasis stays
// emphasis. Everything else is escaped, so that it cannot become a link, a mention, HTML or another cell.
import { markdownText } from "../../model/markdown/escape.ts";
import { reportedByText, TOO_LONG } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { oneLine } from "../../model/text/text.ts";
import type { Decision } from "./decision.ts";
import { stateText } from "./render.ts";

/** Matches a code span that starts a word and holds no bar, so that neither a bare URL nor the table can break it up. */
const CODE_SPAN = /(?<!\S)`[^`|]+`(?!`)/;
/** Matches emphasis around whole words only, so that the marks in a glob or in `__init__` stay text. */
const EMPHASIS =
  /(?<!\S)(?<mark>\*{1,3}|_|~~)(?<words>[\p{L}\p{N}`](?:.*?[^\s*_~\\])??)\k<mark>(?=[,.:;!?)]*(?!\S))/u;
const KEPT_MARKUP = new RegExp(`${CODE_SPAN.source}|${EMPHASIS.source}`, "gu");

const TABLE_HEAD = [
  "## Decisions",
  "",
  "| Question | Decision | Note (outranks the choice) | By | Id |",
  "| --- | --- | --- | --- | --- |",
];

/** Returns a heading and a table with one row for each decision, in the order given. */
export function decisionTable(decisions: readonly Decision[]): string {
  if (decisions.length === 0) return "No decisions.";
  return [...TABLE_HEAD, ...decisions.map(tableRow)].join("\n");
}

function tableRow(decision: Decision): string {
  const { id, title, by = "", reportedBy } = decision;
  const cells = [
    cellText(title),
    choiceCell(decision),
    noteCell(decision),
    markdownText(reportedBy ? reportedByText(reportedBy) : by),
    /^[\w./-]+$/.test(id) ? `\`${shortId(id)}\`` : markdownText(id),
  ];
  return `| ${cells.join(" | ")} |`;
}

function choiceCell(decision: Decision): string {
  const choice = cellText(decision.tooLong ? TOO_LONG : decision.answer ?? "");
  const state = stateText(decision);
  return [choice, state && `_(${state})_`].filter(Boolean).join(" ");
}

function noteCell({ note = "", reason, tooLong }: Decision): string {
  const lines = [cellText(note)];
  if (reason && !tooLong) lines.push(`Why: ${cellText(reason)}`);
  return lines.filter(Boolean).join("<br>");
}

/** Returns a user's text as one line of Markdown. */
export function cellText(text: string): string {
  const line = oneLine(text);
  let result = "";
  let position = 0;
  for (const match of line.matchAll(KEPT_MARKUP)) {
    const [markup] = match;
    const { mark, words } = match.groups!;
    result += escapeKeepingSpaces(line.slice(position, match.index));
    result += mark === undefined ? markup : `${mark}${cellText(words!)}${mark}`;
    position = match.index + markup.length;
  }
  return result + escapeKeepingSpaces(line.slice(position));
}

/** The spaces at either end must stay as they are, because they set the text off from the markup beside it. */
function escapeKeepingSpaces(text: string): string {
  return text.replace(/\S(?:.*\S)?/, markdownText);
}
