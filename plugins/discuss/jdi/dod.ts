// Reads the Definition of Done of a CONTEXT.md or PROJECT.md as people write it, in one pass.
import { type Markdown, type MarkdownLine, oneLine, Refusal } from "../../../lib/api.ts";
import { type Check, HUMAN_CONFIRMATION, readCheck } from "./verify_line.ts";

export type ItemKind = "auto" | "manual" | "deferred";

export interface DodItem extends Check {
  kind: ItemKind;
  text: string;
  line: number;
  evidence?: string;
}

interface Block {
  /** Undefined before the section's first subheading. */
  kind: ItemKind | undefined;
  line: number;
  indent: number;
  checkbox: boolean;
  text: string[];
  fields: { label: string; value: string[] }[];
}

const SECTION = /^[\W\d_]{0,8}definition of done/i;
const BULLET = /^(\s*)(?:[-*+]|\d{1,9}[.)])\s+(\[[ xX]?\](?:\s+|$))?/;
const BOLD_FIELD = /^(?:[-*+]\s+)?(?:\*\*|__)([^*:]{1,40})(?::(?:\*\*|__)|(?:\*\*|__) ?:)/;
const PLAIN_FIELD = /^(?:[-*+]\s+)?(verify|evidence|source) ?:/i;
const KNOWN_LABEL = /^(?:verify|evidence$|source$)/;
const PLACEHOLDER = /^[_*]{0,2}(?:\(none\b|\(.*\)[_*.]{0,3}$|(?:none|n\/a|nenhum|nessuno)[_*.]{0,3}$|$)/is;

function kindUnder(title: string): ItemKind {
  if (/^\W{0,8}auto/i.test(title)) return "auto";
  return /manual/i.test(title) ? "manual" : /defer/i.test(title) ? "deferred" : "auto";
}

function fieldOf(text: string): Block["fields"][number] | undefined {
  const found = BOLD_FIELD.exec(text) ?? PLAIN_FIELD.exec(text);
  return found
    ? { label: found[1]!.trim().toLowerCase(), value: [text.slice(found[0].length).trim()] }
    : undefined;
}

function checkOf({ fields }: Block): Check {
  const checks = fields.filter(({ label }) => label === "verify");
  if (checks.length > 1) return { problem: "it has more than one Verify line" };
  if (checks.length === 1) {
    const [first, ...wrapped] = checks[0]!.value.filter((text) => text !== "");
    const check = readCheck(first ?? "");
    if (wrapped.length === 0) return check;
    // What wraps may be the rest of the command, or a second one.
    const whole = readCheck(`${first} ${wrapped.join(" ")}`);
    if (whole.command === check.command || check.command === undefined && whole.command !== undefined) {
      return check.command === undefined ? check : whole;
    }
    return { remark: whole.remark, problem: whole.problem ?? "its Verify goes on over several lines" };
  }
  const isRecord = fields.some(({ label }) => label.startsWith("verify"));
  return { problem: isRecord ? "its Verify is a record of evidence, never run" : "it has no Verify line" };
}

function itemOf(block: Block): DodItem {
  const check = checkOf(block);
  const evidence = block.fields.find(({ label }) => label.includes("evidence"))?.value.join(" ");
  const needsPerson = oneLine(check.remark ?? "").toLowerCase().includes(HUMAN_CONFIRMATION);
  const kind = block.kind === "deferred" ? "deferred" : needsPerson ? "manual" : block.kind ?? "auto";
  return { kind, text: oneLine(block.text.join(" ")), line: block.line, evidence, ...check };
}

/** Gathers a section's lines into a block for each bullet. */
class Section {
  readonly #blocks: Block[] = [];
  #kind: ItemKind | undefined;
  #open: Block | undefined;
  #afterBlank = false;
  /** The last subheading or line that belongs to no bullet. */
  #loose: MarkdownLine | undefined;

  read(line: MarkdownLine): void {
    const { text, heading } = line;
    const trimmed = text.trim();
    const afterBlank = this.#afterBlank;
    this.#afterBlank = trimmed === "";
    if (trimmed === "" || /^(?:[-*_] ?){3,80}$/.test(trimmed)) return;
    if (heading) {
      if (heading.level === 3 || /^auto|manual|defer/i.test(heading.title)) {
        this.#kind = kindUnder(heading.title);
      }
      this.#open = undefined;
      if (heading.level > 3) this.#loose = { ...line, text: heading.title };
      return;
    }
    const open = this.#open;
    const field = fieldOf(trimmed);
    const bullet = BULLET.exec(text);
    if (open && field && KNOWN_LABEL.test(field.label)) return void open.fields.push(field);
    const indent = bullet?.[1]?.replaceAll("\t", "    ").length ?? 0;
    const checkbox = bullet?.[2] !== undefined;
    // A deeper checkbox is a part of its item until that item has had its Verify.
    const startsItem = open === undefined || indent <= open.indent ||
      (checkbox && (indent <= 3 || open.fields.length > 0));
    if (bullet && startsItem) {
      this.#start({ ...line, text: text.slice(bullet[0].length) }, indent, checkbox);
    } else if (open === undefined && field?.label === "verify" && this.#kind !== undefined) {
      this.#start(this.#loose ?? line).fields.push(field);
    } else if (open === undefined || (afterBlank && !/^\s/.test(text))) {
      this.#open = undefined;
      this.#loose = line;
    } else if (field && open.fields.length > 0) open.fields.push(field);
    else (open.fields.at(-1)?.value ?? open.text).push(trimmed);
  }

  #start({ text, number }: MarkdownLine, indent = 0, checkbox = false): Block {
    this.#open = { kind: this.#kind, line: number, indent, checkbox, text: [text], fields: [] };
    this.#blocks.push(this.#open);
    return this.#open;
  }

  /** A bullet with no checkbox counts too, or a criterion would go unchecked; not so a placeholder or a preface. */
  items(): DodItem[] {
    // A section of paragraphs or a table must not pass for one that asks nothing.
    if (this.#blocks.length === 0 && this.#loose) this.#start(this.#loose);
    return this.#blocks.filter(({ checkbox, fields, kind, text }) => {
      if (checkbox || fields.length > 0) return true;
      return !PLACEHOLDER.test(text.join(" ").trim()) && (kind !== undefined || this.#kind === undefined);
    }).map(itemOf);
  }
}

/** Undefined if the file has no such section. `name` is for messages. */
export function parseDod(source: string, name: string, markdown: Markdown): DodItem[] | undefined {
  const sections: Section[] = [];
  let section: Section | undefined;
  for (const line of markdown.linesOf(source)) {
    if (line.unclosed && (section !== undefined || sections.length === 0)) {
      throw new Refusal(
        `${name}:${line.number}: this code fence or comment is never closed, so it hides the rest of the file`,
        { code: "unreadable" },
      );
    }
    if (line.heading && line.heading.level <= 2) {
      section = SECTION.test(line.heading.title) ? new Section() : undefined;
      if (section) sections.push(section);
    } else if (!line.quoted && !line.isUnderline) section?.read(line);
  }
  return sections.length === 0 ? undefined : sections.flatMap((section) => section.items());
}
