// The scope of a plain `idd setup --agent`: agents' files in the checkout, which the project commits.
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { dirname, relative, resolve } from "../../host/path.ts";
import { requireRepository } from "../../project/project.ts";
import { insideCheckout } from "../../storage/checkout/confinement.ts";
import { updateCheckout } from "../../storage/checkout/update.ts";
import { holdsQuestionnaire, readLine } from "../../storage/files.ts";
import { cloneFolder, currentBranch, DATA_PREFIX, type Repository } from "../../storage/git/repository.ts";
import { pathIn } from "../../storage/paths.ts";
import { projectLaunch } from "./launch.ts";
import { type AllowedTool, type FileChange, gitList, pathWithin, type WritableScope } from "./scope.ts";

/** Git's file mode for a symbolic link. */
const SYMLINK_MODE = "120000";
const MAX_LINK_DEPTH = 8;

/** The mode of each file that git tracks, by its path from the top of the checkout. */
async function trackedFileModes(repository: Repository): Promise<Map<string, string>> {
  const modes = new Map<string, string>();
  // Each line reads "<mode> <object> <stage>\t<path>".
  for (const line of await gitList(repository, ["ls-files", "--stage", "-z"])) {
    modes.set(line.slice(line.indexOf("\t") + 1), line.slice(0, line.indexOf(" ")));
  }
  return modes;
}

/** Returns the top of the checkout. Refuses a bare repository and a checkout of idd's data branch. */
async function requireCodeCheckout(repository: Repository): Promise<string> {
  const { top } = repository;
  if (top !== undefined) {
    const isDataBranch = holdsQuestionnaire(top) &&
      (await currentBranch(repository))?.startsWith(DATA_PREFIX);
    if (!isDataBranch) return top;
  }
  throw new Refusal("agents' files belong in a checkout of the code, and this is not one", {
    hint: "Run this in one of the repository's worktrees, or add --user.",
  });
}

export async function projectScope(cwd: string, tools: readonly AllowedTool[]): Promise<WritableScope> {
  const repository = requireRepository({ cwd });
  const root = await requireCodeCheckout(repository);
  const modes = await trackedFileModes(repository);

  /** Where git cannot make symbolic links, as on Windows, it writes a plain file that holds the target's name. */
  function findPlainFileLink(path: string): string | undefined {
    const name = pathWithin(root, path);
    if (!name) return undefined;
    const isPlainFileLink = modes.get(name) === SYMLINK_MODE &&
      host.stat(path, { followLinks: false })?.kind === "file" &&
      !readLine(path)!.includes("\n");
    return isPlainFileLink ? path : findPlainFileLink(dirname(path));
  }

  function followPlainFileLinks(path: string, depth = 0): string {
    const link = findPlainFileLink(path);
    if (link === undefined) return path;
    if (depth === MAX_LINK_DEPTH) {
      throw new Refusal(`${pathWithin(root, link)} is a link that leads to itself`);
    }
    const target = resolve(dirname(link), readLine(link)!, relative(link, path));
    return followPlainFileLinks(target, depth + 1);
  }

  function contentsByName(changes: readonly FileChange[]): Record<string, string | null> {
    return Object.fromEntries(changes.map(({ path, after }) => [relative(root, path), after ?? null]));
  }

  return {
    root,
    tools,
    isUserLevel: false,
    launch: projectLaunch(root),
    patchesPath: pathIn(cloneFolder(repository), "agents.json"),
    findPlainFileLink,
    realPath: (path) => insideCheckout(root, relative(root, followPlainFileLinks(path))),
    displayPath: (path) => pathWithin(root, path)!,
    checkChanges: () => Promise.resolve(),
    isTracked: (path) => modes.has(pathWithin(root, path)!),
    findIgnored: (paths) => gitList(repository, ["check-ignore", "-z", "--stdin"], paths.join("\0")),
    write: (getChanges) => updateCheckout(root, () => contentsByName(getChanges())),
  };
}
