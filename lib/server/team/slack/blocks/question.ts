// Draws one question, in any state, for a message or a dialog. No button here answers: each opens a form.
import { agentName } from "../../../../model/operations/offers.ts";
import { keysOf } from "../../../../model/format/format_1.ts";
import { hasFence } from "../../../../model/markdown/plain.ts";
import { inlineText } from "../../../../model/markdown/text.ts";
import {
  keyedOutcomeOf,
  outcomeLine,
  TOO_LONG,
  withAttribution,
} from "../../../../model/records/decision_text.ts";
import { X_OPTION } from "../../../../model/records/options.ts";
import type { QuestionReport } from "../../../../model/records/report.ts";
import type { Comment, Option } from "../../../../model/records/types.ts";
import { clipped } from "../../../../model/text/text.ts";
import { button, type Control, wordingOf } from "./controls.ts";
import {
  addressSpan,
  type Block,
  byteSize,
  code,
  documentParts,
  inlineSpans,
  paragraph,
  type Part,
  richText,
  smallPrint,
  span,
} from "./text.ts";

/** A dialog may have 100 blocks and 250 kB. This is as much as anybody would read in one. */
const MAX_WHOLE_BYTES = 40_000;
const MAX_TITLE_LENGTH = 300;
const OUTCOME_ROOM = { answer: 300, note: 1500 };
const BOLD = { bold: true };

/** A question as one person is shown it. */
export interface Shown {
  /** The repository's id on the server. */
  repository: string;
  /** The latest wording of the question. */
  question: QuestionReport;
  /** True if the person was first told of it in other words. */
  isReworded: boolean;
  mayAnswer: boolean;
  /** Its address in the viewer. */
  link: string;
}

export function controlFor(
  { repository, question }: Shown,
  opens: Control["opens"],
  option?: number,
): Control {
  return { repository, id: question.id, wording: wordingOf(question), opens, option };
}

/** Returns an option on one line, for a label. Its whole text is always shown nearby. */
export function optionLabel({ markdown }: QuestionReport, { key, text }: Option): string {
  if (key === X_OPTION.key) return "None of these";
  return `${key}: ${markdown ? inlineText(text) : text}`;
}

export function optionParts(question: QuestionReport, option: Option): Part[] {
  const { key, text, tag, description = "", preview = "" } = option;
  const isMarkdown = question.markdown === true;
  const isAssumed = keysOf(question, question.assume ?? "").includes(key);
  const marks = [tag, isAssumed && "assumed by the agent"].filter(Boolean).join(", ");
  const label = span(`${key}: `, BOLD);
  const remark = span(marks && ` (${marks})`, { italic: true });
  // As in the viewer, a text of one line has no lists or headings, so that a leading `1.` or `#` stays.
  const wording = `${text}${description}`.includes("\n")
    ? [paragraph(label, remark), documentParts(text, isMarkdown), documentParts(description, isMarkdown)]
    : [
      paragraph(
        label,
        inlineSpans(text, isMarkdown, BOLD),
        remark,
        span(description && "\n"),
        inlineSpans(description, isMarkdown),
      ),
    ];
  return [...wording.flat(), ...hasFence(preview) ? documentParts(preview, true) : code(preview)];
}

function commentParts({ from, by, to, text }: Comment): Part[] {
  const writer = from === "agent" ? `${agentName(by)} (agent)` : by.user ?? "Someone";
  const byline = to === undefined ? `${writer} wrote:` : `${writer} handed this to ${to}.`;
  return [...paragraph(span(byline, { italic: true })), ...documentParts(text, true)];
}

function remarksOn({ question, isReworded }: Shown): string[] {
  const { askedBy, to, assume, askedBack } = question;
  return [
    isReworded && "Reworded",
    askedBy && `Asked by ${agentName(askedBy)}`,
    to !== undefined && `For ${to}`,
    assume !== undefined && "The agent goes on with its assumption meanwhile",
    askedBack && "The agent has not replied yet",
  ].filter((remark) => typeof remark === "string");
}

/** Returns all that the viewer shows of an open question, or undefined if Slack cannot show all of it. */
export function wholeQuestion(shown: Shown): Block[] | undefined {
  const { question } = shown;
  if (question.attachments?.length) return undefined;
  // Measuring first spares parsing a text that is far too long.
  if (JSON.stringify([question.body, question.options, question.comments]).length > MAX_WHOLE_BYTES) {
    return undefined;
  }
  const remarks = remarksOn(shown);
  const options = question.options.filter(({ key }) => key !== X_OPTION.key);
  const blocks = [
    ...richText(
      paragraph(inlineSpans(question.title, false, BOLD)),
      documentParts(question.body, question.markdown === true),
    ),
    ...richText(...options.map((option) => optionParts(question, option))),
    ...richText(paragraph(span(question.paths?.length ? `Governs ${question.paths.join(", ")}` : ""))),
    ...richText(...(question.comments ?? []).map(commentParts)),
    ...remarks.length === 0 ? [] : [smallPrint(remarks.join(" · "))],
  ];
  return byteSize(blocks) <= MAX_WHOLE_BYTES ? blocks : undefined;
}

function buttonsFor(shown: Shown): Block[] {
  const { question } = shown;
  const optionButtons = question.options.flatMap((option, index) =>
    question.kind === "one" || option.key === X_OPTION.key
      ? [button(optionLabel(question, option), controlFor(shown, "answer", index))]
      : []
  );
  const formLabel = question.kind === "many" ? "Choose…" : "Answer…";
  const formButtons = question.kind === "one" ? [] : [button(formLabel, controlFor(shown, "answer"))];
  return [{
    type: "actions",
    elements: [
      ...formButtons,
      ...optionButtons,
      button("Ask back…", controlFor(shown, "askBack")),
      button("Hand over…", controlFor(shown, "handOver")),
    ],
  }];
}

/** Says what has become of a question that is no longer open. */
function outcomeText({ state, answer, withdrawalNote, answeredBy, reportedBy }: QuestionReport): string {
  if (state === "conflict") return "It was given different answers. Settle which one counts in the viewer.";
  if (answer !== undefined) {
    const line = outcomeLine(keyedOutcomeOf(answer), OUTCOME_ROOM);
    return `Answered: ${withAttribution(line, { answeredBy, reportedBy })}`;
  }
  if (withdrawalNote === undefined) return "Withdrawn.";
  return `Withdrawn: ${withdrawalNote.length > OUTCOME_ROOM.note ? TOO_LONG : withdrawalNote}`;
}

/** Returns only the title, with a sentence and the link. */
function summary({ question, link, isReworded }: Shown, sentence: string): Block[] {
  const title = span(clipped(question.title, MAX_TITLE_LENGTH), BOLD);
  const mark = span(isReworded ? " (reworded)" : "", { italic: true });
  return richText(paragraph(title, mark, span(`\n${sentence}\n`), addressSpan(link)));
}

export function questionBlocks(shown: Shown): Block[] {
  const { question, mayAnswer, link } = shown;
  if (question.state !== "open") return summary(shown, outcomeText(question));
  const whole = wholeQuestion(shown);
  if (whole === undefined) {
    const obstacle = question.attachments?.length ? "has images" : "is too long";
    return summary(
      shown,
      `This question ${obstacle}, so Slack cannot show all of it. Open it in the viewer:`,
    );
  }
  const controls = mayAnswer ? buttonsFor(shown) : [smallPrint("You may read this, but not answer it.")];
  return [...whole, ...controls, ...richText(paragraph(addressSpan(link)))];
}
