// What idd keeps in a clone's git folder. It has no worktree, ref or object in the user's repository.
import { type CommandError, Failure } from "../errors.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { exists, readCache, writeCache } from "./files.ts";
import { cloneFolder, type Repository } from "./git/repository.ts";
import { readSettings, type Settings } from "./settings.ts";

/** Lives as long as one command, or one round of a watcher. */
export interface Clone {
  /** The user's. */
  readonly repository: Repository;
  readonly folder: string;
  /** idd's own bare repository. */
  readonly dataRepository: Repository;
  /** The name of the remote that questions are published to. */
  readonly remote: string | undefined;
  /** The code branch whose questionnaire serves every branch that has none of its own. */
  readonly defaultBranch: string | undefined;
  /** Tells this clone's operations from another's. Undefined where `setup` has not run. */
  readonly id: string | undefined;
  readonly openedAt: number;
  /** Why this command could not reach the remote just now. */
  outage?: { at: number; error: CommandError };
  /** The ids of the operations that this command has queued, and has yet to hear the outcome of. */
  recorded?: string[];
  /** A push that the team server has yet to be told of. */
  unannounced?: { branch: string; commit?: string };
}

/** The tips as last fetched, and those of a clone that publishes nothing. */
export const REMOTE_REFS = "refs/remote/";
export const LOCAL_REFS = "refs/local/";

/** `remote` counts only where `setup` has not run. */
export function openClone(repository: Repository, remote?: string): Clone {
  return cloneWith(repository, readSettings(repository), remote);
}

export function cloneWith(repository: Repository, { setup, id }: Settings, remote?: string): Clone {
  const folder = cloneFolder(repository);
  const gitDir = join(folder, "repository.git");
  return {
    repository,
    folder,
    dataRepository: { top: undefined, gitDir, commonDir: gitDir },
    remote: setup === undefined ? remote : setup.remote ?? undefined,
    defaultBranch: setup?.defaultBranch,
    id,
    openedAt: Date.now(),
  };
}

/** Made aside and moved in whole, so that racing runs and a kill leave one good repository. */
export async function ensureDataRepository({ repository, dataRepository, folder }: Clone): Promise<void> {
  if (exists(dataRepository.gitDir)) return;
  const { git, gitConfig } = await import("./git/run.ts");
  const gitDir = join(folder, `new-${host.randomHex(4)}`);
  const config = await gitConfig(repository);
  const format = `--object-format=${config.get("extensions.objectformat") ?? "sha1"}`;
  host.makeFolder(gitDir);
  await git({ top: undefined, gitDir, commonDir: gitDir }, [
    "init",
    "--quiet",
    "--bare",
    "--template=",
    format,
  ], {
    env: { GIT_DEFAULT_REF_FORMAT: "files" },
  });
  try {
    host.rename(gitDir, dataRepository.gitDir);
  } catch (error) {
    host.remove(gitDir);
    if (!exists(dataRepository.gitDir)) throw error;
  }
}

export class SilentRemote extends Failure {
  constructor({ remote }: Clone, silenceMs: number) {
    super(`cannot reach ${remote}: no answer for ${silenceMs / 1000} s`, { code: "unreachable" });
  }
}

export interface RemoteProblem {
  code: string;
  message: string;
  hint?: string;
  at: number;
}

/** What the clone's processes tell each other of the remote. Only holders of the remote's lock write it. */
export interface RemoteState {
  /** The remote that the fetched tips come from. */
  name?: string;
  /** When it was last fetched from, and when a command last reached it. */
  fetchedAt?: number;
  reachedAt?: number;
  /** Why it could not be reached, if the last try failed. `since` is when it first failed in this way. */
  outage?: RemoteProblem & { isSilence: boolean; since?: number };
  /** By data branch: why its tip is not taken in, and why the remote refused the last push. */
  problems?: Record<string, RemoteProblem>;
  refusals?: Record<string, RemoteProblem | undefined>;
  /** By retired data branch, the one that took it in. */
  heirs?: Record<string, string>;
  wantsSignatures?: boolean;
}

export function readRemoteState({ folder }: Pick<Clone, "folder">): RemoteState {
  return readCache<RemoteState>(join(folder, "remote.json")) ?? {};
}

/** Returns a value that differs after any process has contacted the remote. It is cheap enough to poll. */
export function remoteStateVersion({ folder }: Pick<Clone, "folder">): string | undefined {
  return host.stat(join(folder, "remote.json"))?.version;
}

export function updateRemoteState(clone: Clone, change: RemoteState): void {
  writeCache(join(clone.folder, "remote.json"), { ...readRemoteState(clone), ...change });
}

export function toRemoteProblem({ code, message, hint }: CommandError): RemoteProblem {
  return { code, message, hint, at: Date.now() };
}

/** Throws the reason why the branch's tip on the remote was not taken in, if there is one. */
export function throwIfTipRejected(clone: Clone, name: string): void {
  const problem = clone.remote === undefined ? undefined : readRemoteState(clone).problems?.[name];
  if (problem !== undefined) throw new Failure(problem.message, problem);
}

/** Where the index of what stands is kept, beneath a clone's or a plain questionnaire's scratch folder. */
export const memoryFolder = (scratch: string): string => join(scratch, "cache", "memory");

/** Holds a folder for each agent's session, and that a folder of the bridge's dialogs. */
export const agentsFolder = (scratch: string): string => join(scratch, "agents");
export const DIALOGS = "dialogs";

/** Release 0.1.0 makes this file whenever it adds a data branch or a worktree to the user's repository. */
export const oldSetupLock = (folder: string): string => join(folder, "setup.lock");
