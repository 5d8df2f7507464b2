// `idd review --ask`: puts the decisions that need a look to the people who made them, as one group of questions.
// What each option does is stored in an amendment, so the answer takes effect without any further command.
import type { DecisionHistory } from "../../memory/amendments/amended_decisions.ts";
import { type DecisionBook, openDecisionBook } from "../../memory/amendments/decision_book.ts";
import type { Decision } from "../../memory/decisions/decision.ts";
import { decidedText, originLine } from "../../memory/decisions/render.ts";
import type { Finding } from "../../memory/review/finding.ts";
import { type Effect, REVIEW_KEY_PREFIX } from "../../model/amendments/amendment.ts";
import { actionPhrase, reportAmendment } from "../../model/amendments/amendment_text.ts";
import { markdownText } from "../../model/markdown/escape.ts";
import { MAX_QUESTIONS_PER_ASK, type QuestionInput } from "../../model/operations/ask_input.ts";
import { MAX_OPTIONS } from "../../model/records/draft.ts";
import { digestOf, shortId } from "../../model/records/ids.ts";
import { clipped, oneLine } from "../../model/text/text.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { ask } from "../ask/ask.ts";
import { latestOfAll } from "../read/latest.ts";
import { acceptEffect, keepEffect } from "./effects.ts";
import {
  type AmendmentTarget,
  claimedReplacements,
  newAmendment,
  originOf,
  recordAmendments,
  targetOf,
} from "./record.ts";

export interface AskedFinding extends Finding {
  /** The question that puts it to a person. It is absent if there were too many to ask at once. */
  question?: string;
  link?: string;
}

/** An option of a question. One without an effect only reaches the agents' inbox. */
interface Choice {
  text: string;
  effect?: Effect;
}

/** One decision, with all its findings and what a person can do about them. */
interface Matter {
  decision: Decision;
  findings: readonly Finding[];
  target: AmendmentTarget;
  choices: readonly Choice[];
  /** The ids of the records whose words the question may repeat. */
  quoted: readonly string[];
}

/** Questions that a plugin asks are not decisions themselves. This name is reserved for idd. */
const OWNER = "core";
const KEYS = "ABCDEFGH";
const MAX_TITLE_LENGTH = 150;

function acceptChoices({ lifecycle }: DecisionHistory): Choice[] {
  return lifecycle.proposals.map((proposal) => ({
    text: `Do as proposed: ${oneLine(actionPhrase(reportAmendment(proposal)))}`,
    effect: acceptEffect(proposal),
  }));
}

function choicesInForce(history: DecisionHistory, evidence: readonly string[]): Choice[] {
  const settles = history.lifecycle.proposals.map(({ id }) => id);
  return [
    { text: "Keep it: it is right as it is", effect: keepEffect(history, evidence) },
    { text: "Retire it: it no longer applies", effect: { action: "retire", settles } },
    ...acceptChoices(history).filter(({ effect }) => effect!.action !== "retire"),
  ];
}

/** `history` is absent if the decision's own record has ended it, and then no amendment can bring it back. */
function choicesAfterEnd(history: DecisionHistory | undefined, findings: readonly Finding[]): Choice[] {
  const { ending, proposals = [] } = history?.lifecycle ?? {};
  const settles = proposals.map(({ id }) => id);
  const evidence = findings.map((finding) => finding.evidence);
  const choices: Choice[] = [{ text: "Leave it as it is", effect: { action: "decline", settles, evidence } }];
  if (findings.some(({ reason }) => reason === "still-cited")) {
    choices.push({ text: "Have an agent bring the code that cites it up to date" });
  }
  if (ending) {
    choices.push({
      text: "Put it back in force",
      effect: { action: "restore", settles: [ending.id, ...settles] },
    });
  }
  return choices;
}

/** An amendment can be purged by itself, as when only its note must go. */
function quotedIds(decisions: readonly Decision[], { log }: AmendmentTarget): string[] {
  const amendments = log.filter(({ action }) => action !== "ask");
  return [
    ...decisions.flatMap(({ id, question }) => [id, question]),
    ...amendments.flatMap(({ id, successor }) => [id, successor]),
  ].filter((id) => id !== undefined);
}

function matterOf({ amended, index }: DecisionBook, findings: readonly Finding[]): Matter {
  const { id, decision } = findings[0]!;
  const current = amended.historyOf(id);
  const history = current?.recorded.id === id ? current : undefined;
  const choices = history && index.get(id)
    ? choicesInForce(history, findings.map(({ evidence }) => evidence))
    : choicesAfterEnd(history, findings);
  const target = history ? targetOf(history) : { id, log: [] };
  const overturned = amended.wouldBeReplacedBy(id).map(({ recorded }) => recorded.decision);
  const quoted = quotedIds([decision, ...overturned], target);
  return { decision, findings, target, choices: choices.slice(0, MAX_OPTIONS), quoted };
}

function questionFor(
  matter: Matter,
  to: string | undefined,
): QuestionInput {
  const { decision, findings, target, choices, quoted } = matter;
  const { id, title, by, reportedBy, reason, tooLong } = decision;
  const paragraphs = [
    `**${markdownText(`Decision ${shortId(id)}`)}:** ${markdownText(decidedText(decision) || title)}`,
    // A rationale can give away the choice, which must not appear without its note.
    reason && !tooLong && `**Why:** ${markdownText(reason)}`,
    (by || reportedBy) && markdownText(originLine(decision)),
    findings.map(({ detail }) => `- ${markdownText(oneLine(detail))}`).join("\n"),
  ];
  // The same findings give the same question, until somebody does something else about the decision.
  const amendmentIds = target.log.filter(({ action }) => action !== "ask").map((each) => each.id);
  return {
    key: REVIEW_KEY_PREFIX + digestOf(id, findings.map(({ evidence }) => evidence), amendmentIds),
    // Purging any of these records purges this question too.
    data: { decisions: quoted, applied: Object.keys(outcomesOf(matter)) },
    title: `Review: ${clipped(title, MAX_TITLE_LENGTH)}`,
    body: paragraphs.filter(Boolean).join("\n\n"),
    options: choices.map(({ text }) => text),
    to,
  };
}

function outcomesOf({ choices }: Matter): Record<string, Effect> {
  return Object.fromEntries(
    choices.flatMap(({ effect }, position) => effect ? [[KEYS[position], effect]] : []),
  );
}

/** Asks one question for each decision. Asking again adds nothing while the findings stay the same. */
export async function askAboutFindings(
  project: Project,
  caller: Caller,
  findings: readonly Finding[],
): Promise<AskedFinding[]> {
  const book = await openDecisionBook(project, caller);
  // An assumption is an open question already.
  const isAsked = ({ decision }: Finding) => decision.state === "assumed";
  const findingsById = new Map<string, Finding[]>();
  for (const finding of findings.filter((each) => !isAsked(each))) {
    findingsById.set(finding.id, [...findingsById.get(finding.id) ?? [], finding]);
  }
  const matters = [...findingsById.values()].slice(0, MAX_QUESTIONS_PER_ASK).map((each) =>
    matterOf(book, each)
  );
  const leftCount = findingsById.size - matters.length;
  if (leftCount > 0) caller.progress(`${leftCount} more are left to ask once these are answered`);

  const sourceId = ({ question, id }: Decision) => question ?? id;
  const sources = await latestOfAll(project, matters.map(({ decision }) => sourceId(decision)));
  const deciderOf = (decision: Decision) =>
    decision.reworded?.by ?? decision.confirmedBy ?? sources.get(sourceId(decision))?.answeredBy?.user;
  const questions = matters.map((matter) => questionFor(matter, deciderOf(matter.decision)));
  const asked = questions.length === 0 ? [] : await ask(project, caller, questions, { plugin: OWNER });

  const origin = await originOf(project, caller);
  const known = new Set(book.amendments.map(({ question }) => question));
  const amendments = matters.flatMap((matter, position) => {
    const effect: Effect = { action: "ask", question: asked[position]!.id, outcomes: outcomesOf(matter) };
    if (known.has(effect.question)) return [];
    const replacements = claimedReplacements(book.amended, matter.decision.id, origin);
    return [newAmendment(matter.target, effect, origin), ...replacements];
  });
  if (amendments.length > 0) await recordAmendments(project, caller, amendments);

  const askedById = new Map(matters.map(({ decision }, position) => [decision.id, asked[position]!]));
  return findings.map((finding) => {
    const question = askedById.get(finding.id);
    return { ...finding, question: isAsked(finding) ? finding.id : question?.id, link: question?.link };
  });
}
