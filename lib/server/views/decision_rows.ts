// Arranges decisions for the page's Decisions view: the rows, and the folders by which they can be browsed.
import type { PlacedDecision } from "../../memory/decisions/by_folder.ts";
import { type Decision, isUnconfirmed } from "../../memory/decisions/decision.ts";
import type { ListedDecision } from "../../memory/decisions/why.ts";
import { decidedText } from "../../memory/decisions/render.ts";
import { proseOf } from "../../model/markdown/text.ts";
import { outcomeRow, reportedByText, TOO_LONG } from "../../model/records/decision_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { clipped } from "../../model/text/text.ts";
import type { DecisionRow, EarlierDecision, FolderCount, Row } from "../protocol.ts";
import { entryId } from "./entries.ts";

const TITLE_LENGTH = 200;

/** Returns the id of the item that shows a decision. A standing note is a thought. */
export function itemIdOf({ kind, id }: Pick<Decision, "kind" | "id">): string {
  return kind === "note" ? id : entryId({ kind, id });
}

function excerptOf(decision: Decision): string {
  const { kind, answer, note, reason = "", tooLong, verbatim } = decision;
  if (tooLong) return TOO_LONG;
  if (!answer && !note) return reason && `Why: ${proseOf(reason)}`;
  // A plugin's text is Markdown, unless it repeats what a person typed.
  const isMarkdown = answer && kind !== "question" && !verbatim;
  return outcomeRow({ answer: isMarkdown ? proseOf(answer) : answer, note, verbatim });
}

function statusOf(decision: Decision): string | undefined {
  if (decision.ended) return decision.ended.action === "retire" ? "retired" : "replaced";
  if (decision.state === "disputed") return "disputed";
  return isUnconfirmed(decision) ? "unconfirmed" : undefined;
}

/** Returns what a row says of a decision: what was decided, by whom, when, and whether a person has agreed. */
export function decisionRow(decision: Decision): DecisionRow {
  const { title, time, by, reportedBy, proposals } = decision;
  return {
    id: itemIdOf(decision),
    title: clipped(title, TITLE_LENGTH),
    excerpt: excerptOf(decision),
    time,
    status: statusOf(decision),
    decidedBy: reportedBy ? reportedByText(reportedBy) : by,
    hasProposal: proposals && true,
  };
}

/** Returns an item's row as a list of decisions shows it. Whether an agent has picked it up does not matter there. */
export function asDecisionRow(row: Row, decision: ListedDecision): Row {
  const isRelated = decision.relation === "related" || undefined;
  if (decision.state === "open") return { ...row, isRelated };
  return { ...row, ...decisionRow(decision), isRelated, pickup: undefined };
}

/** Returns a decision's title, choice and note in one line. */
export function decisionSentence(decision: Decision): string {
  const outcome = decidedText(decision);
  return outcome === "" ? decision.title : `${decision.title} -> ${outcome}`;
}

export function earlierDecision(decision: Decision): EarlierDecision {
  const citation = `As decided in ${shortId(decision.id)}: ${decisionSentence(decision)}`;
  return { ...decisionRow(decision), answer: decision.answer, citation };
}

function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** Returns the decisions that have files in a folder, or all of them. An open question is not a decision. */
export function decisionsIn(decisions: readonly PlacedDecision[], folder: string): PlacedDecision[] {
  return decisions
    .filter(({ state }) => state !== "open")
    .filter(({ folders }) => folder === "" || folders.some((each) => isWithin(each, folder)));
}

/** Counts the decisions in each folder that is directly inside `parent`. */
export function subfolderCounts(decisions: readonly PlacedDecision[], parent: string): FolderCount[] {
  const prefix = parent === "" ? "" : `${parent}/`;
  const counts = new Map<string, number>();
  for (const { folders } of decisions) {
    const inside = folders.filter((folder) => folder !== "" && folder.startsWith(prefix));
    for (const name of new Set(inside.map((folder) => folder.slice(prefix.length).split("/", 1)[0]!))) {
      counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }
  return [...counts.keys()].sort().map((name) => ({ name, count: counts.get(name)! }));
}
