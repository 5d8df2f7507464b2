// A clone is one copy of the user's repository, together with what idd keeps in its git folder. The questionnaires
// are in a bare "data repository" there, so idd has no worktree, ref or object in the user's own repository.
import type { CommandError } from "../errors.ts";
import { bareRepositoryAt, cloneFolder, usesServer } from "./git/repository.ts";
import type { Repository } from "./git/run.ts";
import { pathIn } from "./paths.ts";
import { readSettings, type Settings } from "./settings.ts";
import { serverAccess } from "./server/variables.ts";

/** A clone's settings, and what one command has learnt. It lasts for that command, or for one round of syncing. */
export interface Clone {
  /** The user's repository. */
  readonly repository: Repository;
  /** idd's folder inside the git folder. `paths.ts` lists what it holds. */
  readonly folder: string;
  /** idd's own bare repository, which holds the data branches. */
  readonly dataRepository: Repository;
  /** The name of the remote that questions are published to. A `--local` clone has none. */
  readonly remote: string | undefined;
  /** The address of the team server that takes the place of a git remote. `remote` is then its host. */
  readonly server?: string;
  /** The code branch whose questionnaire serves every branch that has none of its own. */
  readonly defaultBranch: string | undefined;
  /** Tells this clone's operations from another's. It is undefined until `setup` has run. */
  readonly id: string | undefined;
  readonly openedAt: number;
  /** When and why this command last failed to reach the remote. */
  outage?: { at: number; error: CommandError };
  /** The ids of the operations that this command has queued and not yet tried to publish. */
  recorded?: string[];
  /** A push that the team server has not been told about yet. */
  unannounced?: { branch: string; commit?: string };
}

/** The refs of the data repository that hold the remote's tips as they were last fetched. */
export const REMOTE_REFS = "refs/remote/";
/** The refs of the data repository that hold the tips of a `--local` clone. */
export const LOCAL_REFS = "refs/local/";

/** Reads the clone's settings. `fallbackRemote` is used only if `setup` has not run. */
export function openClone(repository: Repository, fallbackRemote?: string): Clone {
  return cloneWith(repository, readSettings(repository), fallbackRemote);
}

/** Like `openClone`, for a caller that has read the settings already. */
export function cloneWith(repository: Repository, { setup, id }: Settings, fallbackRemote?: string): Clone {
  const folder = cloneFolder(repository);
  const server = usesServer(repository) ? serverAccess().address : undefined;
  const gitRemote = setup === undefined ? fallbackRemote : setup.remote ?? undefined;
  return {
    repository,
    folder,
    dataRepository: bareRepositoryAt(pathIn(folder, "repository.git")),
    remote: server === undefined ? gitRemote : new URL(server).host,
    server,
    defaultBranch: setup?.defaultBranch,
    id,
    openedAt: Date.now(),
  };
}
