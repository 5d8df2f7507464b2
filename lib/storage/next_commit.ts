// The commit that follows a snapshot: the queue and a change applied, and the oldest settled records sealed.
import { Failure } from "../errors.ts";
import { type FileContent, host } from "../host/mod.ts";
import { deltaBetween } from "../model/delta.ts";
import { encodeFile, filePath, filesToWrite, FORMAT_FILE, NO_RECORDS, STOP_FILE } from "../model/files.ts";
import { BASE_FORMAT, formatNeeded } from "../model/format.ts";
import { fromBase64, type Images, imagesIn, withNamedImages } from "../model/images.ts";
import { toPlain } from "../model/items.ts";
import { formatJson } from "../model/json.ts";
import { type Change, changeOf, type Scope } from "../model/operations.ts";
import { isSealedPath, sealedContent, sealedPath, sealOldest } from "../model/sealing.ts";
import type { Records } from "../model/types.ts";
import { applyQueued } from "./branches.ts";
import type { Clone } from "./clone.ts";
import { identityIn } from "./git/identity.ts";
import type { CommitPlan } from "./git/objects.ts";
import type { Queued } from "./queue.ts";
import { OPERATIONS_TRAILER, type Snapshot, viewOf } from "./snapshot.ts";
import { View } from "./view.ts";

export interface Publishing {
  /** Decided after the queue, in the same commit. */
  change?: Change;
  /** False for a folder's edits, whose files stay as the source specifies them. */
  seals?: boolean;
  /** The commit has no parent, so that nothing of the history remains. */
  startsAnew?: boolean;
  /** The ids of the queued operations to publish. By default, all that are ready. */
  only?: readonly string[];
}

export interface NextCommit {
  plan: CommitPlan;
  /** The live records that it holds. */
  records: Records;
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

function contentsOf(before: Records, after: Records, paths: readonly string[], seals: boolean) {
  const { live, sealed } = seals ? sealOldest(after, paths.some(isSealedPath)) : { live: after, sealed: [] };
  const contents = new Map<string, FileContent>();
  const provide = (path: string, content: string) => paths.includes(path) || contents.set(path, content);
  provide(filePath("questions"), formatJson([]));
  if (before.page === NO_RECORDS.page) provide(".gitattributes", ATTRIBUTES);
  if (seals) provide(filePath(FORMAT_FILE), formatJson({ format: BASE_FORMAT }));
  if (sealed.length > 0) provide(filePath(STOP_FILE), formatJson(STOP_TEXT));
  // A record may be sealed by the same commit that adds it.
  const format = formatNeeded(after);
  if (format > BASE_FORMAT) contents.set(filePath(FORMAT_FILE), formatJson({ format }));
  const hasFormatFile = paths.includes(filePath(FORMAT_FILE)) || contents.has(filePath(FORMAT_FILE));
  for (const [name, content] of filesToWrite(before, live, { hasFormatFile })) {
    contents.set(filePath(name), encodeFile(name, content));
  }
  let path = paths.filter(isSealedPath).sort().at(-1);
  for (const text of sealed.map(sealedContent).map(formatJson)) {
    contents.set(path = sealedPath(path, host.sha256(text)), text);
  }
  return { contents, live };
}

/** Undefined when nothing changes. */
export async function nextCommit(
  clone: Clone,
  name: string,
  { snapshot, queued }: { snapshot: Snapshot | undefined; queued: readonly Queued[] },
  { change, seals = clone.id !== undefined, startsAnew }: Publishing,
  remark: (text: string) => void,
): Promise<NextCommit | undefined> {
  const changes = [...queued.map(({ operation }) => changeOf(operation)), ...change ? [change] : []];
  const [base, identity] = await Promise.all([
    viewOf(clone, name, snapshot, scopeOf(changes)),
    identityIn(clone.repository),
  ]);
  let view = await applyQueued(base, queued, {
    remark,
    onMisfit({ path }, { message }) {
      host.rename(path, `${path}.misfit`);
      remark(`a change no longer fits ${name}, and is kept in ${path}.misfit: ${message}`);
    },
  });
  if (startsAnew) view = new View(await view.including("all"));
  if (change !== undefined) view = await view.after(change, remark);
  const parent = changes.findLast((each) => each.parent !== undefined)?.parent;
  // An image goes only with its question, which may have been purged.
  const named = imagesIn(view.live);
  const files: CommitPlan["files"] = withNamedImages(
    Object.assign({}, ...changes.map((each) => each.files)),
    named,
  );
  const images: Images = withNamedImages(Object.assign({}, ...changes.map((each) => each.images)), named);
  if (view === base && parent === undefined && Object.keys(files!).length === 0) return undefined;
  if (view.live.page === NO_RECORDS.page) {
    throw new Failure(`the data branch ${name} does not exist`, {
      code: "no-setup",
      hint: "Run `idd setup`.",
    });
  }

  if (clone.remote !== undefined) {
    const { refuseOutgoingCredentials } = await import("./outgoing.ts");
    const published = async () =>
      JSON.stringify([toPlain(await base.including("all")), [...base.live.collections]]);
    const records = deltaBetween(base.live, view.live).after;
    await refuseOutgoingCredentials(
      clone,
      name,
      { records, parent, files: startsAnew ? {} : files },
      published,
    );
  }
  const paths = [...startsAnew ? [] : Object.keys(snapshot?.objects ?? {}), ...Object.keys(files!)];
  const { contents, live } = contentsOf(startsAnew ? NO_RECORDS : base.live, view.live, paths, seals);
  if (clone.remote !== undefined && !paths.includes(VERCEL_FILE)) {
    contents.set(VERCEL_FILE, formatJson(VERCEL_SETTINGS));
  }
  for (const [path, image] of Object.entries(images)) {
    if (!paths.includes(path)) contents.set(path, fromBase64(image));
  }
  const subjects = [...new Set(changes.map(({ subject }) => subject))];
  const subject = subjects.slice(0, 3).join(", ") + (subjects.length > 3 ? ", and more" : "");
  const trailer = queued.length === 0
    ? ""
    : `\n${OPERATIONS_TRAILER} ${queued.map((each) => each.operation.id).join(" ")}\n`;
  const message = `idd: ${subject} [skip ci]\n${trailer}`;
  const lineage = startsAnew ? { base: undefined } : { base: snapshot?.commit, parent };
  return { plan: { ...lineage, message, identity, contents, files }, records: live };
}
