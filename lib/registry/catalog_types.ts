// The plain data that describes a command: its name, summary, parameters and examples. The catalog lists this
// for every command, so that help, completion and the list of MCP tools need not load any command's code.

export interface Example {
  /** What the example does. */
  about: string;
  /** The arguments after the command's name. */
  argv: readonly string[];
  /** A document to give on standard input. */
  stdin?: unknown;
}

/** How a command's MCP tool differs from what its definition would give. */
export interface ToolHints {
  /** Replaces the command's summary and description. */
  description?: string;
  /** Replaces the descriptions of these input members. An empty string leaves a description out. */
  members?: Readonly<Record<string, string>>;
  /** Members that the schema leaves out, to keep it short. They are still accepted. */
  hidden?: readonly string[];
  /** Members that are listed without their inner structure, as the tool's results explain it. */
  opaque?: readonly string[];
  /** Members that the tool's schema lists as required. */
  required?: readonly string[];
  /** Members that need the agent's checkout, or true if the whole tool does. A team server leaves them out. */
  needsCheckout?: true | readonly string[];
  /** Clients assume that a tool that writes is destructive, and not idempotent, unless it says otherwise. */
  destructive?: boolean;
  idempotent?: boolean;
}

/** Whether agents are offered the command over MCP. Admin commands never are. */
export function isTool({ mcp, effect }: Pick<CommandData, "mcp" | "effect">): boolean {
  return Boolean(mcp) && effect !== "admin";
}

/** A tool's name cannot hold a space, so `decision add` becomes `decision_add`. */
export function toolName({ name }: Pick<CommandData, "name">): string {
  return name.replace(" ", "_");
}

/** The members of a command's definition that are data and not code. */
export interface CommandData {
  /** One word, or a group and a word: `plugin add`. A group is not itself a command. */
  name: string;
  /** One line, with no full stop. */
  summary: string;
  /** A longer explanation for `--help`, the reference and MCP. */
  description?: string;
  /** Where `idd --help` lists a built-in command. */
  section?: "agents" | "people" | "upkeep" | "team" | "plumbing";
  /** `write` changes records or files. `admin` changes settings or installs code, and is never offered over MCP. */
  effect: "read" | "write" | "admin";
  /** What must exist before `run` is called. */
  needs: "nothing" | "repository" | "project";
  /** Offer the command as an MCP tool. */
  mcp?: boolean | ToolHints;
  /** What `idd guide` tells agents of the command, after its name: "records a decision". */
  guide?: string;
  examples: readonly Example[];
}

/** One flag or positional argument of a command. */
export interface Parameter {
  /** The member of the command's input that receives the value. */
  member: string;
  /** The flag's name without dashes. A positional argument has none. */
  flag?: string;
  type: "string" | "number" | "boolean" | "json";
  required: boolean;
  repeatable: boolean;
  choices?: readonly string[];
  /** The kind of value, as help names it. Tab completes `path`, `dir`, `question` and `whole-question`. */
  takes?: string;
  /** The command whose result lists the ids that Tab offers. */
  idsFrom?: string;
  description?: string;
  default?: unknown;
}

/** A command as the catalog lists it. */
export interface CatalogEntry extends CommandData {
  /** The plugin that provides the command. A built-in command has none. */
  plugin?: string;
  /** The positional arguments in their order, and then the flags. */
  parameters: readonly Parameter[];
  /** The input member that is read from standard input or `--file`, if there is one. */
  stdin?: { member: string; description?: string; fileFlag?: string };
  /** An installed plugin's input as JSON Schema. It is saved at installation, so MCP can list it without running it. */
  inputSchema?: Record<string, unknown>;
}

/** The functions by which a plugin adds to search, the viewer and `idd check`. */
export type PluginHook = "describe" | "listings" | "check";

/** The names that idd's own commands and plugins use. A plugin that the user installs may not use them. */
export interface ShippedNames {
  /** The first word of every command. */
  words: ReadonlySet<string>;
  plugins: ReadonlySet<string>;
}
