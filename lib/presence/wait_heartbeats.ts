// The heartbeat that a command keeps while it waits for answers. `Wait`, in wait.ts, writes it.
import { HeartbeatGroup } from "../storage/heartbeat.ts";

export interface WaitDetails {
  /** The session under whose name the questions are marked as waited for. */
  session: string;
  /** The ids of the questions that the wait has marked. */
  marked: readonly string[];
  /** The agent to which the wait will give the answers, by its client's session, and the ids that it asked for. */
  recipient?: { session: string; ids: readonly string[] };
}

/** `home` is the store's scratch folder. */
export function waitHeartbeats(home: string, now?: () => number): HeartbeatGroup<WaitDetails> {
  return new HeartbeatGroup(home, "wait", now);
}
