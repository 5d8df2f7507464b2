// Finds the triggers that nobody has been notified of yet. The ones that have been handled are recorded in a file.
import { States } from "../../model/records/states.ts";
import type { Records } from "../../model/records/types.ts";
import { readState, writeState } from "../../storage/files.ts";
import type { Source } from "../views/entries.ts";
import { type Trigger, triggersOf } from "./triggers.ts";

/** A question can be out of sight for a while, as on a withheld branch, and is not new when it comes back. */
const REMEMBER_MISSING_MS = 30 * 86_400_000;

interface QuestionHistory {
  /** When the server first saw the question. */
  seenAt: number;
  /** When the server first found that it was closed or gone. */
  missedAt?: number;
  /** The keys of the triggers that have been handled. */
  occasions: string[];
}

/** The content of that file, by question id. */
type History = Record<string, QuestionHistory>;

export interface Scan {
  /** The file that records what has been handled. */
  path: string;
  questionnaires: readonly { records: Records; presence: Source["presence"] }[];
  now: number;
  /** Also record which questions have closed. Otherwise that is put off, so that an answer waits for no disk write. */
  recordsClosed: boolean;
}

/** Calls `handle` for each open or disputed question that has a new trigger, and then records those triggers as handled. */
export function handleNewTriggers(
  { path, questionnaires, now, recordsClosed }: Scan,
  handle: (questionId: string, trigger: Trigger) => void,
): void {
  if (questionnaires.length === 0) return;
  const before = readState<History>(path) ?? {};
  const after: History = {};
  let hasNews = false;

  for (const { records, presence } of questionnaires) {
    for (const question of records.questions) {
      const { id } = question;
      const state = States.of(records).state(id);
      if (id in after || (state !== "open" && state !== "conflict")) continue;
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
