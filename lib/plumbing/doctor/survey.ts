// Gathers the facts that the checks of `idd doctor` share. The remote is fetched into a temporary repository,
// so that nothing in the clone is locked, repaired or changed.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { fetchedTips } from "../../storage/remote/fetched_refs.ts";
import { exists, readLine } from "../../storage/files.ts";
import { dataBranchTips, type Repository } from "../../storage/git/repository.ts";
import { fetchTips } from "../../storage/remote/fetch_tips.ts";
import { attempt, type Task } from "../../storage/task.ts";
import { type BranchLayout, temporaryClone } from "../reconcile/branch_layout.ts";
import type { Findings } from "./findings.ts";

/** The data branches that exist in each place, and the list to which checks add their findings. */
export interface Survey extends BranchLayout {
  findings: Findings;
  /** The names of the data branches that idd manages in this clone. */
  managedBranches: readonly string[];
  /** The tips, by name, of the data branches that the user manages with git. */
  userTips: ReadonlyMap<string, string>;
  /** The tips, by name, of the remote's data branches. */
  remoteTips: ReadonlyMap<string, string>;
  /** Whether `remoteTips` was fetched just now. Otherwise it comes from the last fetch that worked. */
  reachedRemote: boolean;
  /** A repository that can read the commits of all these branches. */
  objects: Repository;
}

function appendLine(path: string, line: string): void {
  const lines = [readLine(path), line].filter(Boolean);
  host.writeFile(path, `${lines.join("\n")}\n`);
}

/** Lets `borrower` read the objects of `lender`. With `copyShallow`, it also learns where that history is cut off. */
function borrowObjects(borrower: Repository, lender: Repository, options: { copyShallow: boolean }): void {
  if (!exists(lender.commonDir)) return;
  appendLine(join(borrower.gitDir, "objects", "info", "alternates"), join(lender.commonDir, "objects"));
  const shallow = readLine(join(lender.commonDir, "shallow"));
  if (options.copyShallow && shallow) appendLine(join(borrower.gitDir, "shallow"), shallow);
}

/** Fetches the remote's data branches into `tempFolder`, and reports a problem if that fails. */
export async function surveyRemote(
  { repository, clone, remote, isSetUp }: BranchLayout,
  findings: Findings,
  tempFolder: string,
  task: Task,
): Promise<Pick<Survey, "remoteTips" | "reachedRemote" | "objects">> {
  const tempClone = await temporaryClone(tempFolder, clone);
  const objects = tempClone.dataRepository;
  borrowObjects(objects, clone.dataRepository, { copyShallow: true });
  const failure = remote === null ? undefined : await attempt(() => fetchTips(tempClone, task));
  const reachedRemote = remote !== null && failure === undefined;
  // This must follow the fetch, which would otherwise skip files that a partial clone has not downloaded.
  borrowObjects(objects, repository, { copyShallow: !reachedRemote });
  if (failure === undefined) return { remoteTips: await fetchedTips(tempClone), reachedRemote, objects };

  const alternative = isSetUp
    ? " To publish elsewhere, run `idd setup --remote <name|url>` or `idd setup --local`."
    : "";
  const fix = failure.hint ?? `Check the network, your access and \`git remote -v\`.${alternative}`;
  findings.problem("unreachable", failure.message, fix);
  const remoteTips = clone.id === undefined
    ? await dataBranchTips(repository, remote!)
    : await fetchedTips(clone);
  return { remoteTips, reachedRemote, objects };
}
