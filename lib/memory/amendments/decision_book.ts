// Opens a repository's decisions together with their amendments, and finds one from the id that a user typed.
import type { Amendment } from "../../model/amendments/amendment.ts";
import { Refusal } from "../../errors.ts";
import { oneLine } from "../../model/text/text.ts";
import type { Caller } from "../../project/caller.ts";
import { onlyMatch, QuestionnaireReader } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import type { Decision } from "../decisions/decision.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import { updateDecisionIndex } from "../index/update.ts";
import { AmendedDecisions, type DecisionHistory } from "./amended_decisions.ts";
import { readAmendments } from "./read_amendments.ts";

export interface DecisionBook {
  /** The decisions in force. */
  index: DecisionIndex;
  /** The decisions as their own records have them, without amendments. */
  recorded: DecisionIndex;
  amendments: readonly Amendment[];
  amended: AmendedDecisions;
}

/** It does not use the network. */
export async function openDecisionBook(project: Project, caller: Caller): Promise<DecisionBook> {
  const reader = new QuestionnaireReader(project);
  const { index, recorded } = await updateDecisionIndex(project, reader, caller);
  const amendments = await readAmendments(await reader.all());
  return { index, recorded, amendments, amended: new AmendedDecisions(recorded, amendments) };
}

/** Returns the decision with this whole id, or the record that was made from that answer. It may have `ended`. */
export async function amendedDecision(
  project: Project,
  caller: Caller,
  id: string,
): Promise<Decision | undefined> {
  const { amended } = await openDecisionBook(project, caller);
  const history = amended.historyOf(id);
  const decision = history && amended.decisionOf(history);
  return decision?.id === id || decision?.question === id ? decision : undefined;
}

/** Returns the number in a name such as `7`, `ADR-007` or `0007-use-dns`. */
function adrNumber(name: string): number | undefined {
  const digits = /^(?:adr\W{0,2})?(\d+)(?:\W|$)/.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The ways to name a decision, the most exact first. Both `typed` and `id` are in lower case. */
const MATCHERS: readonly ((typed: string, id: string, decision: Decision) => boolean)[] = [
  (typed, id, { kind }) => typed === id || typed === `${kind}:${id}`,
  // The digest and the hooks cut a very long id short.
  (typed, id) => typed.endsWith("…") && id.startsWith(typed.slice(0, -1)),
  // An ADR's id is its file's name, with folders in front if that is not unique.
  (typed, id) => `/${id}-`.includes(`/${typed.replace(/\.(md|mdx|markdown)$/, "")}-`),
  (typed, id) =>
    /^(adr\W{0,2})?\d{1,5}$/.test(typed) && adrNumber(id.split("/").at(-1)!) === adrNumber(typed),
  (typed, id, { question = "" }) =>
    /[0-9a-f]{4}$/.test(typed) &&
    [id, id.split("-").at(-1)!, question].some((name) => name.startsWith(typed)),
];

/** Returns the one of these decisions that the user means, if any. It refuses an id that could mean several. */
export function matchDecision(decisions: readonly Decision[], given: string): Decision | undefined {
  const typed = given.trim().toLowerCase();
  for (const matches of MATCHERS) {
    const found = decisions.filter((decision) => matches(typed, decision.id.toLowerCase(), decision));
    if (onlyMatch(new Map(found.map(({ id, title }) => [id, title])), given) !== undefined) return found[0];
  }
  return undefined;
}

/** Finds a decision that is in force, or that an amendment has ended. It refuses unless exactly one matches. */
export function findDecision({ recorded, amended }: DecisionBook, given: string): DecisionHistory {
  for (const id of [given, given.replace(/^[a-z-]+:/, "")]) {
    const history = amended.historyOf(id);
    // The id of an answer that has been corrected leads to the new answer, which the caller may not have seen.
    if (history?.recorded.id === id || history?.recorded.decision.question === id) return history;
  }
  const found = matchDecision(recorded.all(), given);
  if (found !== undefined) return amended.historyOf(found.id)!;
  throw new Refusal(`no decision in force has the id ${oneLine(given)}`, {
    code: "unknown-id",
    hint: "It may have been corrected or replaced. Run `idd why` for the ids.",
  });
}
