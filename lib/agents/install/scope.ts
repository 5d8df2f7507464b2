// A scope is where setup installs agents' configuration: in a checkout, whose files are committed (project_scope.ts),
// or in the user's home folder (user_scope.ts). This file holds what the two have in common.
import { isAbsolute, relative } from "../../host/path.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { runGit, textOf } from "../../storage/git/run.ts";
import type { Launch } from "./launch.ts";

/** One of idd's MCP tools that agents may call without a prompt. */
export interface AllowedTool {
  name: string;
  isDestructive: boolean;
}

/** What is installed, and where. */
export interface InstallTarget {
  /** The top of the checkout, or the home folder. */
  root: string;
  /** True for `--user`: the configuration goes into the home folder and applies to every project. */
  isUserLevel: boolean;
  launch: Launch;
  tools: readonly AllowedTool[];
}

/** A file's new content, or undefined if it is to be deleted. */
export interface FileChange {
  path: string;
  after: string | undefined;
}

/** What planning needs from a scope. */
export interface Scope extends InstallTarget {
  /** Resolves symbolic links. Throws a `Refusal` for a path that setup must not write to. */
  realPath(path: string): string;
  /** The symbolic link on the way to a path that git has checked out as a plain file, if there is one. */
  findPlainFileLink?(path: string): string | undefined;
  /** The path as the user would write it. */
  displayPath(path: string): string;
}

export interface WritableScope extends Scope {
  /** The file that holds this scope's undo patches. */
  patchesPath: string;
  /** Throws a `Refusal` if a change is to a file that this scope promises not to touch. */
  checkChanges(changes: readonly FileChange[]): Promise<void>;
  isTracked(path: string): boolean;
  /** Returns those of the paths that git ignores. */
  findIgnored(paths: readonly string[]): Promise<string[]>;
  /** Calls `getChanges` just before writing, and then writes all of the changes or none. */
  write(getChanges: () => readonly FileChange[]): Promise<void>;
}

/** The path relative to `root`, with forward slashes. Returns undefined for a path outside it. */
export function pathWithin(root: string, path: string): string | undefined {
  const relativePath = relative(root, path);
  const segments = relativePath.split(/[\\/]/);
  return segments[0] === ".." || isAbsolute(relativePath) ? undefined : segments.join("/");
}

/** Runs a git command that prints a list separated by NUL characters, and returns the list. */
export async function gitList(
  repository: Repository,
  args: readonly string[],
  input?: string,
): Promise<string[]> {
  // `git check-ignore` fails if this variable is set.
  const env = { GIT_LITERAL_PATHSPECS: undefined };
  const { stdout } = await runGit(repository, args, { input, env });
  return textOf(stdout).split("\0").filter(Boolean);
}
