// Builds the result of an MCP tool call. It has a text and a structured part. Some clients show a model only one and
// some only the other, so each holds all that the model must know.
import type { CallToolResult } from "@modelcontextprotocol/server";
import { Failure } from "../errors.ts";
import { overLimit } from "../limits.ts";
import { isObject } from "../model/format/json.ts";
import { NOTE_RULE } from "../model/records/decision_text.ts";
import type { Advice } from "../registry/types.ts";

/** The official client drops the connection at a message of 10 MiB. */
const MAX_RESULT_BYTES = 9 * 1024 * 1024;

function textPart(rendered: string, { next }: Advice, notes: readonly string[]): string {
  // A rendered answer already says how to read its note, so the advice need not repeat that.
  const advice = rendered.includes(NOTE_RULE) ? next?.replace(NOTE_RULE, "").trim() : next;
  const isRepeated = advice !== undefined && rendered.includes(advice);
  const lines = [rendered, ...notes.map((note) => `Note: ${note}`), isRepeated ? undefined : advice];
  return lines.filter(Boolean).join("\n") || "Done.";
}

/** Adds `next` and `notes` to the value. One that is not an object has no room for them, and becomes `result`. */
function structuredPart(value: unknown, { next, omit = [] }: Advice, notes: readonly string[]): unknown {
  const added: { next?: string; notes?: readonly string[] } = {};
  if (next) added.next = next;
  if (notes.length > 0) added.notes = notes;
  if (isObject(value)) {
    const kept = Object.entries(value).filter(([member]) => !omit.includes(member));
    return { ...added, ...Object.fromEntries(kept) };
  }
  const hasAdditions = Object.keys(added).length > 0;
  return hasAdditions ? { ...added, result: value ?? null } : value ?? null;
}

/** `value` is what `--json` would print, `rendered` is the same as text, and `notes` are the command's remarks. */
export function toolResult(
  value: unknown,
  rendered: string,
  advice: Advice,
  notes: readonly string[],
): CallToolResult {
  return {
    content: [{ type: "text", text: textPart(rendered, advice, notes) }],
    structuredContent: structuredPart(value, advice, notes),
  };
}

/** Throws if a client could not receive the result. */
export function refuseIfTooLarge(result: CallToolResult): void {
  const json = JSON.stringify(result);
  // A character takes at most three bytes, so most results need not be encoded to be measured.
  if (json.length * 3 <= MAX_RESULT_BYTES) return;
  if (new TextEncoder().encode(json).length <= MAX_RESULT_BYTES) return;
  throw new Failure(`the result ${overLimit(MAX_RESULT_BYTES)}`, {
    code: "too-large",
    hint: "Ask for less, for example with `limit`.",
  });
}
