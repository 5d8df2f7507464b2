// The "accepted" tip of a data branch is the last commit that this clone has fetched and found sound, or has pushed.
// It is kept in a ref, and not in a cache, because comparing with it is the only way to notice that the remote has
// lost something. Only a holder of the remote's lock moves it.
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import type { Clone } from "../clone.ts";
import { exists, readLine, replaceFile } from "../files.ts";
import { readRefFiles } from "../git/repository.ts";
import { git } from "../git/run.ts";
import { pathIn } from "../paths.ts";
import { flatName } from "./branch_names.ts";

const ACCEPTED_REFS = "refs/accepted/";

const acceptedRef = (name: string): string => ACCEPTED_REFS + flatName(name);

/** This file exists once the clone has committed something to the branch. */
const writtenFile = ({ folder }: Clone, name: string): string =>
  join(pathIn(folder, "written/"), flatName(name));

/** Returns the accepted tip of each data branch, by its name. */
export function readAcceptedRefs({ dataRepository }: Clone): Map<string, string> {
  const refs = [...readRefFiles(dataRepository, ACCEPTED_REFS)];
  return new Map(refs.map(([name, commit]) => [decodeURIComponent(name), commit]));
}

export function readAcceptedRef(clone: Clone, name: string): string | undefined {
  return readLine(join(clone.dataRepository.gitDir, acceptedRef(name))) ?? readAcceptedRefs(clone).get(name);
}

/** Writes the ref as git would. Starting `git update-ref` would add a process to every question and answer. */
export function writeAcceptedRef({ dataRepository }: Clone, name: string, commit: string): void {
  const path = join(dataRepository.gitDir, acceptedRef(name));
  // Git would take a temporary file inside `refs/` for a ref.
  const staged = join(dataRepository.gitDir, `accepted-${Math.random().toString(36).slice(2)}`);
  host.makeFolder(dirname(path));
  try {
    host.writeFile(staged, `${commit}\n`, { durable: true });
    host.rename(staged, path);
  } catch (error) {
    host.remove(staged);
    throw error;
  }
}

/** Forgets the accepted tip, and that the clone has committed to the branch. */
export async function deleteAcceptedRef(clone: Clone, name: string): Promise<void> {
  if (readAcceptedRef(clone, name) !== undefined) {
    await git(clone.dataRepository, ["update-ref", "-d", acceptedRef(name)]);
  }
  host.remove(writtenFile(clone, name));
}

/** Whether the clone has ever committed to the branch, and so has work to lose if the remote rewrites it. */
export function hasWrittenTo(clone: Clone, name: string): boolean {
  return exists(writtenFile(clone, name));
}

export function noteWrittenTo(clone: Clone, name: string): void {
  if (!hasWrittenTo(clone, name)) replaceFile(writtenFile(clone, name), "");
}
