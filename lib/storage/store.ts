// The interface through which the rest of idd reads and changes a questionnaire. It has two implementations:
//
// - `BranchStore` keeps it on a data branch in idd's own repository, inside the clone's git folder.
// - `FolderStore` keeps it as files in a folder, which may be the user's own worktree of a data branch.
//
// Both implement every member. A caller does not ask which one it has, but for the thing that it needs, such as the
// `clone` or the `worktree`, which a store may lack.
import type { PurgeMarkers } from "../model/operations/markers.ts";
import type { Change, FileScope, Operation } from "../model/operations/operations.ts";
import type { SetAsideReport } from "../model/records/set_aside_report.ts";
import type { Records } from "../model/records/types.ts";
import type { Clone } from "./clone.ts";
import type { Repository } from "./git/repository.ts";
import type { Remedy } from "./remote/recovery.ts";
import type { Task } from "./task.ts";
import type { View } from "./view.ts";

/** A commit, and the repository in which git can find it. */
export interface StoredCommit {
  repository: Repository;
  commit: string;
}

/** A data branch in the user's own repository, which they may also change with plain git. */
export interface EditableBranch {
  readonly clone: Clone;
  /** Commits the changed files of its worktree. Returns false if there were none. */
  commit(task: Task): Promise<boolean>;
  /** Merges it into the published branch. If that was rewritten, `remedy` says whose history counts. */
  publish(task: Task, remedy?: Remedy): Promise<boolean>;
}

/** A checkout of a data branch that the user has made with git. */
export interface Worktree {
  repository: Repository;
  /** The name of the data branch. */
  name: string;
}

/** Where one questionnaire is kept. */
export interface Store {
  /** The name of the data branch. A plain folder has none. */
  readonly name: string | undefined;
  /** The user's repository. A plain folder has none. */
  readonly repository: Repository | undefined;
  /** The clone whose git folder holds the records. There is none when the user's own files hold them. */
  readonly clone: Clone | undefined;
  /** The user's own worktree of the data branch, if its files hold the records. They may have uncommitted changes. */
  readonly worktree: Worktree | undefined;
  /** A folder for files that belong to this machine and are never published, such as the built page. */
  readonly scratch: string;
  /** Whether the store records who answered. Format 1's files have no place for that. */
  readonly recordsAuthors: boolean;

  /** Returns the name of the remote that the questionnaire is published to. */
  remote(): Promise<string | undefined>;
  /** Returns the branch in the user's own repository that has to be kept in step with the published one. */
  userBranch(): Promise<EditableBranch | undefined>;
  /** Returns the newest commit of the questionnaire that this machine has. */
  lastCommit(): Promise<StoredCommit | undefined>;
  /** Returns the repository's other questionnaires. */
  others(): Promise<Store[]>;
  /** Whether it is published, and is the only questionnaire that idd or the user's git has seen on the remote. */
  isOnlyOnRemote(): Promise<boolean>;
  /** Returns the same store with the clone's settings read again. A long-running process needs this. */
  reopen(): Store;

  /** Returns a value that differs after any change that `read` would show. It is cheap enough to poll. */
  version(): string;
  /** Returns a value that differs after any change to plugins' collections. It is empty if there can be none. */
  collectionsVersion(): Promise<string>;
  /** Reads everything that has been recorded here, published or not. It does not use the network. */
  read(scope?: FileScope): Promise<View>;
  /** Reads what the remote is known to hold. With no remote, this is the same as `read`. */
  readPublished(): Promise<View>;
  /** Reads all questions, even from files that do not pass `check` yet. */
  readQuestionsUnchecked(): Promise<Records["questions"]>;
  /** Reads the bytes of an image, published or not. Only a copy of a team server's branches uses the network for it. */
  readImage(path: string): Promise<Uint8Array | undefined>;
  /** Checks the files without using any cache, and returns their problems. */
  check(): Promise<readonly string[]>;
  /** Whether operations are queued and ready to be published, for this or any other branch of the clone. */
  hasQueued(): boolean;
  /** Returns the changes that the remote has refused, for this and every other branch of the clone. */
  setAside(): SetAsideReport[];
  /** Returns the markers of the purged records, which must never be stored again. */
  purgeMarkers(): PurgeMarkers;

  /** Records the operations. Once this returns, they are safe on the disk. */
  record(operations: readonly Operation[]): Promise<void>;
  /** Records a change that depends on the current records. No other edit on this machine runs meanwhile. */
  edit(change: Change, task: Task): Promise<void>;
  /** Like `edit`, but accepts missing files, and files that disagree. The change must make them consistent. */
  editUnchecked(change: Change, task: Task): Promise<void>;
  /** Makes a change that only one clone may make. It is decided on the remote's tip, and is never queued. */
  editExclusively(change: Change, task: Task): Promise<void>;
  /** Fetches from the remote, unless that was done within the last `maxAgeMs`. */
  refresh(task: Task, maxAgeMs?: number): Promise<void>;
  /** Commits what has been recorded, and pushes it if there is a remote. Returns false if there was nothing. */
  publish(task: Task): Promise<boolean>;
}

/** A store that is on a data branch of a repository, as opposed to one in a plain folder. */
export type StoreOnBranch = Store & { name: string; repository: Repository };
