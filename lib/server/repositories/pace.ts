// How often a server attends to one clone. The more clones it has, the longer the intervals, so that an idle server
// uses little processor time however many it shows.
import { DEFAULT_ROUND_MS, DEFAULT_TICK_MS, defaultPollMs, type Pace } from "../../sync/subscriber.ts";

/** Up to this many clones are each attended to as often as a single one. */
const FULL_SPEED_CLONES = 3;
const MAX_POLL_MS = 5 * 60_000;
/** The time between ticks grows with the number of clones, up to this many. */
const MAX_TICK_FACTOR = 20;
const SCAN_MS = 400;
const PLUGINS_MS = 3000;
/** A hosted clone changes only through its server, or through a rare command of the operator. */
const HOSTED_TICK_MS = 10_000;
const HOSTED_SCAN_MS = 60_000;

/** The sync loop's intervals (checking files, publishing and fetching), and two more of the server's own. */
export interface ClonePace extends Pace {
  /** The time between scans for new data branches, and for changes among the agents. */
  scanMs: number;
  /** The time between readings of the plugins' own files. */
  pluginsMs: number;
}

export interface PaceConditions {
  /** Whether the clone is a team server's bare copy of a repository. */
  isHosted: boolean;
  /** How many clones the server has. */
  cloneCount: number;
  /** Whether a page or anything else would be told of a change. */
  hasListeners: boolean;
  /** Whether the clone has changed lately, or is out of sync. It is then polled as often as a single clone. */
  isBusy: boolean;
  /** A fixed number from 0 to 1 for each clone, so that clones that started together do not keep polling together. */
  pollOffset: number;
}

/** Each clone beyond the first few adds one usual interval to the time between polls. */
function pollIntervalFor({ cloneCount, isBusy, pollOffset }: PaceConditions): number {
  const usualMs = defaultPollMs();
  if (isBusy) return usualMs;
  const stretchedMs = Math.min(usualMs * (cloneCount - FULL_SPEED_CLONES + 1), MAX_POLL_MS);
  const staggeredMs = stretchedMs * (0.75 + pollOffset / 4);
  return Math.max(staggeredMs, usualMs);
}

export function paceFor(conditions: PaceConditions): ClonePace {
  const { isHosted, cloneCount, hasListeners } = conditions;
  const pollMs = pollIntervalFor(conditions);
  if (isHosted) {
    const tickMs = hasListeners ? HOSTED_TICK_MS : HOSTED_SCAN_MS;
    return { tickMs, roundMs: pollMs, pollMs, scanMs: HOSTED_SCAN_MS, pluginsMs: Infinity };
  }
  const slowdown = Math.max(Math.ceil(cloneCount / FULL_SPEED_CLONES), 1);
  const scanMs = SCAN_MS * slowdown;
  return {
    tickMs: hasListeners ? DEFAULT_TICK_MS * Math.min(cloneCount, MAX_TICK_FACTOR) : scanMs,
    roundMs: DEFAULT_ROUND_MS * slowdown,
    pollMs,
    scanMs,
    pluginsMs: PLUGINS_MS * slowdown,
  };
}
