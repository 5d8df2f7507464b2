// A fresh clone joins origin's questionnaire by itself, if the project has committed its agents' configuration.
import { CommandError } from "../errors.ts";
import { cloneFolder, findRepository, type Repository } from "../storage/git/repository.ts";
import { gitConfig } from "../storage/git/run.ts";
import { readSettings } from "../storage/settings.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { readLine, replaceFile } from "../storage/files.ts";
import type { Caller, Place } from "../service/project.ts";

const noticeFile = (repository: Repository): string => join(cloneFolder(repository), "joined");

/** Only a hook can show the person a notice, and it may be the MCP server that joined. Gives it once. */
export function takeJoinNotice(cwd: string): string | undefined {
  const repository = findRepository(cwd);
  const notice = repository && readLine(noticeFile(repository));
  if (notice !== undefined) host.remove(noticeFile(repository!));
  return notice;
}

/** Gives what to tell the user, if it joined. It creates nothing on the remote. */
export async function joinIfFresh(caller: Caller & Place): Promise<string | undefined> {
  const repository = findRepository(caller.cwd);
  if (repository?.top === undefined || readSettings(repository).setup !== undefined) return undefined;
  const [{ isConnectedInGit }, { setUp }] = await Promise.all([
    import("./inspect.ts"),
    import("../service/setup.ts"),
  ]);
  try {
    if (!(await gitConfig(repository)).has("remote.origin.url")) return undefined;
    if (!await isConnectedInGit(caller.cwd)) return undefined;
    const { url, action } = await setUp(caller, { remote: "origin", joinOnly: true });
    const notice =
      `idd has joined this clone to the questionnaire on origin (${url}). Questions are published there.`;
    if (action === "joined") replaceFile(noticeFile(repository), notice);
    return notice;
  } catch (error) {
    // The clone stays as it was, and a command there says to run `idd setup`.
    if (!(error instanceof CommandError)) throw error;
  }
}
