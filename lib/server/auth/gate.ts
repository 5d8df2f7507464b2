// A gate decides who a request comes from, and what they may do. `idd serve` has one that checks a token
// (token_gate.ts), and a team server has one that knows people (team/auth/gate.ts).
import type { Context, Hono } from "hono";
import {
  type Access,
  ALL_PERMISSIONS,
  LOCAL_PERSON,
  type Permission,
  READ_ONLY,
  type RemoteActor,
} from "../../project/actor.ts";

/** What a visitor is given in a repository. A team server stores roles, and each grants a set of permissions. */
export type Role = "read" | "write";

/** What each role may do. */
const PERMISSIONS: Record<Role, readonly Permission[]> = { read: READ_ONLY, write: ALL_PERMISSIONS };

/** Who a visitor is, and what they may do in one repository. */
export function accessOf(visitor: Visitor, repository: string): Access {
  const role = visitor.roleIn(repository);
  return { actor: visitor.person ?? LOCAL_PERSON, permissions: role === undefined ? [] : PERMISSIONS[role] };
}

/** Somebody whom a gate has admitted. */
export interface Visitor {
  /** The person who has signed in. It is undefined for the machine's own user. */
  person?: RemoteActor;
  /** Explains why they see less than they should at the moment. */
  problem?: string;
  /** Returns undefined for a repository that the visitor may not see. */
  roleIn(repository: string): Role | undefined;
  /** Returns everybody who may see a repository. Only a team server knows of other people. */
  colleaguesIn?(repository: string): { name: string; role: Role }[];
  /** Identifies the sign-in, so that a browser's push subscription can end with it. It is not a secret. */
  signInId?: string;
  /** Changes when they are signed out or their roles change, so that their event stream can be ended. */
  accessVersion(): string | undefined;
}

/** What a gate decides about a request that it admits. */
export interface Admission {
  visitor: Visitor;
  /**
   * A browser sends a cookie to every port of a host, so over plain HTTP any other server there sees ours.
   * That cookie therefore opens only `shell`: the empty page and the event stream. Records take the key, which the
   * page keeps in its own origin's storage.
   */
  reach: "shell" | "records";
  /** The key to records, for a browser that has just signed in. */
  key?: string;
  /** A `Set-Cookie` header that keeps it signed in. */
  cookie: string;
}

export interface Gate {
  /** Identifies the server, so that two that use the same address in turn do not share what they store in a browser. */
  readonly id: string;
  /** The routes that sign people in and out, which are open to all. */
  readonly routes?: Hono;
  /** The name of the forge that `/sign-in` leads to. */
  readonly forge?: string;
  /** Returns undefined if the request holds no valid credential. */
  admit(request: Request): Admission | undefined;
  /** Tells someone who was not admitted what they can do. */
  turnAway(c: Context): Response;
  /** Changes whenever any visitor's access may have changed. It is cheap enough to poll. */
  version(): string | undefined;
}
