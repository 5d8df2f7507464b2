// The people who may use a team server, as stored in `people.json`: inviting, signing in and revoking them.
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { WEBHOOK_ID, withChannel } from "../../notify/stored_channel.ts";
import type { Admission } from "../auth/gate.ts";
import { keyFor } from "../auth/keys.ts";
import { StateFile } from "./folder.ts";
import {
  activeSessions,
  applyRightsChange,
  DAY_MS,
  type ForgeAccount,
  hasName,
  INVITATION_DAYS,
  normalizeName,
  parseName,
  type Person,
  type RevokedPerson,
  type RightsChange,
  type Roles,
  type Session,
  unexpiredInvitations,
} from "./person.ts";

const MAX_SESSIONS = 20;
/** For this long after an invitation was accepted, the same page may send its form again. */
const RESUBMIT_WITHIN_MS = 10 * 60_000;

interface PeopleFile {
  people: readonly Person[];
  revoked: readonly RevokedPerson[];
}

/** A session that a secret belongs to, and how much that secret opens. */
export interface FoundSession {
  person: Person;
  session: Session;
  reach: Admission["reach"];
}

/** Derives a session's weaker secret, which opens no records, from its key. */
export const shellKeyOf = (key: string): string => keyFor(key, "shell");

function newPerson(name: string): Person {
  return { id: host.randomHex(8), name, roles: {}, invitations: [], sessions: [] };
}

function withNewSession(person: Person, key: string): Person {
  const now = Date.now();
  const session = {
    shell: host.sha256(shellKeyOf(key)),
    records: host.sha256(key),
    startedAt: now,
    usedAt: now,
  };
  return { ...person, sessions: [...activeSessions(person), session].slice(-MAX_SESSIONS) };
}

/** Adds the person, or replaces the one who has their id. */
function withPerson(file: PeopleFile, person: Person): PeopleFile {
  return { ...file, people: [...file.people.filter(({ id }) => id !== person.id), person] };
}

function holdsInvitation(person: Person, code: string): boolean {
  return unexpiredInvitations(person).some(({ hash }) => hash === host.sha256(code));
}

export class People {
  readonly #file: StateFile<PeopleFile>;

  constructor(folder: string) {
    this.#file = new StateFile<PeopleFile>(folder, "people.json", { people: [], revoked: [] });
  }

  /** Changes whenever the file does. */
  version(): string | undefined {
    return this.#file.version();
  }

  list(): readonly Person[] {
    return this.#file.read().people;
  }

  /** The forge accounts that may not sign in. */
  listBlocked(): readonly RevokedPerson[] {
    return this.#file.read().revoked.filter(({ account }) => account !== undefined);
  }

  withId(id: string | undefined): Person | undefined {
    return this.list().find((person) => person.id === id);
  }

  /** Makes an invitation. Someone who was invited before keeps their rights, except for what `change` names. */
  async invite(
    givenName: string,
    change: RightsChange = {},
  ): Promise<{ person: Person; code: string; expiresAt: number }> {
    const name = parseName(givenName);
    const code = host.randomHex(20);
    const expiresAt = Date.now() + INVITATION_DAYS * DAY_MS;
    const isThem = (each: Person | RevokedPerson) => each.account === undefined && hasName(each, name);
    const { people } = await this.#file.update((file) => {
      const existing = file.people.find(isThem);
      const currentRoles = (existing ?? file.revoked.find(isThem))?.roles;
      if (currentRoles === undefined) refuseImpliedRights(file, name, change);
      const person = existing ?? newPerson(name);
      return withPerson({ ...file, revoked: file.revoked.filter((each) => !isThem(each)) }, {
        ...person,
        roles: applyRightsChange(change, currentRoles),
        invitations: [...unexpiredInvitations(person), { hash: host.sha256(code), expiresAt }],
      });
    });
    return { person: people.find(isThem)!, code, expiresAt };
  }

  /** Returns whom an invitation's code would sign in, without using it up. */
  invitedBy(code: string): Person | undefined {
    return this.list().find((person) => holdsInvitation(person, code));
  }

  /**
   * Uses an invitation up, and returns the key of the new session. Of two browsers that race, one gets it.
   *
   * On a double tap, a browser sends the form twice and discards the first reply. So the key is derived from `nonce`,
   * a secret of that one page, and a repeated request gets the session that the first one started.
   */
  async redeem(
    code: string,
    nonce: string = host.randomHex(32),
  ): Promise<{ person: Person; key: string } | undefined> {
    const key = keyFor(nonce, `invitation ${code}`);
    // Looking first spares the lock when somebody is guessing codes.
    if (this.invitedBy(code) !== undefined) {
      await this.#file.update((file) => {
        const person = file.people.find((each) => holdsInvitation(each, code));
        if (person === undefined) return file;
        const invitations = person.invitations.filter(({ hash }) => hash !== host.sha256(code));
        return withPerson(file, withNewSession({ ...person, invitations }, key));
      });
    }
    const found = this.findSession(key);
    if (found === undefined || Date.now() - found.session.startedAt > RESUBMIT_WITHIN_MS) return undefined;
    return { person: found.person, key };
  }

  /** Starts a session for someone whom a forge has vouched for. Returns its key, or undefined if they are revoked. */
  async signIn(name: string, account: ForgeAccount, roles: Roles): Promise<string | undefined> {
    const key = host.randomHex(32);
    const isThem = (each: Person | RevokedPerson) =>
      each.account?.forge === account.forge && each.account.id === account.id;
    const { revoked } = await this.#file.update((file) => {
      if (file.revoked.some(isThem)) return file;
      const person = file.people.find(isThem) ?? newPerson(name);
      return withPerson(file, withNewSession({ ...person, name, account, roles, suspended: undefined }, key));
    });
    return revoked.some(isThem) ? undefined : key;
  }

  /** Changes a person. Does nothing if they have been revoked meanwhile. */
  async change(id: string, change: (person: Person) => Person): Promise<void> {
    await this.#file.update((file) => {
      const before = file.people.find((person) => person.id === id);
      const after = before && change(before);
      return after === undefined || after === before ? file : withPerson(file, after);
    });
  }

  /** Removes everybody of that name, with their sessions and invitations, and blocks their forge accounts. */
  async revoke(name: string): Promise<Person[]> {
    let removed: Person[] = [];
    await this.#file.update((file) => {
      removed = file.people.filter((person) => hasName(person, name));
      if (removed.length === 0) {
        throw new Refusal(`nobody here is named ${normalizeName(name)}`, {
          code: "unknown-person",
          hint: "`idd team list` has the names.",
        });
      }
      return {
        ...file,
        people: file.people.filter((person) => !removed.includes(person)),
        revoked: [...file.revoked, ...removed.map(toRevoked)],
      };
    });
    return removed;
  }

  /** Lets the blocked forge accounts of that name sign in again, and returns them. */
  async unblock(name: string): Promise<RevokedPerson[]> {
    let unblocked: RevokedPerson[] = [];
    await this.#file.update((file) => {
      unblocked = file.revoked.filter((each) => each.account !== undefined && hasName(each, name));
      if (unblocked.length === 0) {
        throw new Refusal(`no revoked forge account is named ${normalizeName(name)}`, {
          code: "unknown-person",
          hint: "`idd team list` has the names. Somebody who came by invitation needs only a new invitation.",
        });
      }
      return { ...file, revoked: file.revoked.filter((each) => !unblocked.includes(each)) };
    });
    return unblocked;
  }

  /** Finds the active session that a secret belongs to. Hashes are compared, so timing reveals nothing of it. */
  findSession(secret: string): FoundSession | undefined {
    const hash = host.sha256(secret);
    for (const person of this.list()) {
      if (person.suspended) continue;
      const session = activeSessions(person).find(({ shell, records }) => shell === hash || records === hash);
      if (session) return { person, session, reach: session.records === hash ? "records" : "shell" };
    }
  }

  /** Records that a session is in use. The file is written at most once a day for each session. */
  async markUsed({ person, session }: FoundSession): Promise<void> {
    if (Date.now() - (session.usedAt ?? 0) < DAY_MS) return;
    await this.change(person.id, (current) => ({
      ...current,
      sessions: current.sessions.map((each) =>
        each.records === session.records ? { ...each, usedAt: Date.now() } : each
      ),
    }));
  }

  /** Turns the one address that release 0.2.0 stored for a person into their first channel. */
  async migrateChannels(): Promise<void> {
    for (const { id } of this.list().filter(({ notices }) => notices !== undefined)) {
      await this.change(id, ({ notices, ...person }) => {
        if (notices === undefined) return person;
        const { address, format, onlyMine } = notices;
        const channels = withChannel(person.channels, { kind: "webhook", id: WEBHOOK_ID, address, format });
        return { ...person, channels, onlyMine };
      });
    }
  }

  /** Starts the idle time of the sessions that release 0.2.0 stored, which have no time of last use. */
  async migrateSessions(): Promise<void> {
    for (const person of this.list()) {
      for (const session of person.sessions) {
        if (session.usedAt === undefined) await this.markUsed({ person, session, reach: "records" });
      }
    }
  }
}

function toRevoked({ name, roles, account }: Person): RevokedPerson {
  return account === undefined
    ? { name, roles }
    : { name, account: { forge: account.forge, id: account.id } };
}

/** A first invitation gives every right by default, which would widen those of a forge's user of the same name. */
function refuseImpliedRights({ people, revoked }: PeopleFile, name: string, change: RightsChange): void {
  const forge = [...people, ...revoked].find((each) => hasName(each, name))?.account?.forge;
  if (forge === undefined || (change.role !== undefined && change.repositoryIds !== undefined)) return;
  throw new Refusal(`${name} is a user of ${forge}, and needs no invitation to sign in on another device`, {
    code: "taken",
    hint: "To invite them anyway, give --repo or --all-repos, and --read-only or --read-write.",
  });
}
