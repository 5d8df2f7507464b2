// Which questionnaire a command acts on.
import { type CommandError, Failure, Refusal } from "../errors.ts";
import type { Contributions, ContributionsWanted } from "../model/records/documents.ts";
import { filePath } from "../model/format/files.ts";
import { BranchStore } from "../storage/branch/branch_store.ts";
import { dataBranches } from "../storage/branch/read_branch.ts";
import { type Clone, oldSetupLock, openClone, readRemoteState } from "../storage/clone.ts";
import { exists, holdsQuestionnaire } from "../storage/files.ts";
import {
  branchExists,
  currentBranch,
  DATA_PREFIX,
  findRepository,
  isLinkedBothWays,
  type Repository,
  repositoryAt,
} from "../storage/git/repository.ts";
import { renameOldNames } from "../storage/migrations/old_names.ts";
import type { Store } from "../storage/store.ts";
import { attempt, type Task } from "../storage/task.ts";
import { isKeptCurrent } from "../storage/remote/team_server.ts";
import type { Actor } from "./actor.ts";

/** The coding agent's client that a command runs under, and its own name for the session. */
export interface Client {
  tool?: string;
  session: string;
}

/** Says which project a command is given. */
export interface ProjectLocation {
  /** The folder that the command runs in, without symbolic links. */
  readonly cwd: string;
  /** What `--branch` named. */
  readonly branch: string | undefined;
  /** A project that a server has already opened. With it, none is looked for in `cwd`. */
  readonly project?: Project;
}

/** What the code that reads and changes questions knows about the call that it serves. */
export interface Caller extends Task {
  /** Who makes the call. What it records is recorded as theirs. */
  readonly actor: Actor;
  /** The agent's client, if the call comes from one. */
  readonly client?: Client;
  /** The agent's session, from `IDD_SESSION` or the client. */
  readonly session?: string;
  /** The front end that the call came through. */
  readonly via?: "cli" | "mcp" | "viewer";
  /** The folder that relative paths start from. By default, the checkout's top. */
  readonly cwd?: string;
  /** When a wait must end with "still open", in milliseconds since 1970, whatever its own timeout. */
  readonly deadline?: number;
  /** Set by a server that keeps trying to publish, so that no other process is started for it. */
  readonly keepsInSync?: boolean;
  now(): Date;
  /** Returns the bytes of an attachment that a question names, or refuses. Without it, nothing can be attached. */
  readAttachment?(name: string): Uint8Array;
  /** Called when the remote refuses what has been recorded. */
  setExitCode?(code: 1): void;
  /** Collects what the plugins add. Without it, only questions are searched. */
  contributions?(wanted?: ContributionsWanted): Promise<Contributions>;
}

/** A questionnaire, and the checkout that it is used from. */
export class Project {
  store: Store;
  readonly checkout: Repository | undefined;
  readonly codeBranch: string | undefined;
  readonly #choose: (store: Store) => Promise<Store>;

  /** `choose` says which store is meant by now, as data branches come and go. */
  constructor(
    store: Store,
    checkout: Repository | undefined,
    codeBranch?: string,
    choose = (store: Store) => Promise.resolve(store),
  ) {
    this.store = store;
    this.checkout = checkout;
    this.codeBranch = codeBranch;
    this.#choose = choose;
  }

  /** Takes in what the remote holds, and gives the reason if it cannot. */
  async refresh(task: Task, maxAgeMs?: number): Promise<CommandError | undefined> {
    const failure = await attempt(() => this.store.refresh(task, maxAgeMs));
    this.store = await this.#choose(this.store);
    return failure;
  }

  /** As `refresh`, but the remote is not asked while an event stream keeps the clone up to date. */
  catchUp(task: Task, maxAgeMs?: number): Promise<CommandError | undefined> {
    const { store } = this;
    const isCurrent = store.clone !== undefined && isKeptCurrent(store.clone, store.name!);
    return isCurrent ? Promise.resolve(undefined) : this.refresh(task, maxAgeMs);
  }

  /** For a process that runs long: reads the clone's settings and branches anew. */
  async reopen(): Promise<void> {
    this.store = await this.#choose(this.store.reopen());
  }
}

export function requireRepository({ cwd }: Pick<ProjectLocation, "cwd">): Repository {
  const repository = findRepository(cwd);
  if (repository !== undefined) return repository;
  throw new Refusal(`${cwd} is not in a git repository`, {
    code: "no-repository",
    hint: "Run `git init` first.",
  });
}

/** A task that nobody can interrupt. Its signal is seldom needed, and the runtime's first one is slow to make. */
function unattended(progress: Task["progress"] = () => {}): Task {
  return {
    get signal() {
      return new AbortController().signal;
    },
    progress,
  };
}

/** Whether release 0.1.0 has left something in the clone. */
export function isOld({ defaultBranch, id, folder }: Clone): boolean {
  return defaultBranch !== undefined && (id === undefined || exists(oldSetupLock(folder)));
}

/** The clone, with whatever an earlier release stored there taken over. */
export async function currentClone(repository: Repository, task: Task = unattended()): Promise<Clone> {
  const clone = openClone(repository);
  await renameOldNames(clone);
  if (!isOld(clone)) return clone;
  const failure = await attempt(async () =>
    (await import("../storage/migrations/from_0_1.ts")).upgradeClone(repository, task)
  );
  if (failure?.code !== "read-only") return failure ? Promise.reject(failure) : openClone(repository);
  throw new Failure("this clone was last used by idd 0.1.0, and cannot be upgraded from here", {
    code: "read-only",
    hint: "Run any idd command outside the sandbox.",
  });
}

/** A code branch's own questionnaire if it has one, and otherwise the default branch's. */
export async function dataBranchFor(clone: Clone, codeBranch: string | undefined): Promise<string> {
  const hasOwn = codeBranch !== undefined && codeBranch !== clone.defaultBranch &&
    (await dataBranches(clone)).includes(DATA_PREFIX + codeBranch);
  return DATA_PREFIX + (hasOwn ? codeBranch : clone.defaultBranch);
}

/** `--branch` takes a code branch or a data branch. A name that is neither must not land on the default. */
async function namedDataBranch(clone: Clone, wanted: string): Promise<string | undefined> {
  const names = [...await dataBranches(clone), ...Object.keys(readRemoteState(clone).problems ?? {})];
  const named = [DATA_PREFIX + wanted, wanted].find((name) => names.includes(name));
  if (named !== undefined || wanted.startsWith(DATA_PREFIX)) return named;
  const isCode = wanted === await currentBranch(clone.repository) ||
    await branchExists(clone.repository, clone.remote, wanted);
  return isCode ? DATA_PREFIX + clone.defaultBranch : undefined;
}

/** The questionnaire of a repository where `setup` has run: of the branch `wanted`, or else of the checkout's. */
export async function projectOf(
  checkout: Repository,
  wanted?: string,
  task: Task = unattended(),
): Promise<Project> {
  const clone = await currentClone(checkout, task);
  const current = await currentBranch(checkout);
  const onData = current?.startsWith(DATA_PREFIX) && checkout.top !== undefined &&
    holdsQuestionnaire(checkout.top);
  if (onData && wanted === undefined) return projectInFolder(checkout.top!);
  const codeBranch = onData ? undefined : current;
  const nameIn = (clone: Clone) =>
    wanted === undefined ? dataBranchFor(clone, current) : namedDataBranch(clone, wanted);
  // The branch may be new on the remote.
  const name = await nameIn(clone) ??
    await attempt(() => new BranchStore(clone, "").refresh(task)).then(() => nameIn(clone));
  if (name === undefined) {
    throw new Refusal(`there is no branch ${wanted}`, {
      code: "unknown-branch",
      hint: "`git branch --all` lists them.",
    });
  }
  const choose = async (store: Store) => {
    const clone = store.clone!;
    return new BranchStore(clone, await nameIn(clone) ?? DATA_PREFIX + clone.defaultBranch);
  };
  return new Project(
    new BranchStore(clone, name),
    checkout,
    wanted === undefined || wanted === name ? codeBranch : wanted,
    choose,
  );
}

/** A folder with a page file is a data worktree only if git agrees on both sides. */
async function projectInFolder(folder: string): Promise<Project> {
  const found = repositoryAt(folder);
  const checkout = found && isLinkedBothWays(found) ? found : undefined;
  const name = checkout && await currentBranch(checkout);
  const worktree = name?.startsWith(DATA_PREFIX) ? { repository: checkout!, name } : undefined;
  const { FolderStore } = await import("../storage/folder/folder_store.ts");
  return new Project(new FolderStore(folder, worktree), checkout);
}

async function locate({ cwd, branch: wanted, ...task }: ProjectLocation & Partial<Task>): Promise<Project> {
  const here = holdsQuestionnaire(cwd) ? await projectInFolder(cwd) : undefined;
  if (here !== undefined && wanted === undefined && here.store.name === undefined) return here;
  const checkout = here?.checkout ?? findRepository(cwd);
  const clone = checkout && openClone(checkout);
  if (here !== undefined && clone?.defaultBranch === undefined) {
    if (wanted === undefined || [wanted, DATA_PREFIX + wanted].includes(here.store.name ?? "")) return here;
    throw new Refusal(`--branch ${wanted} is not the questionnaire in this folder`, {
      hint: "Run `idd setup` to reach others.",
    });
  }
  if (clone?.defaultBranch === undefined) {
    throw new Refusal(`\`idd setup\` has not been run here, and there is no ${filePath("page")}`, {
      code: "no-project",
      hint: "Run `idd setup` in a git repository, or `idd init` for a plain folder.",
    });
  }
  const remarking = unattended(task.progress);
  if (!isOld(clone)) return projectOf(checkout!, wanted, remarking);
  await currentClone(checkout!, remarking);
  // The command may have been run in the old data worktree, which is gone now.
  return exists(cwd)
    ? projectOf(checkout!, wanted)
    : projectOf(findRepository(cwd)!, wanted ?? here?.store.name);
}

const opened = new WeakMap<ProjectLocation, Promise<Project>>();

/** The questionnaire that a command means by its folder. */
export function openProject(place: ProjectLocation & Partial<Pick<Task, "progress">>): Promise<Project> {
  if (place.project !== undefined) return Promise.resolve(place.project);
  if (!opened.has(place)) {
    opened.set(place, locate({ cwd: place.cwd, branch: place.branch, progress: place.progress }));
  }
  return opened.get(place)!;
}
