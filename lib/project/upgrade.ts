// Opens a clone, after upgrading whatever an earlier release of idd left in its git folder.
import { Failure } from "../errors.ts";
import { type Clone, openClone } from "../storage/clone.ts";
import { oldSetupLock } from "../storage/paths.ts";
import { exists } from "../storage/files.ts";
import type { Repository } from "../storage/git/repository.ts";
import { renameOldNames } from "../storage/migrations/old_names.ts";
import { attempt, type Task } from "../storage/task.ts";

/** Creates a task that nobody can interrupt, for work that must not be left half done. */
export function uninterruptibleTask(progress: Task["progress"] = () => {}): Task {
  return {
    // The signal is seldom needed, and the runtime is slow to create its first one.
    get signal() {
      return new AbortController().signal;
    },
    progress,
  };
}

/** Whether release 0.1.0 set the clone up, and its upgrade has not finished. */
export function needsUpgrade({ defaultBranch, id, folder }: Clone): boolean {
  return defaultBranch !== undefined && (id === undefined || exists(oldSetupLock(folder)));
}

/** Returns the repository's clone, upgraded to this release's layout. */
export async function openUpgradedClone(
  repository: Repository,
  task: Task = uninterruptibleTask(),
): Promise<Clone> {
  const clone = openClone(repository);
  await renameOldNames(clone);
  if (!needsUpgrade(clone)) return clone;

  // A clone is upgraded once, so no other run should load this code.
  const { upgradeClone } = await import("../storage/migrations/from_0_1.ts");
  const failure = await attempt(() => upgradeClone(repository, task));
  if (failure === undefined) return openClone(repository);
  if (failure.code !== "read-only") throw failure;
  throw new Failure("this clone was last used by idd 0.1.0, and cannot be upgraded from here", {
    code: "read-only",
    hint: "Run any idd command outside the sandbox.",
  });
}
