// Purges a record. The history of each data branch that mentions it is replaced by a single commit without it. That
// commit holds "markers", which are salted hashes by which other clones recognise the record and remove it too.
import { type CommandError, Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { filePath } from "../../model/format/files.ts";
import { type Identified, markersFor, type PurgeMarkers } from "../../model/operations/markers.ts";
import { copiesOf } from "../../model/operations/purge_targets.ts";
import { purgeRecords, recordsToMark } from "../../model/operations/purging.ts";
import { titlesIn } from "../../model/records/all_records.ts";
import { shortId } from "../../model/records/ids.ts";
import type { Records } from "../../model/records/types.ts";
import { forgetRemote, keepAcceptedLocally } from "../branch/change_remote.ts";
import { advanceBranch } from "../branch/publisher.ts";
import { dataBranches, readWholeBranch } from "../branch/read_branch.ts";
import { readSnapshot } from "../branch/snapshot.ts";
import type { Clone } from "../clone.ts";
import { DATA_PREFIX } from "../git/repository.ts";
import { OFFLINE, type Repository, tryGit } from "../git/run.ts";
import { fetchBranches } from "../remote/accept_tips.ts";
import { withRemoteLock } from "../remote/remote.ts";
import { readRemoteState, throwIfTipRejected, updateRemoteState } from "../remote/remote_state.ts";
import { attempt, type Task } from "../task.ts";
import { cleanUpIfDue, REWRITE } from "./cleanup.ts";
import { purgeQueue } from "./following.ts";
import { knownMarkers, noteCleanUpDue } from "./known_markers.ts";
import { removeDialogs } from "./leftovers.ts";
import { recordsInHistory } from "./purged_history.ts";

/** The record `id` and its copies. The set gains the copies that are made until the last moment, such as a correction. */
interface Target {
  id: string;
  ids: Set<string>;
}

/** Whether any commit that `tip` leads to mentions one of the ids. Returns undefined if a partial clone cannot tell. */
export async function historyMentions(
  repository: Repository,
  tip: string,
  ids: ReadonlySet<string>,
): Promise<boolean | undefined> {
  const pattern = [...ids].map((id) => id.replace(/[^\w-]/g, ".")).join("|");
  if (await tryGit(repository, ["grep", "-qE", "-e", pattern, tip, "--", "idd"], OFFLINE) !== undefined) {
    return true;
  }
  const search = ["--pickaxe-regex", `-S${pattern}`];
  const log = ["log", "-1", "-m", "--root", "--format=%H", "--no-patch", ...search, tip, "--"];
  const found = await tryGit(repository, log, OFFLINE);
  return found === undefined ? undefined : found !== "";
}

/** A plugin's record may be recognised by its content, and another clone may hold an earlier version of it. */
async function earlierVersions(
  clone: Clone,
  name: string,
  records: Records,
  id: string,
): Promise<Identified[]> {
  const tip = (await readSnapshot(clone, name))?.commit;
  const paths = [...records.collections]
    .filter(([collection, content]) =>
      (content[collection] as Identified[]).some((record) => record.id === id)
    )
    .map(([collection]) => filePath(collection));
  if (tip === undefined || paths.length === 0) return [];
  const versions: Identified[] = [];
  for await (const found of recordsInHistory(clone.dataRepository, ["--full-history", tip, "--", ...paths])) {
    versions.push(...found.filter((record) => record.id === id));
  }
  return versions;
}

/** Returns a function that makes the markers for the target, given a branch's records as they are at the last moment. */
async function prepareMarkers(
  clone: Clone,
  questionnaires: ReadonlyMap<string, Records>,
  { id, ids }: Target,
): Promise<(latest: Records) => PurgeMarkers> {
  // With one salt for all purges, checking a record takes one hash.
  const salt = Object.keys(knownMarkers(clone))[0] ?? host.randomHex(16);
  const versions: Identified[] = [];
  for (const [name, records] of questionnaires) {
    versions.push(...await earlierVersions(clone, name, records, id));
  }
  return (latest) => {
    const all = [...questionnaires.values(), latest];
    for (const copy of copiesOf(id, all)) ids.add(copy);
    return markersFor([...versions, ...all.flatMap((records) => recordsToMark(records, ids))], salt);
  };
}

/** A purge is never queued, so the usual advice to run `idd sync` would leave the record where it is. */
function incompletePurge(clone: Clone, name: string, id: string, cause: CommandError): Failure {
  const { refusals } = readRemoteState(clone);
  updateRemoteState(clone, { refusals: { ...refusals, [name]: undefined } });
  return new Failure(`${shortId(id)} is not purged from ${name}: ${cause.message}`, {
    code: cause.code,
    hint: `A purge needs the right to force-push to ${name}, and is not queued. ` +
      `Once that can succeed, run \`idd purge ${shortId(id)}\` again.`,
  });
}

/** The default branch outlives the others, so it gets the markers even if it never held the record. */
async function copyMarkersToDefaultBranch(clone: Clone, task: Task): Promise<void> {
  const name = DATA_PREFIX + clone.defaultBranch;
  const failure = await attempt(() =>
    advanceBranch(clone, name, task, { only: [], markersToAdd: () => knownMarkers(clone) })
  );
  if (failure !== undefined) {
    task.progress(`${name} gets the purge's markers with its next change: ${failure.message}`);
  }
}

async function rewriteBranches(clone: Clone, target: Target, task: Task): Promise<string[]> {
  const { id, ids } = target;
  const questionnaires = new Map<string, Records>();
  for (const name of await dataBranches(clone)) {
    throwIfTipRejected(clone, name);
    questionnaires.set(name, await readWholeBranch(clone, name));
  }
  for (const copy of copiesOf(id, [...questionnaires.values()])) ids.add(copy);
  const markersToAdd = await prepareMarkers(clone, questionnaires, target);
  const rewritten: string[] = [];
  const change = { subject: "purge", decide: (records: Records) => purgeRecords(records, ids) };
  // The branches that have the record itself come last, so that a purge that fails midway can still find it.
  const holds = (name: string) => Number(titlesIn(questionnaires.get(name)!).has(id));
  for (const name of [...questionnaires.keys()].sort((a, b) => holds(a) - holds(b))) {
    const snapshot = await readSnapshot(clone, name);
    if (snapshot === undefined || !await historyMentions(clone.dataRepository, snapshot.commit, ids)) {
      continue;
    }
    noteCleanUpDue(clone);
    const failure = await attempt(() =>
      advanceBranch(clone, name, task, { ...REWRITE, markersToAdd, change })
    );
    if (failure !== undefined) throw incompletePurge(clone, name, id, failure);
    rewritten.push(name);
  }
  noteCleanUpDue(clone);
  for (const records of questionnaires.values()) removeDialogs(clone, records, ids);
  purgeQueue(clone, ids);
  if (rewritten.length > 0) await copyMarkersToDefaultBranch(clone, task);
  return rewritten.sort();
}

/** Purges the target, and returns the names of the data branches whose history was replaced. */
export async function purgeBranches(clone: Clone, target: Target, task: Task): Promise<string[]> {
  let rewritten: string[] = [];
  await withRemoteLock(clone, task, async () => {
    if (clone.remote === undefined) await keepAcceptedLocally(clone);
    else await fetchBranches(clone, task);
    rewritten = await rewriteBranches(clone, target, task);
    // What was fetched before the clone went local holds the record too.
    if (clone.remote === undefined) await forgetRemote(clone);
    await cleanUpIfDue(clone, task);
  });
  return rewritten;
}
