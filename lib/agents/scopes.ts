// The two places where agents are connected: a checkout, whose files are committed, and the user's home.
import { Refusal } from "../errors.ts";
import {
  cloneFolder,
  currentBranch,
  DATA_PREFIX,
  findRepository,
  type Repository,
} from "../storage/git/repository.ts";
import { runGit, textOf } from "../storage/git/run.ts";
import { userDataFolder } from "../host/data_folder.ts";
import { host } from "../host/mod.ts";
import { dirname, isAbsolute, join, relative, resolve } from "../host/path.ts";
import { insideCheckout, realPathOfNew, updateCheckout } from "../storage/checkout.ts";
import { holdsQuestionnaire, readLine } from "../storage/files.ts";
import { requireRepository } from "../service/project.ts";
import type { Tool } from "./agents.ts";
import { personalLaunch, projectLaunch } from "./launch.ts";
import type { PlannedFile, Scope } from "./plan.ts";

export interface WritableScope extends Scope {
  patchesPath: string;
  /** Refuses files that this scope promises not to touch. */
  check(files: readonly PlannedFile[]): Promise<void>;
  isTracked(path: string): boolean;
  /** Those of the paths that git ignores. */
  ignored(paths: readonly string[]): Promise<string[]>;
  /** Writes all that `decide` returns, or nothing. */
  write(decide: () => readonly PlannedFile[]): Promise<void>;
}

/** With forward slashes. Undefined for a path elsewhere. */
export function pathWithin(root: string, path: string): string | undefined {
  const parts = relative(root, path).split(/[\\/]/);
  return parts[0] === ".." || isAbsolute(relative(root, path)) ? undefined : parts.join("/");
}

async function listedBy(repository: Repository, args: readonly string[], input?: string): Promise<string[]> {
  const env = { GIT_LITERAL_PATHSPECS: undefined };
  return textOf((await runGit(repository, args, { input, env })).stdout).split("\0").filter(Boolean);
}

const LINK_MODE = "120000";
const MOST_LINKS = 8;

/** The mode of each file that git tracks, by its path from the top. */
async function trackedModes(repository: Repository): Promise<Map<string, string>> {
  const entries = await listedBy(repository, ["ls-files", "--stage", "-z"]);
  return new Map(entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry.slice(0, 6)]));
}

export async function projectScope(cwd: string, tools: readonly Tool[]): Promise<WritableScope> {
  const repository = requireRepository({ cwd });
  const root = repository.top;
  const isData = root && holdsQuestionnaire(root) &&
    (await currentBranch(repository))?.startsWith(DATA_PREFIX);
  if (root === undefined || isData) {
    throw new Refusal("agents' files belong in a checkout of the code, and this is not one", {
      hint: "Run this in one of the repository's worktrees, or add --user.",
    });
  }
  const modes = await trackedModes(repository);
  // Where git makes no links, as on Windows, it writes a file that holds the target's name.
  const plainLinkIn = (path: string): string | undefined => {
    const name = pathWithin(root, path);
    if (!name) return undefined;
    const isPlain = modes.get(name) === LINK_MODE && host.stat(path, { followLinks: false })?.kind === "file";
    return isPlain && !readLine(path)!.includes("\n") ? path : plainLinkIn(dirname(path));
  };
  const followed = (path: string, hops = 0): string => {
    const link = plainLinkIn(path);
    if (link === undefined) return path;
    if (hops === MOST_LINKS) throw new Refusal(`${pathWithin(root, link)} is a link that leads to itself`);
    return followed(resolve(dirname(link), readLine(link)!, relative(link, path)), hops + 1);
  };
  return {
    root,
    tools,
    plainLinkIn,
    isTracked: (path) => modes.has(pathWithin(root, path)!),
    isPersonal: false,
    launch: projectLaunch(root),
    patchesPath: join(cloneFolder(repository), "agents.json"),
    realPath: (path) => insideCheckout(root, relative(root, followed(path))),
    shown: (path) => pathWithin(root, path)!,
    check: () => Promise.resolve(),
    ignored: (paths) => listedBy(repository, ["check-ignore", "-z", "--stdin"], paths.join("\0")),
    write: (decide) =>
      updateCheckout(
        root,
        () => Object.fromEntries(decide().map(({ path, after }) => [relative(root, path), after ?? null])),
      ),
  };
}

/** A user's files may be links to anywhere, so each is staged beside its target. None moves until all are staged. */
function writeAnywhere(files: readonly PlannedFile[]): void {
  const staged = (path: string) => `${path}.idd-new`;
  try {
    for (const { path, after } of files) {
      if (after === undefined) continue;
      host.makeFolder(dirname(path));
      // Agents keep credentials in these files.
      host.writeFile(staged(path), after, { durable: true, mode: host.stat(path)?.mode ?? 0o600 });
    }
    for (const { path, after } of files) {
      after === undefined ? host.remove(path) : host.rename(staged(path), path);
    }
  } finally {
    for (const { path } of files) host.remove(staged(path));
  }
}

export function personalScope(cwd: string, tools: readonly Tool[]): WritableScope {
  const home = host.env(host.os === "windows" ? "USERPROFILE" : "HOME");
  const dataFolder = userDataFolder();
  if (!home || !isAbsolute(home) || dataFolder === undefined) {
    throw new Refusal("--user needs a home folder", { hint: "Set HOME to an absolute path." });
  }
  const root = realPathOfNew(home);
  const repository = findRepository(cwd);
  const top = repository?.top;
  return {
    root,
    tools,
    isTracked: () => false,
    isPersonal: true,
    launch: personalLaunch(),
    patchesPath: join(dataFolder, "agents.json"),
    realPath: realPathOfNew,
    shown: (path) => pathWithin(root, path)?.replace(/^/, "~/") ?? path,
    async check(files) {
      const inside = top === undefined ? [] : files.flatMap(({ path }) => pathWithin(top, path) ?? []);
      const [tracked] = inside.length === 0
        ? []
        : await listedBy(repository!, ["ls-files", "-z", "--", ...inside]);
      if (tracked === undefined) return;
      throw new Refusal(`--user would change ${tracked}, which this repository tracks`, {
        hint: "If you mean to change it, run this outside the repository.",
      });
    },
    ignored: () => Promise.resolve([]),
    write: (decide) => Promise.resolve(writeAnywhere(decide())),
  };
}
