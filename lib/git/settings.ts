// What a person has chosen for this clone. Never synced.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { readState, writeState } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { cloneFolder, type Repository } from "./repository.ts";

export interface Setup {
  /** The remote that questions are published to; null keeps them in this clone. */
  remote: string | null;
  /** The code branch whose questionnaire serves every branch that has none of its own. */
  defaultBranch: string;
}

export interface Settings {
  setup?: Setup;
  /** By plugin name; built-in commands share `core`. */
  owners?: Record<string, object>;
}

const pathOf = (repository: Repository): string => join(cloneFolder(repository), "settings.json");

export function readSettings(repository: Repository): Settings {
  return readState<Settings>(pathOf(repository)) ?? {};
}

export function updateSettings(
  repository: Repository,
  change: (settings: Settings) => Settings,
): Promise<void> {
  host.makeFolder(cloneFolder(repository));
  return withLock(
    join(cloneFolder(repository), "settings.lock"),
    "the clone's settings",
    () => writeState(pathOf(repository), change(readSettings(repository)), { durable: true, mode: 0o600 }),
  );
}
