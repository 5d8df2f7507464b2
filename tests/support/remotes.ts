// Ways for a local git remote to go wrong.
import { existsSync } from "node:fs";
import { walkSync } from "@std/fs/walk";
import { join } from "../../lib/host/path.ts";
import type { Folder } from "./sandbox.ts";

export const FAST_POLL = { IDD_POLL_SECONDS: "0.2" };

/** Runs `work` while the clone's remote cannot be reached. */
export async function offline<T>(clone: Folder, work: () => Promise<T>) {
  const url = await clone.git("remote", "get-url", "origin");
  await clone.git("remote", "set-url", "origin", join(clone.sandbox.path, "nowhere.git"));
  try {
    return await work();
  } finally {
    await clone.git("remote", "set-url", "origin", url);
  }
}

/** A hook that hangs until its file is removed. A plain `sleep` would outlive a killed idd, and the test. */
export const HANG = 'while test -e "$0"; do sleep 0.2; done; exit 1';

export function setHook(gitDir: Folder, name: string, script: string) {
  gitDir.write(`hooks/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
}

export async function published(remote: Folder, name: string, branch = "idd-main") {
  return JSON.parse(await remote.git("show", `${branch}:idd/${name}.json`));
}

/** A file of a questionnaire that is kept in the clone alone. */
export const keptLocally = (clone: Folder, name: string, branch = "idd-main") =>
  published(clone.at(".git/idd/repository.git"), name, `refs/local/${branch}`);

/** Changes the data branch with plain git, as a person might. */
export async function pushByHand(remote: Folder, edit: (data: Folder) => unknown, branch = "idd-main") {
  const data = await remote.sandbox.clone(remote, `by-hand-${crypto.randomUUID()}`, "--branch", branch);
  await edit(data);
  await data.commitAll("By hand");
  await data.git("push", "--quiet");
}

/** A worktree of the user's own on the data branch. */
export async function dataWorktree(clone: Folder, branch = "idd-main") {
  await clone.git("fetch", "--quiet");
  await clone.git("worktree", "add", "--quiet", `${clone.path}-data`, branch);
  return clone.at(`../${clone.path.split(/[\\/]/).at(-1)}-data`);
}

/** Makes the remote refuse every push whose files hold `word`, as secret scanning does. */
export function refuseWord(remote: Folder, word: string) {
  const refuse = "echo 'GH013: secrets are not allowed to be pushed'; exit 1";
  setHook(remote, "pre-receive", `read old new ref; if git grep -q '${word}' $new; then ${refuse}; fi`);
}

/** Whether any file or git object of idd's in the clone holds the text. */
export async function holds(clone: Folder, text: string, folder = ".git/idd") {
  const own = clone.at(folder);
  const objects = existsSync(own.at("repository.git").path)
    ? await own.at("repository.git").git("cat-file", "--batch-all-objects", "--batch")
    : "";
  const files = [...walkSync(own.path, { includeDirs: false })].map(({ path }) =>
    Deno.readTextFileSync(path)
  );
  return [objects, ...files].some((content) => content.includes(text));
}

/** Whether any commit on any branch of the remote holds the text. */
export async function remoteHolds(remote: Folder, text: string) {
  return await remote.git("log", "--all", "--root", "-m", "--format=%H", "--no-patch", `-S${text}`) !== "";
}
