// Questions and answers as text for a terminal or an agent.
import { shortId } from "../model/ids.ts";
import { agentName } from "../model/offers.ts";
import type { AnswerReport, QuestionReport, QuestionSummary } from "../model/report.ts";
import { nounOf, remedyFor, whySetAside } from "../model/set_aside_report.ts";
import { oneLine } from "../model/text.ts";
import type { Author, Comment, Option } from "../model/types.ts";
import type { AgentReport, Attended } from "./roster.ts";

/** Users' text is indented, so that it cannot pass for a line of idd's own. */
export function indent(text: string, spaces = 2): string {
  return text.replace(/\r?\n/g, `\n${" ".repeat(spaces)}`).replace(/ +$/gm, "");
}

export function answerInBrief({ choice, text, note }: AnswerReport): string {
  if (text === "" || choice === "X") return `${choice && "X: "}${oneLine(note)}`;
  return `${choice && `${oneLine(choice)}: `}${oneLine(text)}${
    note === "" ? "" : ` (note: ${oneLine(note)})`
  }`;
}

export function answerInFull(label: string, { choice, text, note }: AnswerReport): string {
  const chosen = choice === "" ? indent(text) || "no option" : `${oneLine(choice)}) ${indent(text)}`;
  return `${label}: ${chosen}${note === "" ? "" : `\n  Note: ${indent(note, 4)}`}`;
}

export function summaryLine(
  { id, state, title, answer, assumed, askedBack, to, branch, setAside = [] }: QuestionSummary & {
    branch?: string;
  },
): string {
  const remarks = [
    to && state === "open" && `for ${oneLine(to)}`,
    assumed && `assuming ${oneLine(assumed)}`,
    askedBack && "asked back",
  ]
    .filter(Boolean).join(", ");
  const outcome = answer === undefined ? remarks && ` (${remarks})` : ` -> ${answerInBrief(answer)}`;
  const refused = setAside.map((report) => `  [${nounOf(report)} refused by the remote]`).join("");
  return `${shortId(id)}  ${state.padEnd(10)}  ${oneLine(title)}${outcome}${refused}${
    branch === undefined ? "" : `  [${branch}]`
  }`;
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

/** What has become of a question, a fact a line. */
export function outcomeLines(report: QuestionReport): string[] {
  const { id, state, answer, formerAnswer, conflicts = [], replacedBy, withdrawalNote, assumed } = report;
  const lines = [
    ...(report.setAside ?? []).map((each) => `Not published: ${whySetAside(each)}. ${remedyFor(each)}`),
    assumed && `Nobody has answered. Meanwhile the agent goes on with ${oneLine(assumed)}.`,
    replacedBy && `Replaced by ${shortId(replacedBy)}.`,
    state === "withdrawn" && "Withdrawn: nobody will answer it.",
    state === "withdrawn" && withdrawalNote && `  Note: ${indent(withdrawalNote, 4)}`,
    answer && answerInFull(replacedBy ? "Its replacement's answer" : "Answer", answer),
    formerAnswer &&
    answerInFull(formerAnswer.assumed ? "Overrules the assumption" : "No longer stands", formerAnswer),
    ...conflicts.map((conflict) =>
      answerInFull(`Conflicting answer ${authorInBrief(conflict.answeredBy)}`.trim(), conflict)
    ),
    state === "conflict" &&
    `People disagree. One of them settles it with \`idd reply ${shortId(id)} <key> --change\`.`,
  ];
  return lines.filter((line) => typeof line === "string");
}

export function reportText(report: QuestionReport & Partial<Attended>): string {
  const {
    id,
    state,
    branch,
    createdAt,
    askedBy,
    answer,
    answeredBy,
    pending,
    claimedBy,
    handledAt,
    waiting = [],
    agents = [],
  } = report;
  const facts = [
    `Asked ${createdAt} ${authorInBrief(askedBy)}`.trim(),
    state !== "superseded" && answer && `answered ${answer.time} ${authorInBrief(answeredBy)}`.trim(),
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
