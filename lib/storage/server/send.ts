// Takes the publisher's place in a checkout that reaches a team server with a token. The server makes the commits. An
// operation stays in the queue here until the server says that its git remote holds it, and is sent again until then.
import { Failure, Refusal } from "../../errors.ts";
import { delay } from "../../host/signals.ts";
import { IMAGES_AT_ONCE_BYTES } from "../../limits.ts";
import { changedFiles, NO_RECORDS } from "../../model/format/files.ts";
import { sameJson } from "../../model/format/json.ts";
import type { Change, Operation } from "../../model/operations/operations.ts";
import { admitOperation, MAX_WHOLE_SESSION_LENGTH } from "../../model/operations/token_rights.ts";
import type { Records } from "../../model/records/types.ts";
import { type QueuedOperation, readReady, saveCorrections, saveRefusal } from "../branch/queue.ts";
import { readBranch } from "../branch/read_branch.ts";
import type { Clone } from "../clone.ts";
import { exists } from "../files.ts";
import { withRemoteLock } from "../remote/remote.ts";
import type { Task } from "../task.ts";
import { exchange } from "./copy.ts";
import {
  type ClaimsRequest,
  type ClaimsResponse,
  MAX_OPERATIONS_AT_ONCE,
  type OperationsRequest,
  type OperationsResponse,
} from "./protocol.ts";

/** Each lost race is another writer's success, so it takes a large crowd to lose this many in a row. */
const MAX_RACES = 50;
const MAX_RACE_PAUSE_MS = 200;

/** The server decides with what it knows of other agents. Here the rule only spares the queue what can never pass. */
const ANY_TOKEN = { id: "token", name: "token", isAlive: () => false };

/** The server would record a longer name as its hash, and the agent would not know its own answers. */
function refuseLongSession(session = ""): void {
  if (session.length <= MAX_WHOLE_SESSION_LENGTH) return;
  throw new Refusal(
    `with a token, a session's name may have at most ${MAX_WHOLE_SESSION_LENGTH} characters`,
    {
      code: "invalid-input",
      hint: "Give a shorter one with --session or IDD_SESSION.",
    },
  );
}

/** Throws if no token may perform the operation, such as an answer. */
export function refuseForbidden(operation: Operation): void {
  refuseLongSession(operation.kind === "wait" ? operation.session : operation.actor.session);
  admitOperation(operation, ANY_TOKEN, NO_RECORDS);
}

/** Returns the oldest operations, which are all for one branch, that fit in a request. There is at least one. */
function nextBatch(ready: readonly QueuedOperation[]): QueuedOperation[] {
  const batch: QueuedOperation[] = [];
  let bytes = 0;
  for (const queued of ready) {
    bytes += JSON.stringify(queued.operation).length;
    const fits = queued.branch === ready[0]!.branch && bytes <= IMAGES_AT_ONCE_BYTES;
    if (batch.length > 0 && !fits) break;
    batch.push(queued);
  }
  return batch;
}

function setAside(clone: Clone, queued: QueuedOperation, reason: string): void {
  const { operation } = queued;
  const adds = operation.kind === "ask" ? operation.questions.map(({ id }) => id) : [];
  saveRefusal(queued, { remote: clone.remote!, reason, adds });
}

/** Sends one request, and sets aside what the server refuses. Throws unless the queue has become shorter. */
async function sendBatch(clone: Clone, task: Task, batch: readonly QueuedOperation[]): Promise<void> {
  const request = { branch: batch[0]!.branch, operations: batch.map(({ operation }) => operation) };
  const response = await exchange<OperationsRequest, OperationsResponse>(clone, task, "operations", request);
  const refused = batch.filter(({ operation }) => operation.id in response.refused);
  for (const queued of refused) setAside(clone, queued, response.refused[queued.operation.id]!);
  if (response.published.length + refused.length > 0) return;
  throw new Failure(`${clone.remote} has received this, but cannot publish to its git remote just now`, {
    code: "unreachable",
    hint: "The server keeps it, shows it to people, and goes on trying.",
  });
}

/** Sends all that is ready. The caller must hold the remote's lock. */
async function sendReady(clone: Clone, task: Task): Promise<void> {
  let maxCount = MAX_OPERATIONS_AT_ONCE;
  while (true) {
    saveCorrections(clone);
    const batch = nextBatch(readReady(clone).slice(0, maxCount));
    if (batch.length === 0) return;
    try {
      await sendBatch(clone, task, batch);
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "too-large") throw error;
      // A proxy may allow less than the server does. An operation that is too large must hold back no other.
      if (batch.length === 1) setAside(clone, batch[0]!, error.message);
      maxCount = 1;
    }
  }
}

/** Sends the queue, for every branch. Returns whether anything was queued for `name`. */
export async function publishQueue(clone: Clone, name: string, task: Task): Promise<boolean> {
  const ready = readReady(clone);
  // One request carries the operations of all the checkout's processes, so another process may send these first.
  const isDone = () => !ready.some(({ path }) => exists(path));
  if (!isDone()) await withRemoteLock(clone, task, () => sendReady(clone, task), isDone);
  return ready.some(({ branch }) => branch === name);
}

/** Returns the claims that differ, and refuses a change of anything else. */
function changedClaims(before: Records, after: Records): ClaimsRequest["claims"] {
  if (changedFiles(before, after).some((file) => file !== "claims")) {
    throw new Refusal("an agent's token cannot edit records", { code: "forbidden" });
  }
  const keys = new Set([...before.claims.keys(), ...after.claims.keys()]);
  const changed = [...keys].filter((key) => !sameJson(before.claims.get(key), after.claims.get(key)));
  for (const key of changed) refuseLongSession(after.claims.get(key)?.sessionId);
  return Object.fromEntries(changed.map((key) => [key, after.claims.get(key) ?? null]));
}

/** Decides a change of claims on the copy. If the server's branch has moved on by then, it is decided again. */
export function publishBranch(
  clone: Clone,
  name: string,
  task: Task,
  { change }: { change: Change },
): Promise<void> {
  return withRemoteLock(clone, task, async () => {
    await sendReady(clone, task);
    for (let races = 0; races < MAX_RACES; races++) {
      const view = await readBranch(clone, name, change.scope);
      const before = await view.including(change.about ?? []);
      const claims = changedClaims(before, change.decide(before, task.progress));
      if (Object.keys(claims).length === 0) return;
      const request = { branch: name, claims };
      const { isAccepted } = await exchange<ClaimsRequest, ClaimsResponse>(clone, task, "claims", request);
      if (isAccepted) return;
      if (races > 0) await delay(Math.random() * MAX_RACE_PAUSE_MS, task.signal);
    }
    throw new Failure(`other agents keep changing ${name} on ${clone.remote} first`, { code: "unreachable" });
  });
}
