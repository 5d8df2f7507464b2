// A project is the questionnaire that a command acts on, together with the code checkout that it is used from. This
// file finds the project that a folder means. That is one of:
//
// - the files in the folder itself, if it holds idd/page.json: a plain folder, or a worktree of a data branch;
// - a data branch of the folder's repository, once `idd setup` has run there.
import { type CommandError, Failure, Refusal } from "../errors.ts";
import { filePath } from "../model/format/files.ts";
import { BranchStore } from "../storage/branch/branch_store.ts";
import { type Clone, openClone } from "../storage/clone.ts";
import { exists, holdsQuestionnaire } from "../storage/files.ts";
import {
  currentBranch,
  DATA_PREFIX,
  findRepository,
  isLinkedBothWays,
  type Repository,
  repositoryAt,
} from "../storage/git/repository.ts";
import { isKeptCurrent } from "../storage/remote/team_server.ts";
import type { Store } from "../storage/store.ts";
import { attempt, type Task } from "../storage/task.ts";
import { dataBranchFor, namedDataBranch } from "./data_branch_choice.ts";
import type { Hosting } from "./hosting.ts";
import { needsUpgrade, openUpgradedClone, uninterruptibleTask } from "./upgrade.ts";
import { ASK_ELSEWHERE } from "../model/records/set_aside_report.ts";

/** Says which project a command is given. */
export interface ProjectLocation {
  /** The folder that the command runs in, without symbolic links. */
  readonly cwd: string;
  /** What `--branch` named. */
  readonly branch: string | undefined;
  /** A project that a server has already opened. With it, none is looked for in `cwd`. */
  readonly project?: Project;
}

/** Given a project's store, returns the store that the project should use from now on. */
type StoreChooser = (store: Store) => Promise<Store>;

export class Project {
  /** Where the questionnaire is kept. It changes when the code branch gains or loses a data branch of its own. */
  store: Store;
  /** The repository or worktree that the command runs in. A plain folder has none. */
  readonly checkout: Repository | undefined;
  /** The branch of code that questions are asked from. */
  readonly codeBranch: string | undefined;
  /** Set if a team server has opened the project for an agent's call. */
  readonly hosting: Hosting | undefined;
  readonly #chooseStore: StoreChooser;

  constructor(
    store: Store,
    checkout: Repository | undefined,
    codeBranch?: string,
    chooseStore: StoreChooser = (store) => Promise.resolve(store),
    hosting?: Hosting,
  ) {
    this.store = store;
    this.checkout = checkout;
    this.codeBranch = codeBranch;
    this.hosting = hosting;
    this.#chooseStore = chooseStore;
  }

  /** Fetches from the remote, unless that was done within `maxAgeMs`. A failure is returned, not thrown. */
  async refresh(task: Task, maxAgeMs?: number): Promise<CommandError | undefined> {
    const failure = await attempt(() => this.store.refresh(task, maxAgeMs));
    this.store = await this.#chooseStore(this.store);
    return failure;
  }

  /** Like `refresh`, but skips the fetch while a server's event stream keeps the clone up to date. */
  catchUp(task: Task, maxAgeMs?: number): Promise<CommandError | undefined> {
    const { store } = this;
    const isCurrent = store.clone !== undefined && isKeptCurrent(store.clone, store.name!);
    return isCurrent ? Promise.resolve(undefined) : this.refresh(task, maxAgeMs);
  }

  /** Reads the clone's settings and branches again, which a long-running process must do now and then. */
  async reopen(): Promise<void> {
    this.store = await this.#chooseStore(this.store.reopen());
  }
}

/** Returns the repository that holds the folder, or refuses if there is none. */
export function requireRepository({ cwd }: Pick<ProjectLocation, "cwd">): Repository {
  const repository = findRepository(cwd);
  if (repository !== undefined) return repository;
  throw new Refusal(`${cwd} is not in a git repository`, {
    code: "no-repository",
    hint: "Run `git init` first.",
  });
}

/**
 * Opens the project of a repository where `setup` has run. `wanted` names a code branch or a data branch. Without it,
 * the branch that is checked out decides.
 */
export async function projectOf(
  checkout: Repository,
  wanted?: string,
  task: Task = uninterruptibleTask(),
): Promise<Project> {
  const clone = await openUpgradedClone(checkout, task);
  const checkedOut = await currentBranch(checkout);
  const isDataWorktree = checkedOut?.startsWith(DATA_PREFIX) && checkout.top !== undefined &&
    holdsQuestionnaire(checkout.top);
  if (isDataWorktree && wanted === undefined) return projectInFolder(checkout.top!);

  const chooseDataBranch = (clone: Clone) =>
    wanted === undefined ? dataBranchFor(clone, checkedOut) : namedDataBranch(clone, wanted);
  let dataBranch = await chooseDataBranch(clone);
  if (dataBranch === undefined) {
    // The branch may be new on the remote. Any store's refresh fetches all the data branches.
    await attempt(() => new BranchStore(clone, "").refresh(task));
    dataBranch = await chooseDataBranch(clone);
  }
  if (dataBranch === undefined) {
    throw new Refusal(`there is no branch ${wanted}`, {
      code: "unknown-branch",
      hint: "`git branch --all` lists them.",
    });
  }

  async function chooseStore(store: Store): Promise<Store> {
    const clone = store.clone!;
    return new BranchStore(clone, await chooseDataBranch(clone) ?? DATA_PREFIX + clone.defaultBranch);
  }
  const ownCodeBranch = isDataWorktree ? undefined : checkedOut;
  const namesCodeBranch = wanted !== undefined && wanted !== dataBranch;
  const codeBranch = namesCodeBranch ? wanted : ownCodeBranch;
  return new Project(new BranchStore(clone, dataBranch), checkout, codeBranch, chooseStore);
}

/** Opens the questionnaire whose files are in the folder. */
async function projectInFolder(folder: string): Promise<Project> {
  const repository = repositoryAt(folder);
  // A copied worktree still points at its repository, but must not commit there.
  const checkout = repository && isLinkedBothWays(repository) ? repository : undefined;
  const branch = checkout && await currentBranch(checkout);
  const worktree = branch?.startsWith(DATA_PREFIX) ? { repository: checkout!, name: branch } : undefined;
  // A folder's files must be checked as they are read, and a clone's commands need none of those schemas.
  const { FolderStore } = await import("../storage/folder/folder_store.ts");
  return new Project(new FolderStore(folder, worktree), checkout);
}

/** Where `setup` has not run, the only questionnaire within reach is the one in the folder itself. */
function projectWithoutSetup(inFolder: Project | undefined, wanted: string | undefined): Project {
  if (inFolder === undefined) {
    throw new Refusal(`\`idd setup\` has not been run here, and there is no ${filePath("page")}`, {
      code: "no-project",
      hint: "Run `idd setup` in a git repository, or `idd init` for a plain folder. " +
        "An agent in a sandbox with no remote to push to needs IDD_URL and IDD_TOKEN, " +
        "or must ask in its chat or pull request.",
    });
  }
  if (wanted === undefined) return inFolder;
  if ([wanted, DATA_PREFIX + wanted].includes(inFolder.store.name ?? "")) return inFolder;
  throw new Refusal(`--branch ${wanted} is not the questionnaire in this folder`, {
    hint: "Run `idd setup` to reach others.",
  });
}

/** A checkout that reaches a team server with a token needs no setup. Its first fetch takes the place of that. */
export async function joinServer(clone: Clone, task: Task): Promise<void> {
  if (clone.defaultBranch !== undefined) return;
  const failure = await attempt(() => new BranchStore(clone, "").refresh(task));
  if (failure === undefined) return;
  const hint = failure.hint ?? "Check IDD_URL, and that the sandbox may reach that host.";
  throw new Failure(failure.message, { code: failure.code, hint: `${hint} ${ASK_ELSEWHERE}` });
}

async function findProject(cwd: string, wanted: string | undefined, task: Task): Promise<Project> {
  const inFolder = holdsQuestionnaire(cwd) ? await projectInFolder(cwd) : undefined;
  const isPlainFolder = inFolder !== undefined && inFolder.store.name === undefined;
  if (isPlainFolder && wanted === undefined) return inFolder;

  const checkout = inFolder?.checkout ?? findRepository(cwd);
  if (checkout === undefined) return projectWithoutSetup(inFolder, wanted);
  const clone = openClone(checkout);
  if (clone.server !== undefined) await joinServer(clone, task);
  else if (clone.defaultBranch === undefined) return projectWithoutSetup(inFolder, wanted);
  if (!needsUpgrade(clone)) return projectOf(checkout, wanted, task);

  await openUpgradedClone(checkout, task);
  if (exists(cwd)) return projectOf(checkout, wanted);
  // The command was run in the data worktree of release 0.1.0, which the upgrade has removed.
  return projectOf(findRepository(cwd)!, wanted ?? inFolder?.store.name);
}

const projectsByLocation = new WeakMap<ProjectLocation, Promise<Project>>();

/** Opens the project at a location. The same location object, such as a command's context, gives the same project. */
export function openProject(location: ProjectLocation & Partial<Pick<Task, "progress">>): Promise<Project> {
  if (location.project !== undefined) return Promise.resolve(location.project);
  let project = projectsByLocation.get(location);
  if (project === undefined) {
    project = findProject(location.cwd, location.branch, uninterruptibleTask(location.progress));
    projectsByLocation.set(location, project);
  }
  return project;
}
