// A question's comments as plain text, for a person's terminal or for an agent.
import { agentName } from "../../model/operations/offers.ts";
import { shortId } from "../../model/records/ids.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import type { Comment } from "../../model/records/types.ts";
import { oneLine } from "../../model/text/text.ts";
import { indent } from "./indent.ts";

/** Says who did what, as in "Ana comments" and "Ana hands it over to Bo". */
export function commentHeading({ from, by, to }: Comment): string {
  const who = oneLine(from === "agent" ? agentName(by) : by.user ?? "A person");
  return to === undefined ? `${who} comments` : `${who} hands it over to ${oneLine(to)}`;
}

function commentText(comment: Comment): string {
  const heading = commentHeading(comment);
  return comment.text === "" ? heading : `${heading}: ${indent(comment.text, 4)}`;
}

/** The question's comments, the oldest first. */
export function threadLines({ comments = [] }: QuestionReport): string[] {
  return comments.map(commentText);
}

/** Tells an agent that a comment has ended its wait, and what to do next. */
export function commentRemark(id: string, comment: Comment): string {
  const nextStep = comment.to === undefined
    ? `Reply with \`idd comment ${shortId(id)} <text>\`, then wait again.`
    : "Wait again.";
  return `${shortId(id)} is still open. ${commentText(comment)}\n${nextStep}`;
}
