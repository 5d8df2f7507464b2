// The commit that follows a snapshot: the queue and a change applied, and the oldest settled records sealed.
import { Failure } from "../../errors.ts";
import { type FileContent, host } from "../../host/mod.ts";
import { deltaBetween } from "../../model/merge/delta.ts";
import {
  encodeFile,
  filePath,
  filesToWrite,
  FORMAT_FILE,
  NO_RECORDS,
  STOP_FILE,
} from "../../model/format/files.ts";
import { BASE_FORMAT, formatNeeded } from "../../model/format/format.ts";
import {
  fromBase64,
  type Images,
  imagesIn,
  isImagePath,
  withNamedImages,
} from "../../model/records/images.ts";
import { toPlain } from "../../model/records/items.ts";
import { formatJson } from "../../model/format/json.ts";
import {
  hasMarkers,
  type Markers,
  MARKERS_PATH,
  mergeMarkers,
  NO_MARKERS,
  REPLACED_PATH,
  unknownMarkers,
} from "../../model/operations/markers.ts";
import { type Change, changeOf, type Scope } from "../../model/operations/operations.ts";
import { isOtherFile } from "../../model/format/other_files.ts";
import { withoutMarked } from "../../model/operations/purging.ts";
import { isSealedPath, sealedContent, sealedPath, sealOldest } from "../../model/format/sealing.ts";
import type { Records } from "../../model/records/types.ts";
import { applyQueued } from "./read_branch.ts";
import type { Clone } from "../clone.ts";
import { identityIn } from "../git/identity.ts";
import { type CommitPlan, readTree } from "../git/objects.ts";
import { knownMarkers } from "../purge/known_markers.ts";
import { queueWithoutPurged, viewWithoutPurged } from "../purge/filter.ts";
import { bringsPurged, replacedList } from "../purge/purged_history.ts";
import type { QueuedOperation } from "./queue.ts";
import { OPERATIONS_TRAILER, type Snapshot, viewOf } from "./snapshot.ts";
import { View } from "../view.ts";

export interface PublishOptions {
  /** Decided after the queue, in the same commit. */
  change?: Change;
  /** False for a folder's edits, whose files stay as the source specifies them. */
  seals?: boolean;
  /** The commit has no parent and holds no purged record, so that nothing of those remains. */
  replacesHistory?: boolean;
  /** Makes the markers of a new purge, given all of the branch's records. */
  markersToAdd?(records: Records): Markers;
  /** The remote is asked first, even though only the queue is published. */
  fetchesFirst?: boolean;
  /** The ids of the queued operations to publish. By default, all that are ready. */
  only?: readonly string[];
}

export interface NextCommit {
  plan: CommitPlan;
  /** The live records that it holds. */
  records: Records;
  markers: Markers;
}

const ATTRIBUTES = "* text=auto eol=lf -filter\n";
/** Vercel ignores `[skip ci]`, and deploys every push unless the pushed branch has this file. */
const VERCEL_FILE = "vercel.json";
const VERCEL_SETTINGS = { git: { deploymentEnabled: false } };
const STOP_TEXT =
  "Older records of this questionnaire are in idd/sealed, which idd 0.1.0 cannot read. Upgrade idd.";

function scopeOf(changes: readonly Change[]): Scope {
  const scopes = changes.map(({ scope = "core" }) => scope);
  return scopes.includes("all") ? "all" : scopes.flatMap((scope) => typeof scope === "string" ? [] : scope);
}

/** The files that are no records and that the commit adds or removes. One that starts anew adds them all. */
async function otherFiles(
  clone: Clone,
  changes: readonly Change[],
  replaced: Snapshot | undefined,
  view: View,
): Promise<NonNullable<CommitPlan["files"]>> {
  const kept = [...await readTree(clone.dataRepository, replaced?.commit)].filter(([path]) =>
    isOtherFile(path)
  );
  const files = Object.assign(Object.fromEntries(kept), ...changes.map((change) => change.files));
  // An image goes only with its question, which may have been purged or sealed.
  const hasImages = Object.keys(files).some(isImagePath);
  return hasImages ? withNamedImages(files, imagesIn(await view.including("all"))) : files;
}

/** The second parent that the changes ask for, unless its history would bring a purged record back. */
async function secondParent(
  clone: Clone,
  changes: readonly Change[],
  base: string | undefined,
  markers: Markers,
): Promise<string | undefined> {
  const parent = changes.findLast((change) => change.parent !== undefined)?.parent;
  if (parent === undefined || !hasMarkers(markers)) return parent;
  return await bringsPurged(clone.dataRepository, { base, parent }, markers) ? undefined : parent;
}

function commitMessage(changes: readonly Change[], queued: readonly QueuedOperation[]): string {
  const subjects = [...new Set(changes.map(({ subject }) => subject))];
  const subject = subjects.slice(0, 3).join(", ") + (subjects.length > 3 ? ", and more" : "");
  const trailer = queued.length === 0
    ? ""
    : `\n${OPERATIONS_TRAILER} ${queued.map((each) => each.operation.id).join(" ")}\n`;
  return `idd: ${subject || "purge"} [skip ci]\n${trailer}`;
}

function contentsOf(
  before: Records,
  after: Records,
  paths: readonly string[],
  { seals, hasPurges }: { seals: boolean; hasPurges: boolean },
) {
  const { live, sealed } = seals ? sealOldest(after, paths.some(isSealedPath)) : { live: after, sealed: [] };
  const contents = new Map<string, FileContent>();
  const provide = (path: string, content: string) => paths.includes(path) || contents.set(path, content);
  provide(filePath("questions"), formatJson([]));
  if (before.page === NO_RECORDS.page) provide(".gitattributes", ATTRIBUTES);
  if (seals) provide(filePath(FORMAT_FILE), formatJson({ format: BASE_FORMAT }));
  if (sealed.length > 0) provide(filePath(STOP_FILE), formatJson(STOP_TEXT));
  // A record may be sealed by the same commit that adds it.
  const format = formatNeeded(after, { hasPurges });
  if (format > BASE_FORMAT) contents.set(filePath(FORMAT_FILE), formatJson({ format }));
  const hasFormatFile = paths.includes(filePath(FORMAT_FILE)) || contents.has(filePath(FORMAT_FILE));
  for (const [name, content] of filesToWrite(before, live, { hasFormatFile })) {
    contents.set(filePath(name), encodeFile(name, content));
  }
  let path = paths.filter(isSealedPath).sort().at(-1);
  for (const text of sealed.map(sealedContent).map(formatJson)) {
    path = sealedPath(path, host.sha256(text));
    contents.set(path, text);
  }
  return { contents, live };
}

/** Undefined when nothing changes. */
export async function nextCommit(
  clone: Clone,
  name: string,
  { snapshot, queued }: { snapshot: Snapshot | undefined; queued: readonly QueuedOperation[] },
  { change, seals = clone.id !== undefined, replacesHistory, markersToAdd }: PublishOptions,
  remark: (text: string) => void,
): Promise<NextCommit | undefined> {
  let markers = mergeMarkers(knownMarkers(clone), snapshot?.markers ?? NO_MARKERS);
  const allowed = queueWithoutPurged(queued, markers, remark);
  const changes = [...allowed.map(({ operation }) => changeOf(operation)), ...change ? [change] : []];
  const [base, identity] = await Promise.all([
    viewOf(clone, name, snapshot, replacesHistory ? "all" : scopeOf(changes)),
    identityIn(clone.repository),
  ]);
  let view = await applyQueued(base, allowed, {
    remark,
    onMisfit({ path }, { message }) {
      host.rename(path, `${path}.misfit`);
      remark(`a change no longer fits ${name}, and is kept in ${path}.misfit: ${message}`);
    },
  });
  if (markersToAdd !== undefined) markers = mergeMarkers(markers, markersToAdd(await view.including("all")));
  if (replacesHistory) view = new View(withoutMarked(await view.including("all"), markers));
  if (change !== undefined) view = await view.after(change, remark);
  view = await viewWithoutPurged(view, base.live, markers, remark);
  const parent = replacesHistory ? undefined : await secondParent(clone, changes, snapshot?.commit, markers);
  const files = await otherFiles(clone, changes, replacesHistory ? snapshot : undefined, view);
  const images: Images = withNamedImages(
    Object.assign({}, ...changes.map((each) => each.images)),
    imagesIn(view.live),
  );
  const lacksMarkers = hasMarkers(unknownMarkers(markers, snapshot?.markers ?? NO_MARKERS));
  const addsNothing = view === base && parent === undefined && Object.keys(files).length === 0;
  // Every commit takes the clone's markers along, but only a purge makes a commit for them alone.
  if (addsNothing && !(lacksMarkers && markersToAdd !== undefined)) return undefined;
  if (view.live.page === NO_RECORDS.page) {
    throw new Failure(`the data branch ${name} does not exist`, {
      code: "no-setup",
      hint: "Run `idd setup`.",
    });
  }

  if (clone.remote !== undefined) {
    const { refuseOutgoingCredentials } = await import("./credential_check.ts");
    const published = async () =>
      JSON.stringify([toPlain(await base.including("all")), [...base.live.collections]]);
    const records = deltaBetween(base.live, view.live).after;
    await refuseOutgoingCredentials(
      clone,
      name,
      { records, parent, files: replacesHistory ? {} : files },
      published,
    );
  }
  const paths = [...replacesHistory ? [] : Object.keys(snapshot?.objects ?? {}), ...Object.keys(files)];
  const { contents, live } = contentsOf(replacesHistory ? NO_RECORDS : base.live, view.live, paths, {
    seals,
    hasPurges: hasMarkers(markers),
  });
  if (lacksMarkers || replacesHistory) contents.set(MARKERS_PATH, formatJson(markers));
  if (replacesHistory) {
    contents.set(REPLACED_PATH, await replacedList(clone.dataRepository, snapshot!.commit));
  }
  if (clone.remote !== undefined && !paths.includes(VERCEL_FILE)) {
    contents.set(VERCEL_FILE, formatJson(VERCEL_SETTINGS));
  }
  for (const [path, image] of Object.entries(images)) {
    if (!paths.includes(path)) contents.set(path, fromBase64(image));
  }
  const message = commitMessage(changes, queued);
  const lineage = replacesHistory ? { base: undefined } : { base: snapshot?.commit, parent };
  return { plan: { ...lineage, message, identity, contents, files }, records: live, markers };
}
