// Keeps the roles of those who signed in through a forge in step with their permissions there.
import { CommandError } from "../../errors.ts";
import { delay } from "../../host/shared.ts";
import { type Forge, GRANT_ENDED } from "./forge.ts";
import type { Person, Tokens } from "./people.ts";
import type { Team } from "./team.ts";

export const CHECK_EVERY_MS = 5 * 60_000;
const RETRY_MS = 30_000;
const ROUND_EVERY_MS = 2000;

export class Accounts {
  readonly forge: Forge;
  readonly #team: Team;
  readonly #log: (line: string) => void;
  /** By person, when the forge last failed to say. */
  readonly #failedAt = new Map<string, number>();

  constructor(team: Team, forge: Forge, log: (line: string) => void) {
    this.#team = team;
    this.forge = forge;
    this.#log = log;
  }

  async #ask(tokens: Tokens): Promise<Required<Pick<Person, "name" | "roles" | "account">>> {
    const { forge } = this;
    const repositories = this.#team.repositories.list();
    const checkedAt = Date.now();
    const { id, name } = await forge.whoIs(tokens);
    const roles = await forge.rolesOf(name, tokens, repositories);
    const checked = repositories.map(({ id }) => id);
    return { name, roles, account: { id, forge: forge.url, tokens, checkedAt, checked } };
  }

  /** Gives a session's key, unless they have a role nowhere. Nothing is kept of them then. */
  async signIn(tokens: Tokens): Promise<{ name: string; key?: string }> {
    const { name, roles, account } = await this.#ask(tokens);
    if (Object.keys(roles).length === 0) return { name };
    return { name, key: await this.#team.people.signIn(name, account, roles) };
  }

  async #check({ id, name, account }: Person): Promise<void> {
    let { tokens } = account!;
    // Somebody who has signed in again meanwhile has newer tokens, and newer roles.
    const change = (after: (person: Person) => Person | undefined) =>
      this.#team.people.change(
        id,
        (person) => person.account?.tokens.access === tokens.access ? after(person) : person,
      );
    const askWithNewTokens = async () => {
      const renewed = await this.forge.refresh(tokens);
      // GitHub has retired the old ones by now, so these are saved before anything else can fail.
      await change((person) => ({ ...person, account: { ...account!, tokens: renewed } }));
      return this.#ask(tokens = renewed);
    };
    const unlessEnded = <T>(fallback: () => T) => (error: CommandError) =>
      error.code === GRANT_ENDED ? fallback() : Promise.reject(error);
    const now = await this.#ask(tokens).catch(unlessEnded(askWithNewTokens)).catch(
      unlessEnded(() => undefined),
    );
    const hasAccess = now !== undefined && Object.keys(now.roles).length > 0;
    await change((person) => hasAccess ? { ...person, ...now } : undefined);
    if (!hasAccess) this.#log(`${name} no longer has access on ${this.forge.label}, and is signed out`);
  }

  /** Asks the forge about everybody who is due, as all are once a repository has been added. */
  async checkDue(): Promise<void> {
    const repositories = this.#team.repositories.list();
    const isOlder = (time: number, ms: number) => Math.abs(Date.now() - time) >= ms;
    const due = this.#team.people.list().filter(({ id, account }) =>
      account?.forge === this.forge.url && isOlder(this.#failedAt.get(id) ?? 0, RETRY_MS) &&
      (isOlder(account.checkedAt, CHECK_EVERY_MS) ||
        repositories.some(({ id }) => !account.checked.includes(id)))
    );
    await Promise.all(
      due.map((person) =>
        this.#check(person).then(() => this.#failedAt.delete(person.id), (error) => {
          if (!(error instanceof CommandError)) throw error;
          if (!this.#failedAt.has(person.id)) {
            this.#log(`cannot check the access of ${person.name}: ${error.message}`);
          }
          this.#failedAt.set(person.id, Date.now());
        })
      ),
    );
  }

  /** Until the signal aborts. */
  async run(signal: AbortSignal, report: (bug: unknown) => void): Promise<void> {
    while (!signal.aborted) {
      await this.checkDue().catch((error) => error instanceof CommandError || report(error));
      await delay(ROUND_EVERY_MS, signal).catch(() => {});
    }
  }
}
