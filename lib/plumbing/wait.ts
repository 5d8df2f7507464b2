// The plumbing `wait`: watch the remote branch until a question has an accepted answer.
import { Refusal } from "../errors.ts";
import { delay } from "../host/shared.ts";
import { filePath, withEntry } from "../model/format/files.ts";
import { questionsById } from "../model/records/questions.ts";
import type { Answer, Records } from "../model/records/types.ts";
import { subscribe } from "../sync/event_stream.ts";
import type { Project } from "../project/project.ts";
import { namedViewer } from "../project/viewer_access.ts";
import { type Clone, openClone } from "../storage/clone.ts";
import { readRecordsOrNone } from "../storage/branch/commits.ts";
import { DATA_PREFIX } from "../storage/git/repository.ts";
import { git, gitConfig, isAncestor } from "../storage/git/run.ts";
import type { Task } from "../storage/task.ts";
import { adoptedServer, offeredServer } from "../storage/remote/team_server.ts";
import { headOf } from "../storage/folder/worktree.ts";
import type { WorktreeStore } from "../storage/folder/folder_store.ts";
import { wasClearedHere } from "./cleared.ts";
import { fastForward, fetchTip, requireCleanWorktree } from "./fast_forward.ts";
import { eventsAddress } from "./hosted_viewer.ts";

/** A burst of invalidations makes a few fetches, not one each. */
const LEAST_PAUSE_MS = 50;

async function wasEverPending(store: WorktreeStore, id: string): Promise<boolean> {
  if (wasClearedHere(store, id)) return true;
  const last = await store.lastCommit();
  if (last === undefined) return false;
  const log = ["log", "-1", "--full-history", "--format=%H", `-S${id}`, last.commit];
  return await git(last.repository, [...log, "--", filePath("pending")]) !== "";
}

async function recordPending(store: WorktreeStore, id: string, task: Task): Promise<Answer> {
  const isNew = ({ pending, activity }: Records) =>
    !pending.has(id) && activity.get(id)?.handledAt === undefined;
  const known = await (await store.read()).including([id]);
  const answer = known.answers.get(id)!;
  if (!isNew(known) || await wasEverPending(store, id)) return answer;
  const decide = (records: Records) =>
    isNew(records) && !wasClearedHere(store, id)
      ? { ...records, pending: withEntry(records.pending, id, answer) }
      : records;
  await store.edit({ subject: "edit", about: [id], decide }, task);
  return answer;
}

/** Takes in the remote's records and gives them. Undefined where there is no remote. */
async function fetchRecords(
  store: WorktreeStore,
  clone: Clone,
  id: string,
  task: Task,
): Promise<Records | undefined> {
  if (clone.remote === undefined) return undefined;
  if (store.clone !== undefined) {
    await store.reopen().refresh(task);
    return (await store.readPublished()).including([id]);
  }
  const { repository, name } = store;
  const tip = await fetchTip(clone, name, task);
  const published = await readRecordsOrNone(repository, tip);
  // The worktree is left alone until there is something to report, so the agent can go on using it.
  const isQuiet = questionsById(published).has(id) && !published.answers.has(id) &&
    await isAncestor(repository, await headOf(repository, name), tip);
  if (!isQuiet) await fastForward(store, clone.remote, tip);
  return published;
}

/** The records to go by. With a remote only its answer counts, as a local one could still lose to another clone's. */
async function look(store: WorktreeStore, clone: Clone, id: string, task: Task): Promise<Records> {
  const published = await fetchRecords(store, clone, id, task);
  if (published && questionsById(published).has(id) && !published.answers.has(id)) return published;
  const records = await (await store.read()).including([id]);
  if (!questionsById(records).has(id)) {
    throw new Refusal(`${id} is the id of no question`, { code: "unknown-id" });
  }
  return published && !published.answers.has(id) ? published : records;
}

export async function waitForAccepted(
  project: Project,
  task: Task,
  id: string,
  intervalSeconds: number,
): Promise<Answer> {
  const { signal } = task;
  const store = await requireCleanWorktree(project.store);
  const { repository, name } = store;
  const config = await gitConfig(repository);
  const clone = openClone(repository, config.get(`branch.${name}.remote`) ?? "origin");
  const { remote } = clone;
  const named = namedViewer(repository);
  const viewer = named?.base ?? adoptedServer(clone)?.address.slice(0, -1);
  const teamKey = () => {
    const team = offeredServer(clone);
    return team?.address === `${viewer}/` ? team.key : undefined;
  };
  const codeBranch = name.slice(DATA_PREFIX.length);
  const isSetUp = clone.defaultBranch !== undefined;
  const url = remote &&
    eventsAddress(viewer, config.get(`remote.${remote}.url`) ?? remote, codeBranch, { isSetUp });
  const stop = new AbortController();
  let pushWorks = false;
  let isStale = false;
  let warned = false;
  let saidReplaced = false;
  let listening: Promise<void> | undefined;
  try {
    for (let records; !(records = await look(store, clone, id, task)).answers.has(id);) {
      const replacedBy = records.history.find(({ questionId }) => questionId === id)?.replacedBy;
      if (replacedBy !== undefined && !saidReplaced) {
        task.progress(
          `question ${id} was replaced by ${replacedBy}; \`idd show --wait\` follows replacements`,
        );
        saidReplaced = true;
      }
      listening ??= !url ? undefined : subscribe({
        url,
        // A team server's key may have been renewed by the next connection.
        get headers(): Record<string, string> {
          const token = named?.token ?? teamKey();
          return token ? { authorization: `Bearer ${token}` } : {};
        },
        signal: stop.signal,
        onPush(works) {
          // Something may have happened between the last check and the subscription.
          isStale ||= works && !pushWorks;
          pushWorks = works;
        },
        onInvalidate: () => isStale = true,
        onSignedOut() {
          if (named?.token === undefined && teamKey() !== undefined) return void (isStale = true);
          if (!warned) {
            task.progress(
              "the viewer wants its token, so this polls instead; set IDD_VIEWER_URL to its sign-in link",
            );
          }
          warned = true;
        },
      });
      const due = Date.now() + (remote === undefined ? 250 : intervalSeconds * 1000);
      do await delay(LEAST_PAUSE_MS, signal); while (!isStale && (pushWorks || Date.now() < due));
      isStale = false;
    }
    return await recordPending(store, id, task);
  } finally {
    stop.abort();
  }
}
