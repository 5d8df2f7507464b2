// Who runs idd, and where: the details that no pattern could know.
import { CommandError, type Context, type Files } from "../../lib/api.ts";

export interface Identity {
  home?: string;
  name?: string;
  user?: string;
  hostname?: string;
}

const CONFIG_VARIABLES = ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS", "GIT_DIR"];

/** Undefined unless the files state a name so plainly that git could not read them otherwise. */
function plainlyConfiguredName(checkout: Files, paths: readonly string[]): string | undefined {
  let name: string | undefined;
  for (const path of paths) {
    let section = "";
    for (const line of (checkout.readText(path) ?? "").split("\n").map((line) => line.trim())) {
      if (line.startsWith("[")) section = line.toLowerCase();
      if (section.startsWith("[include") || /^worktreeconfig/i.test(line)) return undefined;
      if (!section.startsWith("[user") || !/name/i.test(line) || /^[#;]/.test(line)) continue;
      name = section === "[user]" ? /^name *=([^"\\#;]+)$/i.exec(line)?.[1] : undefined;
      if (name === undefined) return undefined;
    }
  }
  return name;
}

/** Starting git is a large part of a run's time, so it is asked only when its files leave a doubt. */
async function gitName({ env, run }: Context, checkout: Files, home?: string): Promise<string | undefined> {
  if (home && checkout.kind(".git") === "folder" && !CONFIG_VARIABLES.some(env)) {
    const paths = [
      `${env("XDG_CONFIG_HOME") || `${home}/.config`}/git/config`,
      `${home}/.gitconfig`,
      ".git/config",
    ];
    try {
      const name = plainlyConfiguredName(checkout, paths);
      if (name !== undefined) return name;
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
    }
  }
  return await run("git", ["config", "user.name"]).then(({ stdout }) => stdout, (error) => {
    // Without git there is no name that it could know.
    if (error?.code !== "ENOENT") throw error;
    return undefined;
  });
}

export async function identityOf(context: Context, checkout: Files): Promise<Identity> {
  const { env } = context, home = env("HOME") || env("USERPROFILE");
  return {
    home,
    name: await gitName(context, checkout, home) || env("GIT_AUTHOR_NAME"),
    user: env("USER") || env("USERNAME") || env("LOGNAME"),
    hostname: env("HOSTNAME") || env("COMPUTERNAME") || checkout.readText("/etc/hostname"),
  };
}
