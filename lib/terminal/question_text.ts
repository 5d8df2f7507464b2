// A whole question as plain text, as `idd show` prints it and `idd reply` presents it.
import type { QuestionReport } from "../model/records/report.ts";
import type { Option } from "../model/records/types.ts";
import { oneLine } from "../model/text/text.ts";
import type { AgentReport, QuestionAgents } from "../presence/roster.ts";
import { threadLines } from "../questions/text/comments.ts";
import { indent } from "../questions/text/indent.ts";
import { outcomeLines } from "../questions/text/outcome.ts";
import { authorInBrief } from "../questions/text/summary.ts";

/** A question, with its agents if they are known. */
type Shown = QuestionReport & Partial<QuestionAgents>;

/** Joins the paragraphs that are not empty, with a blank line between them. */
function joinParagraphs(paragraphs: readonly string[]): string {
  return paragraphs.filter((paragraph) => paragraph !== "").join("\n\n");
}

function optionLines({ key, text, tag, description, preview }: Option): string[] {
  const tagText = tag ? ` [${oneLine(tag)}]` : "";
  const lines = [`  ${oneLine(key)}) ${indent(text, 5)}${tagText}`];
  if (description !== undefined) lines.push(`     ${indent(description, 5)}`);
  if (preview !== undefined) {
    for (const line of preview.trimEnd().split(/\r?\n/)) lines.push(`     | ${line}`.trimEnd());
  }
  return lines;
}

/** What was asked: the title, the body, the options, and how and by whom it is to be answered. */
export function questionText(question: QuestionReport): string {
  const { title, body, kind, options, to, paths, attachments = [] } = question;
  const facts: string[] = [];
  if (kind === "many") facts.push("Several may be chosen.");
  if (kind === "text") facts.push("The answer is a text.");
  if (to) facts.push(`For ${oneLine(to)}.`);
  if (paths) facts.push(`Governs ${oneLine(paths.join(", "))}`);
  for (const { name } of attachments) facts.push(`Image: ${oneLine(name)}`);
  return joinParagraphs([
    oneLine(title),
    body === "" ? "" : `  ${indent(body)}`,
    options.flatMap(optionLines).join("\n"),
    facts.join("\n"),
  ]);
}

/** Says when the question was asked and answered, and whether an agent has acted on the answer. */
function historyLine(report: Shown): string {
  const { state, createdAt, askedBy, answer, pending, claimedBy, handledAt, agents = [] } = report;
  const isSuperseded = state === "superseded";
  const facts = [`Asked ${createdAt} ${authorInBrief(askedBy)}`.trim()];
  if (answer && !isSuperseded) facts.push(`answered ${answer.time}`);
  if (handledAt && !isSuperseded) {
    facts.push(`handled ${handledAt}`);
  } else if (claimedBy) {
    const claimant = agents.find(({ session }) => session === claimedBy);
    facts.push(`claimed by ${oneLine(claimant?.name ?? claimedBy)}`);
  } else if (pending) {
    facts.push("not yet handled");
  }
  return `${facts.join("; ")}.`;
}

/** Says what an agent is doing. `waiting` holds the sessions that wait for the question being shown. */
function agentLine(agent: AgentReport, waiting: readonly string[]): string {
  const { session, name, state, lastSeen, isWatched } = agent;
  const whichAnswer = waiting.includes(session) ? "this" : "another";
  const activity = state === "waiting" ? `waiting for ${whichAnswer} answer` : state;
  const isKnownAlive = isWatched && state !== "gone";
  const lastSeenText = isKnownAlive ? "" : `, last seen ${lastSeen}`;
  return `${oneLine(name)} is ${activity}${lastSeenText}.`;
}

/** The question with all that is known of it: its comments, its outcome, its history and its agents. */
export function reportText(report: Shown): string {
  const { id, state, branch, pending, waiting = [], agents = [] } = report;
  const heading = branch === undefined ? `${id}  ${state}` : `${id}  ${state}  [${branch}]`;
  // The agents no longer matter once the answer has been acted on.
  const agentLines = state === "open" || pending ? agents.map((agent) => agentLine(agent, waiting)) : [];
  return joinParagraphs([
    `${heading}\n${questionText(report)}`,
    threadLines(report).join("\n"),
    outcomeLines(report).join("\n"),
    [historyLine(report), ...agentLines].join("\n"),
  ]);
}
