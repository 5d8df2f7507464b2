// Parses the Definition of Done (DoD) of a CONTEXT.md or PROJECT.md: the items that must be true when a phase
// is finished. People edit these files by hand, so the parser accepts many variants of this form:
//
// ```
// ## Definition of Done
// ### Auto-verifiable
// - [ ] Carts survive a restart
//       **Verify:** `npm test`
// ```
import { type Markdown, type MarkdownLine, oneLine, Refusal } from "../../../lib/api.ts";
import { type Check, HUMAN_CONFIRMATION, parseVerifyLine } from "./verify_line.ts";

/** Who checks an item: a command, a person, or the review of the pull request. */
export type ItemKind = "auto" | "manual" | "deferred";

/** One item of a DoD. */
export interface DodItem extends Check {
  kind: ItemKind;
  text: string;
  /** The number of the line on which the item starts. */
  line: number;
  /** What a person looks at to confirm the item. */
  evidence?: string;
}

/**
 * A labelled line under a bullet, such as `**Verify:** …`. `value` has an entry for each line
 * that it wraps onto.
 */
interface Field {
  label: string;
  value: string[];
}

/** A bullet with the lines that belong to it, before it is known to be an item. */
interface Bullet {
  /** The kind that its subheading gives it. Undefined before the section's first subheading. */
  kind: ItemKind | undefined;
  line: number;
  indent: number;
  checkbox: boolean;
  text: string[];
  fields: Field[];
}

const DOD_HEADING = /^[\W\d_]{0,8}definition of done/i;
/** Captures the indentation, and the checkbox if there is one. */
const BULLET_MARKER = /^(\s*)(?:[-*+]|\d{1,9}[.)])\s+(\[[ xX]?\](?:\s+|$))?/;
const BOLD_FIELD = /^(?:[-*+]\s+)?(?:\*\*|__)([^*:]{1,40})(?::(?:\*\*|__)|(?:\*\*|__) ?:)/;
const PLAIN_FIELD = /^(?:[-*+]\s+)?(verify|evidence|source) ?:/i;
const KNOWN_LABEL = /^(?:verify|evidence$|source$)/;
/** Matches the text of a bullet that only says that there are no items, such as "_(none)_". */
const PLACEHOLDER = /^[_*]{0,2}(?:\(none\b|\(.*\)[_*.]{0,3}$|(?:none|n\/a|nenhum|nessuno)[_*.]{0,3}$|$)/is;

const HORIZONTAL_RULE = /^(?:[-*_] ?){3,80}$/;

function kindUnderHeading(title: string): ItemKind {
  if (/^\W{0,8}auto/i.test(title)) return "auto";
  if (/manual/i.test(title)) return "manual";
  if (/defer/i.test(title)) return "deferred";
  return "auto";
}

function parseField(text: string): Field | undefined {
  const match = BOLD_FIELD.exec(text) ?? PLAIN_FIELD.exec(text);
  if (!match) return undefined;
  return { label: match[1]!.trim().toLowerCase(), value: [text.slice(match[0].length).trim()] };
}

/** Only the first line of a Verify field can give the command. The others may add a remark. */
function parseVerifyField({ value }: Field): Check {
  const [firstLine, ...wrappedLines] = value.filter((text) => text !== "");
  const first = parseVerifyLine(firstLine ?? "");
  if (wrappedLines.length === 0) return first;
  const whole = parseVerifyLine(`${firstLine} ${wrappedLines.join(" ")}`);
  if (first.command === undefined) return first;
  if (whole.command === first.command) return whole;
  // The wrapped text may be the rest of the command or a second command, so it is not safe to run either.
  return { remark: whole.remark, problem: whole.problem ?? "its Verify goes on over several lines" };
}

function checkOf({ fields }: Bullet): Check {
  const verifyFields = fields.filter(({ label }) => label === "verify");
  if (verifyFields.length > 1) return { problem: "it has more than one Verify line" };
  if (verifyFields.length === 1) return parseVerifyField(verifyFields[0]!);
  // A label such as "Verify (evidence)" records what someone saw, and is not a command.
  const isRecord = fields.some(({ label }) => label.startsWith("verify"));
  return { problem: isRecord ? "its Verify is a record of evidence, never run" : "it has no Verify line" };
}

/** An item whose Verify line asks for a person is manual under any heading, unless it is deferred. */
function kindOf(bullet: Bullet, check: Check): ItemKind {
  if (bullet.kind === "deferred") return "deferred";
  if (oneLine(check.remark ?? "").toLowerCase().includes(HUMAN_CONFIRMATION)) return "manual";
  return bullet.kind ?? "auto";
}

function toItem(bullet: Bullet): DodItem {
  const check = checkOf(bullet);
  const evidence = bullet.fields.find(({ label }) => label.includes("evidence"))?.value.join(" ");
  return {
    kind: kindOf(bullet, check),
    text: oneLine(bullet.text.join(" ")),
    line: bullet.line,
    evidence,
    ...check,
  };
}

/** Reads the lines of one DoD section, and groups them into bullets. */
class SectionParser {
  readonly #bullets: Bullet[] = [];
  /** The kind that the latest subheading announced. */
  #kind: ItemKind | undefined;
  /** The bullet that the next line may continue. */
  #current: Bullet | undefined;
  #afterBlankLine = false;
  /** The latest minor heading or line that belongs to no bullet. It can serve as the text of an item. */
  #looseLine: MarkdownLine | undefined;

  read(line: MarkdownLine): void {
    const trimmed = line.text.trim();
    const afterBlankLine = this.#afterBlankLine;
    this.#afterBlankLine = trimmed === "";
    if (trimmed === "" || HORIZONTAL_RULE.test(trimmed)) return;
    if (line.heading) this.#readHeading(line);
    else this.#readText(line, afterBlankLine);
  }

  #readHeading(line: MarkdownLine): void {
    const { level, title } = line.heading!;
    if (level === 3 || /^auto|manual|defer/i.test(title)) this.#kind = kindUnderHeading(title);
    this.#current = undefined;
    if (level > 3) this.#looseLine = { ...line, text: title };
  }

  #readText(line: MarkdownLine, afterBlankLine: boolean): void {
    const current = this.#current;
    const trimmed = line.text.trim();
    const field = parseField(trimmed);
    if (current && field && KNOWN_LABEL.test(field.label)) {
      current.fields.push(field);
      return;
    }
    if (this.#tryStartBullet(line)) return;

    const isNewParagraph = afterBlankLine && !/^\s/.test(line.text);
    if (current === undefined && field?.label === "verify" && this.#kind !== undefined) {
      // A Verify line with no bullet belongs to the paragraph or the minor heading above it.
      this.#start(this.#looseLine ?? line).fields.push(field);
    } else if (current === undefined || isNewParagraph) {
      this.#current = undefined;
      this.#looseLine = line;
    } else if (field && current.fields.length > 0) {
      current.fields.push(field);
    } else {
      const wrappedText = current.fields.at(-1)?.value ?? current.text;
      wrappedText.push(trimmed);
    }
  }

  /** Starts a new bullet if the line is one, and is not just a part of the current bullet. */
  #tryStartBullet(line: MarkdownLine): boolean {
    const marker = BULLET_MARKER.exec(line.text);
    if (!marker) return false;
    const indent = marker[1]!.replaceAll("\t", "    ").length;
    const checkbox = marker[2] !== undefined;
    const current = this.#current;
    if (current !== undefined && indent > current.indent) {
      // A nested checkbox is its own item if it is barely indented, or if the item above
      // already has its fields.
      const isOwnItem = checkbox && (indent <= 3 || current.fields.length > 0);
      if (!isOwnItem) return false;
    }
    this.#start({ ...line, text: line.text.slice(marker[0].length) }, indent, checkbox);
    return true;
  }

  #start({ text, number }: MarkdownLine, indent = 0, checkbox = false): Bullet {
    this.#current = { kind: this.#kind, line: number, indent, checkbox, text: [text], fields: [] };
    this.#bullets.push(this.#current);
    return this.#current;
  }

  /** A plain bullet counts as an item too, so that no requirement goes unchecked. */
  #isItem({ checkbox, fields, kind, text }: Bullet): boolean {
    if (checkbox || fields.length > 0) return true;
    const isPreface = kind === undefined && this.#kind !== undefined;
    return !isPreface && !PLACEHOLDER.test(text.join(" ").trim());
  }

  /** Returns the section's items. Call it after the last line has been read. */
  items(): DodItem[] {
    // A section with only paragraphs or a table still requires something, so it must not look empty.
    if (this.#bullets.length === 0 && this.#looseLine) this.#start(this.#looseLine);
    return this.#bullets.filter((bullet) => this.#isItem(bullet)).map(toItem);
  }
}

/**
 * Returns the items of the file's DoD sections, or undefined if it has none. `name` is the
 * file's name for messages.
 */
export function parseDod(source: string, name: string, markdown: Markdown): DodItem[] | undefined {
  const sections: SectionParser[] = [];
  let section: SectionParser | undefined;
  for (const line of markdown.linesOf(source)) {
    if (line.unclosed && (section !== undefined || sections.length === 0)) {
      throw new Refusal(
        `${name}:${line.number}: this code fence or comment is never closed, so it hides the rest of the file`,
        { code: "unreadable" },
      );
    }
    if (line.heading && line.heading.level <= 2) {
      section = DOD_HEADING.test(line.heading.title) ? new SectionParser() : undefined;
      if (section) sections.push(section);
    } else if (!line.quoted && !line.isUnderline) section?.read(line);
  }
  return sections.length === 0 ? undefined : sections.flatMap((section) => section.items());
}
