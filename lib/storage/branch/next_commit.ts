// Plans the next commit of a data branch. It starts from the snapshot of the branch's tip, applies the queued
// operations and perhaps one more change, leaves out purged records, and checks the result for credentials. The
// publisher then writes and pushes the commit.
import { Failure } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { NO_RECORDS } from "../../model/format/files.ts";
import { formatJson } from "../../model/format/json.ts";
import { isOtherFile } from "../../model/format/other_files.ts";
import { deltaBetween } from "../../model/merge/delta.ts";
import {
  hasMarkers,
  MARKERS_PATH,
  mergeMarkers,
  NO_MARKERS,
  type PurgeMarkers,
  REPLACED_PATH,
  unknownMarkers,
} from "../../model/operations/markers.ts";
import { type Carried, type Change, changeOf, type FileScope } from "../../model/operations/operations.ts";
import { withoutMarked } from "../../model/operations/purging.ts";
import {
  fromBase64,
  type Images,
  imagesIn,
  isImagePath,
  withNamedImages,
} from "../../model/records/images.ts";
import { toPlain } from "../../model/records/items.ts";
import type { Records } from "../../model/records/types.ts";
import type { Clone } from "../clone.ts";
import { identityIn } from "../git/identity.ts";
import { type CommitPlan, readTree } from "../git/objects.ts";
import { queueWithoutPurged, viewWithoutPurged } from "../purge/filter.ts";
import { knownMarkers } from "../purge/known_markers.ts";
import { bringsPurged, replacedList } from "../purge/purged_history.ts";
import { View } from "../view.ts";
import { commitContents } from "./commit_contents.ts";
import type { QueuedOperation } from "./queue.ts";
import { applyQueued } from "./read_branch.ts";
import { OPERATIONS_TRAILER, viewOf } from "./snapshot.ts";
import type { Snapshot } from "./snapshot_cache.ts";

export interface PublishOptions {
  /** A change that is decided after the queue has been applied, and goes in the same commit. */
  change?: Change;
  /** Whether old records may be sealed. It is false for a user's own worktree, whose files must stay in format 1. */
  seals?: boolean;
  /** The commit has no parent and holds no purged record, so that nothing of those records remains. */
  replacesHistory?: boolean;
  /** Makes the markers of a new purge, given all of the branch's records. */
  markersToAdd?(records: Records): PurgeMarkers;
  /** Fetch before publishing. With a `change`, that is always done. */
  fetchesFirst?: boolean;
  /** The ids of the queued operations to publish. By default, all that are ready. */
  only?: readonly string[];
}

export interface NextCommit {
  plan: CommitPlan;
  /** The records that the commit holds, except the sealed ones. */
  records: Records;
  /** The purge markers that the commit holds. */
  markers: PurgeMarkers;
}

type Remark = (text: string) => void;
type OtherFiles = NonNullable<CommitPlan["files"]>;

/** Vercel ignores `[skip ci]`, and deploys every push unless the pushed branch has this file. */
const VERCEL_FILE = "vercel.json";
const VERCEL_SETTINGS = { git: { deploymentEnabled: false } };
const MAX_SUBJECTS = 3;

/** Returns the plugins' collections that must be read for the changes. */
function scopeOf(changes: readonly Change[]): FileScope {
  const scopes = changes.map(({ scope = "core" }) => scope);
  if (scopes.includes("all")) return "all";
  return scopes.flatMap((scope) => typeof scope === "string" ? [] : scope);
}

/** Returns the files without records that the commit adds or removes. If it replaces a history, it adds all of them. */
async function otherFiles(
  clone: Clone,
  changes: readonly Change[],
  replaced: Snapshot | undefined,
  view: View,
): Promise<OtherFiles> {
  const replacedTree = await readTree(clone.dataRepository, replaced?.commit);
  const files: OtherFiles = Object.assign(
    Object.fromEntries([...replacedTree].filter(([path]) => isOtherFile(path))),
    ...changes.map((change) => change.files),
  );
  if (!Object.keys(files).some(isImagePath)) return files;
  // An image is kept only if a question names it. That question may be sealed, or may have been purged.
  return withNamedImages(files, imagesIn(await view.including("all")));
}

/** Returns the second parent that the changes ask for, unless its history would bring a purged record back. */
async function secondParent(
  clone: Clone,
  changes: readonly Change[],
  base: string | undefined,
  markers: PurgeMarkers,
): Promise<string | undefined> {
  const parent = changes.findLast((change) => change.parent !== undefined)?.parent;
  if (parent === undefined || !hasMarkers(markers)) return parent;
  return await bringsPurged(clone.dataRepository, { base, parent }, markers) ? undefined : parent;
}

/** The message holds no text of the user's. Its trailer lists the operations, so that none is applied twice. */
function commitMessage(changes: readonly Change[], queued: readonly QueuedOperation[]): string {
  const subjects = [...new Set(changes.map(({ subject }) => subject))];
  const subject = subjects.slice(0, MAX_SUBJECTS).join(", ") +
    (subjects.length > MAX_SUBJECTS ? ", and more" : "");
  const ids = queued.map(({ operation }) => operation.id);
  const trailer = ids.length === 0 ? "" : `\n${OPERATIONS_TRAILER} ${ids.join(" ")}\n`;
  return `idd: ${subject || "purge"} [skip ci]\n${trailer}`;
}

/** Applies the queue. An edit that would make the records invalid is renamed, which takes it out of the queue. */
function applyOrRemove(
  base: View,
  name: string,
  queue: readonly QueuedOperation[],
  remark: Remark,
): Promise<View> {
  return applyQueued(base, queue, {
    remark,
    onMisfit({ path }, { message }) {
      host.rename(path, `${path}.misfit`);
      remark(`a change no longer fits ${name}, and is kept in ${path}.misfit: ${message}`);
    },
  });
}

/** Throws if the commit would publish a credential. A clone without a remote never loads the check. */
async function refuseCredentials(
  clone: Clone,
  name: string,
  { before, after }: { before: View; after: View },
  carried: Carried,
): Promise<void> {
  // Only a commit that leaves the clone is checked, so a clone with no remote never loads this.
  const credentialCheck = await import("./credential_check.ts");
  const publishedText = async () =>
    JSON.stringify([toPlain(await before.including("all")), [...before.live.collections]]);
  const records = deltaBetween(before.live, after.live).after;
  await credentialCheck.refuseOutgoingCredentials(clone, name, { ...carried, records }, publishedText);
}

/** Plans the commit that follows `snapshot`. Returns undefined if it would change nothing. */
export async function nextCommit(
  clone: Clone,
  name: string,
  { snapshot, queued }: { snapshot: Snapshot | undefined; queued: readonly QueuedOperation[] },
  { change, seals = clone.id !== undefined, replacesHistory, markersToAdd }: PublishOptions,
  remark: Remark,
): Promise<NextCommit | undefined> {
  const committedMarkers = snapshot?.markers ?? NO_MARKERS;
  let markers = mergeMarkers(knownMarkers(clone), committedMarkers);
  const allowed = queueWithoutPurged(queued, markers, remark);
  const changes = allowed.map(({ operation }) => changeOf(operation));
  if (change !== undefined) changes.push(change);
  const [base, identity] = await Promise.all([
    viewOf(clone, name, snapshot, replacesHistory ? "all" : scopeOf(changes)),
    identityIn(clone.repository),
  ]);

  // Work out the records.
  let view = await applyOrRemove(base, name, allowed, remark);
  if (markersToAdd !== undefined) markers = mergeMarkers(markers, markersToAdd(await view.including("all")));
  if (replacesHistory) view = new View(withoutMarked(await view.including("all"), markers));
  if (change !== undefined) view = await view.after(change, remark);
  view = await viewWithoutPurged(view, base.live, markers, remark);

  // Decide whether there is anything to commit, and whether it may be committed.
  const parent = replacesHistory ? undefined : await secondParent(clone, changes, snapshot?.commit, markers);
  const files = await otherFiles(clone, changes, replacesHistory ? snapshot : undefined, view);
  const hasNewMarkers = hasMarkers(unknownMarkers(markers, committedMarkers));
  const addsNothing = view === base && parent === undefined && Object.keys(files).length === 0;
  // Every commit takes the clone's markers along, but only a purge makes a commit for them alone.
  if (addsNothing && !(hasNewMarkers && markersToAdd !== undefined)) return undefined;
  if (view.live.page === NO_RECORDS.page) {
    throw new Failure(`the data branch ${name} does not exist`, {
      code: "no-setup",
      hint: "Run `idd setup`.",
    });
  }
  if (clone.remote !== undefined) {
    const carried = { parent, files: replacesHistory ? {} : files };
    await refuseCredentials(clone, name, { before: base, after: view }, carried);
  }

  // Work out the files.
  const inheritedPaths = replacesHistory ? [] : Object.keys(snapshot?.objects ?? {});
  const existingPaths = [...inheritedPaths, ...Object.keys(files)];
  const { contents, live } = commitContents(
    replacesHistory ? NO_RECORDS : base.live,
    view.live,
    existingPaths,
    {
      seals,
      hasPurges: hasMarkers(markers),
    },
  );
  if (hasNewMarkers || replacesHistory) contents.set(MARKERS_PATH, formatJson(markers));
  if (replacesHistory) {
    contents.set(REPLACED_PATH, await replacedList(clone.dataRepository, snapshot!.commit));
  }
  if (clone.remote !== undefined && !existingPaths.includes(VERCEL_FILE)) {
    contents.set(VERCEL_FILE, formatJson(VERCEL_SETTINGS));
  }
  const attached: Images = Object.assign({}, ...changes.map((each) => each.images));
  for (const [path, image] of Object.entries(withNamedImages(attached, imagesIn(view.live)))) {
    if (!existingPaths.includes(path)) contents.set(path, fromBase64(image));
  }
  const parents = replacesHistory ? { base: undefined } : { base: snapshot?.commit, parent };
  const plan = { ...parents, message: commitMessage(changes, queued), identity, contents, files };
  return { plan, records: live, markers };
}
