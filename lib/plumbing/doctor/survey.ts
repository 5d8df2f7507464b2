// What the doctor looks at. Nothing here locks, repairs or fetches into the clone.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { fetchedTips } from "../../storage/remote/fetched_refs.ts";
import { exists, readLine } from "../../storage/files.ts";
import { dataBranchTips, type Repository } from "../../storage/git/repository.ts";
import { fetchTips } from "../../storage/remote/fetch_tips.ts";
import { attempt, type Task } from "../../storage/task.ts";
import { type Arrangement, cloneIn } from "../reconcile/arrangement.ts";
import type { Findings } from "./findings.ts";

export interface Survey extends Arrangement {
  findings: Findings;
  /** The questionnaires that idd keeps in this clone. */
  kept: readonly string[];
  /** The tips of the data branches that the user keeps by hand. */
  local: ReadonlyMap<string, string>;
  /** And on the remote: as they are now if `isCurrent`, and otherwise as last fetched. */
  published: ReadonlyMap<string, string>;
  isCurrent: boolean;
  /** A repository that has the commits of all three. */
  objects: Repository;
}

/** Lets a repository read the objects of another, which may lack the start of its history. */
function borrow({ gitDir }: Repository, { commonDir }: Repository, withShallow: boolean): void {
  const append = (path: string, line: string) =>
    host.writeFile(path, `${[readLine(path), line].filter(Boolean).join("\n")}\n`);
  if (!exists(commonDir)) return;
  append(join(gitDir, "objects", "info", "alternates"), join(commonDir, "objects"));
  const shallow = readLine(join(commonDir, "shallow"));
  if (withShallow && shallow) append(join(gitDir, "shallow"), shallow);
}

export async function surveyRemote(
  { repository, clone, remote, isSetUp }: Arrangement,
  findings: Findings,
  scratch: string,
  task: Task,
): Promise<Pick<Survey, "published" | "isCurrent" | "objects">> {
  const other = await cloneIn(scratch, clone);
  const objects = other.own;
  borrow(objects, clone.own, true);
  const failure = remote === null ? undefined : await attempt(() => fetchTips(other, task));
  const isCurrent = remote !== null && failure === undefined;
  // Not before the fetch, which would leave out the files that a partial clone has only been promised.
  borrow(objects, repository, !isCurrent);
  if (failure === undefined) return { published: await fetchedTips(other), isCurrent, objects };
  const otherwise = isSetUp
    ? " To publish elsewhere, run `idd setup --remote <name|url>` or `idd setup --local`."
    : "";
  findings.problem(
    "unreachable",
    failure.message,
    failure.hint ?? `Check the network, your access and \`git remote -v\`.${otherwise}`,
  );
  const published = await (clone.id === undefined ? dataBranchTips(repository, remote!) : fetchedTips(clone));
  return { published, isCurrent, objects };
}
