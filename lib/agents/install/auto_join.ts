// When an agent starts in a fresh clone of a project that has committed its agents' configuration, the clone joins the
// questionnaire on origin without anybody running `idd setup`.
import { CommandError } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import type { Caller } from "../../project/caller.ts";
import type { ProjectLocation } from "../../project/project.ts";
import { readLine, replaceFile } from "../../storage/files.ts";
import { cloneFolder, findRepository, type Repository, usesServer } from "../../storage/git/repository.ts";
import { gitConfig } from "../../storage/git/run.ts";
import { readSettings } from "../../storage/settings.ts";
import { pathIn } from "../../storage/paths.ts";

/** Only a hook can show the user a message, but the MCP server may be the one that joins, so it leaves it here. */
function joinMessageFile(repository: Repository): string {
  return pathIn(cloneFolder(repository), "joined");
}

/** Returns the saved message that the clone has joined, if there is one, and deletes it. */
export function takeJoinNotice(cwd: string): string | undefined {
  const repository = findRepository(cwd);
  if (repository === undefined) return undefined;
  const message = readLine(joinMessageFile(repository));
  if (message !== undefined) host.remove(joinMessageFile(repository));
  return message;
}

/** Joins if the clone is not set up yet, and then returns a message for the user. It creates nothing on the remote. */
export async function joinIfFresh(caller: Caller & ProjectLocation): Promise<string | undefined> {
  const repository = findRepository(caller.cwd);
  // With a team server in place of a remote, opening the project joins.
  if (repository?.top === undefined || usesServer(repository)) return undefined;
  if (readSettings(repository).setup !== undefined) return undefined;
  // This runs whenever an agent starts, and only a fresh clone needs these modules and their parsers.
  const { isConnectedInGit } = await import("./checks.ts");
  const { setUp } = await import("../../setup/setup.ts");
  try {
    if (!(await gitConfig(repository)).has("remote.origin.url")) return undefined;
    if (!await isConnectedInGit(caller.cwd)) return undefined;
    const { url, action } = await setUp(caller, { remote: "origin", joinOnly: true });
    const message =
      `idd has joined this clone to the questionnaire on origin (${url}). Questions are published there.`;
    if (action === "joined") replaceFile(joinMessageFile(repository), message);
    return message;
  } catch (error) {
    // If joining fails the clone stays as it was, and idd's commands tell the user to run `idd setup`.
    if (error instanceof CommandError) return undefined;
    throw error;
  }
}
