// Finds the decisions for the files that an agent reads or changes. This is the hooks' slow path. It also saves the
// edit filter, a list of the keys of all paths that have decisions, by which later hooks can skip this code.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { concatBytes, toBytes } from "../../host/bytes.ts";
import { QuestionnaireReader } from "../../project/find.ts";
import type { Caller } from "../../project/caller.ts";
import { openProject } from "../../project/project.ts";
import { queueFolder } from "../../storage/branch/queue.ts";
import { snapshotFolder } from "../../storage/branch/snapshot_cache.ts";
import { openClone } from "../../storage/clone.ts";
import { memoryFolder, pathIn } from "../../storage/paths.ts";
import { ifWritable, replaceFile } from "../../storage/files.ts";
import { currentBranch, type Repository } from "../../storage/git/repository.ts";
import { VERSION } from "../../version.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import { fileVersion, type FileVersions } from "../index/file_versions.ts";
import { updateDecisionIndex } from "../index/update.ts";
import { CheckoutFiles } from "./checkout_files.ts";
import { type EditFilterHeader, editFilterPath, readEditFilter } from "./edit_filter.ts";
import { findGoverning, type GoverningDecision } from "./governing.ts";
import { exactPathKey, targetKeys } from "./path_keys.ts";
import { type Target, withoutTrailingSlash } from "./paths.ts";
import { committedRenames, renamesPath } from "./rename_history.ts";
import { Renames } from "./renames.ts";

/** An edit must not wait while a long history is searched for renames. `why` reads the older commits. */
const MAX_COMMITS_READ = 2000;

/** Returns the decisions that govern the paths, which start at the top of the checkout. */
export async function decisionsForEdit(
  checkout: Repository,
  caller: Caller,
  paths: readonly string[],
): Promise<GoverningDecision[]> {
  // The versions are taken before anything is read, so that a change made meanwhile is noticed the next time.
  const inputs: FileVersions = {};
  for (const path of await filterInputs(checkout)) inputs[path] = fileVersion(path);

  const project = await openProject({ cwd: checkout.top!, branch: undefined, progress: caller.progress });
  const { index, pluginFiles } = await updateDecisionIndex(project, new QuestionnaireReader(project), caller);
  const folder = memoryFolder(project.store.scratch);
  const since = index.firstPathDecisionTime();
  const renames = new Renames(await committedRenames(checkout, folder, since, MAX_COMMITS_READ));

  // A questionnaire in a plain folder can change without any change to those inputs, so it gets no filter.
  if (project.store.clone !== undefined && readEditFilter(checkout) === undefined) {
    inputs[renamesPath(folder)] = fileVersion(renamesPath(folder));
    saveEditFilter(checkout, { ...pluginFiles, ...inputs }, filterKeys(index, renames));
  }
  return findGoverning(index, new CheckoutFiles(checkout), renames, paths.map((path) => ({ path })));
}

/** Lists the files and folders that change with the clone's records, or with the commit that is checked out. */
async function filterInputs(checkout: Repository): Promise<string[]> {
  const clone = openClone(checkout);
  const snapshots = snapshotFolder(clone);
  const paths = [
    pathIn(clone.folder, "settings.json"),
    queueFolder(clone),
    snapshots,
    ...host.listFolder(snapshots).map((name) => join(snapshots, name)),
    join(checkout.gitDir, "HEAD"),
    join(checkout.commonDir, "reftable"),
  ];
  const branch = await currentBranch(checkout);
  if (branch !== undefined) paths.push(join(checkout.commonDir, "refs", "heads", branch));
  return paths;
}

/** Returns the keys of the index, and a key for each file or folder that may have decisions under a former name. */
function filterKeys(index: DecisionIndex, renames: Renames): Uint32Array {
  const keys = new Set<number>();
  for (const segment of index.segments) segment.keys().forEach((key) => keys.add(key));
  const hadDecisions = (target: Target) =>
    renames.formerNames(target).some((former) => targetKeys(former).some((key) => keys.has(key)));
  const renamed = renames.newNames().map((name) => ({
    path: withoutTrailingSlash(name),
    isFolder: name.endsWith("/"),
  }));
  for (const { path } of renamed.filter(hadDecisions)) keys.add(exactPathKey(path));
  return Uint32Array.from(keys);
}

function saveEditFilter(checkout: Repository, watched: FileVersions, keys: Uint32Array): void {
  const header: EditFilterHeader = { version: VERSION, watched, count: keys.length };
  const headerBytes = toBytes(JSON.stringify(header));
  // The keys must start at a multiple of four bytes, so that they can be read without a copy.
  const padding = toBytes(`${" ".repeat(3 - headerBytes.length % 4)}\n`);
  const bytes = concatBytes([headerBytes, padding, new Uint8Array(keys.buffer)]);
  ifWritable(() => replaceFile(editFilterPath(checkout), bytes, { durable: false }));
}
