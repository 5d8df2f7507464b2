// Finds the decisions that need a person's look, for `idd review` and the page. Nothing expires by itself: a finding
// only gives a reason to look. Each one has a hash of its evidence, and is silent once a person has kept it.
import { disputeText, proposalText, reportAmendment } from "../../model/amendments/amendment_text.ts";
import { digestOf } from "../../model/records/ids.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { type DecisionBook, matchDecision, openDecisionBook } from "../amendments/decision_book.ts";
import { type Decision, isUnconfirmed, newestFirst } from "../decisions/decision.ts";
import { findFilesGone } from "./files_gone.ts";
import type { Finding, Observation } from "./finding.ts";
import { findNeverMerged } from "./never_merged.ts";
import { findStillCited } from "./still_cited.ts";

const EVIDENCE_LENGTH = 16;

/** Lists the proposals and disputes that wait for a person. A proposal can be about a decision that has ended. */
function findOpenMatters({ amended }: DecisionBook): Observation[] {
  return amended.histories().flatMap((history) => {
    const decision = amended.decisionOf(history);
    const proposals = history.lifecycle.proposals.map((proposal): Observation => (
      { decision, reason: "proposed", detail: proposalText(reportAmendment(proposal)), facts: proposal.id }
    ));
    const disputes = history.lifecycle.disputes.map((dispute): Observation => (
      { decision, reason: "disputed", detail: disputeText(reportAmendment(dispute)), facts: dispute.id }
    ));
    return [...proposals, ...disputes];
  });
}

function findUnconfirmed({ amended }: DecisionBook, decisions: readonly Decision[]): Observation[] {
  return decisions.filter(isUnconfirmed).map((decision) => {
    const overturned = amended.wouldBeReplacedBy(decision.id).map(({ recorded }) =>
      `"${recorded.decision.title}"`
    );
    const consequence = overturned.length === 0 ? "" : `; keeping it replaces ${overturned.join(" and ")}`;
    const facts = [decision.title, decision.answer, decision.note];
    return { decision, reason: "unconfirmed", detail: `No person has agreed to it${consequence}`, facts };
  });
}

function toFinding({ decision, reason, detail, facts }: Observation): Finding {
  const { id, title } = decision;
  return {
    id,
    title,
    reason,
    detail,
    decision,
    evidence: digestOf(id, reason, facts).slice(0, EVIDENCE_LENGTH),
  };
}

/** Returns a finding for each reason that a decision has. Without a checkout, only the records can give reasons. */
export async function findingsIn(book: DecisionBook, project: Project, caller: Caller): Promise<Finding[]> {
  const inForce = book.index.all().filter(({ kind, state }) => kind !== "note" && state !== "open");
  const decisions = newestFirst(inForce);
  const observations = [...findOpenMatters(book), ...findUnconfirmed(book, decisions)];
  const { checkout } = project;
  if (checkout?.top !== undefined) {
    const nowMs = caller.now().getTime();
    const fromCode = await Promise.all([
      findFilesGone(project, book.index, decisions, nowMs),
      findNeverMerged(checkout, decisions, nowMs),
      findStillCited(project, caller, book),
    ]);
    observations.push(...fromCode.flat());
  }
  const keeps = book.amendments.filter(({ from }) => from === "person");
  const kept = new Set(keeps.flatMap(({ evidence = [] }) => evidence));
  // A proposal or a dispute is listed for as long as it is open, because `why` goes on showing it.
  const isOpenMatter = ({ reason }: Finding) => reason === "proposed" || reason === "disputed";
  return observations.map(toFinding).filter((finding) =>
    isOpenMatter(finding) || !kept.has(finding.evidence)
  );
}

/** Returns the decisions that need a look. It does not use the network. */
export async function review(project: Project, caller: Caller): Promise<Finding[]> {
  return findingsIn(await openDecisionBook(project, caller), project, caller);
}

/** Finds a decision that is no longer in force and is still cited, from the id that a user typed. */
export function findEndedButCited(findings: readonly Finding[], given: string): Decision | undefined {
  const cited = findings.filter(({ reason }) => reason === "still-cited");
  return matchDecision(cited.map(({ decision }) => decision), given);
}
