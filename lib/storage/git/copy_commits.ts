// Copies commits between the user's repository and idd's data repository, by fetching from one folder to the other.
import type { Clone } from "../clone.ts";
import { ensureDataRepository } from "./data_repository.ts";
import { git, tryGit } from "./run.ts";

const LOCAL_FETCH = [
  "-c",
  "protocol.version=2",
  "fetch",
  "--quiet",
  "--no-tags",
  "--no-write-fetch-head",
  "--no-auto-gc",
];
/** Git may only read this disk, so a partial clone fails instead of going to the network. */
const DISK_ONLY = { env: { GIT_ALLOW_PROTOCOL: "file", GIT_NO_LAZY_FETCH: "1" } };

/** Copies a commit of the user's to a ref of the data repository. Its history goes along if the clone has all of it. */
export async function copyFromUser(clone: Clone, commit: string, ref: string): Promise<void> {
  await ensureDataRepository(clone);
  const source = ["--update-shallow", "--", clone.repository.commonDir, `+${commit}:${ref}`];
  if (await tryGit(clone.dataRepository, [...LOCAL_FETCH, ...source], DISK_ONLY) !== undefined) return;
  await git(clone.dataRepository, [...LOCAL_FETCH, "--depth=1", ...source], DISK_ONLY);
}

/** Copies a commit of the data repository, with its history, to the user's repository. No ref is moved. */
export async function copyToUser({ repository, dataRepository }: Clone, commit: string): Promise<void> {
  const source = ["--no-recurse-submodules", "--", dataRepository.gitDir, commit];
  await git(repository, [...LOCAL_FETCH, ...source], DISK_ONLY);
}
