import type { Change, Operation, Scope } from "../model/operations/operations.ts";
import type { Repository } from "./git/repository.ts";
import type { Task } from "./task.ts";
import type { View } from "./view.ts";

/** Where one questionnaire is kept: a data branch in idd's own repository, or a folder of files. */
export interface Store {
  /** The data branch; a plain folder has none. */
  readonly name: string | undefined;
  /** The user's. Undefined for a plain folder. */
  readonly repository: Repository | undefined;
  /** For what belongs to this machine, such as its waiters and the built page. */
  readonly scratch: string;

  /** The name of the remote that it is published to. */
  remote(): Promise<string | undefined>;
  /** Differs after any change that `read` would show. Cheap enough to poll. */
  version(): string;
  /** Differs after a change to plugins' collections, and is empty if there are none. Without it, `version` serves. */
  collectionsVersion?(): Promise<string>;
  /** With all that has been acknowledged here, published or not. Uses no network. */
  read(scope?: Scope): Promise<View>;
  /** What the remote is known to hold; with no remote, the same as `read`. */
  readPublished(): Promise<View>;
  /** The bytes of an image, published or not. Uses no network. */
  readImage(path: string): Promise<Uint8Array | undefined>;
  /** The problems of the files, found with no cache. */
  check(): Promise<readonly string[]>;
  /** The repository's other questionnaires. */
  others(): Promise<Store[]>;
  /** Whether it is published, and the only questionnaire that idd or the user's git has seen on the remote. */
  isOnlyOnRemote?(): Promise<boolean>;
  /** The same store with the clone's settings read anew, for a process that runs long. */
  reopen(): Store;

  /** Once this returns, the operations are safe on the disk. */
  record(operations: readonly Operation[]): Promise<void>;
  /** Records a change that is decided alone among this clone's edits. */
  edit(change: Change, task: Task): Promise<void>;
  /** Makes a change that only one clone may make. It is decided on the remote's tip, and is never left waiting. */
  editExclusively(change: Change, task: Task): Promise<void>;
  /** Takes in what the remote holds, unless it was asked within `maxAgeMs`. */
  refresh(task: Task, maxAgeMs?: number): Promise<void>;
  /** Commits what has been recorded, and pushes it where there is a remote. True if there was something. */
  publish(task: Task): Promise<boolean>;
}
