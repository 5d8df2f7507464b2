// The choices that a person has made for this clone. They are kept in its git folder, and are never published.
import { host } from "../host/mod.ts";
import { readState, writeState } from "./files.ts";
import { cloneFolder } from "./git/repository.ts";
import type { Repository } from "./git/run.ts";
import { withLock } from "./lock.ts";
import { pathIn } from "./paths.ts";

/** What `idd setup` has chosen. */
export interface Setup {
  /** The remote that questions are published to. Null keeps them in this clone. */
  remote: string | null;
  /** The code branch whose questionnaire serves every branch that has none of its own. */
  defaultBranch: string;
}

export interface Settings {
  setup?: Setup;
  /** A random id that `setup` makes. It marks the operations that this clone's agents leave in an outbox. */
  id?: string;
  /** The address of the team server that `setup` has adopted. */
  server?: string;
  /** Each plugin's settings, by its name. The built-in commands share the name `core`. */
  owners?: Record<string, object>;
}

export function readSettings(repository: Repository): Settings {
  return readState<Settings>(pathIn(cloneFolder(repository), "settings.json")) ?? {};
}

/** Reads, changes and writes the settings under their lock. Only the user can read the file, as it may hold secrets. */
export function updateSettings(
  repository: Repository,
  change: (settings: Settings) => Settings,
): Promise<void> {
  const folder = cloneFolder(repository);
  host.makeFolder(folder);
  return withLock(pathIn(folder, "settings.lock"), "the clone's settings", () => {
    const settings = change(readSettings(repository));
    writeState(pathIn(folder, "settings.json"), settings, { durable: true, mode: 0o600 });
  });
}
