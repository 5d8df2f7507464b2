// Signs people in through a forge, and asks it regularly whether their permissions have changed. Somebody who has lost
// all access is suspended, not deleted, so that a forge's passing mistake costs them none of their settings.
import { CommandError } from "../../../errors.ts";
import { delay } from "../../../host/signals.ts";
import {
  activeSessions,
  DAY_MS,
  DENIAL_TEXTS,
  type DenialReason,
  type ForgeAccount,
  type OAuthTokens,
  type Person,
  type Roles,
} from "../person.ts";
import type { HostedRepository } from "../repositories.ts";
import type { Team } from "../team.ts";
import type { Forge, ForgeRepository } from "./forge.ts";
import { ForgeUnavailable, GrantEnded, RateLimited } from "./forge_errors.ts";
import { nameOnForge } from "./forge_remote.ts";

export const CHECK_EVERY_MS = 5 * 60_000;
const LOOP_EVERY_MS = 2000;
const OUTAGE_RETRY_MS = 30_000;
/** GitHub asks for a pause of at least a minute after a rate limit, and for longer ones if it recurs. */
const FIRST_RATE_LIMIT_RETRY_MS = 60_000;
const MAX_RATE_LIMIT_RETRY_MS = 15 * 60_000;
/** GitHub counts more than 100 requests at once as abuse, and one person's check makes up to five. */
const PARALLEL_CHECKS = 4;

export type SignInResult =
  | { name: string; key: string }
  | { name: string; refusal: DenialReason | "revoked" };

/** The members of a `Person` that come from the forge. */
interface ForgeProfile {
  name: string;
  roles: Roles;
  account: ForgeAccount;
  suspended: DenialReason | undefined;
}

/** Returns how long to leave the forge alone after a check has failed `failures` times in a row. */
export function retryDelayMs(error: CommandError, failures: number): number {
  const requestedMs = error instanceof ForgeUnavailable ? Math.min(error.retryAfterMs, DAY_MS) : 0;
  const backoffMs = error instanceof RateLimited
    ? Math.min(FIRST_RATE_LIMIT_RETRY_MS * 2 ** (failures - 1), MAX_RATE_LIMIT_RETRY_MS)
    : OUTAGE_RETRY_MS;
  return Math.max(requestedMs, backoffMs);
}

export class ForgeAccounts {
  readonly forge: Forge;
  readonly #team: Team;
  readonly #log: (line: string) => void;
  /** The accounts whose last check failed, by the forge's id for them. */
  readonly #backoffs = new Map<string, { failures: number; retryAt: number }>();
  /** Each repository's name on the forge, by its id. It is looked up once, as that may run `ssh`. */
  readonly #forgeNames = new Map<string, Promise<string | undefined>>();

  constructor(team: Team, forge: Forge, log: (line: string) => void) {
    this.#team = team;
    this.forge = forge;
    this.#log = log;
  }

  /** Starts a session for the owner of the tokens. Nothing is stored about somebody who is refused. */
  async signIn(tokens: OAuthTokens): Promise<SignInResult> {
    const { name, roles, account, suspended } = await this.#fetchProfile(tokens);
    if (suspended) return { name, refusal: suspended };
    this.#backoffs.delete(account.id);
    const key = await this.#team.people.signIn(name, account, roles);
    return key === undefined ? { name, refusal: "revoked" } : { name, key };
  }

  /** Keeps everybody's roles current until the signal aborts. */
  async run(signal: AbortSignal, report: (bug: unknown) => void): Promise<void> {
    while (!signal.aborted) {
      try {
        await this.#recordRepositoriesNotOnForge();
        await this.checkDue();
      } catch (error) {
        // Requests report a damaged file to whoever makes them, so only a bug needs reporting here.
        if (!(error instanceof CommandError)) report(error);
      }
      await delay(LOOP_EVERY_MS, signal).catch(() => {});
    }
  }

  /** Asks the forge about everybody whose check is due. */
  async checkDue(): Promise<void> {
    const due = this.#team.people.list().filter((person) => this.#isDue(person));
    for (let start = 0; start < due.length; start += PARALLEL_CHECKS) {
      const batch = due.slice(start, start + PARALLEL_CHECKS);
      await Promise.all(batch.map((person) => this.#checkOrBackOff(person)));
    }
  }

  #isDue(person: Person): boolean {
    const { account } = person;
    if (account?.forge !== this.forge.url.href) return false;
    // A suspended person with no session has to sign in again, which checks them anyway.
    if (person.suspended && activeSessions(person).length === 0) return false;
    if (Date.now() < (this.#backoffs.get(account.id)?.retryAt ?? 0)) return false;
    const hasNewRepository = this.#team.repositories.list().some(({ id }) => !account.checked.includes(id));
    return hasNewRepository || Math.abs(Date.now() - account.checkedAt) >= CHECK_EVERY_MS;
  }

  async #checkOrBackOff(person: Person): Promise<void> {
    const account = person.account!;
    try {
      await this.#check(person, account);
      this.#backoffs.delete(account.id);
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      const failures = (this.#backoffs.get(account.id)?.failures ?? 0) + 1;
      const delayMs = retryDelayMs(error, failures);
      this.#backoffs.set(account.id, { failures, retryAt: Date.now() + delayMs });
      if (failures > 1) return;
      const outlook = `trying again in ${Math.ceil(delayMs / 1000)} seconds`;
      this.#log(`cannot check the access of ${person.name}: ${error.message}; ${outlook}`);
    }
  }

  /** Stores what the forge now says about a person, and renews their tokens if those have expired. */
  async #check(person: Person, account: ForgeAccount): Promise<void> {
    let { tokens } = account;
    // Somebody who has signed in again meanwhile has newer tokens and roles, which must not be overwritten.
    const save = (change: Partial<Person>) =>
      this.#team.people.change(
        person.id,
        (current) => current.account?.tokens.access === tokens.access ? { ...current, ...change } : current,
      );
    const renewAndFetch = async () => {
      const renewed = await this.forge.oauth.refresh(tokens);
      // The old tokens no longer work, so the new ones are saved before anything else can fail.
      await save({ account: { ...account, tokens: renewed } });
      tokens = renewed;
      return await this.#fetchProfile(tokens);
    };

    let change: Partial<Person>;
    try {
      change = await this.#fetchProfile(tokens).catch((error) => {
        if (error instanceof GrantEnded) return renewAndFetch();
        throw error;
      });
    } catch (error) {
      if (!(error instanceof GrantEnded)) throw error;
      const withoutTokens = { ...account, tokens: { access: "" }, checkedAt: Date.now() };
      change = { account: withoutTokens, roles: {}, sessions: [], suspended: "grant-ended" };
    }
    await save(change);

    if (change.suspended === person.suspended) return;
    const news = change.suspended ? `is suspended, as ${DENIAL_TEXTS[change.suspended]}` : "has access again";
    this.#log(`${person.name} ${news}`);
  }

  async #fetchProfile(tokens: OAuthTokens): Promise<ForgeProfile> {
    const repositories = this.#team.repositories.list();
    const checkedAt = Date.now();
    const { id, login, roles, denial } = await this.forge.accessOf(tokens, await this.#onForge(repositories));
    const checked = repositories.map((repository) => repository.id);
    const account = { id, forge: this.forge.url.href, tokens, checkedAt, checked };
    return { name: login, roles, account, suspended: denial };
  }

  /** Returns those of the repositories whose git URL leads to the forge. */
  async #onForge(repositories: readonly HostedRepository[]): Promise<ForgeRepository[]> {
    const found: ForgeRepository[] = [];
    for (const { id, url } of repositories) {
      if (!this.#forgeNames.has(id)) this.#forgeNames.set(id, nameOnForge(this.forge.url, url));
      const name = await this.#forgeNames.get(id);
      if (name !== undefined) found.push({ id, name });
    }
    return found;
  }

  /** Tells the operator, in the log and through `idd team list`, where signing in through the forge gives no role. */
  async #recordRepositoriesNotOnForge(): Promise<void> {
    const repositories = this.#team.repositories.list();
    const onForge = await this.#onForge(repositories);
    const elsewhere = repositories.filter(({ id }) => !onForge.some((each) => each.id === id));
    const notOnForge = elsewhere.map(({ id }) => id);
    const recorded = this.#team.server.read().notOnForge ?? [];
    if (notOnForge.join() === recorded.join()) return;
    await this.#team.server.update((state) => ({ ...state, notOnForge }));
    for (const { name } of elsewhere.filter(({ id }) => !recorded.includes(id))) {
      this.#log(
        `the git URL of ${name} does not lead to ${this.forge.url.host}, so only invited people can use it`,
      );
    }
  }
}
