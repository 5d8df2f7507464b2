// A question, or its author, in one line of plain text.
import { agentName } from "../../model/operations/offers.ts";
import { withAttribution } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { answerAuthor, type QuestionSummary } from "../../model/records/report.ts";
import { nounOf } from "../../model/records/set_aside_report.ts";
import type { Author } from "../../model/records/types.ts";
import { oneLine } from "../../model/text/text.ts";
import { answerInBrief } from "./answers.ts";

/** What follows the title: the answer, or else anything that is special about the unanswered question. */
function afterTitle(summary: QuestionSummary): string {
  const { state, answer, assumed, askedBack, to } = summary;
  if (answer !== undefined) return ` -> ${withAttribution(answerInBrief(answer), answerAuthor(summary))}`;
  const remarks: string[] = [];
  if (to && state === "open") remarks.push(`for ${oneLine(to)}`);
  if (assumed) remarks.push(`assuming ${oneLine(assumed)}`);
  if (askedBack) remarks.push("asked back");
  return remarks.length === 0 ? "" : ` (${remarks.join(", ")})`;
}

/** A line of `idd list`: the short id, the state, the title and the answer. */
export function summaryLine(summary: QuestionSummary & { branch?: string }): string {
  const { id, state, title, branch, setAside = [] } = summary;
  const columns = [shortId(id), state.padEnd(10), oneLine(title) + afterTitle(summary)];
  for (const change of setAside) columns.push(`[${nounOf(change)} refused by the remote]`);
  if (branch !== undefined) columns.push(`[${branch}]`);
  return columns.join("  ");
}

/** Names an agent and its user, as in "by codex-1 (Ana)", or a person and their branch, as in "by Ana on main". */
export function authorInBrief(author: Author = {}): string {
  const { session, user, branch } = author;
  const parts: string[] = [];
  if (session !== undefined) {
    parts.push(`by ${oneLine(agentName(author))}`);
    if (user) parts.push(`(${oneLine(user)})`);
  } else {
    if (user) parts.push(`by ${oneLine(user)}`);
    if (branch) parts.push(`on ${branch}`);
  }
  return parts.join(" ");
}
