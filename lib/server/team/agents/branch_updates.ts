// Works out what a checkout with a token lacks of the server's data branches. It is sent only files of records: no
// history, no image, and no other file of the branch, such as the key to the clones' event stream.
import { host } from "../../../host/mod.ts";
import { filePath } from "../../../model/format/files.ts";
import { formatJson, isObject } from "../../../model/format/json.ts";
import { isOtherFile } from "../../../model/format/other_files.ts";
import { REPLACED_PATH } from "../../../model/operations/markers.ts";
import { acceptedNames, acceptedSnapshot } from "../../../storage/branch/snapshot.ts";
import type { Snapshot } from "../../../storage/branch/snapshot_cache.ts";
import type { Clone } from "../../../storage/clone.ts";
import { readFiles } from "../../../storage/git/objects.ts";
import { type Holdings, OBJECT_ID_LENGTH, type Update } from "../../../storage/server/protocol.ts";

/** The live files that name sessions. A sealed record is settled, so no agent needs to recognise it as its own. */
const FILES_WITH_SESSIONS = ["activity", "claims", "status"].map(filePath);
const SESSION_MEMBERS = ["session", "clientSession", "sessionId"];

/**
 * The server records a token's session `dev` as `<token's name>:dev`. An agent knows itself only as `dev`, so its
 * copy has the token's own sessions under the names that they gave.
 */
export function withOwnSessionNames(path: string, text: string, tokenName: string): string {
  const prefix = `${tokenName}:`;
  if (!FILES_WITH_SESSIONS.includes(path) || !text.includes(prefix)) return text;
  const ownName = (session: string) =>
    session.startsWith(prefix) ? session.slice(prefix.length) || session : session;
  const withOwnKeys = (bySession: object) =>
    Object.fromEntries(Object.entries(bySession).map(([session, value]) => [ownName(session), value]));
  const json = JSON.parse(text, (member, value) => {
    if (typeof value === "string" && SESSION_MEMBERS.includes(member)) return ownName(value);
    return member === "waiting" && isObject(value) ? withOwnKeys(value) : value;
  });
  return formatJson(path === filePath("status") ? withOwnKeys(json) : json);
}

async function branchUpdate(
  copy: Clone,
  { commit, objects }: Snapshot,
  held: Holdings[string] | undefined,
  tokenName: string,
): Promise<Update["branches"][string]> {
  if (held?.commit === commit) return null;
  const shortId = (path: string) => objects[path]!.slice(0, OBJECT_ID_LENGTH);
  const paths = Object.keys(objects).filter((path) => !isOtherFile(path) && path !== REPLACED_PATH);
  const heldIds = new Set(held?.objects);
  const lacking = paths.filter((path) => !heldIds.has(shortId(path)));
  const contents = await readFiles(
    copy.dataRepository,
    lacking.map((path) => [path, { object: objects[path]! }]),
  );
  const texts: Record<string, string> = {};
  for (const [path, bytes] of contents) {
    texts[path] = withOwnSessionNames(path, new TextDecoder().decode(bytes), tokenName);
  }
  return {
    commit,
    objects: Object.fromEntries(paths.map((path) => [path, shortId(path)])),
    lastPurge: objects[REPLACED_PATH],
    texts,
  };
}

/** Returns the response that brings a checkout up to what the server has published. It has the `members` too. */
export async function updateResponse(
  copy: Clone,
  tokenName: string,
  holdings: Holdings,
  members: object = {},
): Promise<Response> {
  const update: Update = { defaultBranch: copy.defaultBranch!, branches: {} };
  for (const name of acceptedNames(copy)) {
    const snapshot = await acceptedSnapshot(copy, name);
    if (snapshot !== undefined) {
      update.branches[name] = await branchUpdate(copy, snapshot, holdings[name], tokenName);
    }
  }
  const body = await host.gzip(new TextEncoder().encode(JSON.stringify({ ...members, ...update })));
  return new Response(body, { headers: { "content-type": "application/gzip", "cache-control": "no-store" } });
}
