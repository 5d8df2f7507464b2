// Naming the server in each questionnaire's page, from where `idd setup` adopts it.
import { host } from "../../host/mod.ts";
import type { Change } from "../../model/operations.ts";
import { BranchStore } from "../../storage/branch_store.ts";
import type { Clone } from "../../storage/clone.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import { git } from "../../storage/git/run.ts";
import { readSettings, updateSettings } from "../../storage/settings.ts";
import { acceptedSnapshot } from "../../storage/snapshot.ts";
import type { Task } from "../../storage/task.ts";
import { KEY_PATH, offeredServer } from "../../storage/team_server.ts";

/** The server fetches as it starts, and that serves here too. */
const FRESH_MS = 1000;
const KEY_LASTS_MS = 86_400_000;
const KEY_TEXT = "This file's object id lets a reader of this branch use the team server's event stream.";

const sharedBranch = (copy: Clone): BranchStore => new BranchStore(copy, DATA_PREFIX + copy.defaultBranch);

interface Written {
  /** The addresses that this server has written, or was about to write, into the repository's page. */
  addresses: readonly string[];
  /** When it last made a key, or tried to. */
  keyAt: number;
}

function writtenTo({ repository }: Clone): Written {
  return { addresses: [], keyAt: 0, ...readSettings(repository).owners?.team };
}

function noteWritten(copy: Clone, change: Partial<Written>): Promise<void> {
  return updateSettings(
    copy.repository,
    (all) => ({ ...all, owners: { ...all.owners, team: { ...all.owners?.team, ...change } } }),
  );
}

async function newKeyFile({ own }: Clone): Promise<Change["files"]> {
  const input = `${KEY_TEXT}\n${host.randomHex(32)}\n`;
  return {
    [KEY_PATH]: { mode: "100644", object: await git(own, ["hash-object", "-w", "--stdin"], { input }) },
  };
}

/** Writes `address` unless the page names another's, and gives what the page names then. */
export async function claimPage(
  copy: Clone,
  address: string,
  takeOver: boolean,
  task: Task,
): Promise<string> {
  const store = sharedBranch(copy);
  const former = writtenTo(copy).addresses;
  const current = async () => (await acceptedSnapshot(copy, store.name))!;
  const mayWrite = (url: string | null) =>
    takeOver || url === null || url === address || former.includes(url);
  await store.refresh(task, FRESH_MS);
  const { records: { page: { url } }, objects } = await current();
  if (!mayWrite(url) || (url === address && KEY_PATH in objects && former.includes(url))) return url!;
  await noteWritten(copy, { addresses: [...url === null ? [] : [url], address], keyAt: Date.now() });
  await store.editExclusively({
    subject: "name the team server",
    files: await newKeyFile(copy),
    decide: (records) =>
      mayWrite(records.page.url) && records.page.url !== address
        ? { ...records, page: { ...records.page, url: address } }
        : records,
  }, task);
  await noteWritten(copy, { addresses: [address] });
  return (await current()).records.page.url!;
}

/** Clears the page's address if it is this server's, so that clones stop calling and another server can step in. */
export async function releasePage(copy: Clone, task: Task): Promise<void> {
  const former = writtenTo(copy).addresses;
  if (former.length === 0) return;
  await sharedBranch(copy).editExclusively({
    subject: "name no team server",
    decide: (records) =>
      former.includes(records.page.url ?? "")
        ? { ...records, page: { ...records.page, url: null } }
        : records,
  }, task);
}

/** Somebody who can no longer read the branch still has its key. So a branch that is in use gets a new one daily. */
export function isKeyDue(copy: Clone, address: string): boolean {
  return offeredServer(copy)?.address === address && Date.now() - writtenTo(copy).keyAt > KEY_LASTS_MS;
}

export async function renewKey(copy: Clone, task: Task): Promise<void> {
  await noteWritten(copy, { keyAt: Date.now() });
  const change: Change = {
    subject: "renew the key",
    files: await newKeyFile(copy),
    decide: (records) => records,
  };
  await sharedBranch(copy).editExclusively(change, task);
}
