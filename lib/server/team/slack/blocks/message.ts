// Builds the direct message for one notification. It shows its questions whole if they fit, and otherwise lists them,
// each with a button that opens it in a dialog.
import type { State } from "../../../../model/records/states.ts";
import { clipped } from "../../../../model/text/text.ts";
import { button } from "./controls.ts";
import { controlFor, questionBlocks, type Shown } from "./question.ts";
import { type Block, byteSize, plainText, smallPrint, visibleText } from "./text.ts";

/** So many rows always fit in a message. */
export const MAX_QUESTIONS_PER_MESSAGE = 12;
const MAX_BLOCKS = 50;
/** Slack documents no limit for a whole message, but is known to refuse one of about 13,000 characters. */
const MAX_BYTES = 12_000;
const MAX_LINE_LENGTH = 140;

const STATE_LABELS: Record<State, string> = {
  open: "",
  answered: "Answered: ",
  conflict: "In conflict: ",
  superseded: "Reworded: ",
  withdrawn: "Withdrawn: ",
};

export interface Message {
  /** What a phone's notification shows. */
  text: string;
  blocks: Block[];
}

export interface MessageContent {
  /** Names the repository, and why the person is told. */
  heading: string;
  /** There is at least one, and at most `MAX_QUESTIONS_PER_MESSAGE`. */
  questions: readonly Shown[];
  /** How many more questions the notification has. */
  moreCount: number;
}

/** Slack reads `<…>` in a message's `text` as a mention or a link. */
export function previewText(text: string): string {
  return visibleText(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function row(shown: Shown): Block {
  const { state, title } = shown.question;
  const label = STATE_LABELS[state === "open" && shown.isReworded ? "superseded" : state];
  return {
    type: "section",
    text: plainText(label + title, MAX_LINE_LENGTH),
    accessory: button("Open…", controlFor(shown, "read")),
  };
}

export function messageOf({ heading, questions, moreCount }: MessageContent): Message {
  const top = smallPrint(clipped(heading, MAX_LINE_LENGTH));
  const bottom = moreCount === 0 ? [] : [smallPrint(`${moreCount} more in the viewer`)];
  const divided = questions.flatMap((shown): Block[] => [{ type: "divider" }, ...questionBlocks(shown)]);
  const whole = [top, ...divided.slice(1), ...bottom];
  const fits = whole.length <= MAX_BLOCKS && byteSize(whole) <= MAX_BYTES;
  const lines = [heading, questions[0]!.question.title].map((line) => clipped(line, MAX_LINE_LENGTH));
  return {
    text: previewText(lines.join("\n")),
    blocks: fits ? whole : [top, ...questions.map(row), ...bottom],
  };
}
