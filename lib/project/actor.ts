// Who does something, and what they may do. The command line, the MCP server and the HTTP server each decide both for
// every call. The rest of idd is given them, and never works them out from the folder or the environment.
import { Refusal } from "../errors.ts";
import type { Issuer } from "../model/records/types.ts";

/** A person or an agent, and what vouches for them. The same name from two issuers is two actors. */
export type Actor = LocalActor | RemoteActor;

/**
 * The user of this machine, or an agent that runs under their account. Git's configuration vouches for them. Starting
 * git is slow, so the user's name is looked up only when something is recorded (see authors.ts).
 */
export interface LocalActor {
  readonly kind: "person" | "agent";
  /** Git's only id for a user is their address, which idd does not store. */
  readonly id?: undefined;
  /** An agent's client, such as "Claude Code". */
  readonly name?: string;
  readonly issuer: "git";
}

/** Somebody whom a server has admitted. They have no account on its machine, and so no access to its files. */
export interface RemoteActor {
  readonly kind: "person" | "agent";
  /** It is stored in git with what they do, so it must be random, and never derived from an address or a secret. */
  readonly id: string;
  readonly name: string;
  readonly issuer: Issuer;
}

/** The person who uses this machine. */
export const LOCAL_PERSON: LocalActor = { kind: "person", issuer: "git" };

/** An agent on this machine. `client` is the program that it runs in, if that is known. */
export function localAgent(client: string | undefined): LocalActor {
  return { kind: "agent", name: client, issuer: "git" };
}

export function isLocal(actor: Actor): actor is LocalActor {
  return actor.issuer === "git";
}

/**
 * - `read`: see every record of the repository.
 * - `ask`: do an agent's part, which is to ask, comment, withdraw, wait, take, finish and keep a plugin's records.
 * - `answer`: do a person's part, which is to answer a question or change an answer.
 */
export type Permission = "read" | "ask" | "answer";

export const READ_ONLY: readonly Permission[] = ["read"];
export const READ_AND_ASK: readonly Permission[] = ["read", "ask"];
export const ALL_PERMISSIONS: readonly Permission[] = ["read", "ask", "answer"];

/** An actor, and what they may do in the one repository that a call is about. */
export interface Access {
  readonly actor: Actor;
  readonly permissions: readonly Permission[];
}

const REFUSALS: Record<Permission, { message: string; hint: string }> = {
  read: { message: "you may not read this repository", hint: "Ask for access to it." },
  ask: { message: "you may read this repository, but not write to it", hint: "Ask for write access." },
  answer: {
    message: "you may ask questions here, but not answer them or speak for a person",
    hint: "A person can do this in the viewer, or in a terminal of their own.",
  },
};

/** Throws unless the permission is held. Someone who may only read is told that, whichever write they tried. */
export function requirePermission({ permissions }: Access, permission: Permission): void {
  if (permissions.includes(permission)) return;
  const firstMissing = ALL_PERMISSIONS.find((each) => !permissions.includes(each))!;
  const { message, hint } = REFUSALS[firstMissing];
  throw new Refusal(message, { code: "forbidden", hint });
}
