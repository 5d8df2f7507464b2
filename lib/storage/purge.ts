// Rewriting a data branch without some records, and the two ways on for a clone whose remote was rewritten.
import { Refusal } from "../errors.ts";
import { host } from "../host/mod.ts";
import { basename, join } from "../host/path.ts";
import { itemIds } from "../model/items.ts";
import type { Action, Change } from "../model/operations.ts";
import { copiesOf, pluginRecordsOf, purgeAction, purgeRecords } from "../model/purging.ts";
import type { Records } from "../model/types.ts";
import { dataBranches, readBranch, redirectQueue } from "./branches.ts";
import { type Clone, noteRemoteState, readRemoteState, throwProblem } from "./clone.ts";
import { carriedFiles, editBetween, mergeBase, readBase } from "./commits.ts";
import { adoptTip, fetchBranches, fetchedTips, forgetBranch } from "./fetching.ts";
import { exists, readLine } from "./files.ts";
import { readTree } from "./git/objects.ts";
import { DATA_PREFIX } from "./git/repository.ts";
import { OFFLINE, type Repository, tryGit } from "./git/run.ts";
import { removeCaches, removeDialogs } from "./leftovers.ts";
import { pruneUnreachable } from "./packing.ts";
import { advance } from "./publisher.ts";
import { enqueue, enqueueFirst, misfitFiles, queueFolder, readQueue } from "./queue.ts";
import { withRemote } from "./remote.ts";
import { asPublishing, loadSnapshot, readSnapshot, savedSnapshot, snapshotFolder } from "./snapshot.ts";
import { forgetRemote, keepPublished } from "./switching.ts";
import type { Task } from "./task.ts";

/** Is there while copies of purged text may remain in the clone, so that a killed run is completed. */
const unfinishedFile = ({ folder }: Clone): string => join(folder, "purging");

function purgeQueue(clone: Clone, ids: ReadonlySet<string>): void {
  for (const { path, branch, operation } of readQueue(clone)) {
    const rest = purgeAction(operation, ids);
    if (rest === undefined) host.remove(path);
    else if (rest !== operation) enqueue(clone, branch, rest, basename(path));
  }
  for (const path of misfitFiles(clone)) {
    const text = readLine(path) ?? "";
    if ([...ids].some((id) => text.includes(id))) host.remove(path);
  }
}

async function removeLeftovers(clone: Clone): Promise<void> {
  removeCaches(clone);
  // What killed runs were writing.
  const snapshots = [asPublishing(clone), { ...clone, remote: undefined }].map(snapshotFolder);
  for (const folder of [queueFolder(clone), ...snapshots]) {
    for (const name of host.listFolder(folder)) if (name.endsWith(".new")) host.remove(join(folder, name));
  }
  await pruneUnreachable(clone);
  host.remove(unfinishedFile(clone));
}

export async function finishPurge(clone: Clone, task: Task): Promise<boolean> {
  if (!exists(unfinishedFile(clone))) return false;
  await withRemote(clone, task, () => removeLeftovers(clone));
  return true;
}

/** Whether any commit that `tip` leads to mentions one of the ids. Undefined where a partial clone cannot tell. */
export async function historyMentions(
  repository: Repository,
  tip: string,
  ids: ReadonlySet<string>,
): Promise<boolean | undefined> {
  const pattern = [...ids].map((id) => id.replace(/[^\w-]/g, ".")).join("|");
  if (await tryGit(repository, ["grep", "-qE", "-e", pattern, tip, "--", "idd"], OFFLINE) !== undefined) {
    return true;
  }
  const log = [
    "log",
    "-1",
    "-m",
    "--root",
    "--format=%H",
    "--no-patch",
    "--pickaxe-regex",
    `-S${pattern}`,
    tip,
    "--",
  ];
  const found = await tryGit(repository, log, OFFLINE);
  return found === undefined ? undefined : found !== "";
}

/**
 * Replaces the history of each data branch that mentions the ids by one commit without them, and gives their names.
 * `ids` gains the copies of the item `id` that are made until the last moment, such as a correction.
 */
export async function purgeBranches(
  clone: Clone,
  { id, ids }: { id: string; ids: Set<string> },
  task: Task,
): Promise<string[]> {
  const rewritten: string[] = [];
  const addCopiesIn = (all: readonly Records[]) => copiesOf(id, all).forEach((copy) => ids.add(copy));
  await withRemote(clone, task, async () => {
    if (clone.remote !== undefined) await fetchBranches(clone, task);
    const names = await dataBranches(clone);
    for (const name of clone.remote === undefined ? [] : names) throwProblem(clone, name);
    host.writeFile(unfinishedFile(clone), "", { durable: true });
    if (clone.remote === undefined) await keepPublished(clone);
    const views = await Promise.all(names.map((name) => readBranch(clone, name, "all")));
    addCopiesIn(await Promise.all(views.map((view) => view.including("all"))));
    for (const name of names) {
      removeDialogs(clone, await (await readBranch(clone, name)).including([...ids]), ids);
      const snapshot = await readSnapshot(clone, name);
      if (snapshot === undefined || !await historyMentions(clone.own, snapshot.commit, ids)) continue;
      const files = carriedFiles(new Map(), await readTree(clone.own, snapshot.commit), new Map());
      const change: Change = {
        subject: "purge",
        scope: "all",
        files,
        decide(all) {
          addCopiesIn([all]);
          return purgeRecords(all, ids);
        },
      };
      await advance(clone, name, task, { change, startsAnew: true });
      rewritten.push(name);
    }
    purgeQueue(clone, ids);
    // What was fetched before the clone went local.
    if (clone.remote === undefined) await forgetRemote(clone);
    await removeLeftovers(clone);
  });
  return rewritten;
}

/** The items and plugins' records that one commit has and a later one lacks. `from` is all that the first has. */
async function removedBetween({ own }: Clone, before: string, after: string) {
  const idsIn = (records: Records) => [...itemIds(records), ...pluginRecordsOf(records).map(({ id }) => id)];
  const [from, to] = await Promise.all([readBase(own, before), readBase(own, after)]);
  const remaining = new Set(idsIn(to));
  return { from, ids: new Set(idsIn(from).filter((id) => !remaining.has(id))) };
}

/** An edit without what refers to the records that `after` has lost since `before`. */
export async function withoutRemoved<T extends Action>(
  clone: Clone,
  edit: T,
  before: string,
  after: string,
): Promise<T> {
  return purgeAction(edit, (await removedBetween(clone, before, after)).ids)!;
}

/**
 * After the remote's branch was rewritten or deleted. `republish` queues all that it has lost; `adopt-remote` keeps
 * only the unpublished work that does not refer to it.
 */
export function recoverBranch(
  clone: Clone,
  name: string,
  way: "republish" | "adopt-remote",
  task: Task,
): Promise<void> {
  return withRemote(clone, task, async () => {
    await fetchBranches(clone, task);
    const { [name]: problem, ...problems } = readRemoteState(clone).problems ?? {};
    if (problem?.code !== "purged") return;
    const { commit } = savedSnapshot(clone, name)!;
    const tip = (await fetchedTips(clone)).get(name);
    if (tip !== undefined) {
      await loadSnapshot(clone, name, tip, { ...savedSnapshot(clone, name)!, objects: {} });
    }
    if (way === "republish") {
      const base = await mergeBase(clone.own, commit, tip);
      enqueueFirst(clone, name, {
        ...await editBetween(clone.own, { base, commit, published: tip }),
        parent: commit,
      });
    } else if (tip !== undefined) {
      host.writeFile(unfinishedFile(clone), "", { durable: true });
      const { ids, from } = await removedBetween(clone, commit, tip);
      removeDialogs(clone, from, ids);
      purgeQueue(clone, ids);
    } else if (name === DATA_PREFIX + clone.defaultBranch) {
      throw new Refusal(`${clone.remote}/${name} does not exist, so there is nothing to adopt`, {
        hint: "Run `idd sync --republish` to put it back, or `idd setup --local` to stop publishing.",
      });
    }
    if (tip === undefined) forgetBranch(clone, name);
    else await adoptTip(clone, name, tip);
    noteRemoteState(clone, { problems });
    await redirectQueue(clone);
    if (way === "adopt-remote") await removeLeftovers(clone);
  });
}
