// Ways for a local git remote to go wrong.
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
