// What a clone's processes tell each other about the remote: when it was reached, and what went wrong. It is kept in
// one file, which only a holder of the remote's lock writes.
import { type CommandError, Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import type { Clone } from "../clone.ts";
import { readCache, writeCache } from "../files.ts";
import { pathIn } from "../paths.ts";

/** The remote did not answer within the time limit. */
export class SilentRemote extends Failure {
  constructor({ remote }: Clone, silenceMs: number) {
    super(`cannot reach ${remote}: no answer for ${silenceMs / 1000} s`, { code: "unreachable" });
  }
}

/** The failures in which the remote has turned a change down or is gone, as opposed to being out of reach. */
export const REFUSAL_CODES: readonly string[] = [
  "push-refused",
  "login-refused",
  "no-remote",
  "set-aside",
  "bad-token",
  "server-refused",
];

/** An error in the form in which it is stored, with the time at which it happened. */
export interface RemoteProblem {
  code: string;
  message: string;
  hint?: string;
  at: number;
}

export interface RemoteState {
  /** The name of the remote that the fetched tips come from. */
  name?: string;
  /** When the last successful fetch began. */
  fetchedAt?: number;
  /** When a command, as opposed to a background task, last reached the remote. */
  reachedAt?: number;
  /** Why the last attempt to reach the remote failed, if it did. `since` is when it first failed in this way. */
  outage?: RemoteProblem & { isSilence: boolean; since?: number };
  /** Why the clone has not accepted the remote's tip, by data branch. The tip may be damaged or rewritten. */
  problems?: Record<string, RemoteProblem>;
  /** Why the remote refused the last push, by data branch. */
  refusals?: Record<string, RemoteProblem | undefined>;
  /** For each data branch that has been retired, the branch that its records were merged into. */
  heirs?: Record<string, string>;
  /** The remote has refused an unsigned commit, and then accepted it signed. */
  wantsSignatures?: boolean;
}

export function readRemoteState({ folder }: Pick<Clone, "folder">): RemoteState {
  return readCache<RemoteState>(pathIn(folder, "remote.json")) ?? {};
}

/** Replaces the members that `change` has, and keeps the others. */
export function updateRemoteState(clone: Clone, change: RemoteState): void {
  writeCache(pathIn(clone.folder, "remote.json"), { ...readRemoteState(clone), ...change });
}

export function toRemoteProblem({ code, message, hint }: CommandError): RemoteProblem {
  return { code, message, hint, at: Date.now() };
}

/** If the clone has not accepted the remote's tip of the branch, this throws the reason. */
export function throwIfTipRejected(clone: Clone, name: string): void {
  if (clone.remote === undefined) return;
  const problem = readRemoteState(clone).problems?.[name];
  if (problem !== undefined) throw new Failure(problem.message, problem);
}

/** Returns a value that differs after any process has contacted the remote. It is cheap enough to poll. */
export function remoteStateVersion({ folder }: Pick<Clone, "folder">): string | undefined {
  return host.stat(pathIn(folder, "remote.json"))?.version;
}
