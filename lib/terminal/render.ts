// Questions and answers as text for a terminal or an agent.
import {
  attributionText,
  keyedOutcomeOf,
  NOTE_RULE,
  outcomeLine,
  outcomeOf,
  reportedByText,
  type Room,
  withAttribution,
} from "../model/records/decision_text.ts";
import { shortId } from "../model/records/ids.ts";
import { agentName } from "../model/operations/offers.ts";
import {
  answerAuthor,
  type AnswerReport,
  type QuestionReport,
  type QuestionSummary,
} from "../model/records/report.ts";
import { nounOf, remedyFor, whySetAside } from "../model/records/set_aside_report.ts";
import { oneLine } from "../model/text/text.ts";
import type { Attribution, Author, Comment, Option } from "../model/records/types.ts";
import type { AgentReport, Attended } from "../presence/roster.ts";

/** Users' text is indented, so that it cannot pass for a line of idd's own. */
export function indent(text: string, spaces = 2): string {
  return text.replace(/\r?\n/g, `\n${" ".repeat(spaces)}`).replace(/ +$/gm, "");
}

/** An answer on one line, such as "B: On Enter (note: only for signed-in users)". */
export function answerInBrief(answer: AnswerReport, room?: Room): string {
  return outcomeLine(keyedOutcomeOf(answer), room);
}

/** An answer with its line breaks, and its note below it. */
export function answerInFull(label: string, { choice, text, note }: AnswerReport): string {
  const chosen = choice === "" ? indent(text) || "no option" : `${oneLine(choice)}) ${indent(text)}`;
  return note === "" ? `${label}: ${chosen}` : `${label}: ${chosen}\n  Note: ${indent(note, 4)}`;
}

/** The answer in force, with who gave it. */
export function answerLines(label: string, answer: AnswerReport, author: Attribution): string[] {
  const lines = [answerInFull(label, answer)];
  if (outcomeOf(answer).note !== undefined) lines.push(`  ${NOTE_RULE}`);
  if (author.reportedBy !== undefined) {
    lines.push(`  Unconfirmed: ${reportedByText(author.reportedBy)}. A person can confirm or replace it.`);
  } else if (author.answeredBy?.user) {
    lines.push(`  Answered ${attributionText(author)}.`);
  }
  return lines;
}

export function conflictText(answer: AnswerReport, author: Attribution): string {
  const who = author.reportedBy ? reportedByText(author.reportedBy) : attributionText(author);
  return answerInFull(`Conflicting answer ${who}`.trimEnd(), answer);
}

/** For whoever gave a reply that was not accepted. */
export function lateReplyText({ conflicts }: QuestionReport): string {
  return conflicts === undefined
    ? "A person answered first, so yours does not count."
    : "Someone answered first. Yours is kept as a conflict.";
}

/** What follows the title in a list: the answer, or else what is special about the open question. */
function summaryEnding(summary: QuestionSummary): string {
  const { state, answer, assumed, askedBack, to } = summary;
  if (answer !== undefined) return ` -> ${withAttribution(answerInBrief(answer), answerAuthor(summary))}`;
  const remarks = [
    to && state === "open" && `for ${oneLine(to)}`,
    assumed && `assuming ${oneLine(assumed)}`,
    askedBack && "asked back",
  ].filter(Boolean);
  return remarks.length === 0 ? "" : ` (${remarks.join(", ")})`;
}

export function summaryLine(summary: QuestionSummary & { branch?: string }): string {
  const { id, state, title, branch, setAside = [] } = summary;
  const refused = setAside.map((report) => `  [${nounOf(report)} refused by the remote]`).join("");
  const place = branch === undefined ? "" : `  [${branch}]`;
  return `${shortId(id)}  ${state.padEnd(10)}  ${oneLine(title)}${summaryEnding(summary)}${refused}${place}`;
}

export function authorInBrief(author: Author = {}): string {
  const { session, user, branch } = author;
  if (session !== undefined) return `by ${oneLine(agentName(author))}${user ? ` (${oneLine(user)})` : ""}`;
  return [user && `by ${oneLine(user)}`, branch && `on ${branch}`].filter(Boolean).join(" ");
}

function agentLine(
  { session, name, state, lastSeen, isWatched }: AgentReport,
  waiting: readonly string[],
): string {
  const doing = state !== "waiting"
    ? state
    : `waiting for ${waiting.includes(session) ? "this" : "another"} answer`;
  return `${oneLine(name)} is ${doing}${isWatched && state !== "gone" ? "" : `, last seen ${lastSeen}`}.`;
}

function optionLines({ key, text, tag, description, preview }: Option): string[] {
  return [
    `  ${oneLine(key)}) ${indent(text, 5)}${tag ? ` [${oneLine(tag)}]` : ""}`,
    ...description === undefined ? [] : [`     ${indent(description, 5)}`],
    ...preview?.trimEnd().split(/\r?\n/).map((line) => `     | ${line}`.trimEnd()) ?? [],
  ];
}

const HOW_TO_ANSWER = { one: undefined, many: "Several may be chosen.", text: "The answer is a text." };

export function questionText(
  { title, body, kind, options, to, paths, attachments = [] }: QuestionReport,
): string {
  const facts = [
    HOW_TO_ANSWER[kind],
    to && `For ${oneLine(to)}.`,
    paths && `Governs ${oneLine(paths.join(", "))}`,
    ...attachments.map(({ name }) => `Image: ${oneLine(name)}`),
  ];
  return [
    oneLine(title),
    body && `  ${indent(body)}`,
    options.flatMap(optionLines).join("\n"),
    facts.filter(Boolean).join("\n"),
  ]
    .filter(Boolean).join("\n\n");
}

/** Such as "Ana comments" and "Ana hands it over to Bo". */
export function commentHeading({ from, by, to }: Comment): string {
  const who = oneLine(from === "agent" ? agentName(by) : by.user ?? "A person");
  return to === undefined ? `${who} comments` : `${who} hands it over to ${oneLine(to)}`;
}

const commentText = (comment: Comment): string =>
  `${commentHeading(comment)}${comment.text && `: ${indent(comment.text, 4)}`}`;

export function threadLines({ comments = [] }: QuestionReport): string[] {
  return comments.map(commentText);
}

/** For an agent whose wait the comment has ended. */
export function commentRemark(id: string, comment: Comment): string {
  const next = comment.to === undefined
    ? `Reply with \`idd comment ${shortId(id)} <text>\`, then wait`
    : "Wait";
  return `${shortId(id)} is still open. ${commentText(comment)}\n${next} again.`;
}

const REVISION_TEXTS = {
  settled: "Settled in",
  confirmed: "Confirmed in",
  corrected: "Corrected in",
};

/** What has become of a question, a fact a line. */
export function outcomeLines(report: QuestionReport & { refused?: true }): string[] {
  // A command that has met the refusal itself has already said why, in a remark.
  const setAside = report.refused ? [] : report.setAside ?? [];
  const { id, state, answer, formerAnswer, conflicts = [], replacedBy, revised, withdrawalNote, assumed } =
    report;
  const lines = setAside.map((each) => `Not published: ${whySetAside(each)}. ${remedyFor(each)}`);
  if (assumed) lines.push(`Nobody has answered. Meanwhile the agent goes on with ${oneLine(assumed)}.`);
  if (replacedBy) lines.push(`${revised ? REVISION_TEXTS[revised] : "Replaced by"} ${shortId(replacedBy)}.`);
  if (state === "withdrawn") {
    lines.push("Withdrawn: nobody will answer it.");
    if (withdrawalNote) lines.push(`  Note: ${indent(withdrawalNote, 4)}`);
  }
  if (answer) {
    const label = replacedBy && !revised ? "Its replacement's answer" : "Answer";
    lines.push(...answerLines(label, answer, answerAuthor(report)));
  }
  if (formerAnswer) {
    lines.push(
      answerInFull(formerAnswer.assumed ? "Overrules the assumption" : "Earlier answer", formerAnswer),
    );
  }
  for (const conflict of conflicts) lines.push(conflictText(conflict, conflict));
  if (state === "conflict" || (revised && conflicts.length > 0)) {
    lines.push(`People disagree. One of them settles it with \`idd reply ${shortId(id)} <key> --change\`.`);
  }
  return lines;
}

export function reportText(report: QuestionReport & Partial<Attended>): string {
  const {
    id,
    state,
    branch,
    createdAt,
    askedBy,
    answer,
    pending,
    claimedBy,
    handledAt,
    waiting = [],
    agents = [],
  } = report;
  const facts = [
    `Asked ${createdAt} ${authorInBrief(askedBy)}`.trim(),
    state !== "superseded" && answer && `answered ${answer.time}`,
    handledAt && state !== "superseded"
      ? `handled ${handledAt}`
      : claimedBy
      ? `claimed by ${oneLine(agents.find(({ session }) => session === claimedBy)?.name ?? claimedBy)}`
      : pending && "not yet handled",
  ];
  return [
    `${id}  ${state}${branch === undefined ? "" : `  [${branch}]`}\n${questionText(report)}`,
    threadLines(report).join("\n"),
    outcomeLines(report).join("\n"),
    [
      `${facts.filter(Boolean).join("; ")}.`,
      ...state === "open" || pending ? agents.map((agent) => agentLine(agent, waiting)) : [],
    ].join("\n"),
  ].filter(Boolean).join("\n\n");
}
