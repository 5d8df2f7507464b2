// The clones that this user has set up on the machine, for `idd serve --all`. Each is noted in a file of its own.
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { exists, ifWritable, readLine, replaceFile } from "../storage/files.ts";
import { cloneFolder, mainCheckout, type Repository, repositoryAt } from "../storage/git/repository.ts";
import { type RunningViewer, runningViewers, stateFolder } from "./viewer_access.ts";

const notesFolder = (): string => join(stateFolder(), "clones");
const noteOf = ({ commonDir }: Repository): string =>
  join(notesFolder(), host.sha256(commonDir).slice(0, 16));

/** The folder that stands for the viewer of all clones. */
export const machineHome = (): string => join(stateFolder(), "all");

/** Never fails: a sandbox may hide the home folder, and the next command outside it notes the clone. */
export function noteClone(repository: Repository | undefined): void {
  if (repository === undefined || !isSetUp(repository)) return;
  ifWritable(() =>
    exists(noteOf(repository)) || replaceFile(noteOf(repository), mainCheckout(repository), {})
  );
}

/** The running `idd serve --all`, if it shows this clone. */
export function machineViewerOf(repository: Repository | undefined): RunningViewer | undefined {
  try {
    return repository && exists(noteOf(repository)) ? runningViewers(machineHome())[0] : undefined;
  } catch { /* There is no home folder, or a sandbox hides it. */ }
}

export function forgetClone(repository: Repository): void {
  ifWritable(() => host.remove(noteOf(repository)));
}

const isSetUp = (repository: Repository): boolean => exists(join(cloneFolder(repository), "settings.json"));

function notes(): { path: string; clone: Repository | undefined }[] {
  return host.listFolder(notesFolder()).filter((name) => /^\w+$/.test(name)).sort().map((name) => {
    const path = join(notesFolder(), name);
    try {
      const folder = readLine(path);
      const clone = folder ? repositoryAt(folder) : undefined;
      return { path, clone: clone && isSetUp(clone) ? clone : undefined };
    } catch {
      // Its folder can no longer be entered.
      return { path, clone: undefined };
    }
  });
}

export function knownClones(): Repository[] {
  const clones = notes().flatMap(({ clone }) => clone ?? []);
  return [...new Map(clones.map((clone) => [clone.commonDir, clone])).values()];
}

export function forgetMissingClones(): void {
  for (const { path, clone } of notes()) if (clone === undefined) ifWritable(() => host.remove(path));
}
