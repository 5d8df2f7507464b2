// Makes amendments in the caller's name, and stores them.
import type { AmendedDecisions, DecisionHistory } from "../../memory/amendments/amended_decisions.ts";
import { type Amendment, AMENDMENTS, type Effect } from "../../model/amendments/amendment.ts";
import { authorOf, personOf } from "../../project/authors.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import type { Publication } from "../../sync/publish.ts";
import { updateCollection } from "../collections.ts";

/** Who makes an amendment, and when. */
export type Origin = Pick<Amendment, "from" | "by" | "time">;

export async function originOf({ store }: Project, caller: Caller): Promise<Origin> {
  const { actor } = caller;
  // The branch that is checked out has nothing to do with the decision, so it is not recorded.
  const project = { store, codeBranch: undefined };
  const time = caller.now().toISOString();
  if (actor.kind === "person") return { from: "person", by: await personOf(project, caller), time };
  const author = await authorOf(project, caller);
  return { from: "agent", by: { ...author, tool: actor.name ?? author.tool }, time };
}

/** What an amendment is about. `log` holds the amendments that its author knew of. */
export interface AmendmentTarget {
  id: string;
  question?: string;
  log: readonly Amendment[];
}

export function targetOf({ recorded, log }: DecisionHistory): AmendmentTarget {
  return { id: recorded.id, question: recorded.decision.question, log };
}

export function newAmendment(
  { id, question, log }: AmendmentTarget,
  effect: Effect,
  origin: Origin,
): Amendment {
  return {
    id: crypto.randomUUID().slice(-12),
    decision: id,
    source: question,
    ...effect,
    settles: effect.settles?.length ? effect.settles : undefined,
    ...origin,
    saw: log.map((each) => each.id),
  };
}

/** Stores the amendments in one commit, and publishes whatever the clone has queued. */
export function recordAmendments(
  project: Project,
  caller: Caller,
  amendments: readonly Amendment[],
): Promise<Publication> {
  const added = amendments.map((amendment) => ({ ...amendment }));
  return updateCollection(
    project,
    caller,
    AMENDMENTS,
    ({ records }) => ({ records: [...records, ...added] }),
  );
}

/** Proposes the replacements that a decision's own record claims. They take effect when a person confirms it. */
export function claimedReplacements(
  amended: AmendedDecisions,
  successor: string,
  origin: Origin,
): Amendment[] {
  const effect: Effect = { action: "replace", successor, proposed: true, awaitsSuccessor: true };
  return amended.claimedBy(successor).map((history) => newAmendment(targetOf(history), effect, origin));
}
