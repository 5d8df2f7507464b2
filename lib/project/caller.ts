// A caller describes one call of idd to the code that serves it: who makes it, and how it is interrupted and told of
// progress. A command's context is a caller, and code outside commands builds a small one of its own.
import type { Contributions, ContributionsWanted } from "../model/records/documents.ts";
import type { Task } from "../storage/task.ts";
import type { Actor } from "./actor.ts";

/** The program that a coding agent runs in. */
export interface Client {
  /** Its title, such as "Claude Code". */
  tool?: string;
  /** Its own name for the agent's session. */
  session: string;
}

export interface Caller extends Task {
  /** Who makes the call. What it records is recorded as theirs. */
  readonly actor: Actor;
  /** The agent's client, if the call comes from one. */
  readonly client?: Client;
  /** The agent's session, from `IDD_SESSION` or the client. */
  readonly session?: string;
  /** The front end that the call came through. */
  readonly via?: "cli" | "mcp" | "viewer";
  /** The folder that relative paths start from. By default, the checkout's top. */
  readonly cwd?: string;
  /** When a wait must end with "still open", in milliseconds since 1970, whatever its own timeout. */
  readonly deadline?: number;
  /** Set by a server that keeps trying to publish, so that no other process is started for it. */
  readonly keepsInSync?: boolean;
  now(): Date;
  /** Returns the bytes of an attachment that a question names, or refuses. Without it, nothing can be attached. */
  readAttachment?(name: string): Uint8Array;
  /** Called when the remote refuses what has been recorded. */
  setExitCode?(code: 1): void;
  /** Collects what the plugins add. Without it, only questions are searched. */
  contributions?(wanted?: ContributionsWanted): Promise<Contributions>;
}
