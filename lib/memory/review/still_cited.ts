// Finds the decisions that are no longer in force, but that code still cites.
import { collectionListings, type Listing } from "../../model/records/documents.ts";
import { digestsIn } from "../../model/records/ids.ts";
import type { Caller } from "../../project/caller.ts";
import { QuestionnaireReader, reportOn } from "../../project/find.ts";
import type { Project } from "../../project/project.ts";
import { OFFLINE, tryGit } from "../../storage/git/run.ts";
import type { DecisionBook } from "../amendments/decision_book.ts";
import type { Decision } from "../decisions/decision.ts";
import { CheckoutFiles } from "../files/checkout_files.ts";
import { citationsOf } from "../files/citations.ts";
import { splitListing } from "../files/history.ts";
import { isGenerated } from "../files/implementation.ts";
import { fileList, type Observation } from "./finding.ts";

/** Documents rightly mention decisions that have ended, as an ADR does the one that it replaces. */
const DOCUMENT = /\.(?:md|mdx|markdown|rst|adoc|txt)$/i;
const QUESTION_ID = /^[0-9a-f]{64}$/;

/** Lists the plugins' records that have a status and are not in force, such as a superseded ADR. */
async function endedRecords(project: Project, caller: Caller): Promise<Decision[]> {
  if (caller.contributions === undefined) return [];
  const { describers, listings } = await caller.contributions();
  const all: Listing[] = [...listings];
  for (const { view } of await new QuestionnaireReader(project, "all").all()) {
    all.push(...collectionListings(await view.including(digestsIn([...view.live.collections])), describers));
  }
  return all
    .filter(({ stands, status }) => stands === undefined && status !== undefined)
    .map(({ kind, id, title, time }) => ({ kind, id, title, time, state: "decided" }));
}

/** Returns the question as a decision, if it had an answer that another has taken the place of. */
async function overturnedAnswer(
  project: Project,
  reader: QuestionnaireReader,
  id: string,
): Promise<Decision[]> {
  const found = await reader.lookUp(id);
  if (found === undefined || !found.records.answers.has(id)) return [];
  const { title, state, formerAnswer } = reportOn(project, found);
  if (state !== "superseded" || formerAnswer === undefined) return [];
  return [{ kind: "question", id, title, time: formerAnswer.time, state: "decided" }];
}

/** Maps each of the citations that code has to its files. Git first picks the files that are worth reading. */
async function filesByCitation(
  project: Project,
  citations: ReadonlySet<string>,
): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>();
  if (citations.size === 0) return found;
  // A number is written in many ways, so only its prefix is searched for.
  const words = new Set(
    [...citations].map((each) => each.startsWith("ADR-") ? "ADR" : each.replace(/^([A-Z]+-)\d+$/, "$1")),
  );
  const args = ["grep", "-l", "-z", "-I", "-i", "-F", "--no-color", "--full-name", "-f", "-", "--", ":/"];
  const listing = await tryGit(project.checkout!, args, { ...OFFLINE, input: [...words].join("\n") });
  const files = new CheckoutFiles(project.checkout);
  for (const path of splitListing(listing ?? "")) {
    if (DOCUMENT.test(path) || isGenerated(path)) continue;
    for (const citation of files.citationsIn(path).filter((each) => citations.has(each))) {
      found.set(citation, [...found.get(citation) ?? [], path]);
    }
  }
  return found;
}

/** The project must have a checkout. */
export async function findStillCited(
  project: Project,
  caller: Caller,
  { index, recorded, amended }: DecisionBook,
): Promise<Observation[]> {
  const amendedAway = amended.histories().filter(({ lifecycle }) => lifecycle.ending);
  const ended = [
    ...await endedRecords(project, caller),
    ...amendedAway.map((each) => amended.decisionOf(each)),
  ]
    .filter(({ id }) => index.get(id) === undefined);
  const formerQuestionIds = recorded.all().flatMap(({ id }) => recorded.get(id)?.formerIds ?? [])
    .filter((id) => QUESTION_ID.test(id));

  // Two ADRs can have one number, and then a citation is taken to mean the one in force.
  const inForce = new Set(index.all().flatMap(({ id }) => citationsOf(id)));
  const citationsFor = ({ id, question }: Pick<Decision, "id" | "question">) =>
    [id, ...question ? [question] : []].flatMap(citationsOf).filter((citation) => !inForce.has(citation));
  const wanted = [...ended, ...formerQuestionIds.map((id) => ({ id }))].flatMap(citationsFor);
  const citing = await filesByCitation(project, new Set(wanted));
  const filesCiting = (decision: Pick<Decision, "id" | "question">) =>
    [...new Set(citationsFor(decision).flatMap((citation) => citing.get(citation) ?? []))].sort();

  const reader = new QuestionnaireReader(project);
  for (const id of formerQuestionIds.filter((id) => filesCiting({ id }).length > 0)) {
    ended.push(...await overturnedAnswer(project, reader, id));
  }
  const distinct = new Map(ended.map((decision) => [decision.id, decision]));
  return [...distinct.values()].flatMap((decision): Observation[] => {
    const files = filesCiting(decision);
    if (files.length === 0) return [];
    const detail = `It is no longer in force, but is cited in ${fileList(files)}`;
    return [{ decision, reason: "still-cited", detail, facts: files }];
  });
}
