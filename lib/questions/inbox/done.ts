// Records that an agent has acted on an item of the inbox, which takes the item out and releases its claim.
import { Refusal } from "../../errors.ts";
import { filesOfCommit, resolveCommit, withoutMarkedGenerated } from "../../memory/files/history.ts";
import { isGenerated } from "../../memory/files/implementation.ts";
import { covers } from "../../memory/files/patterns.ts";
import type { Relation } from "../../memory/files/evidence.ts";
import { carriedOutKey } from "../../memory/decisions/decision.ts";
import { filesOfLineage, linksOfQuestion } from "../../memory/decisions/inheritance.ts";
import { questionsById } from "../../model/records/questions.ts";
import type { Records } from "../../model/records/types.ts";
import { type CodeCommit, kindOf, refuseFinish } from "../../model/operations/inbox.ts";
import { isStandingNote } from "../../model/operations/standing_notes.ts";
import type { ClaimKind } from "../../model/records/fields.ts";
import { States } from "../../model/records/states.ts";
import { refuseCredentials } from "../../model/text/credentials.ts";
import { find, lookUp } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { type Publication, recordAndPublish } from "../../sync/publish.ts";
import { sessionOf } from "../inputs.ts";
import { agentsOf } from "../offers.ts";

/** The result of `idd done`: the item that has been acted on. */
export interface DoneResult extends Publication {
  kind: ClaimKind;
  id: string;
  handledAt?: string;
  /** The id of a question whose answer replaces the one that was acted on, and still waits for an agent. */
  stillPending?: string;
  /** Set for a standing note, which stays for the other agents. */
  standing?: true;
  /** Set if a commit was linked to an assumption. Its question stays open. */
  assumed?: true;
  linked?: LinkedCommit;
}

export interface LinkedCommit {
  commit: string;
  /** What the commit changed, apart from lock files and generated files. */
  files: readonly string[];
  /** How the decision now relates to those files. */
  relation: Relation;
}

/** A commit that changes more files than this says little about any one of them. */
const MAX_COMMIT_FILES = 500;

/** Looks up the commit that carried an answer out, and the files that it changed. */
async function readCommit({ checkout }: Project, caller: Caller, revision: string): Promise<CodeCommit> {
  if (checkout === undefined) throw new Refusal("--commit needs a git repository", { code: "no-repository" });
  const id = await resolveCommit(checkout, revision);
  const files = await withoutMarkedGenerated(checkout, await filesOfCommit(checkout, id));
  refuseCredentials(files);
  if (files.length <= MAX_COMMIT_FILES) return { id, files };
  caller.progress(
    `the commit changes more than ${MAX_COMMIT_FILES} files, so the answer is tied to none of them`,
  );
  return { id, files: [] };
}

function isAssumed(records: Records, id: string): boolean {
  return questionsById(records).get(id)?.assume !== undefined && States.of(records).state(id) === "open";
}

function linkOf(records: Records, id: string, commit: CodeCommit): LinkedCommit {
  const files = commit.files.filter((path) => !isGenerated(path));
  const { paths = [] } = filesOfLineage(linksOfQuestion(records, id));
  const isGoverned = (path: string) => paths.some((pattern) => covers(pattern, { path }));
  const governsAll = files.length > 0 && files.every(isGoverned);
  return { commit: commit.id, files, relation: governsAll ? "governs" : "related" };
}

/** The commit's files now have this decision. Without a note, the turn's end would show it to the agent as news. */
async function noteCarriedOut(project: Project, caller: Caller, id: string): Promise<void> {
  const clientSession = caller.client?.session;
  if (clientSession === undefined) return;
  await agentsOf(project, caller).inContextOf(clientSession).add([carriedOutKey(id)]);
}

/** Marks the item whose id starts with `prefix` as handled. `revision` names the commit that carried it out. */
export async function markDone(
  project: Project,
  caller: Caller,
  prefix: string,
  givenSession?: string,
  revision?: string,
): Promise<DoneResult> {
  const session = sessionOf(givenSession, caller);
  const commit = revision === undefined ? undefined : await readCommit(project, caller, revision);

  // The agent has acted on the answer that this clone held. The fetch may bring a different one, which is not done.
  const beforeFetch = await lookUp(project, prefix, "item");
  const actedOn = beforeFetch && States.of(beforeFetch.records).decision(beforeFetch.id);
  await project.refresh(caller);
  const { id, records, store } = await find(project, beforeFetch?.id ?? prefix, "item");
  // Work on an assumption is not work on an answer, even if the fetch has just brought one.
  const actedOnAssumption = commit !== undefined && isAssumed(beforeFetch?.records ?? records, id);
  if (!actedOnAssumption) refuseFinish(records, id, session);
  if (commit && kindOf(records, id) !== "answer") caller.progress("only an answer keeps its commit");
  const saw = actedOnAssumption ? undefined : actedOn ?? records.answers.get(id);
  const publication = await recordAndPublish(store, caller, { kind: "done", item: id, saw, commit });
  if (commit !== undefined && !actedOnAssumption) await noteCarriedOut(project, caller, id);

  const { records: after } = await find(project, id, "item");
  const latest = States.of(after).latest(id);
  return {
    kind: kindOf(after, id),
    id,
    handledAt: after.activity.get(id)?.handledAt,
    stillPending: after.pending.has(latest) ? latest : undefined,
    standing: isStandingNote(after, id) || undefined,
    assumed: actedOnAssumption || undefined,
    linked: commit && kindOf(after, id) === "answer" ? linkOf(after, id, commit) : undefined,
    ...publication,
  };
}
