// What has become of a question, as plain text: its answer, its replacement, its withdrawal and any conflict.
import { type Amended, amendedLines } from "../../model/amendments/amendment_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { answerAuthor, type QuestionReport } from "../../model/records/report.ts";
import { remedyFor, strandedText, whySetAside } from "../../model/records/set_aside_report.ts";
import { oneLine } from "../../model/text/text.ts";
import { answerInFull, answerLines, conflictText } from "./answers.ts";
import { indent } from "./indent.ts";

/** A revision is the copy of a question that holds a changed answer. These are the reasons for making one. */
const REVISION_LABELS = {
  settled: "Settled in",
  confirmed: "Confirmed in",
  corrected: "Corrected in",
};

/** Returns one line for each fact. An open question that nothing has happened to has none. */
export function outcomeLines(report: QuestionReport & Amended & { refused?: true }): string[] {
  const { id, state, answer, formerAnswer, replacedBy, revised, withdrawalNote, assumed } = report;
  const { conflicts = [], setAside = [] } = report;
  const lines: string[] = [];
  // If the remote refused this very command's change, the command has already said why in a remark.
  if (!report.refused) {
    for (const change of setAside) lines.push(`Not published: ${whySetAside(change)}. ${remedyFor(change)}`);
  }
  if (report.strandedBecause) lines.push(strandedText("This question"));
  if (assumed) lines.push(`Nobody has answered. Meanwhile the agent goes on with ${oneLine(assumed)}.`);
  if (replacedBy) {
    const label = revised ? REVISION_LABELS[revised] : "Replaced by";
    lines.push(`${label} ${shortId(replacedBy)}.`);
  }
  if (state === "withdrawn") {
    lines.push("Withdrawn: nobody will answer it.");
    if (withdrawalNote) lines.push(`  Note: ${indent(withdrawalNote, 4)}`);
  }
  if (answer) {
    const label = replacedBy && !revised ? "Its replacement's answer" : "Answer";
    lines.push(...answerLines(label, answer, answerAuthor(report)));
  }
  if (formerAnswer) {
    const label = formerAnswer.assumed ? "Overrules the assumption" : "Earlier answer";
    lines.push(answerInFull(label, formerAnswer));
  }
  for (const conflict of conflicts) lines.push(conflictText(conflict, conflict));
  if (state === "conflict" || (revised && conflicts.length > 0)) {
    lines.push(`People disagree. One of them settles it with \`idd reply ${shortId(id)} <key> --change\`.`);
  }
  return [...lines, ...amendedLines(report)];
}
