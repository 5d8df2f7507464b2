// Talking to the remote: one process of a clone at a time, and never for long if the remote is silent.
import { type CommandError, Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { withSignal } from "../../host/signals.ts";
import {
  type Clone,
  ensureDataRepository,
  openClone,
  readRemoteState,
  SilentRemote,
  toRemoteProblem,
  updateRemoteState,
} from "../clone.ts";
import { refspecOf, WILDCARD_REFSPEC } from "./fetched_refs.ts";
import { Heartbeat } from "../heartbeat.ts";
import { identityVariables } from "../git/identity.ts";
import type { CommitPlan } from "../git/objects.ts";
import { markedRemote, pushUrlOf, remoteVariables, withoutCredentials } from "../git/remote_config.ts";
import { mainCheckout } from "../git/repository.ts";
import { type GitResult, pauseLazyFetches, type Repository, runGit, textOf } from "../git/run.ts";
import { withLock } from "../lock.ts";
import { uploadAllowanceMs } from "./timeouts.ts";
import { type Rejection, rejectionFailure, rejectionOf } from "./rejections.ts";
import { isInRestrictedShell, requestSyncOutsideShell } from "./restricted_shell.ts";
import { updateSettings } from "../settings.ts";
import type { Task } from "../task.ts";
import { announceMove, prepareAnnouncement } from "./team_server.ts";

/** A command that has met an outage does not try again within this time. */
const OUTAGE_MS = 10_000;
/** Once a fetch has reported progress the remote is at work, and git says nothing while it packs one large file. */
const PACKING_MS = 30_000;
/** Time enough to touch a hardware key. */
const SIGNING_MS = 20_000;

/** How long the remote may stay silent. A slow transfer that reports progress is not cut off. */
function silenceMs({ isBackground }: Task): number {
  return (Number(host.env("IDD_GIT_TIMEOUT")) || (isBackground ? 20 : 4.5)) * 1000;
}

/** The remote's name today. */
export async function remoteName({ repository, remote, id }: Clone): Promise<string | undefined> {
  return remote && id !== undefined && await markedRemote(repository) || remote;
}

/** The holder of the lock has this heartbeat while it waits for the remote, and beats whenever the remote responds. */
const contactHeartbeat = ({ folder }: Clone): Heartbeat => new Heartbeat(folder, "contact");

function throwIfOut(clone: Clone, task: Task): void {
  if (clone.remote === undefined) return;
  const recently = Date.now() - OUTAGE_MS;
  const since = Math.max(clone.openedAt, recently);
  const { outage } = readRemoteState(clone);
  // A background task times its own retries. Either way, another process may have got through since.
  const isRemembered = clone.outage !== undefined &&
    (clone.outage.at >= since || (!task.isBackground && clone.outage.at >= recently && outage !== undefined));
  if (isRemembered) throw clone.outage!.error;
  // Runs that queued behind a silent remote do not each wait for it in turn.
  const isNews = outage !== undefined && outage.at > since && outage.at <= Date.now();
  if (isNews && outage.isSilence) throw new SilentRemote(clone, silenceMs(task));
  // Nor do background tasks that became due together each spend a login.
  if (isNews && task.isBackground && outage.code === "login-refused") {
    throw new Failure(outage.message, outage);
  }
}

/** Follows `git remote rename` in the settings. Throws if they name another remote than the command began with. */
async function confirmRemote(clone: Clone): Promise<void> {
  const name = await remoteName(clone);
  const saved = openClone(clone.repository).remote;
  if (saved === name) return;
  if (saved !== clone.remote) {
    throw new Failure("`idd setup` has changed this clone's remote meanwhile", { hint: "Run this again." });
  }
  await updateSettings(clone.repository, (all) => ({ ...all, setup: { ...all.setup!, remote: name! } }));
}

/** Runs `work` under the remote's lock, unless `isDone` says meanwhile that another process has done it. */
export async function withRemoteLock(
  clone: Clone,
  task: Task,
  work: () => Promise<void>,
  isDone: () => boolean = () => false,
): Promise<void> {
  throwIfOut(clone, task);
  await ensureDataRepository(clone);
  const queuedAt = Date.now();
  const stop = new AbortController();
  const timer = setInterval(() => {
    const quietSince = Math.max(contactHeartbeat(clone).lastBeat()?.at ?? Infinity, queuedAt);
    if (isDone() || Date.now() - quietSince > silenceMs(task)) stop.abort();
  }, 100);
  const turn = async () => {
    clearInterval(timer);
    if (isDone()) return;
    throwIfOut(clone, task);
    if (clone.id !== undefined) await confirmRemote(clone);
    await work();
  };
  try {
    await withSignal(
      { parents: [task.signal, stop.signal] },
      (signal) =>
        withLock(join(clone.folder, "remote.lock"), "the remote's branches", turn, {
          waitMs: 600_000,
          signal,
        }),
    );
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    if (isDone()) return;
    clone.outage = { at: Date.now(), error: new SilentRemote(clone, silenceMs(task)) };
    throw clone.outage.error;
  } finally {
    clearInterval(timer);
    // The lock is free by now, so a slow server holds up no other process.
    const move = clone.unannounced;
    clone.unannounced = undefined;
    if (move !== undefined) await announceMove(clone, move);
  }
}

function noteOutage(clone: Clone, error: CommandError): CommandError {
  clone.outage = { at: Date.now(), error };
  pauseLazyFetches(clone.repository);
  const problem = toRemoteProblem(error);
  const { outage: earlier } = readRemoteState(clone);
  const since = earlier?.code === problem.code ? earlier.since : undefined;
  const isSilence = error instanceof SilentRemote;
  updateRemoteState(clone, { outage: { ...problem, isSilence, since: since ?? problem.at } });
  return error;
}

/** A failure in a shell that withholds git's credentials says nothing about the remote, so no other process is told. */
function throwIfShellIsToBlame(clone: Clone, { code, errorText }: GitResult): void {
  if (code === 0 || !isInRestrictedShell()) return;
  if (!["login", "permission", "fault"].includes(rejectionOf(errorText).cause)) return;
  clone.outage = { at: Date.now(), error: requestSyncOutsideShell(clone, errorText) };
  throw clone.outage.error;
}

export interface ContactOptions {
  /** The repository that git runs in. By default, idd's own. */
  repository?: Repository;
  /** Tells git which ref to update after a push. */
  refspec?: string;
  input?: string;
}

/** Runs git from the main checkout, where a remote's relative path starts. Callers hold the remote's lock. */
export async function contact(
  clone: Clone,
  task: Task,
  args: readonly string[],
  { repository = clone.dataRepository, refspec = WILDCARD_REFSPEC, input }: ContactOptions = {},
): Promise<GitResult> {
  const env = repository === clone.dataRepository
    ? await remoteVariables(clone.repository, (await remoteName(clone))!, refspec)
    : {};
  return withSignal({ parents: [task.signal], limitMs: silenceMs(task) }, async (signal, renew) => {
    let notedAt = 0;
    const noteContact = () => {
      // Git reports progress in many pieces, and each rewrite waits for the disk.
      if (Math.abs(Date.now() - notedAt) < silenceMs(task) / 10) return;
      notedAt = Date.now();
      contactHeartbeat(clone).beat();
    };
    const noteLife = () => (renew(), noteContact());
    let packsUntil = 0;
    let uploadsUntil = 0;
    const onOutput = (piece: Uint8Array) => {
      const progress = textOf(piece);
      if (args.includes("fetch") && / objects: /.test(progress)) packsUntil = Date.now() + PACKING_MS;
      uploadsUntil = Math.max(uploadsUntil, Date.now() + uploadAllowanceMs(progress, task));
      noteLife();
    };
    const timer = setInterval(() => {
      if (Date.now() < packsUntil) noteLife();
      // An upload can take minutes. It does not beat meanwhile, so other commands go on without the remote.
      else if (Date.now() < uploadsUntil) renew();
    }, silenceMs(task) / 4);
    try {
      noteContact();
      const cwd = mainCheckout(clone.repository);
      const result = await runGit(repository, args, { cwd, env, input, signal, onOutput });
      throwIfShellIsToBlame(clone, result);
      return result;
    } catch (error) {
      task.signal.throwIfAborted();
      throw signal.aborted ? noteOutage(clone, new SilentRemote(clone, silenceMs(task))) : error;
    } finally {
      clearInterval(timer);
      contactHeartbeat(clone).stop();
    }
  });
}

export function fetchFailure(clone: Clone, remote: string, errorText: string): CommandError {
  return noteOutage(
    clone,
    rejectionFailure("fetch from", withoutCredentials(remote), rejectionOf(errorText)),
  );
}

/** Gives git's output. `remote` is for the error. */
export async function readRemote(
  clone: Clone,
  task: Task,
  remote: string,
  args: readonly string[],
  options?: ContactOptions,
) {
  const { code, stdout, errorText } = await contact(clone, task, args, options);
  if (code === 0) return textOf(stdout);
  throw fetchFailure(clone, remote, errorText);
}

export function noteReached(clone: Clone, { isBackground }: Task, name: string): void {
  updateRemoteState(clone, { name, outage: undefined, ...!isBackground && { reachedAt: Date.now() } });
}

/** The branch that the remote's HEAD names. `remote` may be any name or URL. */
export async function remoteHead(clone: Clone, task: Task, remote: string): Promise<string | undefined> {
  const listing = await readRemote(
    clone,
    task,
    remote,
    ["ls-remote", "--symref", "--", remote, "HEAD"],
    { repository: clone.repository },
  );
  return /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
}

/** Moves the remote's branch to `commit`, or deletes it, only if it is at `from`. So no push undoes a purge. */
export async function pushCommit(
  clone: Clone,
  task: Task,
  { name, commit = "", from = "" }: { name: string; commit: string | undefined; from: string | undefined },
): Promise<Rejection | undefined> {
  const remote = (await remoteName(clone))!;
  const ref = `refs/heads/${name}`;
  if (await pushUrlOf(clone.repository, remote) === undefined) {
    return {
      cause: "pushurl",
      errorText: "its pushurl or pushInsteadOf leads to another repository than its url",
    };
  }
  const push = [
    "-c",
    "pack.compression=1",
    "push",
    "--progress",
    "--no-verify",
    "--no-follow-tags",
    "--no-signed",
  ];
  const args = [...push, `--force-with-lease=${ref}:${from}`, "--", remote, `${commit}:${ref}`];
  const { code, errorText } = await contact(clone, task, args, { refspec: refspecOf(name) }).finally(
    prepareAnnouncement(clone),
  );
  if (code === 0) {
    clone.unannounced = { branch: name, commit: commit || undefined };
    return void noteReached(clone, task, remote);
  }
  const rejection = rejectionOf(errorText, name);
  if (rejection.cause === "login") throw noteOutage(clone, rejectionFailure("push to", remote, rejection));
  return rejection;
}

/** The same commit, signed by the git of the user's repository. With no terminal, nothing can prompt there. */
export function signCommit(
  { repository, dataRepository }: Clone,
  task: Task,
  commit: string,
  { base, parent, message, identity }: CommitPlan,
): Promise<string | Rejection> {
  const parents = [base, parent].filter((each) => each !== undefined).flatMap((each) => ["-p", each]);
  const args = ["commit-tree", "-S", ...parents, "-m", message, `${commit}^{tree}`];
  const env = {
    ...identityVariables(identity),
    GIT_OBJECT_DIRECTORY: join(dataRepository.gitDir, "objects"),
  };
  return withSignal({ parents: [task.signal], limitMs: SIGNING_MS }, async (signal) => {
    const result = await runGit(repository, args, { env, signal }).catch(() => task.signal.throwIfAborted());
    if (result?.code === 0) return textOf(result.stdout);
    const reason = result?.errorText ?? `no signature after ${SIGNING_MS / 1000} s`;
    return { cause: "signature", errorText: `it wants signed commits, and git cannot sign: ${reason}` };
  });
}
