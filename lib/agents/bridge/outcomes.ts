// Puts into words, for the model, what became of a dialog's questions in idd: answered, withdrawn, replaced or open.
import { reportedByText } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { withoutX } from "../../model/records/options.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import { oneLine } from "../../model/text/text.ts";
import { threadLines } from "../../questions/text/comments.ts";
import { joinQuoted } from "./terminal_answers.ts";
import { strandedText } from "../../model/records/set_aside_report.ts";

export interface Outcome {
  /** What takes the place of the dialog's answer: the chosen labels, the text, or a phrase such as "No answer". */
  items: string[];
  /** Who decided and what they added, or else what the model should do next. */
  note: string;
}

export function describeOutcome(report: QuestionReport): Outcome {
  const { state, kind, options, answer, answeredBy, reportedBy, withdrawalNote, replacedBy } = report;
  const id = shortId(report.id);
  if (replacedBy !== undefined) {
    const note = `Another question has replaced it in idd. Use \`show\` with ${
      shortId(replacedBy)
    } to see that one.`;
    return { items: ["No answer"], note };
  }
  if (state === "conflict") {
    return {
      items: ["No answer yet"],
      note: `People disagree in idd. Use \`show\` with ${id} to wait for them.`,
    };
  }
  if (report.strandedBecause) return { items: ["No answer"], note: strandedText("This question") };
  if (state === "open") {
    const advice =
      `It is open in idd as ${id}: reply with \`comment\` if you are asked, and wait with \`show\`.`;
    return { items: ["No answer yet"], note: [...threadLines(report), advice].join("\n  ") };
  }
  if (answer === undefined) {
    const reason = withdrawalNote === undefined ? "" : ` The reason: ${withdrawalNote}`;
    return { items: ["No answer"], note: `The question was withdrawn in idd.${reason}` };
  }
  const chosenKeys = answer.choices ?? [answer.choice];
  const items = kind === "text" && answer.value !== undefined
    ? [answer.value]
    : withoutX(options).filter(({ key }) => chosenKeys.includes(key)).map(({ text }) => text);
  const theirNote = answer.note === "" ? "" : ` Their note, which outranks the choice: ${answer.note}`;
  return {
    items: items.length > 0 ? items : ["None of these"],
    note: reportedBy
      ? `Unconfirmed: ${reportedByText(reportedBy)} through idd.${theirNote}`
      : `Answered by ${oneLine(answeredBy?.user ?? "a person")} through idd.${theirNote}`,
  };
}

/** All outcomes as one text, for a client that lets a hook give only a reason for not running the tool. */
export function outcomesText(reports: readonly QuestionReport[]): string {
  const lines = reports.map((report) => {
    const { items, note } = describeOutcome(report);
    return `- ${oneLine(report.title)} -> ${joinQuoted(items)}. ${note}`;
  });
  const heading = reports.some(({ strandedBecause }) => strandedBecause)
    ? "This could not be asked through idd."
    : "This was asked through idd, and here is the outcome. Do not ask it again.";
  return [heading, ...lines].join("\n");
}
