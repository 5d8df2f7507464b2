// A front end is a way into idd: the command line, the MCP server or the HTTP server. For each call it decides who is
// calling, what they may do and in which repository, and hands that to the entry point in invoke.ts.
import type { Access } from "../project/actor.ts";
import type { Context } from "./types.ts";

type RequiredMember = "registry" | "via" | "cwd" | "signal" | "progress";
type OptionalMember =
  | "branch"
  | "project"
  | "client"
  | "session"
  | "deadline"
  | "isOffline"
  | "keepsInSync"
  | "prompt"
  | "readStdin"
  | "keepRunning";

/** All that a front end tells idd about one call. `Context` documents the members. */
export interface Frontend
  extends Access, Pick<Context, RequiredMember>, Partial<Pick<Context, OptionalMember>> {
  /** Returns the bytes of an attachment that a command in `cwd` names, or refuses. Without it, none can be named. */
  readAttachment?(name: string, cwd: string): Uint8Array;
}
