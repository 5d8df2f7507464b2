// What a team server stores about a person, and the rules for their roles, invitations and sessions.
import { Refusal } from "../../errors.ts";
import { refuseCredentials } from "../../model/text/credentials.ts";
import type { StoredChannel } from "../../notify/stored_channel.ts";
import type { Role } from "../auth/gate.ts";
import type { RemoteActor } from "../../project/actor.ts";

export const DAY_MS = 86_400_000;
export const INVITATION_DAYS = 7;
/** A session ends when it has not been used for this long. */
export const SESSION_IDLE_DAYS = 90;
const MAX_NAME_LENGTH = 100;
/** Control characters, and those that change the direction of text. */
const FORBIDDEN_IN_NAME = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;
/** If the forge is down, people keep their current access for this long. */
const FORGE_GRACE_MS = 15 * 60_000;

/** As a key of `Roles`, this means every repository, including those that are added later. */
export const ALL_REPOSITORIES = "*";

/** A person's role in each repository, by the repository's id or `ALL_REPOSITORIES`. */
export type Roles = Readonly<Record<string, Role>>;

export interface OAuthTokens {
  access: string;
  refresh?: string;
}

/** A person's account on a forge such as GitHub. */
export interface ForgeAccount {
  /** The forge's URL. */
  forge: string;
  /** The forge's id for the person, which stays the same when they change their login. */
  id: string;
  tokens: OAuthTokens;
  /** When the forge last confirmed their roles. */
  checkedAt: number;
  /** The ids of the repositories that it was asked about then. */
  checked: readonly string[];
}

/** A browser that is signed in. It has two secrets (see `Admission.reach`), which are stored only as hashes. */
export interface Session {
  /** The hash of the secret that opens only the empty page and the event stream. */
  shell: string;
  /** The hash of the secret that opens records. */
  records: string;
  startedAt: number;
  /** Accurate to a day. Release 0.2.0 did not record it. */
  usedAt?: number;
}

export interface Invitation {
  /** The hash of the code in the link. */
  hash: string;
  expiresAt: number;
}

/** Why a forge gives a person no role. */
export type DenialReason = "no-access" | "sso-required" | "no-repository-on-forge" | "grant-ended";

/** For the log and `idd team list`. */
export const DENIAL_TEXTS: Record<DenialReason, string> = {
  "no-access": "the forge gives them access to no repository here",
  "sso-required": "their organization requires a single sign-on (SSO) session",
  "no-repository-on-forge": "no repository's git URL leads to the forge",
  "grant-ended": "the forge has ended their sign-in",
};

export interface Person {
  /** Random, so that a later person of the same name inherits no queued notification. */
  id: string;
  name: string;
  roles: Roles;
  invitations: readonly Invitation[];
  sessions: readonly Session[];
  /** Set for someone who signed in through a forge, and not by invitation. */
  account?: ForgeAccount;
  /** Set while the forge gives them no role. Their sessions open nothing meanwhile, and their settings are kept. */
  suspended?: DenialReason;
  /** Where their notifications go. Each notification is sent on every channel. */
  channels?: readonly StoredChannel[];
  /** True if they want only the questions that are addressed to them. */
  onlyMine?: boolean;
  /** Release 0.2.0 stored their one webhook here. A server turns it into a channel when it starts. */
  notices?: { address: string; format?: string; onlyMine?: boolean };
}

/** Who the person is in records. Their id on the forge, like their tokens, stays on the server. */
export function actorOf({ id, name, account }: Person): RemoteActor {
  return { kind: "person", id, name, issuer: account === undefined ? "invitation" : "forge" };
}

/** What is kept of someone who was revoked. */
export interface RevokedPerson {
  name: string;
  /** For someone who was invited: the roles that a new invitation starts from. */
  roles?: Roles;
  /** For someone from a forge: the account that may not sign in. */
  account?: Pick<ForgeAccount, "forge" | "id">;
}

/** A change to an invited person's rights. Whatever is left out stays as it is. */
export interface RightsChange {
  role?: Role;
  /** The repositories' ids, or `[ALL_REPOSITORIES]`. */
  repositoryIds?: readonly string[];
}

/** Someone who is invited for the first time may answer everywhere, unless the invitation says otherwise. */
const DEFAULT_ROLES: Roles = { [ALL_REPOSITORIES]: "write" };

/** An invited person has the same role in all their repositories. */
export function invitedRole(roles: Roles): Role {
  return Object.values(roles).includes("write") ? "write" : "read";
}

export function applyRightsChange(change: RightsChange, current: Roles = DEFAULT_ROLES): Roles {
  const role = change.role ?? invitedRole(current);
  const ids = change.repositoryIds ?? Object.keys(current);
  return Object.fromEntries(ids.map((id) => [id, role]));
}

export function unexpiredInvitations({ invitations }: Person): Invitation[] {
  return invitations.filter(({ expiresAt }) => expiresAt > Date.now());
}

/** A session from 0.2.0 may be in daily use, so its idle time counts from when this release first sees it. */
export function activeSessions({ sessions }: Person): Session[] {
  return sessions.filter(({ usedAt }) =>
    usedAt === undefined || Date.now() - usedAt < SESSION_IDLE_DAYS * DAY_MS
  );
}

/** Returns the channels that count now. A browser's subscription ends with the session in which it was made. */
export function channelsOf(person: Person): StoredChannel[] {
  const signInIds = activeSessions(person).map(({ records }) => records);
  return (person.channels ?? []).filter((channel) =>
    channel.kind !== "push" || signInIds.includes(channel.signInId)
  );
}

/** True if the forge has not confirmed the person's roles for so long that they no longer count. */
export function isAccessUnconfirmed({ account, suspended }: Person): boolean {
  return account !== undefined && !suspended && Date.now() - account.checkedAt > FORGE_GRACE_MS;
}

export function normalizeName(name: string): string {
  return name.normalize("NFC").trim().replace(/\s+/g, " ");
}

export function hasName(person: { name: string }, name: string): boolean {
  return person.name.toLowerCase() === normalizeName(name).toLowerCase();
}

/** Returns the name as it will be stored, or throws if it cannot be a name. */
export function parseName(given: string): string {
  const name = normalizeName(given);
  if (name === "" || name.length > MAX_NAME_LENGTH || FORBIDDEN_IN_NAME.test(name)) {
    const message = `a person's name is 1 to ${MAX_NAME_LENGTH} characters, none of them a control character`;
    throw new Refusal(message, { code: "invalid-input" });
  }
  refuseCredentials(name, "the name");
  return name;
}
