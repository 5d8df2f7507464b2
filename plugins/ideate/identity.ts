// Who runs idd, and where: the details that no pattern could know.
import { CommandError, type Context, type Files } from "../../lib/api.ts";

export interface Identity {
  home?: string;
  name?: string;
  user?: string;
  hostname?: string;
}

const CONFIG_VARIABLES = ["GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS", "GIT_DIR"];

/** Empty if the files state no name. Undefined unless they are so plain that git could not read them otherwise. */
function plainlyConfiguredName(checkout: Files, paths: readonly string[]): string | undefined {
  let name: string | undefined = "";
  for (const path of paths) {
    let section = "";
    for (const line of (checkout.readText(path) ?? "").split("\n").map((line) => line.trim())) {
      const lower = line.toLowerCase();
      if (line.startsWith("[")) section = lower;
      if (section.startsWith("[include") || lower.startsWith("worktreeconfig")) return undefined;
      if (!section.startsWith("[user") || !lower.includes("name") || "#;".includes(line[0]!)) continue;
      name = section === "[user]" ? /^name *=([^"\\#;]+)$/i.exec(line)?.[1] : undefined;
      if (name === undefined) return undefined;
    }
  }
  return name;
}

/** Undefined if the program is not installed. */
function outputOf({ run }: Context, program: string, ...args: string[]): Promise<string | undefined> {
  return run(program, args).then(({ stdout }) => stdout, (error) => {
    if (error?.code !== "ENOENT") throw error;
    return undefined;
  });
}

/** Starting git is a large part of a run's time, so it is asked only when its files leave a doubt. */
async function gitName(context: Context, checkout: Files, home?: string): Promise<string | undefined> {
  const { env } = context;
  const global = env("GIT_CONFIG_GLOBAL");
  if (home && checkout.kind(".git") !== "file" && !CONFIG_VARIABLES.some(env)) {
    const own = global
      ? [global]
      : [`${env("XDG_CONFIG_HOME") || `${home}/.config`}/git/config`, `${home}/.gitconfig`];
    try {
      const name = plainlyConfiguredName(checkout, [
        env("GIT_CONFIG_SYSTEM") || "/etc/gitconfig",
        ...own,
        ".git/config",
      ]);
      if (name !== undefined) return name;
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
    }
  }
  return await outputOf(context, "git", "config", "user.name");
}

export async function identityOf(context: Context, checkout: Files): Promise<Identity> {
  const { env } = context;
  const home = env("HOME") || env("USERPROFILE");
  return {
    home,
    name: await gitName(context, checkout, home) || env("GIT_AUTHOR_NAME"),
    user: env("USER") || env("USERNAME") || env("LOGNAME"),
    // macOS has neither the variables nor the file.
    hostname: env("HOSTNAME") || env("COMPUTERNAME") ||
      (checkout.readText("/etc/hostname") ?? await outputOf(context, "hostname")),
  };
}
