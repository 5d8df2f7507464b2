// Keeps a checkout's copy of a team server's data branches. Each branch is one commit with no parent, which is written
// here from the files that the server sends. So reading, indexing and purging work as they do with a git remote.
//
// The server has checked its branches and followed any rewrite, and the copy holds nothing that the server lacks, apart
// from the queue. So whatever the server sends is accepted.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { unknownMarkers } from "../../model/operations/markers.ts";
import { isImagePath } from "../../model/records/images.ts";
import { packWhenDue, SCRATCH_REFS } from "../branch/packing.ts";
import { dequeue } from "../branch/queue.ts";
import { redirectQueue } from "../branch/redirect.ts";
import { acceptedNames, acceptedSnapshot, acceptedTip, saveSnapshot } from "../branch/snapshot.ts";
import { cacheFolder } from "../branch/snapshot_cache.ts";
import type { Clone } from "../clone.ts";
import { readCache, replaceFile, writeCache } from "../files.ts";
import { FILE_MODE, type TreeEntry, writeCommit } from "../git/objects.ts";
import { DATA_PREFIX } from "../git/repository.ts";
import { memoryFolder } from "../paths.ts";
import { acceptMarkers } from "../purge/following.ts";
import { knownMarkers, noteCleanUpDue } from "../purge/known_markers.ts";
import { emptyOtherCopies } from "../purge/other_copies.ts";
import { forgetBranch, loadTip } from "../remote/accept_tips.ts";
import { withRemoteLock } from "../remote/remote.ts";
import { updateRemoteState } from "../remote/remote_state.ts";
import { updateSettings } from "../settings.ts";
import type { Task } from "../task.ts";
import type { BranchListing, FetchRequest, Holdings, Update } from "./protocol.ts";
import { gunzipped, requestBytes, requestUpdate } from "./request.ts";

const COPY_REF = `${SCRATCH_REFS}copy`;
const INDEX_NAME = /^\w+\.index$/;
const IDENTITY = { name: "idd", email: "" };

/** The server's listing of a branch, and the commit here that is its copy. */
type SavedListing = BranchListing & { copy: string };

const listingPath = (clone: Clone, name: string): string => join(cacheFolder(clone, name), "_listing.json");

/** The listing is a cache. Without it, the server sends all of the branch's files again. */
function savedListing(clone: Clone, name: string): SavedListing | undefined {
  const saved = readCache<SavedListing>(listingPath(clone, name));
  return saved?.copy === acceptedTip(clone, name) ? saved : undefined;
}

/** What the checkout has of each branch at one moment. An update is relative to this. */
type Listings = ReadonlyMap<string, SavedListing>;

function readListings(clone: Clone): Listings {
  const listings = new Map<string, SavedListing>();
  for (const name of acceptedNames(clone)) {
    const listing = savedListing(clone, name);
    if (listing !== undefined) listings.set(name, listing);
  }
  return listings;
}

function holdingsOf(listings: Listings): Holdings {
  return Object.fromEntries(
    [...listings].map(([name, { commit, objects }]) => [name, { commit, objects: Object.values(objects) }]),
  );
}

/** Downloads the index files that the server offers. One that does not arrive is built here when it is needed. */
async function downloadIndexes(clone: Clone, task: Task, { defaultBranch, indexes }: Update): Promise<void> {
  if (indexes === undefined) return;
  const download = async (folder: string, name: string) => {
    if (!INDEX_NAME.test(name)) return;
    const bytes = await requestBytes(clone, task, `index?name=${name}`);
    if (bytes.length === 0) return;
    replaceFile(join(folder, name), new Uint8Array(await gunzipped(bytes).arrayBuffer()));
  };
  const recordsFolder = cacheFolder(clone, DATA_PREFIX + defaultBranch);
  await Promise.allSettled([
    ...indexes.records.map((name) => download(recordsFolder, name)),
    ...indexes.decisions.map((name) => download(memoryFolder(clone.folder), name)),
  ]);
}

/** Writes the server's commit of a branch here, and accepts it. `published` are the operations that it newly holds. */
async function acceptBranch(
  clone: Clone,
  name: string,
  { texts, ...listing }: NonNullable<Update["branches"][string]>,
  { before, published }: { before: SavedListing | undefined; published: readonly string[] },
): Promise<void> {
  const known = await acceptedSnapshot(clone, name);
  const knownPaths = new Map(Object.entries(before?.objects ?? {}).map(([path, object]) => [object, path]));
  const files: Record<string, TreeEntry> = {};
  for (const [path, object] of Object.entries(listing.objects)) {
    if (path in texts) continue;
    files[path] = { mode: FILE_MODE, object: known!.objects[knownPaths.get(object)!]! };
  }
  const contents = new Map(Object.entries(texts));
  const plan = {
    base: undefined,
    message: `idd: copy of ${listing.commit}\n`,
    identity: IDENTITY,
    contents,
    files,
  };
  const { commit } = (await writeCommit(clone.dataRepository, COPY_REF, plan, { force: true }))!;

  const snapshot = await loadTip(clone, name, commit, known);
  // A new copy has nothing of its own to clean up after an earlier purge, but a former token's copy may have.
  if (known === undefined) emptyOtherCopies(clone, unknownMarkers(snapshot.markers!, knownMarkers(clone)));
  await acceptMarkers(clone, name, snapshot.markers!, { isConfirmed: true });
  // A purge of several branches brings its markers with the first, so each later one is noticed by its own history.
  if (before !== undefined && before.lastPurge !== listing.lastPurge) noteCleanUpDue(clone);
  saveSnapshot(clone, name, { ...snapshot, applied: published });
  writeCache(listingPath(clone, name), { ...listing, copy: commit } satisfies SavedListing);
}

/**
 * Sends a request together with what the checkout has, and brings the copy up to date from the response. The operations
 * that the response names as published leave the queue. The caller must hold the remote's lock.
 */
export async function exchange<Body extends FetchRequest, Result extends Update & { published?: string[] }>(
  clone: Clone,
  task: Task,
  path: string,
  body: Omit<Body, "holdings">,
): Promise<Result> {
  const fetchedAt = Date.now();
  const listings = readListings(clone);
  const request = { ...body, holdings: holdingsOf(listings) };
  const update = await requestUpdate<FetchRequest, Result>(clone, task, path, request);
  const { defaultBranch, branches, published = [] } = update;
  await downloadIndexes(clone, task, update);
  for (const [name, branch] of Object.entries(branches)) {
    if (branch !== null) await acceptBranch(clone, name, branch, { before: listings.get(name), published });
  }
  dequeue(clone, published);
  for (const name of acceptedNames(clone).filter((each) => !(each in branches))) {
    await forgetBranch(clone, name, DATA_PREFIX + defaultBranch);
    noteCleanUpDue(clone);
  }
  // This takes the place of `idd setup`. It comes last, so that a checkout that counts as set up has its records.
  if (clone.defaultBranch !== defaultBranch) {
    const setup = { remote: clone.remote!, defaultBranch };
    await updateSettings(clone.repository, (all) => ({ id: host.randomHex(16), ...all, setup }));
  }
  updateRemoteState(clone, { fetchedAt });
  await redirectQueue(clone);
  packWhenDue(clone);
  return update;
}

/** Takes the remote's lock and fetches from the server, unless `isDone` says that another process has done so. */
export async function fetchUnlessDone(clone: Clone, task: Task, isDone: () => boolean): Promise<void> {
  const fetch = async () => void await exchange(clone, task, "fetch", {});
  await withRemoteLock(clone, task, fetch, isDone);
}

/** Downloads an image, which the copy leaves out. Returns undefined if the server does not have it. */
export async function downloadImage(
  clone: Clone,
  name: string,
  path: string,
): Promise<Uint8Array | undefined> {
  if (!isImagePath(path)) return undefined;
  const task = { signal: new AbortController().signal, progress() {} };
  const bytes = await requestBytes(clone, task, `image?${new URLSearchParams({ branch: name, path })}`);
  return bytes.length === 0 ? undefined : bytes;
}
