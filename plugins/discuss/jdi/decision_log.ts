// The project's locked decisions and todos: read in every layout, and only ever added to.
import { type CheckoutWrites, type Files, IMPORT_BYTES, type Markdown, oneLine } from "../../../lib/api.ts";
import { appended, inline, type MarkdownFiles } from "./text.ts";
import { generationOf, type Phase } from "./roadmap.ts";

const LOG = ".jdi/DECISIONS.md";
const FOLDER = ".jdi/decisions";

export interface LoggedDecision {
  id: string;
  text: string;
  date?: string;
  /** A slug, or in the first generation a position. */
  phase?: string;
}

const ENTRY =
  /^(?:[-*] |#{2,4} )?\*{0,2}(D-\d[\p{L}\p{N}_.-]{0,140}(?<=\d))\*{0,2}(?=[\s(:]|$)\s{0,4}(?:\(([^()]{0,200})\))?\*{0,2}(:\*{0,2})?/u;
const DATED_ID = /^D-(\d{4}-\d\d-\d\d)-(.+)-(\d+)$/;

function described(id: string, details: string, text: string): LoggedDecision {
  const [, date, phase] = DATED_ID.exec(id) ?? [];
  return {
    id,
    text: oneLine(text),
    date: date ?? /\d{4}-\d\d-\d\d/.exec(details)?.[0],
    phase: phase ?? /phase ([^\s,]+)/i.exec(details)?.[1],
  };
}

export function parseDecisions(source: string, markdown: Markdown): LoggedDecision[] {
  const entries: { id: string; details: string; lines: string[] }[] = [];
  const seen = new Set<string>();
  let afterBlank = true;
  for (const { text, quoted } of markdown.linesOf(source)) {
    const [start, id, details = "", colon] = quoted ? [] : ENTRY.exec(text) ?? [];
    // A wrapped line or a bullet may begin with an id that it only cites.
    if (
      id !== undefined && (colon || afterBlank) && (!seen.has(id) || (colon && afterBlank && text[0] === "D"))
    ) {
      seen.add(id);
      entries.push({ id, details, lines: [text.slice(start!.length)] });
    } else entries.at(-1)?.lines.push(text);
    afterBlank = text.trim() === "";
  }
  return entries.map(({ id, details, lines }) => described(id, details, lines.join(" ")));
}

export function readDecisions(files: MarkdownFiles): LoggedDecision[] {
  const read = (path: string) => files.readText(path, IMPORT_BYTES) ?? "";
  if (generationOf(files) !== 3) return parseDecisions(read(LOG), files.markdown);
  const names = files.list(FOLDER).filter((name) => name.endsWith(".md"));
  const own = names.filter((name) => name.startsWith("D-")).map((name) => {
    const id = name.slice(0, -3);
    const source = read(`${FOLDER}/${name}`);
    return parseDecisions(source, files.markdown).find((entry) => entry.id === id) ??
      described(id, "", source);
  });
  return [
    ...names.filter((name) => name.startsWith("LEGACY")).flatMap((name) =>
      parseDecisions(read(`${FOLDER}/${name}`), files.markdown)
    ),
    ...own.sort((a, b) => sequenceKey(a.id) < sequenceKey(b.id) ? -1 : 1),
  ];
}

const sequenceKey = (id: string): string =>
  id.replace(/-(\d+)$/, (_, number) => `-${number.padStart(9, "0")}`);

/** The end of a decision that takes the place of another. */
export const SUPERSEDES = / \(supersedes (D-\S+)\)$/;

/** The text of a decision that only cancels another. */
export const TAKEN_BACK = "The answer was taken back, and nothing is decided in its place.";

export function standingOf(logged: readonly LoggedDecision[]): LoggedDecision[] {
  const superseded = new Set(logged.map(({ text }) => SUPERSEDES.exec(text)?.[1]));
  return logged.filter(({ id }) => !superseded.has(id));
}

export function isOfPhase({ phase }: LoggedDecision, { slug, position }: Phase): boolean {
  return phase === slug || phase === String(position);
}

/** Gives ids in the project's scheme, and the writes that record them. */
export class DecisionWriter {
  readonly #files: Files;
  readonly #phase: Phase;
  readonly #date: string;
  readonly #generation: number;
  readonly #added = new Map<string, string>();
  #last = 0;

  constructor(files: Files, logged: readonly LoggedDecision[], phase: Phase, date: string) {
    this.#files = files;
    this.#phase = phase;
    this.#date = date;
    this.#generation = generationOf(files);
    for (const { id } of logged) {
      const [, , slug, sequence] = DATED_ID.exec(id) ?? [];
      const number = this.#generation === 1 ? /^D-(\d+)$/.exec(id)?.[1] : slug === phase.slug ? sequence : 0;
      this.#last = Math.max(this.#last, Number(number ?? 0));
    }
  }

  add(text: string): LoggedDecision {
    const { slug, position } = this.#phase;
    const isFirst = this.#generation === 1;
    const id = `D-${isFirst ? "" : `${this.#date}-${slug}-`}${++this.#last}`;
    const details = `${this.#date}, ${isFirst ? `Phase ${position}` : `phase ${slug}`}`;
    this.#added.set(id, `${id} (${details}): ${text}`);
    return described(id, details, text);
  }

  writes(): CheckoutWrites {
    if (this.#generation === 3 || this.#added.size === 0) {
      return Object.fromEntries([...this.#added].map(([id, line]) => [`${FOLDER}/${id}.md`, `${line}\n`]));
    }
    const source = this.#files.readText(LOG, IMPORT_BYTES) ?? "";
    const paragraphs = [...source === "" ? ["# Decisions"] : [], ...this.#added.values()];
    return { [LOG]: appended(source, paragraphs.flatMap((text) => ["", text]).slice(1), true) };
  }
}

/** Adds those that the project does not have yet, ticked or not. */
export function todoWrites(
  files: Files,
  { slug }: Phase,
  date: string,
  todos: readonly string[],
): CheckoutWrites {
  const isSplit = generationOf(files) === 3;
  const path = isSplit ? `.jdi/todos/${date}-${slug}.md` : ".jdi/todos.md";
  const earlier = isSplit
    ? files.list(".jdi/todos").filter((name) => name.endsWith(`-${slug}.md`)).map((name) =>
      `.jdi/todos/${name}`
    )
    : [path];
  const read = (path: string) => files.readText(path, IMPORT_BYTES) ?? "";
  const known = new Set(
    earlier.flatMap((path) => read(path).split("\n")).map((line) => line.slice(6).trim()),
  );
  const lines = [...new Set(todos.map((todo) => `(phase ${slug}) ${inline(todo)}`))]
    .filter((todo) => !known.has(todo)).map((todo) => `- [ ] ${todo}`);
  if (lines.length === 0) return {};
  const source = read(path);
  return { [path]: appended(source, source === "" && !isSplit ? ["# Todos", "", ...lines] : lines, false) };
}
