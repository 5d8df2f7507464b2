// One tool call: from its arguments to a result. Some clients show a model only the structured result and others
// only the text, so each holds all that it must know.
import type { CallToolResult } from "@modelcontextprotocol/server";
import { Failure, Refusal, toCommandError } from "../errors.ts";
import { overLimit } from "../limits.ts";
import { maskCredentials } from "../model/text/credentials.ts";
import { NOTE_RULE } from "../model/records/decision_text.ts";
import { isObject } from "../model/format/json.ts";
import { formatProblems, type Problem } from "../model/format/problems.ts";
import { isTool } from "../registry/catalog_types.ts";
import { runCommand } from "../registry/invoke.ts";
import type { Advice, CatalogEntry, Registry } from "../registry/types.ts";
import { asMeant, type Schema, withoutClientMembers } from "./arguments.ts";
import { acceptedSchema, inToolTerms, isListed, type PlaceMember, placeMembersOf } from "./tools.ts";
import type { Frontend } from "../registry/frontend.ts";

/** The folder and branch that a call named. */
export type Place = Partial<Record<PlaceMember, string>>;

export interface Call {
  registry: Registry;
  signal: AbortSignal;
  progress(text: string): void;
  /** Whether the client is one that shows its model only the structured result. */
  hidesText: boolean;
  /** Settles where and for whom the command runs. What it tells `note` goes into the result. */
  prepare(
    place: Place,
    note: (text: string) => void,
  ): Promise<Omit<Frontend, "registry" | "via" | "signal" | "progress">>;
}

const NOT_YET = "Not yet. The same call may succeed later.";

async function readArguments(registry: Registry, entry: CatalogEntry, args: object) {
  const schema = await acceptedSchema(registry, entry) as Schema;
  const isOutside = entry.inputSchema !== undefined;
  const input = asMeant(schema, withoutClientMembers(schema, args), isOutside) as Record<string, unknown>;
  const place: Place = {};
  for (const member of placeMembersOf(entry)) {
    const value = input[member] ?? "";
    delete input[member];
    if (typeof value !== "string") throw new Refusal(`${member} must be a string`, { code: "invalid-input" });
    place[member] = value || undefined;
  }
  const members = Object.keys(schema.properties ?? {});
  const refuse = (problems: readonly Problem[]) => {
    const hasUnknown = problems.some(({ path }) => path.length === 1 && !members.includes(`${path[0]}`));
    const hint = `This tool takes ${members.filter((member) => isListed(entry, member)).join(", ")}.`;
    return new Refusal(formatProblems(problems), {
      code: "invalid-input",
      hint: hasUnknown ? hint : undefined,
    });
  };
  return { place, input, refuse };
}

function resultOf(
  value: unknown,
  text: string,
  { next, omit = [] }: Advice,
  notes: string[],
): CallToolResult {
  // The text may already say what the advice says to a model that is not shown it.
  const advice = text.includes(NOTE_RULE) ? next?.replace(NOTE_RULE, "").trim() : next;
  const lines = [text, ...notes.map((note) => `Note: ${note}`), advice];
  const added = { ...next && { next }, ...notes.length > 0 && { notes } };
  const structuredContent = isObject(value)
    ? { ...added, ...Object.fromEntries(Object.entries(value).filter(([member]) => !omit.includes(member))) }
    : Object.keys(added).length > 0
    ? { ...added, result: value ?? null }
    : value ?? null;
  return {
    content: [{ type: "text", text: lines.filter(Boolean).join("\n") || "Done." }],
    structuredContent,
  };
}

/** The official client drops the connection at a message of 10 MiB. */
const RESULT_BYTES = 9 * 1024 * 1024;

function withinLimit(result: CallToolResult): CallToolResult {
  const text = JSON.stringify(result);
  // A character takes at most three bytes, so most results need no encoding.
  if (text.length * 3 <= RESULT_BYTES || new TextEncoder().encode(text).length <= RESULT_BYTES) return result;
  throw new Failure(`the result ${overLimit(RESULT_BYTES)}`, {
    code: "too-large",
    hint: "Ask for less, as with limit.",
  });
}

export async function callTool(entry: CatalogEntry, args: object, call: Call): Promise<CallToolResult> {
  const { registry, signal } = call;
  const notes = new Set<string>();
  const progress: Frontend["progress"] = (text, kind) => {
    call.progress(text);
    // A wait has ended by the time of the result, so the result leaves out the remark that announced it.
    if (kind !== "status") notes.add(inToolTerms(text, entry));
  };
  try {
    const command = await registry.load(entry.name);
    if (command === undefined || !isTool(command.definition)) {
      throw new Refusal(`${entry.name} is no longer a tool`);
    }
    const { place, input, refuse } = await readArguments(registry, entry, args);
    const frontend = {
      ...await call.prepare(place, progress),
      registry,
      signal,
      progress,
      via: "mcp" as const,
    };
    const { result, exitCode, render } = await runCommand(command, { input: () => input, refuse }, frontend);
    const { definition, guard = (work) => work() } = command;
    const advice = guard(() => definition.advise?.(result)) ?? { next: exitCode === 3 ? NOT_YET : undefined };
    const told = resultOf(result, render(), advice, [...notes]);
    // Programs rely on a list being a list, and on an outside plugin's result being its own.
    const mayAdd = call.hidesText || (isObject(result) && entry.inputSchema === undefined);
    return withinLimit({
      ...told,
      ...!mayAdd && { structuredContent: result ?? null },
      isError: exitCode === 1,
    });
  } catch (thrown) {
    const error = toCommandError(thrown);
    const { code, exitCode, hint = null } = error;
    const message = maskCredentials(error.message);
    const text = inToolTerms(hint === null ? message : `${message}\nhint: ${hint}`, entry);
    return { ...resultOf({ error: { code, message, hint } }, text, {}, [...notes]), isError: exitCode !== 3 };
  }
}
