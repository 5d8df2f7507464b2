// One request by an agent whose token the gate has admitted. It is a route's only way to the token's repository.
import { Failure } from "../../../errors.ts";
import { tokenSession } from "../../../model/operations/token_rights.ts";
import { type Access, READ_AND_ASK } from "../../../project/actor.ts";
import { dataBranchFor } from "../../../project/data_branch_choice.ts";
import type { Hosting } from "../../../project/hosting.ts";
import { Project } from "../../../project/project.ts";
import type { Store } from "../../../storage/store.ts";
import type { ServedClone } from "../../repositories/served_clone.ts";
import type { ServedRepository } from "../../repositories/served_repository.ts";
import type { OpenCalls } from "./open_calls.ts";
import { TokenStore } from "./token_store.ts";
import type { Token } from "./tokens.ts";

export class AgentVisit {
  readonly token: Token;
  readonly repository: ServedRepository;
  /** The server's copy of the repository. */
  readonly clone: ServedClone;
  /** The agent's actor and permissions, for the entry point. */
  readonly access: Access;
  readonly #hosting: Hosting;
  readonly #calls: OpenCalls;

  constructor(token: Token, repository: ServedRepository, hosting: Hosting, calls: OpenCalls) {
    this.token = token;
    this.repository = repository;
    this.clone = repository.clones[0]!;
    const actor = { kind: "agent", id: token.id, name: token.name, issuer: "token" } as const;
    this.access = { actor, permissions: READ_AND_ASK };
    this.#hosting = hosting;
    this.#calls = calls;
  }

  /** Returns the name under which one of the token's sessions is recorded. */
  session(given: string): string {
    return tokenSession(this.token, given);
  }

  /**
   * Opens the questionnaire of a code branch, or else the shared one. Its store refuses whatever a token may not do,
   * so operations from a request can be passed to `record` as they came.
   */
  async open(codeBranch?: string): Promise<Project> {
    // A withheld branch may still hold purged records, and a read can reach any branch.
    const [whyWithheld] = this.clone.contents.withheld;
    if (whyWithheld !== undefined) throw new Failure(whyWithheld, { code: "purged" });
    const holder = { ...this.token, isAlive: this.#hosting.isAgentAlive };
    const chooseStore = async ({ clone }: Store) =>
      new TokenStore(clone!, await dataBranchFor(clone!, codeBranch), holder, this.clone);
    const { store, checkout } = await this.clone.open();
    return new Project(await chooseStore(store), checkout, codeBranch, chooseStore, this.#hosting);
  }

  /**
   * Runs work that may take a while, such as a wait. Its signal aborts when the token is revoked or expires, or the
   * server stops, with an error that says which as its reason.
   */
  run<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    return this.#calls.run(this.token, work);
  }
}
