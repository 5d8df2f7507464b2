// Writes the team server's URL into a repository's `page.json`, where `idd setup` finds it, together with the key that
// lets the repository's clones use the server's event stream. Both are on the default branch's data branch.
import { host } from "../../host/mod.ts";
import type { Change } from "../../model/operations/operations.ts";
import type { Records } from "../../model/records/types.ts";
import { BranchStore } from "../../storage/branch/branch_store.ts";
import type { Clone } from "../../storage/clone.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { git } from "../../storage/git/run.ts";
import { readSettings, updateSettings } from "../../storage/settings.ts";
import { acceptedSnapshot } from "../../storage/branch/snapshot.ts";
import type { Task } from "../../storage/task.ts";
import { KEY_PATH, offeredServer } from "../../storage/remote/team_server.ts";
import { DAY_MS } from "./person.ts";

/** The server fetches each repository as it starts, and a fetch this recent need not be repeated. */
const RECENT_FETCH_MS = 1000;
const KEY_TEXT = "This file's object id lets a reader of this branch use the team server's event stream.";

/** What this server has written to a repository. It is kept in the settings of the server's copy. */
interface WriteHistory {
  /** The URLs that this server has written, or was about to write. It may replace these without `--take-over`. */
  addresses: readonly string[];
  /** When it last made a key, or tried to. */
  keyAt: number;
}

function defaultStore(copy: Clone): BranchStore {
  return new BranchStore(copy, DATA_PREFIX + copy.defaultBranch);
}

function readHistory({ repository }: Clone): WriteHistory {
  return { addresses: [], keyAt: 0, ...readSettings(repository).owners?.team };
}

function updateHistory({ repository }: Clone, change: Partial<WriteHistory>): Promise<void> {
  return updateSettings(repository, (settings) => {
    const team = { ...settings.owners?.team, ...change };
    return { ...settings, owners: { ...settings.owners, team } };
  });
}

async function newKeyFile({ dataRepository: own }: Clone): Promise<Change["files"]> {
  const input = `${KEY_TEXT}\n${host.randomHex(32)}\n`;
  const object = await git(own, ["hash-object", "-w", "--stdin"], { input });
  return { [KEY_PATH]: { mode: "100644", object } };
}

function withUrl(records: Records, url: string | null): Records {
  return records.page.url === url ? records : { ...records, page: { ...records.page, url } };
}

/** Writes `url` and a key, unless the page names another server. Resolves to the URL that the page has afterwards. */
export async function writeServerUrl(
  copy: Clone,
  url: string,
  takeOver: boolean,
  task: Task,
): Promise<string> {
  const store = defaultStore(copy);
  const ownUrls = readHistory(copy).addresses;
  const mayReplace = (other: string | null) =>
    takeOver || other === null || other === url || ownUrls.includes(other);

  await store.refresh(task, RECENT_FETCH_MS);
  const snapshot = (await acceptedSnapshot(copy, store.name))!;
  const currentUrl = snapshot.records.page.url;
  const isWritten = currentUrl === url && KEY_PATH in snapshot.objects && ownUrls.includes(url);
  if (isWritten || !mayReplace(currentUrl)) return currentUrl!;

  // If the server is killed during the push, the page may hold either URL, so both count as its own until then.
  await updateHistory(copy, {
    addresses: currentUrl === null ? [url] : [currentUrl, url],
    keyAt: Date.now(),
  });
  await store.editExclusively({
    subject: "name the team server",
    files: await newKeyFile(copy),
    decide: (records) => mayReplace(records.page.url) ? withUrl(records, url) : records,
  }, task);
  await updateHistory(copy, { addresses: [url] });
  return (await acceptedSnapshot(copy, store.name))!.records.page.url!;
}

/** Clears the page's URL if it is this server's, so that clones stop calling and another server can take over. */
export async function clearServerUrl(copy: Clone, task: Task): Promise<void> {
  const ownUrls = readHistory(copy).addresses;
  if (ownUrls.length === 0) return;
  await defaultStore(copy).editExclusively({
    subject: "name no team server",
    decide: (records) => ownUrls.includes(records.page.url ?? "") ? withUrl(records, null) : records,
  }, task);
}

/** Somebody who can no longer read the branch still has its key, so a branch that is in use gets a new one daily. */
export function isKeyDue(copy: Clone, url: string): boolean {
  return offeredServer(copy)?.address === url && Date.now() - readHistory(copy).keyAt > DAY_MS;
}

export async function renewKey(copy: Clone, task: Task): Promise<void> {
  await updateHistory(copy, { keyAt: Date.now() });
  await defaultStore(copy).editExclusively({
    subject: "renew the key",
    files: await newKeyFile(copy),
    decide: (records) => records,
  }, task);
}
