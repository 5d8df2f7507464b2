// Finds idd's folder among the user's application data.
import { host } from "./mod.ts";
import { isAbsolute, join } from "./path.ts";

/**
 * Returns the folder, or undefined if the environment names no home. A variable that holds a relative path is ignored,
 * because it would point into a project. `system` is for tests.
 */
export function userDataFolder(system: Pick<typeof host, "os" | "env"> = host): string | undefined {
  const under = (variable: string, ...path: string[]) => {
    const base = system.env(variable);
    return base && isAbsolute(base) ? join(base, ...path, "idd") : undefined;
  };
  const chosen = under("XDG_DATA_HOME");
  if (chosen !== undefined) return chosen;
  if (system.os === "windows") return under("LOCALAPPDATA") ?? under("USERPROFILE", "AppData", "Local");
  if (system.os === "darwin") return under("HOME", "Library", "Application Support");
  return under("HOME", ".local", "share");
}
