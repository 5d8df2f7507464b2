// Checks that the agent's document (the JSON that it sends to `idd discuss`) fits the state of the interview.
// These are the checks that a schema cannot make. Each problem is a sentence that starts with the member it
// is about.
//
// Gray areas are open decisions, and candidates are proposed items for the Definition of Done. A document
// with `for` is a response to the interview's current need: a person's free text to structure, or a list of
// items to review.
import { type Markdown, oneLine } from "../../../../lib/api.ts";
import { normalizeWords } from "../../jdi/markdown_text.ts";
import { criteriaIn } from "../brief.ts";
import type { Interview } from "../record.ts";
import type { FormNeed, Need, ReviewNeed } from "../script/types.ts";
import { whyUnmeasurable } from "../unmeasurable.ts";
import type { ParsedDocument } from "./parse.ts";
import {
  checkProblem,
  Document,
  GrayArea,
  Item,
  MAX_CANDIDATES,
  MAX_DECISIONS,
  MAX_ITEMS,
  normalizeItem,
  OPTION_KEYS,
} from "./schema.ts";

/**
 * Returns how many candidates the agent may propose. The limit grows so that all of a brief's criteria fit.
 */
export function maxCandidates({ brief = "" }: Pick<Interview, "brief">, markdown: Markdown): number {
  return Math.min(MAX_ITEMS, Math.max(MAX_CANDIDATES, criteriaIn(brief, markdown).length));
}

function alreadyGiven(member: string): string {
  return `${member} has been given already; --abandon ends this interview`;
}

/** Gray areas and constraints come once, together, in the interview's first document. */
function openingProblems(document: Document, interview: Interview): string[] {
  const { grayAreas, constraints } = document;
  const problems: string[] = [];
  if (interview.grayAreas !== undefined) {
    if (grayAreas) problems.push(alreadyGiven("grayAreas"));
    if (constraints) problems.push("constraints must come with grayAreas, which has been given already");
  } else if (grayAreas === undefined && document.for === undefined) {
    problems.push("grayAreas is missing; give [] if nothing is open");
  }
  if (constraints && interview.brief === undefined) problems.push("constraints needs --brief");
  if ((grayAreas?.length ?? 0) + (constraints?.length ?? 0) > MAX_DECISIONS) {
    problems.push(`grayAreas and constraints must hold at most ${MAX_DECISIONS} together; split the phase`);
  }
  return problems;
}

function grayAreaProblems(grayAreas: readonly GrayArea[], interview: Interview): string[] {
  const problems: string[] = [];
  const titles = grayAreas.map(({ title }) => normalizeWords(title));
  for (const [index, { options, recommended }] of grayAreas.entries()) {
    const member = `grayAreas[${index}]`;
    if (recommended === undefined && interview.auto) {
      problems.push(`${member}.recommended is missing; --auto takes it`);
    }
    if (recommended && options.length > 1 && OPTION_KEYS.indexOf(recommended) >= options.length) {
      problems.push(`${member}.recommended names no option`);
    }
    if (titles.indexOf(titles[index]!) < index) problems.push(`${member}.title repeats an earlier one`);
  }
  return problems;
}

function candidateListProblems({ candidates }: Document, interview: Interview, markdown: Markdown): string[] {
  if (candidates === undefined) return [];
  const problems: string[] = [];
  if (interview.candidates) problems.push(alreadyGiven("candidates"));
  const limit = maxCandidates(interview, markdown);
  if (candidates.length > limit) {
    problems.push(`candidates must hold at most ${limit}; the person can add more later`);
  }
  return problems;
}

/**
 * An item that the agent proposes needs a check. An item made from a person's words may lack one or be vague,
 * because the person is then asked what to do with it.
 */
function itemProblems(
  member: string,
  given: readonly Item[],
  { needsCheck, mustBeMeasurable }: { needsCheck: boolean; mustBeMeasurable: boolean },
): string[] {
  const items = given.map(normalizeItem);
  const problems: string[] = [];
  for (const [index, item] of items.entries()) {
    const name = `${member}[${index}]`;
    const problem = checkProblem(item, needsCheck);
    const reason = whyUnmeasurable(item);
    if (problem) problems.push(`${name} ${problem}`);
    else if (mustBeMeasurable && reason) problems.push(`${name} is not measurable: ${reason}`);
    const isRepeat = items.findIndex(({ text }) => text === item.text) < index;
    if (isRepeat) problems.push(`${name}.text repeats an earlier one`);
  }
  return problems;
}

/** The members that a response to each kind of need must not have. */
const FORBIDDEN_MEMBERS: Record<(FormNeed | ReviewNeed)["kind"], (keyof Document)[]> = {
  decision: ["items", "remove"],
  items: ["decision"],
  review: ["decision", "stop"],
};

/** Checks that `for` names the interview's current need, and that the other members suit that need. */
function responseProblems(document: Document, interview: Interview, need: Need | undefined): string[] {
  const present = (members: (keyof Document)[]) => members.filter((member) => document[member] !== undefined);
  if (document.for === undefined) {
    return present(["decision", "items", "remove", "stop"]).map((member) =>
      `${member} can be given only together with "for"`
    );
  }
  if (need === undefined || !("id" in need) || need.id !== document.for) {
    if (Object.hasOwn(interview.forms, document.for)) {
      return ["for names an answer that you have already structured"];
    }
    return ["for names no answer or review that is waiting for you"];
  }

  const expected = need.kind === "review"
    ? "a review takes items and remove"
    : `this answer takes ${need.kind}`;
  const problems = present(FORBIDDEN_MEMBERS[need.kind]).map((member) =>
    `${member} does not fit here; ${expected}`
  );
  if (need.kind === "decision") return problems;
  for (const [index, text] of (document.remove ?? []).entries()) {
    if (!need.listed!.includes(oneLine(text))) {
      problems.push(`remove[${index}] is not the text of a listed item`);
    }
  }
  if (need.kind === "review") return problems;

  // The person chose to add or change an item, but their note may turn out to ask for something else.
  const noteAsksForOther = need.words !== "" &&
    (document.todos?.length || document.remove?.length || document.stop);
  if (need.expectsItem && !document.items?.length && !noteAsksForOther) {
    problems.push("items must hold the item that the person asked for");
  }
  return problems;
}

/**
 * Lists the schema's problems and then this file's. A member that breaks the schema is not reported twice.
 */
export function documentProblems(
  { document, schemaProblems }: ParsedDocument,
  interview: Interview,
  need: Need | undefined,
  markdown: Markdown,
): string[] {
  const isReview = need?.kind === "review";
  const stateProblems = [
    ...openingProblems(document, interview),
    ...grayAreaProblems(document.grayAreas ?? [], interview),
    ...candidateListProblems(document, interview, markdown),
    ...itemProblems("candidates", document.candidates ?? [], {
      needsCheck: true,
      mustBeMeasurable: interview.auto,
    }),
    ...itemProblems("items", document.items ?? [], { needsCheck: isReview, mustBeMeasurable: isReview }),
    ...responseProblems(document, interview, need),
  ];
  const memberOf = (problem: string) => problem.split(" ", 1)[0];
  const reportedMembers = new Set(schemaProblems.map(memberOf));
  return [...schemaProblems, ...stateProblems.filter((problem) => !reportedMembers.has(memberOf(problem)))];
}
