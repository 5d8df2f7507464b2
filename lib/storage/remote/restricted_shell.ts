// Gemini CLI turns off git's credential helper and SSH command in the shell that it gives the model. idd respects that,
// so a command there may be unable to reach a remote that the clone's other processes can reach. Such a command keeps
// its failure to itself and leaves a request, on which the hook that follows it syncs the clone.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import type { Clone } from "../clone.ts";
import { exists, ifWritable } from "../files.ts";
import { pathIn } from "../paths.ts";

function requestFile({ folder }: Clone): string {
  return pathIn(folder, "sync-requested");
}

/** Gemini CLI's MCP servers have its variable too, so the shell is recognised by the setting that it blanks. */
export function isInRestrictedShell(): boolean {
  if (!host.env("GEMINI_CLI")) return false;
  return host.envNames().some((name) =>
    name.startsWith("GIT_CONFIG_KEY_") &&
    host.env(name) === "core.sshCommand" &&
    !host.env(name.replace("KEY", "VALUE"))
  );
}

/** Asks the next hook to sync. Returns the error that tells the agent what has happened, and what happens next. */
export function requestSyncOutsideShell(clone: Clone, errorText: string): Failure {
  ifWritable(() => host.writeFile(requestFile(clone), ""));
  const message = `cannot reach ${clone.remote ?? "the remote"} from Gemini CLI's shell, ` +
    `which turns off git's credential helper and SSH command (${errorText})`;
  const hint =
    "Do not sign in or change git's settings. idd's hooks and MCP server run outside this shell, " +
    "and sync this clone for you. If neither is set up, ask the user to run `idd sync` in their own terminal.";
  return new Failure(message, { code: "restricted-shell", hint });
}

/** Whether a command has asked for a sync since the last call. */
export function takeSyncRequest(clone: Clone): boolean {
  if (!exists(requestFile(clone))) return false;
  host.remove(requestFile(clone));
  return true;
}
