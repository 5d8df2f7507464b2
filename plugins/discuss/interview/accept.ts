// Checks the agent's document against where the interview stands, and gives what it adds.
import { type Markdown, oneLine, Refusal } from "../../../lib/api.ts";
import type { DodItem } from "../jdi/dod.ts";
import { wordsOf } from "../jdi/text.ts";
import { criteriaIn } from "./brief.ts";
import {
  checkProblem,
  commandIn,
  type Document,
  type GrayArea,
  type Item,
  KEYS,
  MOST_CANDIDATES,
  MOST_DECISIONS,
  MOST_ITEMS,
} from "./document.ts";
import { offerFor, type Precedents, settlingDecision } from "./precedents.ts";
import type { Reading } from "./reading.ts";
import type { Interview } from "./record.ts";
import type { Need } from "./steps.ts";
import { vagueness } from "./vague.ts";

/** What the project has settled already. */
export interface Known extends Precedents {
  baseline: readonly DodItem[];
}

/** A brief's own criteria are never squeezed out. */
export function mostCandidates({ brief = "" }: Pick<Interview, "brief">, markdown: Markdown): number {
  return Math.min(MOST_ITEMS, Math.max(MOST_CANDIDATES, criteriaIn(brief, markdown).length));
}

function openingProblems(
  { grayAreas, constraints, candidates, for: id }: Document,
  interview: Interview,
  markdown: Markdown,
): string[] {
  const problems: string[] = [];
  const given = (member: string) => `${member} has been given already; --abandon ends this interview`;
  if (interview.grayAreas !== undefined) {
    if (grayAreas) problems.push(given("grayAreas"));
    if (constraints) problems.push("constraints must come with grayAreas, which has been given already");
  } else if (grayAreas === undefined && id === undefined) {
    problems.push("grayAreas is missing; give [] if nothing is open");
  }
  if (constraints && interview.brief === undefined) problems.push("constraints needs --brief");
  if ((grayAreas?.length ?? 0) + (constraints?.length ?? 0) > MOST_DECISIONS) {
    problems.push(`grayAreas and constraints must hold at most ${MOST_DECISIONS} together; split the phase`);
  }
  grayAreas?.forEach(({ title, options, recommended }, index) => {
    const member = `grayAreas[${index}]`;
    if (recommended === undefined && interview.auto) {
      problems.push(`${member}.recommended is missing; --auto takes it`);
    }
    if (recommended && options.length > 1 && KEYS.indexOf(recommended) >= options.length) {
      problems.push(`${member}.recommended names no option`);
    }
    if (grayAreas.findIndex((other) => wordsOf(other.title) === wordsOf(title)) < index) {
      problems.push(`${member}.title repeats an earlier one`);
    }
  });
  if (candidates && interview.candidates) problems.push(given("candidates"));
  const most = mostCandidates(interview, markdown);
  if (candidates && candidates.length > most) {
    problems.push(`candidates must hold at most ${most}; the person can add more later`);
  }
  return problems;
}

/** The agent's own items must have a check. A person's words may be vague: they are then asked what to do. */
function itemProblems(
  member: string,
  items: readonly Item[],
  needsCheck: boolean,
  refusesVague: boolean,
): string[] {
  return items.map(tidy).flatMap((item, index, all) => {
    const name = `${member}[${index}]`;
    const reason = vagueness(item);
    const problem = checkProblem(item, needsCheck);
    const repeats = all.findIndex(({ text }) => text === item.text) < index;
    const isVague = refusesVague && reason;
    return [
      ...problem ? [`${name} ${problem}`] : isVague ? [`${name} is not measurable: ${reason}`] : [],
      ...repeats ? [`${name}.text repeats an earlier one`] : [],
    ];
  });
}

function formProblems(document: Document, interview: Interview, need: Need | undefined): string[] {
  const present = (...members: (keyof Document)[]) =>
    members.filter((member) => document[member] !== undefined);
  if (document.for === undefined) {
    return present("decision", "items", "remove", "stop").map((member) => `${member} needs for`);
  }
  if (need === undefined || !("id" in need) || need.id !== document.for) {
    const isTaken = Object.hasOwn(interview.forms, document.for);
    return [
      `for names ${isTaken ? "words that are in form already" : "no words or review that waits for you"}`,
    ];
  }
  const misfits = {
    decision: present("items", "remove"),
    items: present("decision"),
    review: present("decision", "stop"),
  };
  const takes = need.kind === "review" ? "a review takes items and remove" : `these words take ${need.kind}`;
  const problems = misfits[need.kind].map((member) => `${member} does not fit here; ${takes}`);
  if (need.kind === "decision") return problems;
  document.remove?.forEach((text, index) => {
    if (!need.listed!.includes(oneLine(text))) {
      problems.push(`remove[${index}] is not the text of a listed item`);
    }
  });
  if (need.kind === "review") return problems;
  const isElsewhere = need.words !== "" &&
    (document.todos?.length || document.remove?.length || document.stop);
  if (need.wanted && !document.items?.length && !isElsewhere) {
    problems.push("items must hold the item that the person asked for");
  }
  return problems;
}

function tidy({ text, verify, evidence }: Item): Item {
  return { text: oneLine(text), verify: commandIn(verify), evidence };
}

function isInBaseline({ text, verify }: Item, baseline: Known["baseline"]): boolean {
  return baseline.some((item) => wordsOf(item.text) === wordsOf(text) || (verify && item.command === verify));
}

/** Leaves out what the log settles, and offers the earlier answers that may or may not hold here. */
function takeGrayAreas(given: readonly GrayArea[], known: Known, skipped: string[]): Partial<Interview> {
  const grayAreas: GrayArea[] = [];
  const cited: string[] = [];
  const offers: Interview["offers"] = {};
  for (const area of given) {
    const decision = settlingDecision(area, known);
    if (decision !== undefined) {
      cited.push(decision.id);
      skipped.push(`"${oneLine(area.title)}" is decided by ${decision.id}`);
      continue;
    }
    const offer = offerFor(area, known);
    grayAreas.push(offer?.area ?? area);
    if (offer) offers[`decision-${grayAreas.length}`] = { remark: offer.remark, question: offer.question };
  }
  return { grayAreas, cited, offers };
}

/** `skipped` names what was left out because the project has it already. */
export function accept(
  { document, faults }: Reading,
  interview: Interview,
  need: Need | undefined,
  known: Known,
  markdown: Markdown,
): { change: Partial<Interview>; skipped: string[] } {
  const memberOf = (problem: string) => problem.split(" ", 1)[0];
  const named = new Set(faults.map(memberOf));
  const isReview = need?.kind === "review";
  const misfits = [
    ...openingProblems(document, interview, markdown),
    ...itemProblems("candidates", document.candidates ?? [], true, interview.auto),
    ...itemProblems("items", document.items ?? [], isReview, isReview),
    ...formProblems(document, interview, need),
  ];
  const problems = [...faults, ...misfits.filter((misfit) => !named.has(memberOf(misfit)))];
  if (problems.length > 0) {
    const hint = `\`idd discuss ${interview.phase}\` says what is needed now.`;
    throw new Refusal(problems, { code: "invalid-input", hint });
  }
  const { grayAreas, constraints = [], candidates, for: id, ...form } = document;
  const change: Partial<Interview> = {};
  const skipped: string[] = [];
  const beyondBaseline = (items: readonly Item[]) =>
    items.map(tidy).filter((item) => {
      if (!isInBaseline(item, known.baseline)) return true;
      skipped.push(`"${item.text}" is in the project's baseline, which every phase inherits`);
    });

  if (grayAreas) Object.assign(change, takeGrayAreas(grayAreas, known, skipped), { constraints });
  if (candidates) change.candidates = beyondBaseline(candidates);
  const waiting = id !== undefined && need && "id" in need ? need : undefined;
  const items = form.items && beyondBaseline(form.items);
  const remove = form.remove?.map(oneLine);
  if (waiting?.kind === "review") {
    const { decisions, round } = waiting;
    change.reviews = [...interview.reviews ?? [], {
      decisions,
      round,
      remove: remove ?? [],
      items: items ?? [],
    }];
  } else if (waiting) {
    // What a note makes of a kept item stands in that item's place.
    const replaced = waiting.action === "keep" && items?.length
      ? { remove: [...remove ?? [], waiting.item!.text] }
      : {};
    change.forms = {
      ...interview.forms,
      [waiting.id]: { ...form, ...items && { items }, ...remove && { remove }, ...replaced },
    };
  }
  // Remarks that come with this interview's own words fall away with those words, if they are corrected.
  if (waiting === undefined || waiting.kind === "review" || waiting.isEarlier) {
    for (const list of ["refs", "todos", "notes"] as const) {
      change[list] = [...interview[list], ...form[list] ?? []];
    }
  }
  return { change, skipped };
}
