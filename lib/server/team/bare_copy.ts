// The team server's copy of a repository: a bare git repository that fetches only the data branches, and no code.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import type { Caller } from "../../project/caller.ts";
import { setUp } from "../../setup/setup.ts";
import type { Clone } from "../../storage/clone.ts";
import { readLine, replaceFile } from "../../storage/files.ts";
import { withoutCredentials } from "../../storage/git/remote_config.ts";
import { DATA_PREFIX, type Repository } from "../../storage/git/repository.ts";
import { git, runGitIn, tryGit } from "../../storage/git/run.ts";
import { updateSettings } from "../../storage/settings.ts";
import { acceptedNames, acceptedTip } from "../../storage/branch/snapshot.ts";
import { makePrivateFolder } from "./folder.ts";

/** Git's messages, on a fetch and on a push, for a remote that uses another hash function. */
const HASH_MISMATCH = /mismatched algorithms|does not support this repository's hash algorithm/;

export interface CopySource {
  /** The git URL, which may hold credentials. */
  url: string;
  /** The repository's name on the team server. */
  name: string;
}

/** Returns the commit that the copy last accepted for each data branch. */
export function dataBranchTipsOf(copy: Clone): Map<string, string | undefined> {
  return new Map(acceptedNames(copy).map((name) => [name, acceptedTip(copy, name)]));
}

/** Makes the copy and runs `idd setup` in it. Resolves to true if the remote had no questionnaire until now. */
export async function createCopy(copy: Repository, source: CopySource, caller: Caller): Promise<boolean> {
  // An empty remote lists no object ids that would show its hash function, so the common one is tried first.
  try {
    return await createCopyWithHash("sha1", copy, source, caller);
  } catch (error) {
    if (!(error instanceof Error && HASH_MISMATCH.test(error.message))) throw error;
  }
  host.remove(copy.gitDir);
  return await createCopyWithHash("sha256", copy, source, caller);
}

async function createCopyWithHash(
  hash: "sha1" | "sha256",
  copy: Repository,
  { url, name }: CopySource,
  { actor, signal, progress, now }: Caller,
): Promise<boolean> {
  const cwd = copy.gitDir;
  const dataFolder = join(cwd, "..", "..");
  makePrivateFolder(dataFolder);
  makePrivateFolder(cwd);
  const init = ["init", "--quiet", "--bare", "--template=", `--object-format=${hash}`];
  const { code, errorText } = await runGitIn(cwd, init);
  if (code !== 0) throw new Failure(`cannot make a copy in ${cwd}: ${errorText}`, { code: "git" });
  // The URL may hold a password, so the file is made private first. Git keeps its mode when it edits it.
  const config = join(cwd, "config");
  replaceFile(config, `${readLine(config)}\n`, { mode: 0o600 });

  const remote = await addRemote(copy, name, url);
  const caller = {
    actor,
    cwd,
    branch: undefined,
    signal,
    progress,
    now,
    keepsInSync: true,
    isBackground: true,
  };
  const { action, unpublishedBecause } = await setUp(caller, { remote, title: `${name}: open questions` });
  if (unpublishedBecause !== undefined) {
    const firstSentence = unpublishedBecause.split(". ", 1)[0];
    throw new Failure(`cannot host ${withoutCredentials(url)}: ${firstSentence}`, {
      hint: "This user's git must be able to fetch from it and push to it, with no prompt.",
    });
  }
  // Setup adopts the server that the page names, but a server's own copy must call no server.
  await updateSettings(copy, (settings) => ({ ...settings, server: undefined }));
  return action === "created";
}

/** Error messages quote the remote's name, so it is named after the repository wherever git allows that. */
async function addRemote(copy: Repository, name: string, url: string): Promise<string> {
  const isValidName = !name.startsWith("-") &&
    await tryGit(copy, ["check-ref-format", `refs/remotes/${name}/branch`]) !== undefined;
  const remote = isValidName ? name : "origin";
  await git(copy, ["remote", "add", "--no-tags", "-t", `${DATA_PREFIX}*`, "--", remote, url]);
  return remote;
}
