// Who may use a team server. Invitations and sessions are kept only as hashes.
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { refuseCredentials } from "../../model/credentials.ts";
import type { Admission, Role } from "../gate.ts";
import { keyFor } from "../keys.ts";
import { StateFile } from "./folder.ts";

export const INVITATION_DAYS = 7;
const LONGEST_NAME = 100;
const MOST_SESSIONS = 20;
/** In `roles`: every repository, those that are added later included. */
export const EVERY = "*";

export interface Tokens {
  access: string;
  refresh?: string;
}

export interface Account {
  /** The forge's address, and its id for the person. */
  forge: string;
  id: string;
  tokens: Tokens;
  /** When the forge last said what they may do, and of which repositories it was asked. */
  checkedAt: number;
  checked: readonly string[];
}

export interface Session {
  /** The hashes of the two secrets: the one that opens the page, and the one that opens records. */
  shell: string;
  records: string;
  startedAt: number;
}

export interface Person {
  /** Random, so that nothing of someone who was revoked passes to a later namesake. */
  id: string;
  name: string;
  /** By a repository's id, or `EVERY`. */
  roles: Readonly<Record<string, Role>>;
  invitations: readonly { hash: string; expiresAt: number }[];
  sessions: readonly Session[];
  /** For someone who signed in through a forge. */
  account?: Account;
  /** Where their notices go. */
  notices?: { address: string; format?: string; onlyMine?: boolean };
}

export const invitationLink = (base: string, code: string): string => `${base}join/${code}`;

export const shellKeyOf = (records: string): string => keyFor(records, "shell");

const hashOf = (secret: string): string => host.sha256(secret);
const isNamed = ({ name }: Person, other: string): boolean => name.toLowerCase() === other.toLowerCase();
const tidy = (name: string): string => name.normalize("NFC").trim().replace(/\s+/g, " ");

function checkedName(given: string): string {
  const name = tidy(given);
  if (name === "" || name.length > LONGEST_NAME || /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u.test(name)) {
    throw new Refusal(
      `a person's name is 1 to ${LONGEST_NAME} characters, none of them a control character`,
      {
        code: "invalid-input",
      },
    );
  }
  refuseCredentials(name, "the name");
  return name;
}

function withSession(person: Person, records: string): Person {
  const session = { shell: hashOf(shellKeyOf(records)), records: hashOf(records), startedAt: Date.now() };
  return { ...person, sessions: [...person.sessions, session].slice(-MOST_SESSIONS) };
}

const newPerson = (name: string): Person => ({
  id: host.randomHex(8),
  name,
  roles: {},
  invitations: [],
  sessions: [],
});

export class People {
  readonly #file: StateFile<{ people: readonly Person[] }>;

  constructor(folder: string) {
    this.#file = new StateFile(folder, "people.json", { people: [] as readonly Person[] });
  }

  version(): string | undefined {
    return this.#file.version();
  }

  list(): readonly Person[] {
    return this.#file.read().people;
  }

  /** Changes the first who matches. `change` gets undefined if nobody does, and gives undefined for nobody. */
  async #update(
    matches: (person: Person) => boolean,
    change: (person: Person | undefined) => Person | undefined,
  ): Promise<Person | undefined> {
    let after: Person | undefined;
    await this.#file.update((state) => {
      const before = state.people.find(matches);
      after = change(before);
      if (after === before) return state;
      return { people: [...state.people.filter((person) => person !== before), ...after ? [after] : []] };
    });
    return after;
  }

  /** `roles` replace those of an earlier invitation, on every device. */
  async invite(
    given: string,
    roles: Person["roles"],
  ): Promise<{ name: string; code: string; expiresAt: number }> {
    const name = checkedName(given);
    const code = host.randomHex(20);
    const expiresAt = Date.now() + INVITATION_DAYS * 86_400_000;
    const invited = await this.#update(
      (each) => !each.account && isNamed(each, name),
      (person = newPerson(name)) => {
        const current = person.invitations.filter((each) => each.expiresAt > Date.now());
        return { ...person, roles, invitations: [...current, { hash: hashOf(code), expiresAt }] };
      },
    );
    return { name: invited!.name, code, expiresAt };
  }

  /** Whom the code would sign in. Looking does not use it up. */
  invitedBy(code: string): Person | undefined {
    return this.list().find((person) => holdsInvitation(person, code));
  }

  /** Uses an invitation up, and gives the new session's key. Of two who race, one gets it. */
  async redeem(code: string): Promise<{ person: Person; key: string } | undefined> {
    const key = host.randomHex(32);
    const person = await this.#update((each) => holdsInvitation(each, code), (person) => {
      const invitations = person?.invitations.filter(({ hash }) => hash !== hashOf(code)) ?? [];
      return person && withSession({ ...person, invitations }, key);
    });
    return person && { person, key };
  }

  /** Starts a session for someone whom a forge has vouched for, and gives its key. */
  async signIn(
    name: string,
    account: Account,
    roles: Person["roles"],
  ): Promise<string> {
    const key = host.randomHex(32);
    const isSame = (each: Person) => each.account?.forge === account.forge && each.account.id === account.id;
    await this.#update(
      isSame,
      (person = newPerson(name)) => withSession({ ...person, name, account, roles }, key),
    );
    return key;
  }

  /** Somebody who has been revoked meanwhile stays so. */
  async change(id: string, change: (person: Person) => Person | undefined): Promise<void> {
    await this.#update((each) => each.id === id, (person) => person && change(person));
  }

  /** Removes all of that name, with their sessions and invitations. */
  async revoke(given: string): Promise<Person[]> {
    const name = tidy(given);
    const revoked = this.list().filter((person) => isNamed(person, name));
    if (revoked.length === 0) {
      throw new Refusal(`nobody here is named ${name}`, {
        code: "unknown-person",
        hint: "`idd team list` has the names.",
      });
    }
    await this.#file.update(({ people }) => ({ people: people.filter((person) => !isNamed(person, name)) }));
    return revoked;
  }

  /** Whose session a secret belongs to. Comparing hashes tells a clock nothing of the secret. */
  holderOf(secret: string): { person: Person; session: Session; reach: Admission["reach"] } | undefined {
    const hash = hashOf(secret);
    for (const person of this.list()) {
      const session = person.sessions.find(({ shell, records }) => shell === hash || records === hash);
      if (session) return { person, session, reach: session.records === hash ? "records" : "shell" };
    }
  }
}

function holdsInvitation({ invitations }: Person, code: string): boolean {
  return invitations.some(({ hash, expiresAt }) => hash === hashOf(code) && expiresAt > Date.now());
}
