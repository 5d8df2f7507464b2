// What idd knows of a command without running it, and how it finds one.
import type { CommandData, CommandDefinition, PluginDefinition } from "./types.ts";

export interface Parameter {
  member: string;
  /** Absent on a positional. */
  flag?: string;
  type: "string" | "number" | "boolean" | "json";
  required: boolean;
  repeatable: boolean;
  choices?: readonly string[];
  /** What the value is: a word for help. Completion knows `path`, `dir`, `question` and `whole-question`. */
  takes?: string;
  description?: string;
  default?: unknown;
}

/** All that help and completion need, so that they load no command. */
export interface CatalogEntry extends CommandData {
  plugin?: string;
  /** Positionals first, in their order. */
  parameters: readonly Parameter[];
  stdin?: { member: string; description?: string; fileFlag?: string };
  /** An outside command's input as JSON Schema, kept when it was installed, so that MCP lists it with none of its code run. */
  inputSchema?: Record<string, unknown>;
}

export interface LoadedCommand {
  definition: CommandDefinition;
  plugin: string | undefined;
}

export type Hook = "describe" | "listings" | "check";

/** The names that idd's own commands and plugins use, which no outside plugin may. */
export interface ShippedNames {
  /** Commands and groups of commands. */
  words: ReadonlySet<string>;
  plugins: ReadonlySet<string>;
}

export interface Registry {
  /** Loads one command's code, and no other's. */
  load(name: string): Promise<LoadedCommand | undefined>;
  catalog(): Promise<readonly CatalogEntry[]>;
  /** The plugins that add to search, the viewer or `check`. An outside one is loaded only if it has one of `hooks`. */
  plugins(hooks?: readonly Hook[]): Promise<readonly PluginDefinition[]>;
  shippedNames(): ShippedNames;
  /** What an outside plugin's default export receives. */
  api(): Promise<object>;
}
