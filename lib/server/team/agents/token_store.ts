// A data branch of the server's copy, as an agent with a token gets it. It is the only store that such an agent is
// given, and every write to it passes the rule in model/operations/token_rights.ts.
import { Refusal } from "../../../errors.ts";
import { host } from "../../../host/mod.ts";
import { fileProblems } from "../../../model/format/check_file.ts";
import { type Change, changeOf, type Operation } from "../../../model/operations/operations.ts";
import { admitOperation, admitTaking, type TokenHolder } from "../../../model/operations/token_rights.ts";
import { fromBase64 } from "../../../model/records/images.ts";
import type { Records } from "../../../model/records/types.ts";
import { credentialProblems } from "../../../model/text/credentials.ts";
import { BranchStore } from "../../../storage/branch/branch_store.ts";
import { outboxProblems } from "../../../storage/branch/outbox_check.ts";
import type { Clone } from "../../../storage/clone.ts";
import type { Store } from "../../../storage/store.ts";
import type { Task } from "../../../storage/task.ts";
import type { ServedClone } from "../../repositories/served_clone.ts";

/** Returns what is wrong with the form of an operation that the rule has admitted, and any credentials in it. */
function formProblems(operation: Operation): string[] {
  if (operation.kind !== "edit") return outboxProblems(operation);
  const files = Object.entries(operation.delta.after);
  return [...files.flatMap(([name, json]) => fileProblems(name, json)), ...credentialProblems(operation)];
}

/** An image's path holds the hash of its bytes. Other bytes under that path would replace another question's image. */
async function imageProblems(operation: Operation | undefined): Promise<string[]> {
  if (operation?.kind !== "ask") return [];
  const problems: string[] = [];
  for (const [path, encoded] of Object.entries(operation.images ?? {})) {
    const hash = await host.digest(fromBase64(encoded));
    if (!path.includes(hash)) problems.push(`${path} is not named after its content`);
  }
  return problems;
}

export class TokenStore extends BranchStore {
  readonly #token: TokenHolder;
  readonly #served: ServedClone;

  constructor(clone: Clone, name: string, token: TokenHolder, served: ServedClone) {
    super(clone, name);
    this.#token = token;
    this.#served = served;
  }

  override async others(): Promise<Store[]> {
    return (await super.others()).map((store) => this.#guarded(store));
  }

  override reopen(): Store {
    return this.#guarded(super.reopen());
  }

  /** The operations may come straight from a request. Each is checked against the records that those before it leave. */
  override async record(operations: readonly Operation[]): Promise<void> {
    for (const sent of operations) {
      const operation = await this.#admit(sent);
      if (operation !== undefined) await super.record([operation]);
    }
  }

  override async editExclusively(change: Change, task: Task): Promise<void> {
    const decide = (before: Records, remark: (text: string) => void) => {
      const after = change.decide(before, remark);
      admitTaking(before, after, this.#token);
      return after;
    };
    this.#served.cancelPoll();
    await super.editExclusively({ subject: change.subject, about: change.about, decide }, task);
    this.#served.noteChange();
  }

  override async publish(task: Task): Promise<boolean> {
    this.#served.cancelPoll();
    try {
      return await super.publish(task);
    } finally {
      this.#served.noteChange();
    }
  }

  #guarded({ clone, name }: Store): TokenStore {
    return new TokenStore(clone!, name!, this.#token, this.#served);
  }

  async #admit(sent: Operation): Promise<Operation | undefined> {
    const view = await this.read(sent?.kind === "edit" ? "all" : "core");
    let operation: Operation | undefined;
    let problems: string[];
    try {
      const records = await view.including(sent.kind === "edit" ? [] : changeOf(sent).about!);
      operation = admitOperation(sent, this.#token, records);
      problems = operation === undefined ? [] : formProblems(operation);
    } catch (error) {
      // The rule reads members that a malformed operation lacks.
      if (!(error instanceof TypeError)) throw error;
      problems = ["the operation is malformed"];
    }
    if (problems.length === 0) problems = await imageProblems(operation);
    if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
    return operation;
  }
}
