// Decides when the plumbing command `wait` checks for its answer: at each event of a viewer's stream, and at the user's
// interval while no stream reports every change. It does so by subscribing to the clone's sync loop.
import { delay, withSignal } from "../host/signals.ts";
import { namedViewer } from "../project/running_viewers.ts";
import type { Clone } from "../storage/clone.ts";
import { DATA_PREFIX } from "../storage/git/repository.ts";
import { gitConfig } from "../storage/git/run.ts";
import { adoptedServer, offeredServer } from "../storage/remote/team_server.ts";
import type { StoreOnBranch } from "../storage/store.ts";
import type { Task } from "../storage/task.ts";
import { listenToEvents } from "../sync/event_stream.ts";
import type { Subscriber, SyncTarget } from "../sync/subscriber.ts";
import { type SyncLoop, syncLoopOf } from "../sync/sync_loop.ts";
import { eventsAddress } from "./hosted_viewer.ts";

/** With this pause after each check, a burst of events leads to a few fetches and not to one each. */
const MIN_PAUSE_MS = 50;

/**
 * Starts listening to the event stream of the viewer that the user has named, or else the team server's or the hosted
 * viewer's, and pokes the loop at each event. `onPush` is told whether the stream reports every change.
 */
async function listenToViewer(
  { repository, name }: StoreOnBranch,
  clone: Clone,
  loop: SyncLoop,
  task: Task,
  onPush: (works: boolean) => void,
): Promise<void> {
  if (clone.remote === undefined) return;
  const named = namedViewer(repository);
  // A team server's address ends in a slash, and a viewer's does not.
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
export async function checkUntilTrue(
  store: StoreOnBranch,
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
