// How often a server attends to one clone. With more clones each gets fewer turns, so that an idle server stays idle.
import { DEFAULT_TICK_MS, defaultPollMs } from "../../sync/subscriber.ts";

/** Up to so many clones are fetched as often as a lone one. Each further one adds a pause between the fetches of all. */
const FEW = 3;
const LONGEST_POLL_MS = 5 * 60_000;

export interface Pace {
  /** Between looks at the versions of its files, while somebody listens. */
  lookMs: number;
  /** Between surveys of its branches and its waiters' heartbeats. */
  surveyMs: number;
  /** Between readings of plugins' own files. */
  pluginsMs: number;
  /** Between fetches that no news has prompted. */
  pollMs: number;
  /** Between looks for what other processes have left unpublished. */
  roundMs: number;
}

export interface Circumstances {
  /** A team server's copy, which no other process writes to. */
  isHosted: boolean;
  /** How many clones the server has. */
  crowd: number;
  /** It has changed lately or is out of sync, and so is fetched as often as a lone one. */
  isBusy: boolean;
  /** From 0 to 1, and the clone's own, so that clones which started together do not keep fetching together. */
  offset: number;
}

export function paceOf({ isHosted, crowd, isBusy, offset }: Circumstances): Pace {
  const shared = Math.min(defaultPollMs() * (crowd - FEW + 1), LONGEST_POLL_MS) * (0.75 + offset / 4);
  const pollMs = isBusy ? defaultPollMs() : Math.max(shared, defaultPollMs());
  if (isHosted) return { lookMs: 10_000, surveyMs: 60_000, pluginsMs: Infinity, pollMs, roundMs: pollMs };
  const slack = Math.ceil(crowd / 3);
  return {
    lookMs: DEFAULT_TICK_MS * Math.min(crowd, 20),
    surveyMs: 400 * slack,
    pluginsMs: 3000 * slack,
    pollMs,
    roundMs: 1000 * slack,
  };
}
