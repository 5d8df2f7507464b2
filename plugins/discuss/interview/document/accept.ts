// Takes the agent's document (the JSON that it sends to `idd discuss`) into an interview: checks it, and
// works out how the interview's record changes. Whatever the project has already is left out, so that the
// person is not asked again.
//
// A document can bring gray areas (open decisions), candidates (proposed items for the Definition of Done), a
// form (a person's free text as structured data), or a review (changes to the items after
// a decision was corrected).
import { type Markdown, oneLine, Refusal } from "../../../../lib/api.ts";
import type { DodItem } from "../../jdi/dod.ts";
import { normalizeWords } from "../../jdi/markdown_text.ts";
import type { Interview } from "../record.ts";
import type { FormNeed, Need } from "../script/types.ts";
import type { ParsedDocument } from "./parse.ts";
import { offerFor, type Precedents, settlingDecision } from "./precedents.ts";
import { documentProblems } from "./problems.ts";
import { AgentForm, GrayArea, Item, normalizeItem } from "./schema.ts";

/** What the project has settled already. */
export interface ProjectKnowledge extends Precedents {
  /** The items of the Definition of Done that every phase inherits. */
  baseline: readonly DodItem[];
}

function isInBaseline({ text, verify }: Item, baseline: readonly DodItem[]): boolean {
  return baseline.some((item) =>
    normalizeWords(item.text) === normalizeWords(text) || (verify && item.command === verify)
  );
}

/**
 * Returns the items that the baseline does not have, and adds a sentence to `skipped` for each of the others.
 */
function takeItems(given: readonly Item[], { baseline }: ProjectKnowledge, skipped: string[]): Item[] {
  const kept: Item[] = [];
  for (const item of given.map(normalizeItem)) {
    if (isInBaseline(item, baseline)) {
      skipped.push(`"${item.text}" is in the project's baseline, which every phase inherits`);
    } else {
      kept.push(item);
    }
  }
  return kept;
}

/**
 * Leaves out the gray areas that a logged decision settles, and adds a sentence to `skipped` for each. The
 * others are kept, with any earlier answer under the same title offered to the person.
 */
function takeGrayAreas(
  given: readonly GrayArea[],
  known: ProjectKnowledge,
  skipped: string[],
): Partial<Interview> {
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

/** Builds the form to store. `items` and `remove` are the document's own, after they have been normalised. */
function formToStore(
  given: AgentForm,
  need: FormNeed,
  items: Item[] | undefined,
  remove: string[] | undefined,
): AgentForm {
  const form = { ...given };
  if (items) form.items = items;
  if (remove) form.remove = remove;
  // If the person kept an item but added a note, the items made from that note replace the kept one.
  if (need.action === "keep" && items?.length) form.remove = [...remove ?? [], need.item!.text];
  return form;
}

/**
 * Returns the changes to the interview's record, and a sentence for each thing that was left out. Throws one
 * error that lists all problems if the document is invalid, or does not fit `need`, which is what the
 * interview waits for.
 */
export function acceptDocument(
  parsed: ParsedDocument,
  interview: Interview,
  need: Need | undefined,
  known: ProjectKnowledge,
  markdown: Markdown,
): { change: Partial<Interview>; skipped: string[] } {
  const problems = documentProblems(parsed, interview, need, markdown);
  if (problems.length > 0) {
    const hint = `\`idd discuss ${interview.phase}\` says what is needed now.`;
    throw new Refusal(problems, { code: "invalid-input", hint });
  }
  const { grayAreas, constraints = [], candidates, for: needId, ...form } = parsed.document;
  const change: Partial<Interview> = {};
  const skipped: string[] = [];
  if (grayAreas) Object.assign(change, takeGrayAreas(grayAreas, known, skipped), { constraints });
  if (candidates) change.candidates = takeItems(candidates, known, skipped);

  const metNeed = needId !== undefined && need && "id" in need ? need : undefined;
  const items = form.items && takeItems(form.items, known, skipped);
  const remove = form.remove?.map(oneLine);
  if (metNeed?.kind === "review") {
    const review = {
      decisions: metNeed.decisions,
      round: metNeed.round,
      remove: remove ?? [],
      items: items ?? [],
    };
    change.reviews = [...interview.reviews ?? [], review];
  } else if (metNeed) {
    change.forms = { ...interview.forms, [metNeed.id]: formToStore(form, metNeed, items, remove) };
  }

  // References, todos and notes that came from one of this interview's answers stay in that answer's form, so
  // that they disappear if the answer is corrected. All others belong to the interview as a whole.
  const belongToAnswer = metNeed !== undefined && metNeed.kind !== "review" && !metNeed.isEarlier;
  if (!belongToAnswer) {
    for (const list of ["refs", "todos", "notes"] as const) {
      change[list] = [...interview[list], ...form[list] ?? []];
    }
  }
  return { change, skipped };
}
