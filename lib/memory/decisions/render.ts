// Decisions as text for a terminal or an agent, and as a table for a pull request.
import {
  NOTE_RULE,
  outcomeLine,
  reportedByText,
  type Room,
  TOO_LONG,
} from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { markdownText } from "../../model/markdown/escape.ts";
import { oneLine } from "../../model/text/text.ts";
import { type DecisionState, type IndexedDecision } from "./decision.ts";

type Shown = IndexedDecision & { governs?: readonly string[] };

const MOST_FILES = 5;

const VERBS: Partial<Record<DecisionState, string>> = { open: "Asked", assumed: "Assumed" };

/** What a reader must know of a decision's state. Empty for one that a person made and nobody disputes. */
function stateText(decision: IndexedDecision): string {
  if (decision.state === "assumed") return "assumed, unconfirmed";
  return decision.state === "decided" ? "" : decision.state;
}

/** The state, with the agent that reported the answer: "unconfirmed: reported by Claude Code". */
export function stateRemark(decision: IndexedDecision): string {
  const state = stateText(decision);
  return decision.reportedBy === undefined ? state : `${state}: ${reportedByText(decision.reportedBy)}`;
}

/** The choice and its note on one line, or neither. Empty where the title says it all. */
export function outcomeInBrief(decision: IndexedDecision, room: Room): string {
  return decision.tooLong ? TOO_LONG : outcomeLine(decision, room);
}

/** Such as "Decided by Ana on 2027-01-31 (fix/login)." */
function originSentence({ kind, state, by, reportedBy, time, branch }: IndexedDecision): string {
  const verb = kind === "note" ? "A standing note" : VERBS[state] ?? "Decided";
  const decided = by ? `${verb} by ${by}` : verb;
  const who = reportedBy ? `An answer ${reportedByText(reportedBy)}` : decided;
  const when = time ? ` on ${time.slice(0, 10)}` : "";
  const where = branch ? ` (${branch})` : "";
  const isAnonymous = state === "decided" && !by;
  return oneLine(`${who}${when}${where}${isAnonymous ? "; the record does not say by whom" : ""}.`);
}

function headingOf(decision: IndexedDecision): string {
  const { kind, id, title } = decision;
  const kindName = kind === "question" || kind === "note" ? "" : oneLine(kind);
  const marks = [kindName, stateText(decision)].filter(Boolean).join("; ");
  const heading = `${oneLine(shortId(id))}  ${title}`;
  return marks === "" ? heading : `${heading}  [${marks}]`;
}

interface Detail {
  /** Name the files that it governs, of those that were asked about. */
  withFiles?: boolean;
  /** Where it has neither a note nor a rationale, give the start of what led to it. */
  withContext?: boolean;
}

/** Users' text is on one line each, and indented, so that it cannot pass for a line of idd's own. */
export function decisionText(
  decision: Shown,
  { withFiles = false, withContext = true }: Detail = {},
): string {
  const { answer, note, tooLong, reason, context, governs } = decision;
  const lines = [headingOf(decision)];
  if (answer || tooLong) lines.push(`-> ${answer ?? TOO_LONG}`);
  if (note) lines.push(`Note: ${note}`);
  if (reason && !tooLong) lines.push(`Why: ${reason}`);
  if (withContext && context && !note && !reason) lines.push(`Context: ${context}`);
  lines.push(originSentence(decision));
  if (withFiles && governs?.length) {
    const more = governs.length > MOST_FILES ? ` and ${governs.length - MOST_FILES} more` : "";
    lines.push(`For ${oneLine(governs.slice(0, MOST_FILES).join(", "))}${more}`);
  }
  return lines.join("\n    ");
}

/** The lines that end a list of these decisions. */
export function closingLines(decisions: readonly IndexedDecision[]): string[] {
  return decisions.some(({ note }) => note) ? [NOTE_RULE] : [];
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

function tableRow(decision: IndexedDecision): string {
  const { id, title, answer = "", note = "", reason = "", by = "", reportedBy, tooLong } = decision;
  const state = stateText(decision);
  const outcome = [cell(tooLong ? TOO_LONG : answer), state && `_(${state})_`].filter(Boolean).join(" ");
  const remarks = [cell(note), reason && !tooLong && `Why: ${cell(reason)}`].filter(Boolean).join("<br>");
  const who = markdownText(reportedBy ? reportedByText(reportedBy) : by);
  const name = /^[\w./-]+$/.test(id) ? `\`${shortId(id)}\`` : markdownText(id);
  return `| ${[cell(title), outcome, remarks, who, name].join(" | ")} |`;
}

export function decisionTable(all: readonly IndexedDecision[]): string {
  if (all.length === 0) return "No decisions.";
  const head = [
    "## Decisions",
    "",
    "| Question | Decision | Note (outranks the choice) | By | Id |",
    "| --- | --- | --- | --- | --- |",
  ];
  return [...head, ...all.map(tableRow)].join("\n");
}
