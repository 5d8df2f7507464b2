// The scope of `idd setup --agent --user`: agents' files in the home folder, which apply to every project.
import { Refusal } from "../../errors.ts";
import { userDataFolder } from "../../host/data_folder.ts";
import { host } from "../../host/mod.ts";
import { dirname, isAbsolute, join } from "../../host/path.ts";
import { realPathOfNew } from "../../storage/checkout/confinement.ts";
import { findRepository, type Repository } from "../../storage/git/repository.ts";
import { userLaunch } from "./launch.ts";
import { type AllowedTool, type FileChange, gitList, pathWithin, type WritableScope } from "./scope.ts";

/**
 * Writes every file under a temporary name first, and renames them only when all are written. The user's files may be
 * links into any file system, so each temporary file is put beside its target.
 */
function writeAll(changes: readonly FileChange[]): void {
  const temporaryPath = (path: string) => `${path}.idd-new`;
  try {
    for (const { path, after } of changes) {
      if (after === undefined) continue;
      host.makeFolder(dirname(path));
      // Clients keep credentials in these files, so a new one is private.
      const mode = host.stat(path)?.mode ?? 0o600;
      host.writeFile(temporaryPath(path), after, { durable: true, mode });
    }
    for (const { path, after } of changes) {
      if (after === undefined) host.remove(path);
      else host.rename(temporaryPath(path), path);
    }
  } finally {
    for (const { path } of changes) host.remove(temporaryPath(path));
  }
}

/** `--user` promises to change no file that the current repository tracks, though a link may lead into it. */
async function refuseTrackedFiles(
  repository: Repository | undefined,
  changes: readonly FileChange[],
): Promise<void> {
  const top = repository?.top;
  if (repository === undefined || top === undefined) return;
  const insideCheckout = changes.flatMap(({ path }) => pathWithin(top, path) ?? []);
  if (insideCheckout.length === 0) return;
  const [tracked] = await gitList(repository, ["ls-files", "-z", "--", ...insideCheckout]);
  if (tracked === undefined) return;
  throw new Refusal(`--user would change ${tracked}, which this repository tracks`, {
    hint: "If you mean to change it, run this outside the repository.",
  });
}

export function userScope(cwd: string, tools: readonly AllowedTool[]): WritableScope {
  const home = host.env(host.os === "windows" ? "USERPROFILE" : "HOME");
  const dataFolder = userDataFolder();
  if (!home || !isAbsolute(home) || dataFolder === undefined) {
    throw new Refusal("--user needs a home folder", { hint: "Set HOME to an absolute path." });
  }
  const root = realPathOfNew(home);
  const repository = findRepository(cwd);
  return {
    root,
    tools,
    isUserLevel: true,
    launch: userLaunch(),
    patchesPath: join(dataFolder, "agents.json"),
    realPath: realPathOfNew,
    displayPath(path) {
      const fromHome = pathWithin(root, path);
      return fromHome === undefined ? path : `~/${fromHome}`;
    },
    checkChanges: (changes) => refuseTrackedFiles(repository, changes),
    isTracked: () => false,
    findIgnored: () => Promise.resolve([]),
    write: (getChanges) => Promise.resolve(writeAll(getChanges())),
  };
}
