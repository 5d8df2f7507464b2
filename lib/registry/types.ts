// The contract between idd and a command, whether it is built in or comes from a plugin: what a command's
// definition holds, and what the context that it runs with offers.
import type * as v from "valibot";
import type { RunOptions } from "../host/mod.ts";
import type { Credential } from "../model/text/credentials.ts";
import type { Contributions, ContributionsWanted, Describe, Listing } from "../model/records/documents.ts";
import type { CollectionContent, CollectionRecord } from "../model/records/types.ts";
import type { CheckoutWrites } from "../storage/checkout/update.ts";
import type { CollectionChange } from "../questions/collections.ts";
import type { Caller } from "../project/caller.ts";
import type { ProjectLocation } from "../project/project.ts";
import type { Publication } from "../sync/publish.ts";
import type { Questionnaire } from "../questions/questionnaire.ts";
import type { CatalogEntry, CommandData, PluginHook, ShippedNames } from "./catalog_types.ts";
import type { Access } from "../project/actor.ts";

export type { CatalogEntry, CommandData, Example, Parameter, ToolHints } from "./catalog_types.ts";

/** A valibot object schema. Its `entries` become the command's parameters. */
export type InputSchema = v.GenericSchema<Record<string, unknown>> & {
  entries: Record<string, v.GenericSchema>;
};

/** What an MCP result tells a model beyond the command's own result. */
export interface Advice {
  /** What the model should do next. */
  next?: string;
  /** Members of the result to leave out, because they would mislead the model. */
  omit?: readonly string[];
}

/** A whole command. Its parsing, help, completion and MCP tool are all derived from this. */
export interface CommandDefinition<Schema extends InputSchema = InputSchema, Result = unknown>
  extends CommandData {
  /** An object schema. Each member is a flag (`sessionId` is `--session-id`) unless it is named below. */
  input: Schema;
  /** Set on a built-in command that can record an answer, and so needs the permission `answer`. */
  recordsAnswers?: true;
  /** Members that are given by position. The last may be an array, and takes the rest. */
  positionals?: readonly (keyof Schema["entries"] & string)[];
  /** Flags that are not spelled like their members: `{ options: "option" }`. */
  flags?: Partial<Record<keyof Schema["entries"], string>>;
  /** The member that is read from standard input, or from `--file`. */
  stdin?: {
    member: keyof Schema["entries"] & string;
    /** How the document is read. The default is JSON. */
    format?: "json" | "text";
    /**
     * When standard input is not read. With a list of members, it is not read if one of them is given. With
     * `always`, the document comes only from `--file`. With `silent`, it is read only if something is being sent.
     */
    unless?: readonly (keyof Schema["entries"] & string)[] | "always" | "silent";
    /** A second name for `--file`. */
    fileFlag?: string;
  };
  /** Does the work, and returns the result that `--json` prints. It must not print anything itself. */
  run(input: v.InferOutput<Schema>, context: Context): Result | Promise<Result>;
  /** Returns the result as text, without a final newline. */
  render(result: Result, input: v.InferOutput<Schema>): string;
  /** Adds advice to the result of an MCP call. Without it, a result that exits 3 says only "not yet". */
  advise?(result: Result): Advice | undefined;
}

/** A plugin's name, and the hooks by which it adds to search, the viewer and `idd check`. */
export interface PluginDefinition {
  /** The plugin's name is also the name of its collection, `idd/<name>.json`, and of its settings. */
  name: string;
  /** How search and the viewer show a record of one of its collections. Undefined hides the record.
   * `questionOf` gives the latest version of a question in the same questionnaire. */
  describe?: Describe;
  /** Lists records that the plugin keeps elsewhere, such as in the checkout, for search and the viewer. */
  listings?(context: Context): readonly Listing[] | Promise<readonly Listing[]>;
  /** Returns problems for `idd check`, each as `<file>: <problem>`. */
  check?(context: Context): readonly string[] | Promise<readonly string[]>;
}

/** A command whose code has been loaded. `plugin` is undefined for a built-in command. */
export interface LoadedCommand {
  definition: CommandDefinition;
  plugin: string | undefined;
  /** Only an installed plugin's command has this. It runs `work`, and reports what it throws as a fault of the plugin. */
  guard?<T>(work: () => T): T;
}

/** Finds commands and plugins: those that ship with idd, and "outside" ones that the user has installed. */
export interface Registry {
  /** Loads one command's code, and no other's. */
  load(name: string): Promise<LoadedCommand | undefined>;
  /** Describes every command, without loading any. */
  catalog(): Promise<readonly CatalogEntry[]>;
  /** The plugins that add to search, the viewer or `check`. An outside one is loaded only if it has one of `hooks`. */
  plugins(hooks?: readonly PluginHook[]): Promise<readonly PluginDefinition[]>;
  shippedNames(): ShippedNames;
  /** What an outside plugin's default export receives. */
  api(): Promise<object>;
}

/** A place to read text files. Relative paths start from `root`. */
export interface Files {
  readonly root: string;
  /** Returns the absolute path. */
  resolve(path: string): string;
  /** Tells what is at a path, or returns undefined if nothing is. Links are not followed by default. */
  kind(path: string, options?: { followLinks: boolean }): "file" | "folder" | "link" | "other" | undefined;
  /** Returns undefined for a missing file. Refuses text that is not UTF-8, or is over `limit` bytes (1 MiB). */
  readText(path: string, limit?: number): string | undefined;
  /** Parses a file as strictly as an input document, or returns undefined if it is missing. */
  readJson(path: string, limit?: number): unknown;
  /** Returns the sorted names in a folder. A missing folder has none. */
  list(path: string): string[];
}

/** The code checkout that the command runs in; outside a repository, the current folder. */
export interface Checkout extends Files {
  /**
   * Runs `decide` under a lock that other idd processes respect, and then makes all the writes that it returns,
   * or none. A write outside the checkout is refused.
   */
  update(decide: () => CheckoutWrites | Promise<CheckoutWrites>): Promise<void>;
  /** The commit that is checked out, if there is one. */
  commit(): Promise<string | undefined>;
  /** The branch that is checked out, if there is one. */
  branch(): Promise<string | undefined>;
  /** Returns the top folders of the repository's other worktrees. */
  siblings(): string[];
  /** Makes files, folders or globs relative to the checkout's top folder, which is how questions store them. */
  fromTop(paths: readonly string[]): string[];
  /** Takes the result of `fromTop`, and tells the user of each path that matches nothing. */
  reportUnmatched(paths: readonly string[]): Promise<void>;
}

/** The methods of a questionnaire, each of which checks the caller's permission. */
export type Questions = Pick<Questionnaire, keyof Questionnaire>;

/**
 * A collection is a list of records that a plugin keeps beside the questions, and that is synced with them.
 */
export interface Collections {
  /** Returns a function that says whether a record was purged, so that an importer can skip it. */
  purged(): Promise<(record: { id: string }) => boolean>;
  /** Reads the plugin's own collection, or another by its name. This uses no network. */
  read<T extends { id: string } = CollectionRecord>(name?: string): Promise<CollectionContent<T>>;
  /**
   * Changes the plugin's own collection, commits and publishes. An `exclusive` change is decided on the remote's
   * tip, so of several racing clones one makes it and the others see it made; it fails when offline.
   * A plugin can have more collections, each with a `name` that starts with its own and a hyphen.
   */
  update<T extends { id: string } = CollectionRecord>(
    change: CollectionChange<T>,
    options?: { name?: string; exclusive?: boolean },
  ): Promise<Publication>;
}

export interface ProcessResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Everything that a running command can use. */
export interface Context extends Omit<Caller, "cwd" | "via">, Access, ProjectLocation {
  /** The way in by which the command was called. */
  readonly via: "cli" | "mcp" | "viewer";
  /** The agent's session, from `IDD_SESSION` or the agent's own variable. */
  readonly session: string | undefined;
  /** Asks for a line, and returns undefined at the end of input. It is absent if there is no terminal. */
  readonly prompt: ((text: string) => Promise<string | undefined>) | undefined;
  /** Reads all of standard input, for a command that takes `-` as a path. Only the command line offers it. */
  readonly readStdin: (() => string) | undefined;
  readonly registry: Registry;
  env(name: string): string | undefined;
  /** Ends with this exit code, though the result is still printed: 1 for a failed check, 3 for "not yet". */
  setExitCode(code: 1 | 3): void;
  /**
   * For servers: the result is printed at once, and the process ends when `work` does. `later` may give a second
   * result, which is printed as its text or, with `--json`, as a line of JSON.
   */
  keepRunning(work: Promise<unknown>, later?: Promise<{ result: unknown; text: string } | undefined>): void;
  /** Runs another command, here or in the project at `cwd`. Its failure is thrown. */
  invoke<Result = unknown>(
    name: string,
    input?: object,
    place?: { cwd?: string; branch?: string },
  ): Promise<Outcome<Result>>;
  /** Collects what all the plugins add to search, the viewer and the list of decisions. */
  contributions(wanted?: ContributionsWanted): Promise<Contributions>;
  /** Whether there is a questionnaire here, for a command that can do without one. */
  hasProject(): Promise<boolean>;
  readonly questions: Questions;
  readonly collections: Collections;
  /** Reads any file. Relative paths start from the current folder. */
  readonly files: Files;
  checkout(): Promise<Checkout>;
  /** Runs a program with no shell. It is ended when the command is interrupted, or by `signal`. */
  run(command: string, args: readonly string[], options?: RunOptions): Promise<ProcessResult>;
  /** The plugin's settings for this clone. They are never synced. */
  readonly settings: {
    read<T extends object>(): Partial<T>;
    update<T extends object>(change: (settings: Partial<T>) => Partial<T>): Promise<void>;
  };
  findCredentials(text: string): Credential[];
  /** Returns the SHA-256 of a text's UTF-8 bytes, in lowercase hexadecimal. */
  sha256(text: string): string;
}

/** What a command that did not throw gives its caller. Exit code 1 is a failed check, and 3 is "not yet". */
export interface Outcome<Result = unknown> {
  result: Result;
  exitCode: 0 | 1 | 3;
}
