// The list of clones that this user has set up on the machine, which `idd serve --all` shows. Each clone has a file of
// its own in the user's state folder, so that adding one needs no lock. The file holds the path of its main checkout.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { exists, ifWritable, readLine, replaceFile } from "../storage/files.ts";
import { cloneFolder, mainCheckout, type Repository, repositoryAt } from "../storage/git/repository.ts";
import { pathIn } from "../storage/paths.ts";
import { type RunningViewer, runningViewers } from "./running_viewers.ts";
import { allClonesViewerHome, stateFolder } from "./viewer_state.ts";

function listFolder(): string {
  return join(stateFolder(), "clones");
}

function entryPathOf({ commonDir }: Repository): string {
  return join(listFolder(), host.sha256(commonDir).slice(0, 16));
}

function entryPaths(): string[] {
  // A name with other characters is a temporary file that is still being written.
  const names = host.listFolder(listFolder()).filter((name) => /^\w+$/.test(name));
  return names.sort().map((name) => join(listFolder(), name));
}

function isSetUp(repository: Repository): boolean {
  return exists(pathIn(cloneFolder(repository), "settings.json"));
}

/** Returns the clone that an entry names, or undefined if it is gone or no longer set up. */
function readEntry(path: string): Repository | undefined {
  try {
    const folder = readLine(path);
    const repository = folder ? repositoryAt(folder) : undefined;
    return repository && isSetUp(repository) ? repository : undefined;
  } catch {
    // The clone's folder can no longer be entered.
    return undefined;
  }
}

/** Adds a clone to the list. It never fails: if a sandbox hides the home folder, a later command adds the clone. */
export function rememberClone(repository: Repository | undefined): void {
  if (repository === undefined || !isSetUp(repository)) return;
  ifWritable(() => {
    const path = entryPathOf(repository);
    if (!exists(path)) replaceFile(path, mainCheckout(repository), {});
  });
}

/** Takes a clone off the list. */
export function forgetClone(repository: Repository): void {
  ifWritable(() => host.remove(entryPathOf(repository)));
}

/** Takes the clones that are gone, or no longer set up, off the list. */
export function forgetMissingClones(): void {
  for (const path of entryPaths()) {
    if (readEntry(path) === undefined) ifWritable(() => host.remove(path));
  }
}

/** Returns the listed clones that still exist, each once. */
export function knownClones(): Repository[] {
  const clones = entryPaths().flatMap((path) => readEntry(path) ?? []);
  return [...new Map(clones.map((clone) => [clone.commonDir, clone])).values()];
}

/** Returns the running `idd serve --all`, if there is one and it shows this clone. */
export function allClonesViewerOf(repository: Repository | undefined): RunningViewer | undefined {
  try {
    const isListed = repository !== undefined && exists(entryPathOf(repository));
    return isListed ? runningViewers(allClonesViewerHome())[0] : undefined;
  } catch {
    // There is no home folder, or a sandbox hides it.
    return undefined;
  }
}
