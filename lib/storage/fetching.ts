// Taking in what the remote holds. A tip that is damaged, or that lacks what was published, is never adopted.
import { Failure } from "../errors.ts";
import { host } from "../host/mod.ts";
import { deltaBetween } from "../model/delta.ts";
import { filePath, NO_RECORDS } from "../model/files.ts";
import { dealItems, itemIds } from "../model/items.ts";
import { sameVerdict } from "../model/options.ts";
import { isSealedPath } from "../model/sealing.ts";
import { States } from "../model/states.ts";
import { redirectQueue } from "./branches.ts";
import {
  type Clone,
  memoryFolder,
  noteRemoteState,
  type Problem,
  problemOf,
  readRemoteState,
  REMOTE_REFS,
} from "./clone.ts";
import { DATA_PREFIX, readRefs } from "./git/repository.ts";
import { isAncestor, tryGit } from "./git/run.ts";
import { removeCaches } from "./leftovers.ts";
import { pruneUnreachable } from "./packing.ts";
import { dequeue, enqueue, newOperation, readQueue } from "./queue.ts";
import { fetchTips } from "./remote.ts";
import {
  asPublishing,
  cacheFolder,
  loadSnapshot,
  operationsIn,
  savedSnapshot,
  saveSnapshot,
  type Snapshot,
  snapshotNames,
  snapshotPath,
  viewOf,
} from "./snapshot.ts";
import { attempt, type Task } from "./task.ts";

export function rewritten({ remote }: Clone, name: string): Failure {
  return new Failure(
    `${remote}/${name} no longer holds what was published there: it was rewritten or deleted`,
    {
      code: "purged",
      hint:
        "If that was meant, run `idd sync --adopt-remote`. To put everything back, run `idd sync --republish`.",
    },
  );
}

/** Records are permanent, so what a commit merely deleted or changed is queued again. Only a purge removes one. */
async function restoreDropped(clone: Clone, name: string, known: Snapshot, next: Snapshot): Promise<void> {
  const lostSealed = Object.entries(known.objects).some(([path, object]) =>
    isSealedPath(path) && next.objects[path] !== object
  );
  const before = await (await viewOf(clone, name, known)).including(lostSealed ? "all" : []);
  const after = await (await viewOf(clone, name, next)).including(itemIds(before));
  const present = new Set(itemIds(after));
  const dropped = new Set(
    itemIds(before).filter((id) => {
      const answer = before.answers.get(id);
      return !present.has(id) || (answer !== undefined && !sameVerdict(answer, after.answers.get(id))) ||
        (States.of(before).replacement(id) !== undefined && States.of(after).replacement(id) === undefined);
    }),
  );
  if (dropped.size === 0) return;
  const [records] = dealItems(before, 1, (id) => dropped.has(id) ? 0 : undefined);
  const delta = deltaBetween(NO_RECORDS, { ...records!, claims: NO_RECORDS.claims });
  enqueue(clone, name, newOperation({ kind: "edit", delta }));
}

/** Makes `commit` the branch's snapshot. It must build on `known`. */
export async function adoptTip(clone: Clone, name: string, commit: string, known?: Snapshot): Promise<void> {
  const queued = readQueue(clone).map(({ operation }) => operation.id);
  const range = known === undefined ? commit : `${known.commit}...${commit}`;
  const log = known === undefined && queued.length === 0
    ? ""
    : await tryGit(clone.own, ["log", "--left-right", "--format=%x00%m%B", range, "--"]);
  if (log === undefined || log.includes("\0<")) throw rewritten(clone, name);
  const snapshot = await loadSnapshot(clone, name, commit, known);
  if (snapshot === undefined) {
    throw new Failure(`${clone.remote}/${name} has no ${filePath("page")}, so it is not a questionnaire`, {
      code: "foreign-branch",
      hint: `Rename that branch on ${clone.remote}, as idd needs its name.`,
    });
  }
  if (known !== undefined) await restoreDropped(clone, name, known, snapshot);
  const landed = new Set(operationsIn(log));
  const applied = queued.filter((id) => landed.has(id));
  saveSnapshot(clone, name, { ...snapshot, applied, wasWritten: known?.wasWritten });
  dequeue(clone, applied);
}

/** Operations that still come for the branch go to its heir, or else to the default branch's questionnaire. */
export function forgetBranch(clone: Clone, name: string, heir?: string): void {
  if (heir !== undefined) {
    noteRemoteState(clone, { heirs: { ...readRemoteState(clone).heirs, [name]: heir } });
  }
  for (const side of [asPublishing(clone), clone]) host.remove(snapshotPath(side, name));
  host.remove(cacheFolder(clone, name));
  host.remove(memoryFolder(clone.folder));
}

/** Another questionnaire that holds the whole history of `commit`, as one does after a retirement. */
async function holderOf(
  clone: Clone,
  commit: string,
  tips: ReadonlyMap<string, string>,
): Promise<string | undefined> {
  for (const name of [DATA_PREFIX + clone.defaultBranch, ...tips.keys()]) {
    if (tips.has(name) && await isAncestor(clone.own, commit, tips.get(name)!)) return name;
  }
}

async function takeIn(clone: Clone, name: string, tips: ReadonlyMap<string, string>): Promise<void> {
  const known = savedSnapshot(clone, name);
  const tip = tips.get(name);
  if (known?.commit === tip) return;
  const failure = tip === undefined
    ? rewritten(clone, name)
    : await attempt(() => adoptTip(clone, name, tip, known));
  if (failure === undefined) return;
  if (failure.code !== "purged" || name === DATA_PREFIX + clone.defaultBranch) throw failure;
  const heir = await holderOf(clone, known!.commit, tips);
  // A clone that has only read a branch has nothing of its own to lose there, so it follows the remote.
  const hasWritten = known!.wasWritten || readQueue(clone).some(({ branch }) => branch === name);
  if (heir === undefined && hasWritten) throw failure;
  forgetBranch(clone, name, heir);
  if (tip !== undefined) {
    removeCaches(clone);
    await adoptTip(clone, name, tip);
  }
  if (heir === undefined) await pruneUnreachable(clone);
}

export function fetchedTips({ own }: Clone): Promise<Map<string, string>> {
  return readRefs(own, REMOTE_REFS);
}

/** Fetches and takes in every data branch. One that cannot be taken in is noted, and holds up no other. */
export async function fetchBranches(clone: Clone, task: Task): Promise<void> {
  const fetchedAt = Date.now();
  await fetchTips(clone, task);
  const tips = await fetchedTips(clone);
  const problems: Record<string, Problem> = {};
  for (const name of new Set([...tips.keys(), ...snapshotNames(clone)])) {
    const failure = await attempt(() => takeIn(clone, name, tips));
    if (failure !== undefined) problems[name] = problemOf(failure);
  }
  noteRemoteState(clone, { problems, fetchedAt });
  await redirectQueue(clone);
}
