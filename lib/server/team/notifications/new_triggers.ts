// Finds the triggers in a repository that nobody has been notified of yet. The ones that have been handled are recorded
// in `told.json`, in the folder of the server's copy.
import { States } from "../../../model/records/states.ts";
import type { Clone } from "../../../storage/clone.ts";
import { readState, writeState } from "../../../storage/files.ts";
import { acceptedTip } from "../../../storage/branch/snapshot.ts";
import { savedSnapshot } from "../../../storage/branch/snapshot_cache.ts";
import { pathIn } from "../../../storage/paths.ts";
import type { ServedRepository } from "../../repositories/served_repository.ts";
import { DAY_MS } from "../person.ts";
import { type Trigger, triggersOf } from "./triggers.ts";

/** A question can be out of sight for a while, as on a withheld branch, and is not new when it comes back. */
const REMEMBER_MISSING_MS = 30 * DAY_MS;

interface QuestionHistory {
  /** When the server first saw the question. */
  seenAt: number;
  /** When the server first found that it was closed or gone. */
  missedAt?: number;
  /** The keys of the triggers that have been handled. */
  occasions: string[];
}

/** The content of `told.json`, by question id. */
type History = Record<string, QuestionHistory>;

export interface Scan {
  copy: Clone;
  served: ServedRepository;
  now: number;
  /** Also record which questions have closed. Otherwise that is put off, so that an answer waits for no disk write. */
  recordsClosed: boolean;
}

/** Calls `handle` for each open question that has a new trigger, and then records those triggers as handled. */
export function handleNewTriggers(
  { copy, served, now, recordsClosed }: Scan,
  handle: (questionId: string, trigger: Trigger) => void,
): void {
  const { sources: branches } = served.clones[0]!.contents;
  if (branches.length === 0) return;
  // A deleted snapshot is made again by the next read. Going on without it would forget what has been handled.
  if (branches.some(({ name }) => acceptedTip(copy, name!) && !savedSnapshot(copy, name!))) return;
  const path = pathIn(copy.folder, "told.json");
  const before = readState<History>(path) ?? {};
  const after: History = {};
  let hasNews = false;

  for (const { name, presence } of branches) {
    const records = savedSnapshot(copy, name!)?.records;
    if (records === undefined) continue;
    for (const question of records.questions) {
      const { id } = question;
      if (id in after || States.of(records).state(id) !== "open") continue;
      const seenAt = before[id]?.seenAt ?? now;
      const handled = before[id]?.occasions ?? [];
      const status = { seenForMs: now - seenAt, isBlocking: presence.waiting.has(id) };
      const fresh = triggersOf(records, question, status).filter(({ key }) => !handled.includes(key));
      after[id] = { seenAt, occasions: [...handled, ...fresh.map(({ key }) => key)] };
      if (fresh.length > 0 || !(id in before)) hasNews = true;
      // If several have built up, one notification for the latest is enough.
      if (fresh.length > 0) handle(id, fresh.at(-1)!);
    }
  }
  if (!hasNews && !recordsClosed) return;

  for (const [id, history] of Object.entries(before)) {
    const missedAt = history.missedAt ?? now;
    if (!(id in after) && now - missedAt < REMEMBER_MISSING_MS) after[id] = { ...history, missedAt };
  }
  if (JSON.stringify(after) !== JSON.stringify(before)) writeState(path, after);
}
