// Reads and extends the log of the phases' decisions under .jdi, the folder in which a project keeps its roadmap of
// phases. The log is append-only: a decision is replaced by a later entry that ends in "(supersedes <id>)".
//
// The layout has three generations. The first numbers its entries (D-7), and the others name them by date and
// phase (D-2026-01-31-saved-carts-2). The first two keep all entries in DECISIONS.md, and the third has a
// file for each.
import { type CheckoutWrites, type Files, IMPORT_BYTES, type Markdown, oneLine } from "../../../lib/api.ts";
import { appendLines, type MarkdownFiles } from "./markdown_text.ts";
import { generationOf, type Phase } from "./roadmap.ts";

const LOG_FILE = ".jdi/DECISIONS.md";
const LOG_FOLDER = ".jdi/decisions";

/** One entry of the log. */
export interface LoggedDecision {
  id: string;
  text: string;
  date?: string;
  /**
   * The phase's slug, or its position in the first generation. Absent for a decision of the whole project.
   */
  phase?: string;
}

/**
 * Matches the start of an entry such as `D-7 (2026-01-31, Phase 2):`, which may be a bullet, a heading or
 * bold. It captures the id, the details in parentheses, and the colon.
 */
const ENTRY_START =
  /^(?:[-*] |#{2,4} )?\*{0,2}(D-\d[\p{L}\p{N}_.-]{0,140}(?<=\d))\*{0,2}(?=[\s(:]|$)\s{0,4}(?:\(([^()]{0,200})\))?\*{0,2}(:\*{0,2})?/u;
/** Captures the date, the phase's slug and the sequence number. */
const DATED_ID = /^D-(\d{4}-\d\d-\d\d)-(.+)-(\d+)$/;

/** Takes the date and the phase from the id if it has them, and otherwise from the details in parentheses. */
function toLoggedDecision(id: string, details: string, text: string): LoggedDecision {
  const [, date, phase] = DATED_ID.exec(id) ?? [];
  return {
    id,
    text: oneLine(text),
    date: date ?? /\d{4}-\d\d-\d\d/.exec(details)?.[0],
    phase: phase ?? /phase ([^\s,]+)/i.exec(details)?.[1],
  };
}

/** Parses the text of a log. An entry runs from its id to the start of the next entry. */
export function parseDecisions(source: string, markdown: Markdown): LoggedDecision[] {
  const entries: { id: string; details: string; lines: string[] }[] = [];
  const seenIds = new Set<string>();
  let afterBlankLine = true;

  // A wrapped line or a bullet may begin with an id that it only cites, so not every id starts an entry.
  function startsEntry(line: string, id: string, hasColon: boolean): boolean {
    if (seenIds.has(id)) return hasColon && afterBlankLine && line.startsWith("D");
    return hasColon || afterBlankLine;
  }

  for (const { text, quoted } of markdown.linesOf(source)) {
    const match = quoted ? null : ENTRY_START.exec(text);
    const [start = "", id, details = "", colon] = match ?? [];
    if (id !== undefined && startsEntry(text, id, colon !== undefined)) {
      seenIds.add(id);
      entries.push({ id, details, lines: [text.slice(start.length)] });
    } else {
      entries.at(-1)?.lines.push(text);
    }
    afterBlankLine = text.trim() === "";
  }
  return entries.map(({ id, details, lines }) => toLoggedDecision(id, details, lines.join(" ")));
}

/** Pads an id's sequence number, so that -10 sorts after -9. */
function sortKeyOf({ id }: LoggedDecision): string {
  return id.replace(/-(\d+)$/, (_, number) => `-${number.padStart(9, "0")}`);
}

/** Reads every entry of the log, oldest first, including those that were replaced. */
export function readDecisions(files: MarkdownFiles): LoggedDecision[] {
  const read = (path: string) => files.readText(path, IMPORT_BYTES) ?? "";
  if (generationOf(files) !== 3) return parseDecisions(read(LOG_FILE), files.markdown);

  const names = files.list(LOG_FOLDER).filter((name) => name.endsWith(".md"));
  const singleEntries = names.filter((name) => name.startsWith("D-")).map((name) => {
    const id = name.slice(0, -".md".length);
    const source = read(`${LOG_FOLDER}/${name}`);
    const entry = parseDecisions(source, files.markdown).find((parsed) => parsed.id === id);
    return entry ?? toLoggedDecision(id, "", source);
  });
  singleEntries.sort((a, b) => sortKeyOf(a) < sortKeyOf(b) ? -1 : 1);
  // A LEGACY file holds the log from before the project moved to the third generation.
  const legacyNames = names.filter((name) => name.startsWith("LEGACY"));
  const legacyEntries = legacyNames.flatMap((name) =>
    parseDecisions(read(`${LOG_FOLDER}/${name}`), files.markdown)
  );
  return [...legacyEntries, ...singleEntries];
}

/** Matches the end of an entry that replaces another, and captures the other's id. */
export const SUPERSEDES_SUFFIX = / \(supersedes (D-\S+)\)$/;

/** The text of an entry that retires another without deciding anything new. */
export const RETIREMENT_TEXT = "The answer was taken back, and nothing is decided in its place.";

/** Returns the entries that no other entry has replaced. */
export function decisionsInForce(logged: readonly LoggedDecision[]): LoggedDecision[] {
  const superseded = new Set(logged.map(({ text }) => SUPERSEDES_SUFFIX.exec(text)?.[1]));
  return logged.filter(({ id }) => !superseded.has(id));
}

/** Whether the decision was made in this phase. */
export function belongsToPhase({ phase }: LoggedDecision, { slug, position }: Phase): boolean {
  return phase === slug || phase === String(position);
}

/**
 * Collects new entries for one phase, gives them ids in the project's scheme, and plans the
 * writes that add them.
 */
export class DecisionWriter {
  readonly #files: Files;
  readonly #phase: Phase;
  readonly #date: string;
  readonly #generation: number;
  readonly #lineById = new Map<string, string>();
  #lastNumber = 0;

  constructor(files: Files, logged: readonly LoggedDecision[], phase: Phase, date: string) {
    this.#files = files;
    this.#phase = phase;
    this.#date = date;
    this.#generation = generationOf(files);
    for (const { id } of logged) this.#lastNumber = Math.max(this.#lastNumber, this.#sequenceNumberOf(id));
  }

  /**
   * The first generation numbers all entries together, and the others number each phase's. Other
   * ids count as 0.
   */
  #sequenceNumberOf(id: string): number {
    if (this.#generation === 1) return Number(/^D-(\d+)$/.exec(id)?.[1] ?? 0);
    const [, , slug, sequence] = DATED_ID.exec(id) ?? [];
    return slug === this.#phase.slug ? Number(sequence) : 0;
  }

  /** Adds an entry under the next id. Nothing is written until the caller applies `writes()`. */
  add(text: string): LoggedDecision {
    const { slug, position } = this.#phase;
    const isNumbered = this.#generation === 1;
    this.#lastNumber++;
    const id = isNumbered ? `D-${this.#lastNumber}` : `D-${this.#date}-${slug}-${this.#lastNumber}`;
    const details = isNumbered ? `${this.#date}, Phase ${position}` : `${this.#date}, phase ${slug}`;
    this.#lineById.set(id, `${id} (${details}): ${text}`);
    return toLoggedDecision(id, details, text);
  }

  writes(): CheckoutWrites {
    if (this.#lineById.size === 0) return {};
    if (this.#generation === 3) {
      return Object.fromEntries(
        [...this.#lineById].map(([id, line]) => [`${LOG_FOLDER}/${id}.md`, `${line}\n`]),
      );
    }
    const source = this.#files.readText(LOG_FILE, IMPORT_BYTES) ?? "";
    const paragraphs = [...source === "" ? ["# Decisions"] : [], ...this.#lineById.values()];
    const withBlankLinesBetween = paragraphs.flatMap((text) => ["", text]).slice(1);
    return { [LOG_FILE]: appendLines(source, withBlankLinesBetween, { afterBlankLine: true }) };
  }
}
