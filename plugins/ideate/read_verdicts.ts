// Reads recorded verdicts back from their Markdown files, which another tool may have written
// or a person edited.
//
// A file has a section for the idea, one for each stage ("leg") of its test, and one for rejected
// alternatives. Leg 1 is a table of claims, leg 2 a table of existing records that bear on the idea ("grill
// hits"), and leg 3 a list of attempts to kill the idea.
import {
  CommandError,
  type Context,
  IMPORT_BYTES,
  loadMarkdown,
  type Markdown,
  type MarkdownLine,
  oneLine,
} from "../../lib/api.ts";
import { type VerdictFile, verdictFilesInAllWorktrees } from "./verdict_files.ts";

/** What a verdict's file says. The numbers count the entries of each section. */
export interface VerdictSummary {
  /** Null if the file states none. */
  verdict: string | null;
  idea: string;
  claims: number;
  grill_hits: number;
  kill_attempts: number;
  rejected_alternatives: number;
  /** The findings as plain paragraphs, without the idea itself or the sentences that every record has. */
  text: string;
}

interface Section {
  lines: string[];
  /** The cells of each table row, without the header row. */
  rows: string[][];
  /** The list items. Each includes its wrapped lines and any text between it and the next item. */
  items: string[];
}

const emptySection = (): Section => ({ lines: [], rows: [], items: [] });

function addLine({ lines, rows, items }: Section, { text, item, cells, isHeader }: MarkdownLine): void {
  lines.push(text.trimEnd());
  // Markdown reads a sentence directly under a table as another row, so a row must have a bar.
  if (cells && !isHeader && text.includes("|")) rows.push(cells.map((cell) => cell.replaceAll("\\\\", "\\")));
  if (item !== undefined) items.push(item.trimEnd());
  else if (items.length > 0 && text.trim() !== "") items[items.length - 1] += ` ${text.trim()}`;
}

/**
 * Splits a file at its `##` headings. A section's name is its heading in lower case, up to any dash or colon.
 * The text before the first heading has the name "".
 */
function splitIntoSections(lines: Iterable<MarkdownLine>): Map<string, Section> {
  let section = emptySection();
  const sections = new Map([["", section]]);
  for (const line of lines) {
    if (line.heading?.level === 2) {
      const name = line.heading.title.toLowerCase().split(/ ?[—–:-]/, 1)[0]!;
      section = sections.get(name) ?? emptySection();
      sections.set(name, section);
    } else if (!line.isUnderline) {
      addLine(section, line);
    }
  }
  return sections;
}

/** The names of the sections that idd writes. */
const STANDARD_SECTION = /^(?:|the idea|leg [123]|rejected alternatives|what follows)$/;
/** The backslashes that idd writes inside a text to keep it from becoming a link, HTML or code. */
const ESCAPE = /\\(?=[(<`])/g;

/** The backslash that keeps the start of a paragraph from becoming a heading or a list item. */
const LEADING_ESCAPE = /^(\d*)\\(?=[^\w\s]|_)/;
const VERDICT_LINE = /^\*\*Verdict:[\s*]{0,8}([a-z]+)/im;

function describeClaim([claim, source, status = ""]: string[]): string {
  return `${status} — ${claim}${source ? ` (${source})` : ""}`;
}

function describeHit([record, relation = "", note = ""]: string[]): string {
  const hasNote = note !== "—" && note !== "";
  return `${relation} by ${record}${hasNote ? ` — ${note}` : ""}`;
}

/** Summarises the text of a verdict's file. Sections that are missing count as empty. */
export function summarizeVerdict(source: string, markdown: Markdown): VerdictSummary {
  const sections = splitIntoSections(markdown.linesOf(source));
  const section = (name: string) => sections.get(name) ?? emptySection();
  const opening = section("").lines.join("\n");
  const escapedIdea = oneLine(section("the idea").lines.join(" "));
  const idea = escapedIdea.replace(LEADING_ESCAPE, "$1").replace(ESCAPE, "");
  const claims = section("leg 1").rows;
  const hits = section("leg 2").rows;
  const attempts = section("leg 3").items;
  const alternatives = section("rejected alternatives").items;
  const addedSections = [...sections].filter(([name]) => !STANDARD_SECTION.test(name));

  const isFatal = (attempt: string) => attempt.startsWith("**fatal");
  const paragraphs = [
    // A file with no section for the idea may say everything in its opening.
    ...idea === "" ? [opening] : [],
    // Fatal attempts come first, because a reader of a killed idea wants to know what killed it.
    ...attempts.filter(isFatal),
    ...attempts.filter((attempt) => !isFatal(attempt)),
    ...claims.map(describeClaim),
    ...hits.map(describeHit),
    ...alternatives.map((alternative) => `rejected — ${alternative}`),
    ...addedSections.map(([, { lines }]) => lines.join("\n")),
  ];
  return {
    verdict: VERDICT_LINE.exec(opening)?.[1]?.toLowerCase() ?? null,
    idea,
    claims: claims.length,
    grill_hits: hits.length,
    kill_attempts: attempts.length,
    rejected_alternatives: alternatives.length,
    text: paragraphs.join("\n\n").replaceAll("**", "").replace(ESCAPE, ""),
  };
}

/** A verdict's file with its summary and, as `source`, its whole text. */
export type RecordedVerdict = VerdictFile & VerdictSummary & { source: string };

/**
 * Reads every verdict, oldest first. A file that cannot be read is skipped with a warning.
 * Links are not followed.
 */
export async function readVerdicts(context: Context): Promise<RecordedVerdict[]> {
  const checkout = await context.checkout();
  const files = verdictFilesInAllWorktrees(checkout).filter(({ path }) => checkout.kind(path) === "file");
  if (files.length === 0) return [];
  const markdown = await loadMarkdown();
  return files.flatMap((file) => {
    try {
      const source = checkout.readText(file.path, IMPORT_BYTES) ?? "";
      return [{ ...file, ...summarizeVerdict(source, markdown), source }];
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      context.progress(`left out: ${error.message}`);
      return [];
    }
  });
}
