// An item of the agents' inbox as plain text. An item is an answer, a conflict, a thought or a standing note.
import { type Amended, amendedLines } from "../model/amendments/amendment_text.ts";
import type { InboxItem } from "../model/operations/inbox.ts";
import { agentName } from "../model/operations/offers.ts";
import { shortId } from "../model/records/ids.ts";
import { oneLine } from "../model/text/text.ts";
import { answerInFull, answerLines, conflictText } from "../questions/text/answers.ts";
import { indent } from "../questions/text/indent.ts";

/** Says what the item is, who has claimed it, and which agent asked. */
function heading({ id, kind, owner, claimedAt, askedBy }: InboxItem): string {
  const claim = owner === null ? "unclaimed" : `claimed by ${owner} since ${claimedAt}`;
  const line = `${shortId(id)}  ${kind}  ${claim}`;
  if (askedBy?.session === undefined) return line;
  const asker = askedBy.tool ? oneLine(agentName(askedBy)) : askedBy.session;
  return `${line}, asked by ${asker}`;
}

function standingNoteText({ id, state, text }: InboxItem): string {
  const status = state === "withdrawn" ? "now withdrawn" : "for every agent";
  return indent(`${shortId(id)}  standing note, ${status}\n${text}`);
}

/** A heading, with the item's details indented below it. */
export function inboxItemText(item: InboxItem & Amended): string {
  if (item.standing) return standingNoteText(item);
  const { title, text, answer, rejected, rejectedAuthor = {}, formerAnswer, leftFor, replacedBy } = item;
  const lines = [heading(item)];
  if (title !== undefined) lines.push(oneLine(title));
  else if (text) lines.push(text);
  if (answer) lines.push(...answerLines("Answer", answer, item));
  if (rejected) lines.push(conflictText(rejected, rejectedAuthor));
  if (formerAnswer) {
    const label = formerAnswer.assumed ? "This overrules the assumption" : "This corrects";
    lines.push(answerInFull(label, formerAnswer));
  }
  if (leftFor) lines.push(`Left for ${oneLine(leftFor)}, which asked it.`);
  if (replacedBy) lines.push(`The question has since been replaced by ${shortId(replacedBy)}.`);
  return indent([...lines, ...amendedLines(item)].join("\n"));
}
