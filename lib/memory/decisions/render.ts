// Writes decisions as plain text, for a terminal or an agent.
import { endingText, openMatterLines } from "../../model/amendments/amendment_text.ts";
import { NOTE_RULE, outcomeLine, reportedByText, TOO_LONG } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { clipped, oneLine } from "../../model/text/text.ts";
import type { Decision, DecisionState } from "./decision.ts";
import type { ListedDecision } from "./why.ts";

export interface TextOptions {
  /** Name the files that the decision governs, of those that were asked about. */
  withFiles?: boolean;
  /** If the decision has neither a note nor a rationale, give the start of the text that led to it. */
  withContext?: boolean;
  /** Say why the decision is listed for those files. */
  withEvidence?: boolean;
}

const MAX_FILES_NAMED = 5;
const MAX_DATE_LENGTH = 40;

const VERB_BY_STATE: Partial<Record<DecisionState, string>> = { open: "Asked", assumed: "Assumed" };

/** Returns what a reader must know of the state. It is empty if a person decided and nobody disputes it. */
export function stateText({ state }: Decision): string {
  if (state === "assumed") return "assumed, unconfirmed";
  return state === "decided" ? "" : state;
}

/** Returns the choice with its note on one line. It is empty if the title says it all. */
export function decidedText(decision: Decision): string {
  return decision.tooLong ? TOO_LONG : outcomeLine(decision);
}

/** Writes one decision. Each user's text is on one indented line, so that it cannot pass for a line of idd's own. */
export function decisionText(
  decision: ListedDecision,
  { withFiles = false, withContext = true, withEvidence = false }: TextOptions = {},
): string {
  const { answer, note, tooLong, reason, context, governs, relation, because } = decision;
  const lines = [headingLine(decision)];
  if (answer || tooLong) lines.push(`-> ${answer ?? TOO_LONG}`);
  if (note) lines.push(`Note: ${note}`);
  // A rationale can give away the choice, which must not appear without its note.
  if (reason && !tooLong) lines.push(`Why: ${reason}`);
  if (withContext && context && !note && !reason) lines.push(`Context: ${context}`);
  lines.push(originLine(decision), ...openMatterLines(decision));
  if (withEvidence && because) {
    lines.push(oneLine(`${relation === "related" ? "Related" : "Governs"}: ${because}.`));
  }
  if (withFiles && governs?.length) lines.push(filesLine(governs));
  return lines.join("\n    ");
}

/** Writes a decision that was asked for by its id. Unlike those in a list, it may have ended. */
export function singleDecisionText(decision: Decision): string {
  const { ended, paths } = decision;
  const lines = [decisionText(decision)];
  if (paths?.length) lines.push(`    ${filesLine(paths)}`);
  if (ended) lines.push(`    ${oneLine(`No longer in force. ${endingText(ended)}`)}`);
  return [...lines, ...closingLines([decision])].join("\n");
}

/** Keeps only what the heading of a decision on weak evidence shows. Any other decision stays whole. */
export function headingOnlyIfWeak(decision: ListedDecision): ListedDecision {
  const { kind, id, state, title, relation, weak } = decision;
  return weak ? { kind, id, state, title, relation, weak } : decision;
}

/** Writes the result of `why`. Decisions that rest on weak evidence come last, and take one line each. */
export function decisionListText(decisions: readonly ListedDecision[], options: TextOptions): string {
  const whole = decisions.filter(({ weak }) => !weak);
  const titles = decisions.filter(({ weak }) => weak).map(headingLine);
  const lines = whole.map((decision) => decisionText(decision, options));
  if (titles.length > 0) {
    lines.push("Perhaps related (read one with `idd show <id>`):", ...titles);
  }
  return [...lines, ...closingLines(whole)].join("\n");
}

/** Returns the lines that end a list of decisions. If any has a note, they say that a note outranks its choice. */
export function closingLines(decisions: readonly Decision[]): string[] {
  return decisions.some(({ note }) => note) ? [NOTE_RULE] : [];
}

function headingLine(decision: Decision): string {
  const { kind, id, title } = decision;
  const pluginKind = kind === "question" || kind === "note" ? "" : oneLine(kind);
  const labels = [pluginKind, stateText(decision)].filter(Boolean).join("; ");
  const heading = `${oneLine(shortId(id))}  ${title}`;
  return labels === "" ? heading : `${heading}  [${labels}]`;
}

/** Returns a sentence such as "Decided by Ana on 2027-01-31 (fix/login)." */
export function originLine(decision: Decision): string {
  const { state, by, time, branch } = decision;
  let sentence = authorPhrase(decision);
  if (time) sentence += ` ${datePhrase(time)}`;
  if (branch) sentence += ` (${branch})`;
  if (state === "decided" && !by) sentence += "; the record does not say by whom";
  return oneLine(`${sentence}.`);
}

/** An ADR's date is whatever its author wrote, such as "2024-10 (roughly)" or "Spring 2024". */
function datePhrase(time: string): string {
  const day = /^\d{4}-\d\d-\d\d/.exec(time);
  if (day) return `on ${day[0]}`;
  const month = /^\d{4}-\d\d(?![\d-])/.exec(time);
  return month ? `in ${month[0]}` : `on ${clipped(time, MAX_DATE_LENGTH)}`;
}

function authorPhrase({ kind, state, by, reportedBy }: Decision): string {
  if (reportedBy) return `An answer ${reportedByText(reportedBy)}`;
  const opening = kind === "note" ? "A standing note" : VERB_BY_STATE[state] ?? "Decided";
  return by ? `${opening} by ${by}` : opening;
}

function filesLine(paths: readonly string[]): string {
  const named = oneLine(paths.slice(0, MAX_FILES_NAMED).join(", "));
  const otherCount = paths.length - MAX_FILES_NAMED;
  return otherCount > 0 ? `For ${named} and ${otherCount} more` : `For ${named}`;
}
