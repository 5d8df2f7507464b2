// Reads what a person answered in a client's dialog. Clients report picked options and typed text in the same form,
// so an option counts as picked only where the answer can be read in no other way.
import { withoutX, X_OPTION } from "../../model/records/options.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import type { Verdict } from "../../model/records/types.ts";

const SEPARATOR = ", ";

/** The answer to one question, as a client reports it. */
export interface TerminalAnswer {
  /** The label of each picked option, and any text that was typed in place of one. Empty if it was skipped. */
  items: readonly string[];
  note?: string;
}

/** Writes several items on one line as Claude Code does: an item that holds the separator or a quote is JSON-quoted. */
export function joinQuoted(items: readonly string[]): string {
  return items.map((item) => /, |"/.test(item) ? JSON.stringify(item) : item).join(SEPARATOR);
}

function unquote(item: string): string {
  try {
    return item.startsWith('"') ? JSON.parse(item) : item;
  } catch {
    return item;
  }
}

/** Reverses `joinQuoted`, for picked labels followed by at most one typed text. Any other line is typed text. */
export function splitQuoted(line: string, labels: readonly string[]): string[] {
  const quotedOrBareItem = /("(?:[^"\\]|\\.)*"|.+?)(?:, |$)/gs;
  const items = Array.from(line.matchAll(quotedOrBareItem), (match) => unquote(match[1]!));
  const isWellFormed = joinQuoted(items) === line &&
    items.slice(0, -1).every((item) => labels.includes(item));
  return isWellFormed ? items : [line];
}

/** The ways, up to two, in which the line is some of the labels in their order. */
function readingsOf(line: string, labels: readonly string[]): string[][] {
  const readings: string[][] = [];
  for (const [index, label] of labels.entries()) {
    if (line === label) readings.push([label]);
    if (line.startsWith(label + SEPARATOR)) {
      const rest = line.slice(label.length + SEPARATOR.length);
      for (const reading of readingsOf(rest, labels.slice(index + 1))) readings.push([label, ...reading]);
    }
    if (readings.length > 1) break;
  }
  return readings;
}

/**
 * Splits a line whose items were joined without quotes. There, "Redis, never again" could be typed text as well as a
 * pick of Redis with a remark. So the line stays whole unless it consists of labels alone, in exactly one way.
 */
export function splitUnquoted(line: string, labels: readonly string[]): string[] {
  const readings = readingsOf(line, labels);
  return readings.length === 1 ? readings[0]! : [line];
}

/** Returns undefined if the question was skipped, or if the answer does not say which option was picked. */
export function toVerdict(
  question: Pick<QuestionReport, "kind" | "options">,
  answer: TerminalAnswer,
): Verdict | undefined {
  const options = withoutX(question.options);
  const isLabel = (item: string) => options.some(({ text }) => text === item);
  const typed = answer.items.filter((item) => !isLabel(item)).join(SEPARATOR).trim();
  const note = answer.note?.trim() ?? "";
  if (question.kind === "text") return typed === "" ? undefined : { choice: "", value: typed, note };

  const picked = options.filter(({ text }) => answer.items.includes(text));
  const hasSharedLabel = new Set(picked.map(({ text }) => text)).size < picked.length;
  if (hasSharedLabel || (picked.length > 1 && question.kind !== "many")) return undefined;
  const wholeNote = [typed, note].filter(Boolean).join("\n");
  if (picked.length > 0) return { choice: picked.map(({ key }) => key).join(","), note: wholeNote };
  return wholeNote === "" ? undefined : { choice: X_OPTION.key, note: wholeNote };
}
