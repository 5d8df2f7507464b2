// An entry is one thing that idd keeps in a client's configuration file, such as its MCP server or its hooks. Each
// kind of entry can add itself to a file's text and remove itself again, leaving the user's own content as it is.

/** Tells the user something about the file. The text follows the file's name in a sentence. */
export type Warn = (text: string) => void;

/** The texts that an entry receives have no byte order mark, and a file that does not exist is "". */
export interface ConfigEntry {
  /** The file's absolute path. */
  path: string;
  /** What it is. Setup's report prints this. */
  kind: "MCP server" | "hooks" | "permission" | "skill" | "instructions";
  /** Setup would not write this entry today, but an earlier run may have, so `--undo` looks for it. */
  isRemoveOnly?: boolean;
  /** The entry is only text for the model to read, and the agent works without it. */
  isOptional?: boolean;
  /** Adds the entry or brings it up to date. Throws `Unreadable` if the file cannot be edited safely. */
  add(text: string, warn: Warn): string;
  remove(text: string): string;
  /** Only for MCP servers: whether the file has a server named idd, whoever wrote it. */
  hasServer?(text: string): boolean;
}

/** The same entry, for a file that setup only cleans up. */
export function removeOnly(entry: ConfigEntry): ConfigEntry {
  return { ...entry, isRemoveOnly: true };
}
