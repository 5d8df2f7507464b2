// The plumbing command `wait`. It watches the remote branch until a question has an accepted answer, and then makes
// that answer pending, which in format 1 means that an agent has yet to act on it.
import { Refusal } from "../errors.ts";
import { filePath, withEntry } from "../model/format/files.ts";
import { questionsById } from "../model/records/questions.ts";
import type { Answer, Records } from "../model/records/types.ts";
import type { Project } from "../project/project.ts";
import { readRecordsOrNone } from "../storage/branch/commits.ts";
import { type Clone, openClone } from "../storage/clone.ts";
import { headOf } from "../storage/folder/worktree.ts";
import { git, gitConfig, isAncestor } from "../storage/git/run.ts";
import type { StoreOnBranch } from "../storage/store.ts";
import type { Task } from "../storage/task.ts";
import { wasClearedHere } from "./cleared.ts";
import { fastForward, fetchTip, requireCleanWorktree } from "./fast_forward.ts";
import { checkUntilTrue } from "./wait_schedule.ts";

/** With no remote, a check only reads local files, so it is made this often whatever the interval. */
const LOCAL_INTERVAL_MS = 250;

/** Whether the answer was pending once, and has been cleared. The branch's history shows what other clones cleared. */
async function wasEverPending(store: StoreOnBranch, id: string): Promise<boolean> {
  if (wasClearedHere(store, id)) return true;
  const last = await store.lastCommit();
  if (last === undefined) return false;
  const log = ["log", "-1", "--full-history", "--format=%H", `-S${id}`, last.commit];
  return await git(last.repository, [...log, "--", filePath("pending")]) !== "";
}

/** Returns the answer, and makes it pending unless it is or was pending already. */
async function recordPending(store: StoreOnBranch, id: string, task: Task): Promise<Answer> {
  const isNew = ({ pending, activity }: Records) =>
    !pending.has(id) && activity.get(id)?.handledAt === undefined;
  const view = await store.read();
  const known = await view.including([id]);
  const answer = known.answers.get(id)!;
  if (!isNew(known) || await wasEverPending(store, id)) return answer;
  const decide = (records: Records) => {
    // Another process may have made it pending, and even cleared it, since the check above.
    if (!isNew(records) || wasClearedHere(store, id)) return records;
    return { ...records, pending: withEntry(records.pending, id, answer) };
  };
  await store.edit({ subject: "edit", about: [id], decide }, task);
  return answer;
}

function isUnanswered(records: Records, id: string): boolean {
  return questionsById(records).has(id) && !records.answers.has(id);
}

/** Fetches, and returns the records that the remote holds. Returns undefined if there is no remote. */
async function fetchRecords(
  store: StoreOnBranch,
  clone: Clone,
  id: string,
  task: Task,
): Promise<Records | undefined> {
  if (clone.remote === undefined) return undefined;
  const { worktree } = store;
  if (worktree === undefined) {
    await store.reopen().refresh(task);
    return (await store.readPublished()).including([id]);
  }
  const { repository, name } = worktree;
  const tip = await fetchTip(clone, name, task);
  const published = await readRecordsOrNone(repository, tip);
  // The worktree is left alone until there is something to report, so the agent can go on using it.
  const hasNothingToReport = isUnanswered(published, id) &&
    await isAncestor(repository, await headOf(repository, name), tip);
  if (!hasNothingToReport) await fastForward(worktree, clone.remote, tip);
  return published;
}

/**
 * Returns the records in which to look for the answer. If there is a remote, only an answer that it holds counts,
 * because a local one could still lose to another clone's.
 */
async function currentRecords(store: StoreOnBranch, clone: Clone, id: string, task: Task): Promise<Records> {
  const published = await fetchRecords(store, clone, id, task);
  if (published && isUnanswered(published, id)) return published;
  const records = await (await store.read()).including([id]);
  if (!questionsById(records).has(id)) {
    throw new Refusal(`${id} is the id of no question`, { code: "unknown-id" });
  }
  return published && !published.answers.has(id) ? published : records;
}

/** Waits until the question has an accepted answer, makes that answer pending, and returns it. */
export async function waitForAccepted(
  project: Project,
  task: Task,
  id: string,
  intervalSeconds: number,
): Promise<Answer> {
  const store = await requireCleanWorktree(project.store);
  const config = await gitConfig(store.repository);
  const clone = openClone(store.repository, config.get(`branch.${store.name}.remote`) ?? "origin");

  let hasReportedReplacement = false;
  const isAnswered = async () => {
    const records = await currentRecords(store, clone, id, task);
    if (records.answers.has(id)) return true;
    const replacedBy = records.history.find(({ questionId }) => questionId === id)?.replacedBy;
    if (replacedBy !== undefined && !hasReportedReplacement) {
      task.progress(`question ${id} was replaced by ${replacedBy}; \`idd show --wait\` follows replacements`);
      hasReportedReplacement = true;
    }
    return false;
  };
  const intervalMs = clone.remote === undefined ? LOCAL_INTERVAL_MS : intervalSeconds * 1000;
  await checkUntilTrue(store, clone, task, intervalMs, isAnswered);
  return await recordPending(store, id, task);
}
