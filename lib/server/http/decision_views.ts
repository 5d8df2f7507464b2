// Reads decisions for the page: the rows of the Decisions view and of its Review list, what an item's pane adds about
// its decision, and the earlier decisions beside an open question. Every read goes through the visitor's permission.
import { Hono } from "hono";
import { Refusal } from "../../errors.ts";
import type { Decision } from "../../memory/decisions/decision.ts";
import type { WhySubject } from "../../memory/decisions/why.ts";
import type { Finding } from "../../memory/review/finding.ts";
import type { Questions } from "../../registry/types.ts";
import type { Visit } from "../auth/visit.ts";
import type { DecisionDetail, FolderCount, ItemDetail, ReviewRow } from "../protocol.ts";
import type { ServedRepository } from "../repositories/served_repository.ts";
import {
  decisionRow,
  decisionSentence,
  decisionsIn,
  earlierDecision,
  itemIdOf,
  subfolderCounts,
} from "../views/decision_rows.ts";
import { byUrgency } from "../views/entries.ts";
import type { Overview } from "../views/overview.ts";
import type { Match } from "../views/search.ts";
import type { VisitEnv } from "./requests.ts";

/** Returns undefined if the repository's decisions may not be read now, or if the read is refused. */
async function readDecisions<Result>(
  visit: Visit,
  repository: ServedRepository,
  read: (questions: Questions) => Promise<Result>,
): Promise<Result | undefined> {
  const clone = repository.clones[0]!;
  // Decisions are read from every branch, and one that is withheld may still hold purged records.
  if (clone.contents.withheld.length > 0 || clone.contents.sources.length === 0) return undefined;
  try {
    return await visit.enter({ repository, clone }, "read", ({ questions }) => read(questions));
  } catch (error) {
    // A path or a branch that is half typed, or that is another repository's, simply has no decisions.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function matchesOf(overview: Overview, decisions: readonly Decision[]): Match[] {
  return decisions.flatMap((decision) => {
    const itemKey = overview.keyOf(itemIdOf(decision));
    return itemKey === undefined ? [] : [{ overview, itemKey, decision }];
  });
}

/** Returns the decisions in force about the subject of a `why:` search, in the order of `idd why`. */
export async function decisionsAbout(
  visit: Visit,
  chosen: readonly ServedRepository[],
  subject: WhySubject,
): Promise<Match[]> {
  const matches: Match[][] = [];
  for (const repository of chosen) {
    const decisions = await readDecisions(visit, repository, (questions) => questions.why(subject));
    matches.push(matchesOf(await repository.overview(), decisions ?? []));
  }
  return matches.flat();
}

/** Returns the decisions in force in a folder, the newest first, and the folders in it that have any. */
export async function decisionsInFolder(
  visit: Visit,
  chosen: readonly ServedRepository[],
  folder: string,
): Promise<{ matches: Match[]; folders: FolderCount[] }> {
  const lists = await Promise.all(chosen.map(async (repository) => {
    const all = await readDecisions(visit, repository, (questions) => questions.decisionsByFolder());
    const decisions = decisionsIn(all ?? [], folder);
    return { decisions, matches: matchesOf(await repository.overview(), decisions) };
  }));
  // What agents have only assumed comes after what is decided.
  const isAssumed = ({ decision }: Match) => Number(decision!.state === "assumed");
  const timeOf = ({ decision }: Match) => Date.parse(decision!.time ?? "") || 0;
  return {
    matches: lists.flatMap(({ matches }) => matches).sort((a, b) =>
      isAssumed(a) - isAssumed(b) || timeOf(b) - timeOf(a)
    ),
    folders: subfolderCounts(lists.flatMap(({ decisions }) => decisions), folder),
  };
}

/** Returns the decisions that were retired or replaced, by an amendment or as their ledger entry itself says. */
export async function endedDecisions(visit: Visit, chosen: readonly ServedRepository[]): Promise<Match[]> {
  const matches: Match[][] = [];
  for (const repository of chosen) {
    const overview = await repository.overview();
    const amended = await readDecisions(visit, repository, (questions) => questions.amended()) ?? [];
    const endedInLedger = overview.live("records:decision").filter((entry) =>
      entry.kind === "record" && !entry.listing.stands
    );
    matches.push(matchesOf(overview, amended.filter(({ ended }) => ended)));
    matches.push(endedInLedger.map((itemKey) => ({ overview, itemKey })));
  }
  return matches.flat().sort((a, b) => byUrgency(a.itemKey, b.itemKey));
}

async function detailOf(questions: Questions, id: string): Promise<DecisionDetail | undefined> {
  const decision = await questions.decision(id);
  if (decision === undefined) return undefined;
  const successors: Record<string, string> = {};
  for (const { successor: successorId } of decision.proposals ?? []) {
    const successor = successorId && await questions.decision(successorId);
    if (successor) successors[successorId] = decisionSentence(successor);
  }
  return { ...decision, saw: decision.amendments ?? [], successors };
}

/** Adds its decision to an item that is one: an answered question, or a plugin's record. */
export async function withDecision(visit: Visit, item: ItemDetail): Promise<ItemDetail> {
  const id = item.state === "answered" ? item.id : item.recordId;
  if (id === undefined) return item;
  const repository = (await visit.visible()).find(({ name }) => name === (item.repo ?? name))!;
  const decision = await readDecisions(visit, repository, (questions) => detailOf(questions, id));
  if (decision === undefined || (item.recordId !== undefined && decision.kind !== item.kind)) return item;
  return { ...item, decision, status: decisionRow(decision).status ?? item.status };
}

/** Makes one row of all the findings about each decision. */
function reviewRows(findings: readonly Finding[]): ReviewRow[] {
  const rowById = new Map<string, ReviewRow>();
  for (const { id, decision, detail } of findings) {
    const reasons = [...rowById.get(id)?.reasons ?? [], detail];
    rowById.set(id, { ...decisionRow(decision), decisionId: id, saw: decision.amendments ?? [], reasons });
  }
  return [...rowById.values()];
}

export const decisionViewRoutes: Hono<VisitEnv> = new Hono<VisitEnv>();

decisionViewRoutes.get("/review-list", async (c) => {
  const { visit } = c.var;
  const lists = await Promise.all((await visit.chosen()).map(async (repository) => {
    const findings = await readDecisions(visit, repository, (questions) => questions.review());
    const place = { repo: repository.name || undefined, isReadOnly: visit.isReadOnly(repository) };
    return reviewRows(findings ?? []).map((row) => ({ ...row, ...place }));
  }));
  return c.json({ rows: lists.flat() });
});

decisionViewRoutes.get("/earlier", async (c) => {
  const id = c.req.query("id") ?? "";
  const decisions = await c.var.visit.read({ id }, ({ questions }) => questions.closestDecisions(id));
  return c.json({ earlier: decisions.map(earlierDecision) });
});
