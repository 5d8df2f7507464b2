// The plumbing `wait`: watch the remote branch until a question has an accepted answer.
import { Refusal } from "../errors.ts";
import { delay, withSignal } from "../host/signals.ts";
import { filePath, withEntry } from "../model/format/files.ts";
import { questionsById } from "../model/records/questions.ts";
import type { Answer, Records } from "../model/records/types.ts";
import { listenToEvents } from "../sync/event_stream.ts";
import type { Subscriber, SyncTarget } from "../sync/subscriber.ts";
import { type SyncLoop, syncLoopOf } from "../sync/sync_loop.ts";
import type { Project } from "../project/project.ts";
import { namedViewer } from "../project/running_viewers.ts";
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
const MIN_PAUSE_MS = 50;
/** With no remote, a check only reads local files, so it is made this often whatever the interval. */
const LOCAL_INTERVAL_MS = 250;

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

/** Listens to the viewer's event stream, if there is one, and pokes the loop at each event. */
async function listenToViewer(
  { repository, name }: WorktreeStore,
  clone: Clone,
  loop: SyncLoop,
  task: Task,
  onPush: (works: boolean) => void,
): Promise<void> {
  if (clone.remote === undefined) return;
  const named = namedViewer(repository);
  const viewer = named?.base ?? adoptedServer(clone)?.address.slice(0, -1);
  const remoteUrl = (await gitConfig(repository)).get(`remote.${clone.remote}.url`) ?? clone.remote;
  const isSetUp = clone.defaultBranch !== undefined;
  const url = eventsAddress(viewer, remoteUrl, name.slice(DATA_PREFIX.length), { isSetUp });
  if (url === undefined) return;

  const teamKey = () => {
    const team = offeredServer(clone);
    return team?.address === `${viewer}/` ? team.key : undefined;
  };
  let hasWarned = false;
  const onSignedOut = () => {
    // A team server has renewed its key, and a fetch brings the new one.
    if (named?.token === undefined && teamKey() !== undefined) return loop.poke();
    if (hasWarned) return;
    hasWarned = true;
    task.progress(
      "the viewer wants its token, so this polls instead; set IDD_VIEWER_URL to its sign-in link",
    );
  };
  listenToEvents({
    url,
    // The key is read for each connection, since it may have been renewed.
    get headers(): Record<string, string> {
      const token = named?.token ?? teamKey();
      return token ? { authorization: `Bearer ${token}` } : {};
    },
    signal: task.signal,
    onPush,
    onInvalidate: () => loop.poke(),
    onSignedOut,
  });
}

/**
 * Calls `check` at once, and then whenever the sync loop finds that a fetch is due, until it returns true. Unlike other
 * waiters, this one publishes nothing, and ends at the first failure.
 */
async function checkUntilTrue(
  store: WorktreeStore,
  clone: Clone,
  task: Task,
  intervalMs: number,
  check: () => Promise<boolean>,
): Promise<void> {
  let checkedAt = Date.now();
  if (await check()) return;

  const done = new AbortController();
  const target: SyncTarget = {
    key: Symbol("wait"),
    remoteState: () => ({ fetchedAt: checkedAt }),
    async fetch(_backgroundTask, maxAgeMs) {
      if (Date.now() - checkedAt < maxAgeMs || done.signal.aborted) return;
      checkedAt = Date.now();
      if (await check()) done.abort();
      else await delay(MIN_PAUSE_MS, task.signal);
    },
    publish: () => Promise.resolve(),
  };

  const loop = syncLoopOf(store);
  let pushWorks = false;
  const onPush = (works: boolean) => {
    if (works === pushWorks) return;
    pushWorks = works;
    // Something may have happened between the last check and the start of the stream.
    if (works) loop.poke();
    else loop.wake();
  };
  const subscriber: Subscriber = {
    target: () => Promise.resolve(target),
    pace: () => ({ pollMs: pushWorks ? Infinity : intervalMs }),
    onRound(failure) {
      if (failure !== undefined) throw failure.bug ?? failure;
    },
  };
  await withSignal({ parents: [task.signal, done.signal] }, (signal) =>
    Promise.all([
      loop.subscribe(subscriber, signal),
      listenToViewer(store, clone, loop, { signal, progress: task.progress }, onPush),
    ]).finally(() => done.abort()));
  task.signal.throwIfAborted();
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
    const records = await look(store, clone, id, task);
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
