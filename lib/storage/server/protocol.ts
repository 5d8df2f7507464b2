// The messages between a team server and a checkout that reaches it with a token (see specs/storage.md). The checkout
// keeps a copy of each data branch's newest files, without their history or images, and sends operations.
import type { Operation } from "../../model/operations/operations.ts";
import type { Claim } from "../../model/records/types.ts";

/** The server's routes for agents are under this path. */
export const AGENT_PATH = "agent/";

/** Git's object ids are cut to this length, since every request lists those that the checkout has. */
export const OBJECT_ID_LENGTH = 16;

/** A request holds at most this many operations. */
export const MAX_OPERATIONS_AT_ONCE = 50;

/** What the checkout has of each data branch: the server's commit, and the ids of that commit's files. */
export type Holdings = Record<string, { commit: string; objects: string[] }>;

/** One commit of a data branch on the server. */
export interface BranchListing {
  commit: string;
  /** The object id of each file of records, by path. */
  objects: Record<string, string>;
  /** This changes whenever a purge replaces the branch's history. */
  lastPurge?: string;
}

/** The names of the server's index files over the sealed records of the default data branch. */
export interface IndexFiles {
  records: string[];
  decisions: string[];
}

/** The server's data branches. Every response has one, and is JSON in gzip. */
export interface Update {
  defaultBranch: string;
  /** These are offered to a checkout that has nothing yet. */
  indexes?: IndexFiles;
  /** A branch is null if the checkout has its newest commit. `texts` has the files that it lacks, by path. */
  branches: Record<string, BranchListing & { texts: Record<string, string> } | null>;
}

export interface FetchRequest {
  holdings: Holdings;
}

export interface OperationsRequest extends FetchRequest {
  branch: string;
  operations: Operation[];
}

/** An operation that the response does not name must be sent again. */
export interface OperationsResponse extends Update {
  /** The ids of the operations that the repository's git remote now holds. */
  published: string[];
  /** The reason for each refused operation, by its id. */
  refused: Record<string, string>;
}

/** A change of claims, which is made only if the branch is still at the commit in `holdings`. */
export interface ClaimsRequest extends FetchRequest {
  branch: string;
  /** The new claims by their keys. Null releases one. */
  claims: Record<string, Claim | null>;
}

export interface ClaimsResponse extends Update {
  isAccepted: boolean;
}
