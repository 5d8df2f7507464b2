// Finds out who is running idd, and on which machine. Redaction removes these details from a verdict's text,
// and no general pattern could recognise them.
import { CommandError, type Context, type Files } from "../../../lib/api.ts";

/** The personal details to redact. Any of them may be unknown. */
export interface PersonalDetails {
  /** The path of the home folder. */
  home?: string;
  /** The person's name in git. */
  name?: string;
  /** The name of the operating system's account. */
  user?: string;
  hostname?: string;
}

/** With any of these set, git's configuration is not just that of its usual files. */
const GIT_OVERRIDE_VARIABLES = ["GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS", "GIT_DIR"];

/**
 * Reads `user.name` from git's configuration files, where later files override earlier ones. Returns "" if
 * they set no name. Returns undefined if they use includes, quotes or anything else that only
 * git can read reliably.
 */
function nameInConfigFiles(checkout: Files, paths: readonly string[]): string | undefined {
  let name = "";
  for (const path of paths) {
    const lines = (checkout.readText(path) ?? "").split("\n").map((line) => line.trim());
    let section = "";
    for (const line of lines) {
      const lowerCase = line.toLowerCase();
      if (line.startsWith("[")) section = lowerCase;
      if (section.startsWith("[include") || lowerCase.startsWith("worktreeconfig")) return undefined;
      const isComment = line.startsWith("#") || line.startsWith(";");
      const maySetName = section.startsWith("[user") && lowerCase.includes("name") && !isComment;
      if (!maySetName) continue;
      const value = /^name *=([^"\\#;]+)$/i.exec(line)?.[1];
      if (section !== "[user]" || value === undefined) return undefined;
      name = value;
    }
  }
  return name;
}

/** Runs a program and returns its output, or undefined if the program is not installed. */
async function outputOf({ run }: Context, program: string, ...args: string[]): Promise<string | undefined> {
  try {
    return (await run(program, args)).stdout;
  } catch (error) {
    if ((error as { code?: string } | undefined)?.code !== "ENOENT") throw error;
    return undefined;
  }
}

/**
 * The system's, the user's and the repository's configuration files, in the order in which git reads them.
 */
function gitConfigPaths({ env }: Context, home: string): string[] {
  const systemPath = env("GIT_CONFIG_SYSTEM") || "/etc/gitconfig";
  const globalOverride = env("GIT_CONFIG_GLOBAL");
  const configHome = env("XDG_CONFIG_HOME") || `${home}/.config`;
  const userPaths = globalOverride ? [globalOverride] : [`${configHome}/git/config`, `${home}/.gitconfig`];
  return [systemPath, ...userPaths, ".git/config"];
}

/**
 * Starting git would take a large part of the command's time, so git is run only if its files are not clear.
 */
async function gitUserName(context: Context, checkout: Files, home?: string): Promise<string | undefined> {
  // In a linked worktree .git is a file, and the repository's configuration is elsewhere.
  if (home && checkout.kind(".git") !== "file" && !GIT_OVERRIDE_VARIABLES.some(context.env)) {
    try {
      const name = nameInConfigFiles(checkout, gitConfigPaths(context, home));
      if (name !== undefined) return name;
    } catch (error) {
      // Git may be able to read a file that idd cannot.
      if (!(error instanceof CommandError)) throw error;
    }
  }
  return await outputOf(context, "git", "config", "user.name");
}

async function machineName(context: Context, checkout: Files): Promise<string | undefined> {
  const fromEnvironment = context.env("HOSTNAME") || context.env("COMPUTERNAME");
  if (fromEnvironment) return fromEnvironment;
  // macOS has neither those variables nor this file, so the program is the last resort.
  return checkout.readText("/etc/hostname") ?? await outputOf(context, "hostname");
}

/** Collects the details from the environment, git's configuration and the machine. */
export async function readIdentity(context: Context, checkout: Files): Promise<PersonalDetails> {
  const { env } = context;
  const home = env("HOME") || env("USERPROFILE");
  return {
    home,
    name: await gitUserName(context, checkout, home) || env("GIT_AUTHOR_NAME"),
    user: env("USER") || env("USERNAME") || env("LOGNAME"),
    hostname: await machineName(context, checkout),
  };
}
