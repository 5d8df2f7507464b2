// What setup needs to know about an agent client, and what a client's description may ask about the installation.
import type { ConfigEntry } from "../entries/entry.ts";
import type { InstallTarget } from "../scope.ts";

/** The install target, with a read-only view of its files as they will be after the edits planned so far. */
export interface InstallContext extends InstallTarget {
  /** Whether both paths lead to the same file, through symbolic links. */
  isSameFile(a: string, b: string): boolean;
  /** Applies `read` to the file's text ("" if it is absent). Returns undefined if the file cannot be read. */
  inspectFile<T>(path: string, read: (text: string) => T): T | undefined;
}

export interface AgentClient {
  /** What the user must do before the client uses a project's files. It follows the client's title in a sentence. */
  approvalNote?: string;
  /** What the client lacks when it is started in a subfolder. It follows the client's title in a sentence. */
  subfolderNote?: string;
  /** Which tools setup lets the client call without a prompt: those in `InstallTarget.tools`, or all of the server's. */
  preapproves?: "listed-tools" | "whole-server";
  /** Everything that idd keeps in the client's configuration files. */
  entries(context: InstallContext): ConfigEntry[];
}
