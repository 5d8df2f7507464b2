// Words news, inbox items and standing notes for an agent. The texts are short, because Claude Code cuts a hook's text
// at 10,000 characters.
import type { InboxItem } from "../../model/operations/inbox.ts";
import { NOTE_RULE, withAttribution } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import type { Question } from "../../model/records/types.ts";
import { clipped } from "../../model/text/text.ts";
import { answerInBrief } from "../../questions/text/answers.ts";
import { commentHeading } from "../../questions/text/comments.ts";
import type { NewsItem } from "./news.ts";

const MAX_ITEMS = 10;
/** The limit for a title, a comment or an answer's note. */
const MAX_TEXT_LENGTH = 300;
const MAX_TITLE_LENGTH = 100;
const MAX_ANSWER_LENGTH = 150;
const MAX_STANDING_NOTE_LENGTH = 900;

const HOW_TO_ACT =
  "Take one with idd's `inbox` (take, and its id) to see it in full, act on it, then mark it `done`.";
const HOW_TO_REPLY = "A comment is no answer. See the thread with idd's `show`, and reply with `comment`.";

function kindLabel({ kind, comment, formerAnswer }: NewsItem): string {
  if (comment !== undefined) return "comment";
  if (formerAnswer === undefined) return kind;
  return formerAnswer.assumed ? "overruled assumption" : "corrected answer";
}

/** Says what has happened to the item's question. A thought has no question, and so no outcome. */
function outcomeText(item: NewsItem): string | undefined {
  const { state, answer, comment } = item;
  if (comment !== undefined) {
    return clipped([commentHeading(comment), comment.text].filter(Boolean).join(": "), MAX_TEXT_LENGTH);
  }
  if (state === "conflict") return "people disagree, so act on neither answer";
  if (state === "withdrawn") return "withdrawn, with no reason given: nobody will answer it";
  if (answer === undefined) return undefined;
  return withAttribution(answerInBrief(answer, { answer: MAX_ANSWER_LENGTH, note: MAX_TEXT_LENGTH }), item);
}

function itemLine(item: NewsItem): string {
  const subject = clipped(item.title ?? item.text ?? "", MAX_TEXT_LENGTH);
  const line = `- ${shortId(item.id)} ${kindLabel(item)}: ${subject}`;
  const outcome = outcomeText(item);
  return outcome === undefined ? line : `${line} -> ${outcome}`;
}

/** Lists the items under a heading, and ends with what the agent should do about them. */
export function itemList(heading: string, items: readonly NewsItem[]): string {
  const lines = [heading, ...items.slice(0, MAX_ITEMS).map(itemLine)];
  if (items.length > MAX_ITEMS) lines.push(`- and ${items.length - MAX_ITEMS} more`);
  if (items.some(({ answer }) => answer?.note)) lines.push(NOTE_RULE);
  if (items.some(({ state, comment }) => state !== "withdrawn" && !comment)) lines.push(HOW_TO_ACT);
  if (items.some(({ comment }) => comment)) lines.push(HOW_TO_REPLY);
  return lines.join("\n");
}

function newsHeading(items: readonly NewsItem[]): string {
  if (items.every(({ comment }) => comment)) return "A person has commented on what you asked through idd.";
  // An answer that another agent has reported is unconfirmed, so it is not called a person's.
  if (items.some(({ reportedBy }) => reportedBy)) return "What you asked through idd has an answer.";
  return "A person has answered what you asked through idd.";
}

export function newsText(items: readonly NewsItem[]): string {
  return itemList(newsHeading(items), items);
}

/** Reminds an agent of its open questions. If there are many, the latest are listed. */
export function openQuestionList(questions: readonly Question[]): string {
  const lines = questions.slice(-MAX_ITEMS).map(({ id, title }) =>
    `- ${shortId(id)} ${clipped(title, MAX_TITLE_LENGTH)}`
  );
  if (questions.length > MAX_ITEMS) lines.push(`- and ${questions.length - MAX_ITEMS} more`);
  return ["You asked these earlier, and nobody has answered yet. Wait for one with idd's `show`:", ...lines]
    .join("\n");
}

export function standingNoteLine({ id, state, text }: InboxItem): string {
  const label = state === "withdrawn"
    ? "No longer in force: the standing note"
    : "A person's standing note for every agent,";
  return `${label} ${shortId(id)}: ${clipped(text!, MAX_STANDING_NOTE_LENGTH)}`;
}
