// What the doctor looks at. Nothing here locks, repairs or fetches into the user's repository.
import { mainCheckout, type Task } from "../../git/data_branch.ts";
import { fetchDataBranches, listRemote } from "../../git/network.ts";
import { dataBranchTips, isShallow, type Repository } from "../../git/repository.ts";
import { git, gitConfig, runGitIn, tryGit } from "../../git/run.ts";
import { host } from "../../host/mod.ts";
import { join, resolve } from "../../host/path.ts";
import { exists } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import { failureOf } from "../publish.ts";
import type { Arrangement } from "../reconcile/arrangement.ts";
import type { Findings } from "./findings.ts";

export interface Survey extends Arrangement {
  findings: Findings;
  /** An empty one in a scratch folder, so that reading commits caches nothing in the repository. */
  store: Store;
  /** The data branches' tips in this clone. */
  local: ReadonlyMap<string, string>;
  /** And on the remote: as they are now if `isCurrent`, and otherwise as last fetched. */
  published: ReadonlyMap<string, string>;
  isCurrent: boolean;
  /** A repository that has the commits of both. */
  objects: Repository;
}

/** A throwaway repository with the clone's configuration and objects, to fetch into. */
async function standIn(repository: Repository, remote: string, scratch: string): Promise<Repository> {
  const { commonDir } = repository, gitDir = join(scratch, "git");
  const format = await git(repository, ["rev-parse", "--show-object-format"]);
  await runGitIn(scratch, ["init", "--quiet", "--bare", "--template=", `--object-format=${format}`, gitDir]);
  const configure = (key: string, value: string) =>
    runGitIn(scratch, ["config", "--file", join(gitDir, "config"), key, value]);
  await configure("include.path", join(commonDir, "config"));
  // A remote's relative path starts from the user's checkout.
  const url = (await gitConfig(repository)).get(`remote.${remote}.url`) ?? remote;
  const path = resolve(mainCheckout(repository), url);
  if (!url.includes(":") && exists(path)) await configure(`url.${path}.insteadOf`, url);
  host.writeFile(join(gitDir, "objects", "info", "alternates"), `${join(commonDir, "objects")}\n`);
  const shallow = host.readFile(join(commonDir, "shallow"));
  if (shallow !== undefined) host.writeFile(join(gitDir, "shallow"), shallow);
  return { top: undefined, gitDir, commonDir: gitDir };
}

export async function surveyRemote(
  { repository, remote, isSetUp }: Arrangement,
  findings: Findings,
  scratch: string,
  task: Task,
): Promise<Pick<Survey, "published" | "isCurrent" | "objects">> {
  if (remote === null) return { published: new Map(), isCurrent: false, objects: repository };
  let view = { published: await dataBranchTips(repository, remote), isCurrent: false, objects: repository };
  const failure = await failureOf(async () => {
    const { tips } = await listRemote(repository, remote, task);
    // The user's own `git fetch --depth` hides commits, which would look like a purge.
    const deepen = isShallow(repository);
    const isKnown = tips.size === 0 ||
      !deepen && await tryGit(repository, ["rev-list", "--no-walk", ...tips.values(), "--"]) !== undefined;
    const objects = isKnown ? repository : await standIn(repository, remote, scratch);
    if (!isKnown) await fetchDataBranches(objects, remote, task, { deepen });
    view = { published: isKnown ? tips : await dataBranchTips(objects, remote), isCurrent: true, objects };
  });
  if (failure !== undefined) {
    const otherwise = isSetUp
      ? " To publish elsewhere, run `idd setup --remote <name|url>` or `idd setup --local`."
      : "";
    findings.problem(
      "unreachable",
      failure.message,
      `Check the network, your access and \`git remote -v\`.${otherwise}`,
    );
  }
  return view;
}
