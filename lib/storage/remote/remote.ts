// Talking to the remote. Only one process of a clone does so at a time, under the remote's lock, and none waits long
// for a remote that has gone silent. A failure to reach the remote is called an outage. It is remembered for a short
// while, so that a command does not meet it twice, and processes that wait for the lock do not each meet it in turn.
import { type CommandError, Failure, Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { withSignal } from "../../host/signals.ts";
import { type Clone, openClone } from "../clone.ts";
import { ensureDataRepository } from "../git/data_repository.ts";
import { markedRemote, remoteVariables, withoutCredentials } from "../git/remote_config.ts";
import { mainCheckout } from "../git/repository.ts";
import { type GitResult, pauseLazyFetches, type Repository, runGit, textOf } from "../git/run.ts";
import { Heartbeat } from "../heartbeat.ts";
import { withLock } from "../lock.ts";
import { pathIn } from "../paths.ts";
import { updateSettings } from "../settings.ts";
import type { Task } from "../task.ts";
import { WILDCARD_REFSPEC } from "./fetched_refs.ts";
import { rejectionFailure, rejectionOf } from "./rejections.ts";
import {
  readRemoteState,
  type RemoteState,
  SilentRemote,
  toRemoteProblem,
  updateRemoteState,
} from "./remote_state.ts";
import { isInRestrictedShell, requestSyncOutsideShell } from "./restricted_shell.ts";
import { announceMove } from "./team_server.ts";
import { uploadAllowanceMs } from "./timeouts.ts";

/** A command that has met an outage does not try again within this time. */
const OUTAGE_REMEMBERED_MS = 10_000;
/** A remote that has reported progress on a fetch may then be silent for this long, while it packs a large file. */
const PACKING_MS = 30_000;
const LOCK_WAIT_MS = 600_000;
/** How often a process that waits for the lock checks whether it should stop waiting. */
const LOCK_POLL_MS = 100;

/** Returns how long the remote may stay silent. A slow transfer that keeps reporting progress is not cut off. */
function silenceLimitMs({ isBackground }: Task): number {
  const defaultSeconds = isBackground ? 20 : 4.5;
  return (Number(host.env("IDD_GIT_TIMEOUT")) || defaultSeconds) * 1000;
}

/** Returns the remote's current name, which differs from the one in the settings after `git remote rename`. */
export async function remoteName({ repository, remote, server, id }: Clone): Promise<string | undefined> {
  if (!remote || id === undefined || server !== undefined) return remote;
  return await markedRemote(repository) ?? remote;
}

/** The holder of the lock has this heartbeat while it waits for the remote, and beats whenever the remote responds. */
const contactHeartbeat = ({ folder }: Clone): Heartbeat => new Heartbeat(folder, "contact");

/** Throws if this command, or another process while this command was running, has just met an outage. */
function throwIfRecentOutage(clone: Clone, task: Task): void {
  if (clone.remote === undefined) return;
  const oldestRemembered = Date.now() - OUTAGE_REMEMBERED_MS;
  const since = Math.max(clone.openedAt, oldestRemembered);
  const ownOutage = clone.outage;
  const sharedOutage = readRemoteState(clone).outage;

  if (ownOutage !== undefined) {
    if (ownOutage.at >= since) throw ownOutage.error;
    // An outage from before the clone was reopened counts only if no process has got through since. It never counts
    // for a background task, which times its own retries.
    if (!task.isBackground && ownOutage.at >= oldestRemembered && sharedOutage !== undefined) {
      throw ownOutage.error;
    }
  }
  if (sharedOutage === undefined || sharedOutage.at <= since || sharedOutage.at > Date.now()) return;
  if (sharedOutage.isSilence) throw new SilentRemote(clone, silenceLimitMs(task));
  // Too many refused logins can lock the user out, so background tasks that became due together try only one.
  if (task.isBackground && sharedOutage.code === "login-refused") {
    throw new Failure(sharedOutage.message, sharedOutage);
  }
}

/** Saves the remote's new name after `git remote rename`. Throws if `setup` has chosen another remote meanwhile. */
async function confirmRemote(clone: Clone): Promise<void> {
  const currentName = await remoteName(clone);
  const savedName = openClone(clone.repository).remote;
  if (savedName === currentName) return;
  if (savedName !== clone.remote) {
    throw new Failure("`idd setup` has changed this clone's remote meanwhile", { hint: "Run this again." });
  }
  await updateSettings(
    clone.repository,
    (all) => ({ ...all, setup: { ...all.setup!, remote: currentName! } }),
  );
}

/**
 * Runs `work` under the remote's lock. The wait for the lock ends early if `isDone` says that another process has
 * done the work, and fails if the lock's holder is waiting for a silent remote.
 */
export async function withRemoteLock(
  clone: Clone,
  task: Task,
  work: () => Promise<void>,
  isDone: () => boolean = () => false,
): Promise<void> {
  throwIfRecentOutage(clone, task);
  await ensureDataRepository(clone);
  const waitingSince = Date.now();
  const stopWaiting = new AbortController();
  const timer = setInterval(() => {
    // With no heartbeat, the holder is busy with local work, and is not waiting for the remote.
    const lastResponseAt = contactHeartbeat(clone).lastBeat()?.at ?? Infinity;
    const silentForMs = Date.now() - Math.max(lastResponseAt, waitingSince);
    if (isDone() || silentForMs > silenceLimitMs(task)) stopWaiting.abort();
  }, LOCK_POLL_MS);
  const whenLocked = async () => {
    clearInterval(timer);
    if (isDone()) return;
    throwIfRecentOutage(clone, task);
    if (clone.id !== undefined) await confirmRemote(clone);
    await work();
  };
  try {
    await withSignal({ parents: [task.signal, stopWaiting.signal] }, (signal) => {
      const options = { waitMs: LOCK_WAIT_MS, signal };
      return withLock(pathIn(clone.folder, "remote.lock"), "the remote's branches", whenLocked, options);
    });
  } catch (error) {
    if (!stopWaiting.signal.aborted) throw error;
    if (isDone()) return;
    clone.outage = { at: Date.now(), error: new SilentRemote(clone, silenceLimitMs(task)) };
    throw clone.outage.error;
  } finally {
    clearInterval(timer);
    // The team server is told of a push only now that the lock is free, so that a slow server holds up nobody else.
    const move = clone.unannounced;
    clone.unannounced = undefined;
    if (move !== undefined) await announceMove(clone, move);
  }
}

/** Remembers an outage for this command and for the clone's other processes. Returns the error, for throwing. */
export function recordOutage(clone: Clone, error: CommandError): CommandError {
  clone.outage = { at: Date.now(), error };
  pauseLazyFetches(clone.repository);
  const problem = toRemoteProblem(error);
  const earlier = readRemoteState(clone).outage;
  const since = earlier?.code === problem.code ? earlier.since : undefined;
  const isSilence = error instanceof SilentRemote;
  updateRemoteState(clone, { outage: { ...problem, isSilence, since: since ?? problem.at } });
  return error;
}

/** Records that the remote with this name has answered, which ends any outage. */
export function recordReached(clone: Clone, { isBackground }: Task, name: string): void {
  const change: RemoteState = { name, outage: undefined };
  if (!isBackground) change.reachedAt = Date.now();
  updateRemoteState(clone, change);
}

/** A failure in a shell that withholds git's credentials says nothing about the remote, so no other process is told. */
function throwIfShellIsToBlame(clone: Clone, { code, errorText }: GitResult): void {
  if (code === 0 || !isInRestrictedShell()) return;
  if (!["login", "permission", "fault"].includes(rejectionOf(errorText).cause)) return;
  clone.outage = { at: Date.now(), error: requestSyncOutsideShell(clone, errorText) };
  throw clone.outage.error;
}

/** Watches git's progress, and extends the time limit for as long as there is reason to think that the remote is working. */
class ProgressWatch {
  readonly #heartbeat: Heartbeat;
  readonly #task: Task;
  readonly #isFetch: boolean;
  readonly #extendTimeLimit: () => void;
  readonly #timer: ReturnType<typeof setInterval>;
  #lastBeatAt = 0;
  #packingUntil = 0;
  #uploadingUntil = 0;

  constructor(clone: Clone, task: Task, isFetch: boolean, extendTimeLimit: () => void) {
    this.#heartbeat = contactHeartbeat(clone);
    this.#task = task;
    this.#isFetch = isFetch;
    this.#extendTimeLimit = extendTimeLimit;
    this.#timer = setInterval(() => this.#onTick(), silenceLimitMs(task) / 4);
    this.#beat();
  }

  onOutput(progress: string): void {
    if (this.#isFetch && / objects: /.test(progress)) this.#packingUntil = Date.now() + PACKING_MS;
    this.#uploadingUntil = Math.max(
      this.#uploadingUntil,
      Date.now() + uploadAllowanceMs(progress, this.#task),
    );
    this.#extendTimeLimit();
    this.#beat();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#heartbeat.stop();
  }

  #onTick(): void {
    if (Date.now() < this.#packingUntil) {
      this.#extendTimeLimit();
      this.#beat();
    } else if (Date.now() < this.#uploadingUntil) {
      // An upload can take minutes. There is no beat meanwhile, so other commands go on without the remote.
      this.#extendTimeLimit();
    }
  }

  #beat(): void {
    // Git reports progress many times a second, and each beat is a write to the disk.
    if (Math.abs(Date.now() - this.#lastBeatAt) < silenceLimitMs(this.#task) / 10) return;
    this.#lastBeatAt = Date.now();
    this.#heartbeat.beat();
  }
}

export interface ContactOptions {
  /** The repository that git runs in. By default, idd's data repository. */
  repository?: Repository;
  /** Tells git which ref to update after a push. */
  refspec?: string;
  input?: string;
}

/** Runs a git command that talks to the remote, and stops it if the remote goes silent. The caller must hold the lock. */
export async function contactRemote(
  clone: Clone,
  task: Task,
  args: readonly string[],
  { repository = clone.dataRepository, refspec = WILDCARD_REFSPEC, input }: ContactOptions = {},
): Promise<GitResult> {
  if (clone.server !== undefined) {
    throw new Refusal("this needs a git remote, and IDD_URL names a team server in its place", {
      code: "forbidden",
      hint: "A person can do it in a clone of their own, where IDD_URL is not set.",
    });
  }
  const env = repository === clone.dataRepository
    ? await remoteVariables(clone.repository, (await remoteName(clone))!, refspec).catch((error) => {
      throw error?.code === "no-remote" ? recordOutage(clone, error) : error;
    })
    : {};
  // A remote's address may be a path that is relative to the main checkout.
  const cwd = mainCheckout(clone.repository);
  return withSignal(
    { parents: [task.signal], limitMs: silenceLimitMs(task) },
    async (signal, extendTimeLimit) => {
      const watch = new ProgressWatch(clone, task, args.includes("fetch"), extendTimeLimit);
      const onOutput = (chunk: Uint8Array) => watch.onOutput(textOf(chunk));
      try {
        const result = await runGit(repository, args, { cwd, env, input, signal, onOutput });
        throwIfShellIsToBlame(clone, result);
        return result;
      } catch (error) {
        task.signal.throwIfAborted();
        throw signal.aborted ? recordOutage(clone, new SilentRemote(clone, silenceLimitMs(task))) : error;
      } finally {
        watch.stop();
      }
    },
  );
}

/** Records a failed fetch as an outage, and returns the error to throw. */
export function fetchFailure(clone: Clone, remote: string, errorText: string): CommandError {
  return recordOutage(
    clone,
    rejectionFailure("fetch from", withoutCredentials(remote), rejectionOf(errorText)),
  );
}

/** Runs a git command that reads from the remote, and returns its output. `remote` is named in the error. */
export async function readRemote(
  clone: Clone,
  task: Task,
  remote: string,
  args: readonly string[],
  options?: ContactOptions,
): Promise<string> {
  const { code, stdout, errorText } = await contactRemote(clone, task, args, options);
  if (code === 0) return textOf(stdout);
  throw fetchFailure(clone, remote, errorText);
}

/** Returns the remote's default branch, which is the one that its HEAD names. `remote` may be a name or a URL. */
export async function remoteHead(clone: Clone, task: Task, remote: string): Promise<string | undefined> {
  const args = ["ls-remote", "--symref", "--", remote, "HEAD"];
  const listing = await readRemote(clone, task, remote, args, { repository: clone.repository });
  return /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
}
