// The contract between idd and a command, whoever wrote it.
import type * as v from "valibot";
import type { RunOptions } from "../host/mod.ts";
import type { Credential } from "../model/credentials.ts";
import type { Contributions, ContributionsWanted, Describe, Listing } from "../model/documents.ts";
import type { CollectionContent, CollectionRecord } from "../model/types.ts";
import type { CheckoutWrites } from "../storage/checkout.ts";
import type { CollectionChange } from "../service/collections.ts";
import type { Caller, Place } from "../service/project.ts";
import type { Publication } from "../service/publish.ts";
import type { Questionnaire } from "../service/questionnaire.ts";
import type { CatalogEntry, CommandData, Hook, ShippedNames } from "./catalog_types.ts";

export type { CatalogEntry, CommandData, Example, Parameter, ToolHints } from "./catalog_types.ts";

export type InputSchema = v.GenericSchema<Record<string, unknown>> & {
  entries: Record<string, v.GenericSchema>;
};

/** What an MCP result tells a model beyond the command's own result. */
export interface Advice {
  /** What to do next. */
  next?: string;
  /** Members of the result that would mislead it. */
  omit?: readonly string[];
}

export interface CommandDefinition<Schema extends InputSchema = InputSchema, Result = unknown>
  extends CommandData {
  /** An object schema. Each member is a flag (`sessionId` is `--session-id`) unless it is named below. */
  input: Schema;
  /** Members that are given by position. The last may be an array, and takes the rest. */
  positionals?: readonly (keyof Schema["entries"] & string)[];
  /** Flags that are not spelled like their members: `{ options: "option" }`. */
  flags?: Partial<Record<keyof Schema["entries"], string>>;
  /** The member that is read from standard input, or from `--file`. */
  stdin?: {
    member: keyof Schema["entries"] & string;
    /** JSON by default. */
    format?: "json" | "text";
    /** Standard input is left alone if one of these members is given. `always` reads only with `--file`.
     * `silent` makes the document optional: it is read if something is being sent. */
    unless?: readonly (keyof Schema["entries"] & string)[] | "always" | "silent";
    /** A second name for `--file`. */
    fileFlag?: string;
  };
  /** Returns what `--json` prints, and never prints. */
  run(input: v.InferOutput<Schema>, context: Context): Result | Promise<Result>;
  /** The result as text, without a final newline. */
  render(result: Result, input: v.InferOutput<Schema>): string;
  /** For MCP. Without it, a result that exits 3 says only "not yet". */
  advise?(result: Result): Advice | undefined;
}

export interface PluginDefinition {
  /** Also the name of its collection, `idd/<name>.json`, and of its settings. */
  name: string;
  /** How search and the viewer show a record of one of its collections. Undefined hides the record.
   * `questionOf` gives the latest version of a question in the same questionnaire. */
  describe?: Describe;
  /** Records that it keeps elsewhere, such as in the checkout, for search and the viewer. */
  listings?(context: Context): readonly Listing[] | Promise<readonly Listing[]>;
  /** Problems for `idd check`, each as `<file>: <problem>`. */
  check?(context: Context): readonly string[] | Promise<readonly string[]>;
}

export interface LoadedCommand {
  definition: CommandDefinition;
  plugin: string | undefined;
  /** For an outside command: runs `work`, and reports what it throws as a fault of the plugin. */
  guard?<T>(work: () => T): T;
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

/** A place to read text files. Relative paths start from `root`. */
export interface Files {
  readonly root: string;
  /** The absolute path. */
  resolve(path: string): string;
  /** A link is reported as one unless it is followed. Undefined when nothing is there. */
  kind(path: string, options?: { followLinks: boolean }): "file" | "folder" | "link" | "other" | undefined;
  /** Undefined when absent. Refuses anything but UTF-8, and more than `limit` bytes (1 MiB by default). */
  readText(path: string, limit?: number): string | undefined;
  /** Parsed like an input document. Undefined when absent. */
  readJson(path: string, limit?: number): unknown;
  /** Sorted names; none when the folder is absent. */
  list(path: string): string[];
}

/** The code checkout that the command runs in; outside a repository, the current folder. */
export interface Checkout extends Files {
  /** Runs `decide` alone among idd's runs, then writes all that it returns or nothing. No write leaves the checkout. */
  update(decide: () => CheckoutWrites | Promise<CheckoutWrites>): Promise<void>;
  /** The commit that is checked out, if there is one. */
  commit(): Promise<string | undefined>;
  /** The branch that is checked out, if there is one. */
  branch(): Promise<string | undefined>;
  /** The tops of the repository's other worktrees. */
  siblings(): string[];
  /** Files, folders or globs that were given from the current folder, as questions store theirs. */
  fromTop(paths: readonly string[]): string[];
}

export type Questions = Questionnaire;

export interface Collections {
  /** Gives a function that says whether a record was purged, so that an importer can skip it. */
  purged(): Promise<(record: { id: string }) => boolean>;
  /** The plugin's own collection, or another's by name. Uses no network. */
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

export interface Context extends Omit<Caller, "cwd" | "via">, Place {
  readonly via: "cli" | "mcp" | "viewer";
  /** The agent's session, from `IDD_SESSION` or the agent's own variable. */
  readonly session: string | undefined;
  /** Asks the person at the terminal for a line, or gives undefined at the end of input. Absent with no terminal. */
  readonly prompt: ((text: string) => Promise<string | undefined>) | undefined;
  /** All of standard input as text, for a command that takes `-` as a path. Only on the command line. */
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
  /** What all the plugins add to search, the viewer and what stands. */
  contributions(wanted?: ContributionsWanted): Promise<Contributions>;
  /** Whether there is a questionnaire here, for a command that can do without one. */
  hasProject(): Promise<boolean>;
  readonly questions: Questions;
  readonly collections: Collections;
  /** Any file, from the current folder. */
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
  /** Lowercase hexadecimal SHA-256 of a text's UTF-8. */
  sha256(text: string): string;
}

export interface Outcome<Result = unknown> {
  result: Result;
  exitCode: 0 | 1 | 3;
}
