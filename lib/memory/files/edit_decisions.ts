// The full look for an edit's decisions, which also makes the shortcut that at_edit.ts reads.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { concatBytes, toBytes } from "../../host/shared.ts";
import { atKey, targetKeys } from "./paths.ts";
import { memoryFolder, openClone } from "../../storage/clone.ts";
import { ifWritable, replaceFile } from "../../storage/files.ts";
import { currentBranch, type Repository } from "../../storage/git/repository.ts";
import { queueFolder } from "../../storage/branch/queue.ts";
import { snapshotFolder } from "../../storage/branch/snapshot.ts";
import { VERSION } from "../../version.ts";
import { Reading } from "../../project/find.ts";
import { type Caller, openProject } from "../../project/project.ts";
import { currentKeys, type ShortcutHead, shortcutPath } from "./edit_filter.ts";
import { type Governing, governing } from "./governing.ts";
import { updateRenames } from "./history.ts";
import type { DecisionIndex } from "../index/decision_index.ts";
import { Renames, renamesPath } from "./renames.ts";
import { Tree } from "./tree.ts";
import { updateDecisionIndex } from "../index/update.ts";
import { fileVersion, type FileVersions } from "../index/file_versions.ts";

/** An edit must not wait while a long history is read. `why` reads the rest. */
const MOST_COMMITS = 2000;

async function sourcesOf(checkout: Repository): Promise<string[]> {
  const clone = openClone(checkout);
  const snapshots = snapshotFolder(clone);
  const branch = await currentBranch(checkout);
  return [
    join(clone.folder, "settings.json"),
    queueFolder(clone),
    snapshots,
    ...host.listFolder(snapshots).map((name) => join(snapshots, name)),
    join(checkout.gitDir, "HEAD"),
    join(checkout.commonDir, "reftable"),
    ...branch === undefined ? [] : [join(checkout.commonDir, "refs", "heads", branch)],
  ];
}

/** With the keys of the files that have taken over decisions from a former name. */
function allKeys(memory: DecisionIndex, renames: Renames): Uint32Array {
  const keys = new Set<number>();
  for (const index of memory.segments) index.keys().forEach((key) => keys.add(key));
  const heirs = renames.newNames().filter((path) =>
    renames.formerNames({ path }).some((former) => targetKeys(former).some((key) => keys.has(key)))
  );
  for (const path of heirs) keys.add(atKey(path));
  return Uint32Array.from(keys);
}

function saveShortcut(checkout: Repository, watched: FileVersions, keys: Uint32Array): void {
  const head = toBytes(
    JSON.stringify({ version: VERSION, watched, count: keys.length } satisfies ShortcutHead),
  );
  const padding = toBytes(`${" ".repeat(3 - head.length % 4)}\n`);
  const bytes = concatBytes([head, padding, new Uint8Array(keys.buffer)]);
  ifWritable(() => replaceFile(shortcutPath(checkout), bytes, {}));
}

/** `paths` start at the checkout's top. */
export async function governingEdit(
  checkout: Repository,
  caller: Caller,
  paths: readonly string[],
): Promise<Governing[]> {
  // Noted first, so that a change made meanwhile is noticed the next time.
  const watched = Object.fromEntries((await sourcesOf(checkout)).map((each) => [each, fileVersion(each)]));
  const project = await openProject({ cwd: checkout.top!, branch: undefined, progress: caller.progress });
  const { index: memory, pluginFiles: read } = await updateDecisionIndex(
    project,
    new Reading(project),
    caller,
  );
  const folder = memoryFolder(project.store.scratch);
  const renames = new Renames(
    await updateRenames(checkout, folder, memory.firstPathDecisionTime(), MOST_COMMITS),
  );
  // A folder of files changes in ways that these do not show.
  if (project.store.clone !== undefined && currentKeys(checkout) === undefined) {
    watched[renamesPath(folder)] = fileVersion(renamesPath(folder));
    saveShortcut(checkout, { ...read, ...watched }, allKeys(memory, renames));
  }
  return governing(memory, new Tree(checkout), renames, paths.map((path) => ({ path })));
}
