// The rules for operations that a remote has refused, for example because its secret scanning objects to a text.
// Such an operation is set aside: it stays in the queue with the reason, while the operations that do not depend on
// it are published. It is not pushed again until it is corrected or somebody asks for another try.
import { sideOf } from "../merge/delta.ts";
import { digestsIn, questionDigest } from "../records/ids.ts";
import { itemIds } from "../records/items.ts";
import { changeOf, type Operation } from "./operations.ts";
import { purgeAction } from "./purging.ts";
import { pluginRecordsOf } from "../records/all_records.ts";
import type { SetAsideReport } from "../records/set_aside_report.ts";
import type { Answer, Records } from "../records/types.ts";
import { isSameActor } from "../records/activity.ts";

export interface RemoteRefusal {
  /** The remote's name. Another remote may accept the operation. */
  remote: string;
  /** What the remote said. */
  reason: string;
  /** The ids of the records that do not exist without the operation. */
  adds: readonly string[];
}

export interface QueueEntry {
  operation: Operation;
  refusal?: RemoteRefusal;
}

/** A refused operation, and the later ones that cannot be published without it. */
export interface SetAside<Entry extends QueueEntry = QueueEntry> {
  refused: Entry;
  reason: string;
  dependents: Entry[];
}

/** Returns the ids of all questions, thoughts, conflicts and plugins' records. */
export function recordIds(records: Records): string[] {
  return [...itemIds(records), ...pluginRecordsOf(records).map(({ id }) => id)];
}

/** An answer has no id, so this key connects it with the operations that build on it. */
const answerKey = ({ time, choice }: Answer): string => `answer ${time} ${choice}`;

/** Returns the records that an operation creates, as far as can be told without applying it. */
function recordsCreatedBy(operation: Operation): string[] {
  switch (operation.kind) {
    case "ask":
      return operation.questions.map(({ id }) => id);
    case "think":
      return [operation.thought.id];
    case "reply":
      return [answerKey(operation.answer)];
    case "edit": {
      const existing = new Set(recordIds(sideOf(operation.delta.before)));
      return recordIds(sideOf(operation.delta.after)).filter((id) => !existing.has(id));
    }
    default:
      return [];
  }
}

/** Returns the records that an operation changes, quotes or builds on. */
export function recordsNamedBy(operation: Operation): string[] {
  const about = [...changeOf(operation).about ?? []];
  switch (operation.kind) {
    case "ask":
      return [...about, ...Object.keys(operation.quotes ?? {})];
    case "reply":
      return [...about, ...operation.saw.map(answerKey)];
    case "done":
      return operation.saw === undefined ? about : [...about, answerKey(operation.saw)];
    case "edit":
      return [...about, ...recordIds(sideOf(operation.delta.after)), ...digestsIn(operation.delta.after)];
    default:
      return about;
  }
}

/** Divides a queue into what can be published and what is set aside. Both keep the queue's order. */
export function divideQueue<Entry extends QueueEntry>(
  queue: readonly Entry[],
): { ready: Entry[]; setAside: SetAside<Entry>[] } {
  const ready: Entry[] = [];
  const setAside: SetAside<Entry>[] = [];
  const groupOfRecord = new Map<string, SetAside<Entry>>();
  for (const entry of queue) {
    const { operation, refusal } = entry;
    const names = groupOfRecord.size === 0 ? [] : recordsNamedBy(operation);
    let group = names.map((name) => groupOfRecord.get(name)).find((found) => found !== undefined);
    if (refusal !== undefined) {
      group = { refused: entry, reason: refusal.reason, dependents: [] };
      setAside.push(group);
    } else if (group !== undefined) {
      group.dependents.push(entry);
    } else {
      ready.push(entry);
      continue;
    }
    for (const id of [...recordsCreatedBy(operation), ...refusal?.adds ?? []]) groupOfRecord.set(id, group);
  }
  return { ready, setAside };
}

/**
 * Whether readers still see the effect of an operation that is set aside. A question or a plugin's record stays in
 * view, so that it can be read, replaced or withdrawn. An answer, a comment or a thought does not, because an agent
 * would act on it although nobody else can see it.
 */
export function staysInView({ kind }: Operation): boolean {
  return kind === "ask" || kind === "edit" || kind === "wait";
}

/** Returns the questions of a refused operation that `later` withdraws, replaces or asks again. */
function questionsEndedBy(later: Operation, refused: Operation): string[] {
  const named: string[] = [];
  if (later.kind === "withdraw" || later.kind === "dismiss") named.push(later.item);
  if (later.kind === "ask" && later.replaces !== undefined) named.push(later.replaces);
  if (later.kind === "ask" && refused.kind === "ask") {
    const askedAgain = new Set(later.questions.map(questionDigest));
    named.push(
      ...refused.questions.filter((each) => askedAgain.has(questionDigest(each))).map(({ id }) => id),
    );
  }
  return named.length === 0 ? [] : recordsCreatedBy(refused).filter((id) => named.includes(id));
}

/** Whether the same author has answered, withdrawn or finished the same item again. Comments add up instead. */
function isRedoneBy(later: Operation, refused: Operation): boolean {
  if (!("item" in later) || !("item" in refused) || refused.kind === "comment") return false;
  return later.kind === refused.kind && later.item === refused.item &&
    isSameActor(later.actor, refused.actor);
}

/**
 * Returns the queue without the refused content that later operations correct or withdraw, so that it is never
 * published. What remains of a refused operation gets another try. Entries that do not change stay the same objects.
 */
export function withCorrections<Entry extends QueueEntry>(queue: readonly Entry[]): Entry[] {
  const entries = [...queue];
  const corrected: Entry[] = [];
  for (const [index, entry] of entries.entries()) {
    const refused = entry.operation;
    if (entry.refusal === undefined) {
      corrected.push(entry);
      continue;
    }
    if (entries.slice(index + 1).some(({ operation }) => isRedoneBy(operation, refused))) continue;
    const ended = new Set<string>();
    for (let at = index + 1; at < entries.length; at++) {
      const later = entries[at]!.operation;
      const ids = questionsEndedBy(later, refused);
      for (const id of ids) ended.add(id);
      // The correction of a refused replacement replaces the question that the refused one was meant to.
      if (
        ids.length > 0 && later.kind === "ask" && refused.kind === "ask" && refused.replaces !== undefined
      ) {
        entries[at] = { ...entries[at]!, operation: { ...later, replaces: refused.replaces } };
      }
    }
    if (ended.size === 0) {
      corrected.push(entry);
      continue;
    }
    const rest = purgeAction(refused, ended);
    if (rest !== undefined) corrected.push({ ...entry, operation: rest, refusal: undefined });
  }
  return corrected;
}

/** Returns the users' text that an operation holds. */
function textOf(operation: Operation): string {
  switch (operation.kind) {
    case "ask":
      return operation.questions.map(({ title }) => title).join("\n");
    case "reply":
      return [operation.answer.choice, operation.answer.note].filter(Boolean).join(": ");
    case "comment":
      return operation.text;
    case "think":
      return operation.thought.text;
    case "withdraw":
    case "dismiss":
      return operation.note ?? "";
    default:
      return "";
  }
}

/** Returns the ids of the records on which an operation is shown as set aside. */
function itemsOf(operation: Operation): string[] {
  if ("item" in operation) return [operation.item];
  if (operation.kind !== "edit") return recordsCreatedBy(operation);
  const changed = sideOf(operation.delta.after);
  return [...new Set([...recordIds(changed), ...changed.answers.keys()])];
}

/** Describes a refused operation for commands and the viewer. */
export function reportSetAside({ refused, reason, dependents }: SetAside): SetAsideReport {
  const { operation } = refused;
  // A waiter's marks are bookkeeping, and nobody would miss them.
  const changes = dependents.filter((entry) => entry.operation.kind !== "wait");
  const askedLater = changes.filter((entry) => entry.operation.kind === "ask");
  return {
    id: operation.id,
    kind: operation.kind,
    items: [refused, ...askedLater].flatMap((entry) => itemsOf(entry.operation)),
    text: textOf(operation),
    by: operation.actor,
    time: operation.time,
    reason,
    dependents: changes.length,
  };
}
