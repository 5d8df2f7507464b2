// Runs one MCP tool call: reads its arguments, runs its command through the entry point, and words the result. Nothing
// here depends on the transport or on who calls. Whoever serves the tools decides that in `ToolCall.prepare`.
import type { CallToolResult } from "@modelcontextprotocol/server";
import { Failure, Refusal, toCommandError } from "../errors.ts";
import { isObject } from "../model/format/json.ts";
import { formatProblems, type Problem } from "../model/format/problems.ts";
import { maskCredentials } from "../model/text/credentials.ts";
import { isTool } from "../registry/catalog_types.ts";
import type { Frontend } from "../registry/frontend.ts";
import { type Completed, runCommand } from "../registry/invoke.ts";
import type { Advice, CatalogEntry, LoadedCommand, Registry } from "../registry/types.ts";
import { type JsonSchema, repairValue, withoutClientMembers } from "./arguments.ts";
import { refuseIfTooLarge, toolResult } from "./result.ts";
import {
  acceptedSchema,
  inToolTerms,
  isFromInstalledPlugin,
  isListed,
  type LocationMember,
  locationMembersOf,
} from "./tools.ts";

/** The folder and the branch that a call's arguments name, if they do. */
export type RequestedLocation = Partial<Record<LocationMember, string>>;

/** Who a call's command runs for, what they may do, and in which project. */
export type CallScope = Omit<Frontend, "registry" | "via" | "signal" | "progress">;

export interface ToolCall {
  registry: Registry;
  signal: AbortSignal;
  /** Sends the client a progress notification. */
  progress(text: string): void;
  /** Whether the client shows its model only the structured result. */
  hidesText: boolean;
  /**
   * Decides the call's scope, or refuses the call. What it passes to `addNote` goes into the result. It may remove
   * members from `input` that the scope stands for.
   */
  prepare(
    location: RequestedLocation,
    addNote: (text: string) => void,
    input: Record<string, unknown>,
  ): Promise<CallScope>;
  /** If given, this gets a bug's error, and the result does not show its details. */
  report?(bug: unknown): void;
}

const NOT_YET = "Not yet. The same call may succeed later.";

/** Separates a call's arguments into the command's input and the location that they name. */
function readArguments(
  entry: CatalogEntry,
  schema: JsonSchema,
  args: object,
): { input: Record<string, unknown>; location: RequestedLocation } {
  const ownArguments = withoutClientMembers(schema, args);
  const input = repairValue(schema, ownArguments, isFromInstalledPlugin(entry)) as Record<string, unknown>;
  const location: RequestedLocation = {};
  for (const member of locationMembersOf(entry)) {
    const value = input[member] ?? "";
    if (typeof value !== "string") throw new Refusal(`${member} must be a string`, { code: "invalid-input" });
    location[member] = value || undefined;
    delete input[member];
  }
  return { input, location };
}

/** Creates the refusal of invalid input. If the model made up a member, the hint lists the real ones. */
function refuseInput(entry: CatalogEntry, schema: JsonSchema, problems: readonly Problem[]): Refusal {
  const members = Object.keys(schema.properties ?? {});
  const hasUnknownMember = problems.some(({ path }) => path.length === 1 && !members.includes(`${path[0]}`));
  const listed = members.filter((member) => isListed(entry, member));
  const hint = hasUnknownMember ? `This tool takes ${listed.join(", ")}.` : undefined;
  return new Refusal(formatProblems(problems), { code: "invalid-input", hint });
}

function adviceFor({ definition, guard }: LoadedCommand, { result, exitCode }: Completed): Advice {
  const advise = () => definition.advise?.(result);
  const advice = guard === undefined ? advise() : guard(advise);
  return advice ?? { next: exitCode === 3 ? NOT_YET : undefined };
}

/** Exit code 3 means "not yet", which is no error to a model. */
function errorResult(entry: CatalogEntry, thrown: unknown, notes: readonly string[]): CallToolResult {
  const error = toCommandError(thrown);
  const { code, exitCode, hint = null } = error;
  const message = maskCredentials(error.message);
  const text = inToolTerms(hint === null ? message : `${message}\nhint: ${hint}`, entry);
  return { ...toolResult({ error: { code, message, hint } }, text, {}, notes), isError: exitCode !== 3 };
}

/** Runs the tool that `entry` describes. A failure is returned as a result, so that the model sees its cause. */
export async function callTool(entry: CatalogEntry, args: object, call: ToolCall): Promise<CallToolResult> {
  const { registry, signal } = call;
  const notes = new Set<string>();
  const progress: Frontend["progress"] = (text, kind) => {
    call.progress(text);
    // A wait has ended by the time of the result, so the result leaves out the remark that announced it.
    if (kind !== "status") notes.add(inToolTerms(text, entry));
  };
  try {
    // A plugin may have been replaced since the tools were listed.
    const command = await registry.load(entry.name);
    if (command === undefined || !isTool(command.definition)) {
      throw new Refusal(`${entry.name} is no longer a tool`);
    }
    const schema = await acceptedSchema(registry, entry) as JsonSchema;
    const { input, location } = readArguments(entry, schema, args);
    const scope = await call.prepare(location, progress, input);
    const completed = await runCommand(
      command,
      { input: () => input, refuse: (problems) => refuseInput(entry, schema, problems) },
      { ...scope, registry, signal, progress, via: "mcp" },
    );

    const advice = adviceFor(command, completed);
    const result = toolResult(completed.result, completed.render(), advice, [...notes]);
    // Programs rely on a list being a list, and on an installed plugin's result being its own. So advice and notes
    // are added to those only when the model would not see them in the text.
    const isOwnObject = isObject(completed.result) && !isFromInstalledPlugin(entry);
    if (!isOwnObject && !call.hidesText) result.structuredContent = completed.result ?? null;
    result.isError = completed.exitCode === 1;
    refuseIfTooLarge(result);
    return result;
  } catch (thrown) {
    if (call.report === undefined || toCommandError(thrown).code !== "bug") {
      return errorResult(entry, thrown, [...notes]);
    }
    call.report(thrown);
    return errorResult(entry, new Failure("the server met a bug", { code: "bug" }), []);
  }
}
