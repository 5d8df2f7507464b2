// Parses one ADR (architecture decision record) into a ledger entry. It reads Nygard's form, MADR 2 to 4,
// log4brains, and the files that idd exports, which keep the entry's other members as JSON
// in their front matter.
//
// An ADR has fields (labelled values such as its status and date) and parts (sections of prose such as its
// context and decision). Its opening is the text up to the first section after the title.
import { isObject, type Markdown, oneLine, Refusal } from "../../../lib/api.ts";
import {
  isBareNumber,
  leadingNumber,
  type LedgerEntry,
  referencedIds,
  withoutUndefined,
} from "../ledger/entry.ts";
import { type Field, fieldsIn, statementsOfLine, statementsOfLines, withoutEmphasis } from "./fields.ts";
import { readGovernedPaths } from "./governed_paths.ts";
import { asPlainText } from "./madr.ts";
import { fieldOfSection, type Parts, sortIntoParts } from "./parts.ts";
import { baseName, toReferenceMember } from "./references.ts";
import { type AdrSection, joinLines, listItemsOf, splitFrontMatter, splitIntoSections } from "./sections.ts";
import { type ParsedStatus, readStatus, selectedStatements } from "./status.ts";
import { findSupersession, type Supersession } from "./supersession.ts";
import {
  type EntryPart,
  FIELD_BY_LABEL,
  type FieldName,
  normalizeLabel,
  PART_BY_HEADING,
} from "./vocabulary.ts";

/** A parsed ADR. */
export interface Adr {
  decision: LedgerEntry;
  /** Its references to other ADRs, relative to its own folder. Absent if idd exported the file. */
  links?: Supersession;
  /** What could not be understood, for a person to check. */
  warnings: string[];
}

const LINKS_HEADING = /^(?:links|more information|references|related(?: \w+)?)$/;

/** Parses the `idd` value of an exported file's front matter. Returns undefined for a file that has none. */
function parseExportedMembers(
  json: string | undefined,
  fileName: string,
): Record<string, unknown> | undefined {
  if (json === undefined) return undefined;
  try {
    const members = JSON.parse(json);
    if (isObject(members)) return members;
  } catch {
    // Invalid JSON gets the same error as JSON that is not an object.
  }
  throw new Refusal(`${fileName}: idd in the front matter must be a JSON object on one line`);
}

/**
 * Captures an "ADR" prefix, the digits and the punctuation at the start of a title such as "ADR-7: Use DNS".
 */
const TITLE_NUMBER =
  /^[*[]{0,2}(ADR[-_ #]{0,2})?(\d{1,8})[*\]]{0,2}(?:\s?([.:：—–-])\*{0,2}(?:\s|(?<=：))|\s)\s*(?=\S)/i;

/**
 * Removes the ADR's own number from its title. A number that is part of the sentence, as
 * in "3 replicas", stays.
 */
function withoutAdrNumber(title: string, fileName: string): string {
  const [matched = "", prefix, digits = "", punctuation] = TITLE_NUMBER.exec(title) ?? [];
  const matchesFileName = punctuation !== undefined && Number(digits) === leadingNumber(fileName);
  const isAdrNumber = prefix !== undefined || digits.startsWith("0") || punctuation === "." ||
    matchesFileName;
  return isAdrNumber ? title.slice(matched.length) : title;
}

/** Makes "Error codes" of `0002-error-codes.md`. A name that is only a number is kept. */
function titleFromFileName(fileName: string): string {
  const stem = referencedIds(fileName)[0]!;
  const words = stem.replace(/^(?:adr)?[\d\s._-]+/i, "").replace(/[\s_-]+/g, " ").trim();
  return words.replace(/^./u, (letter) => letter.toUpperCase()) || stem;
}

/** Removes repeated references, including a bare number for an ADR that a link also names. */
function withoutRepeats(references: readonly string[]): string[] {
  const links = references.filter((reference) => !isBareNumber(reference));
  const linkedNumbers = new Set(links.map((link) => leadingNumber(baseName(link))));
  const repeatsLink = (reference: string) =>
    isBareNumber(reference) && linkedNumbers.has(leadingNumber(reference));
  return [...new Set(references)].filter((reference) => !repeatsLink(reference));
}

function supersessionInField({ name, lines }: Field): Supersession[] {
  if (name === "status") return [findSupersession(selectedStatements(lines))];
  if (name !== "supersedes" && name !== "superseded_by") return [];
  // The label may be in any language, so the English phrase is put in front of each value.
  return lines.map((line) => findSupersession([`${name.replace("_", " ")} ${line}`]));
}

/** Matches a sentence that is clear enough to count in any section. */
const THIS_ADR_SUPERSEDES = /(?<=^|\. )This (?:ADR|decision|record) (?:\w+ly )?super[sc]edes\b.*/i;

/** Combines what the fields, the opening, any section of links and the prose say about supersession. */
function readSupersession({ opening, body }: Outline, fields: readonly Field[]): Supersession {
  const linkSections = body.filter(({ heading }) => LINKS_HEADING.test(normalizeLabel(heading)));
  const fieldLines = new Set(fields.flatMap(({ sourceLines }) => sourceLines));
  const lines = [...opening, ...linkSections].flatMap(({ prose }) => prose);
  const statements = statementsOfLines(lines.filter((line) => !fieldLines.has(line)));
  const sentences = body.flatMap(({ prose }) => prose)
    .flatMap(({ text }) => THIS_ADR_SUPERSEDES.exec(text)?.[0] ?? []);
  const found = [
    ...sentences.map((sentence) => ({
      ...findSupersession([sentence]),
      superseded_by: [],
      extent: undefined,
    })),
    ...fields.flatMap(supersessionInField),
    findSupersession(selectedStatements(statements), { onlyAtStart: true }),
  ];
  const extents = found.map(({ extent }) => extent);
  return {
    supersedes: withoutRepeats(found.flatMap(({ supersedes }) => supersedes)),
    superseded_by: withoutRepeats(found.flatMap(({ superseded_by }) => superseded_by)),
    extent: extents.includes("whole") ? "whole" : extents.find(Boolean),
  };
}

/** A file divided at its headings. */
interface Outline {
  title: string;
  /** The text before the first heading, and the text under the title. */
  opening: AdrSection[];
  body: AdrSection[];
}

/**
 * The first heading is the title, unless the front matter has one or the heading is that of a
 * part or a field, such as "Context" or "Date".
 */
function isTitleHeading(section: AdrSection, hasFrontMatterTitle: boolean, isExported: boolean): boolean {
  const { level, heading } = section;
  if (level > 1 && hasFrontMatterTitle) return false;
  if (isExported) return true;
  if (fieldOfSection(section) !== undefined && /^\p{L}/u.test(heading)) return false;
  if (!PART_BY_HEADING.has(normalizeLabel(heading))) return true;
  // "# 7. Context" is the title of an ADR that happens to be about a context.
  return level === 1 && /\d/.test(heading);
}

function outlineOf(sections: AdrSection[], frontMatterTitle: string, isExported: boolean): Outline {
  const firstHeaded = sections[1];
  if (firstHeaded !== undefined && isTitleHeading(firstHeaded, frontMatterTitle !== "", isExported)) {
    return { title: oneLine(firstHeaded.heading), opening: sections.slice(0, 2), body: sections.slice(2) };
  }
  return { title: oneLine(frontMatterTitle), opening: sections.slice(0, 1), body: sections.slice(1) };
}

function frontMatterFields(frontMatter: ReadonlyMap<string, string>): Field[] {
  const fields: Field[] = [];
  for (const [key, value] of frontMatter) {
    const name = FIELD_BY_LABEL.get(normalizeLabel(key));
    if (name !== undefined && value !== "") {
      fields.push({ name, lines: statementsOfLine(value), sourceLines: [] });
    }
  }
  return fields;
}

/** Returns the first field with this name that has a value. */
function firstField(fields: readonly Field[], wanted: FieldName): Field | undefined {
  return fields.find(({ name, lines }) => name === wanted && lines.length > 0);
}

/** Returns the entry's members that hold prose. */
function readProse({ opening }: Outline, parts: Parts, fields: readonly Field[], markdown: Markdown) {
  // These fields get members of their own. Every other line of the opening becomes part of the context.
  const storedSeparately = ["status", "date", "deciders"] as const;
  const fieldLines = new Set(storedSeparately.flatMap((name) => firstField(fields, name)?.sourceLines ?? []));
  const introLines = opening.flatMap(({ lines }) => lines).filter((line) => !fieldLines.has(line));
  const intro = joinLines(introLines.map(({ text }) => text));

  const text = (part: EntryPart) => parts.textOf(part) || undefined;
  const items = (part: EntryPart) =>
    text(part) === undefined ? undefined : listItemsOf(parts.textOf(part), markdown);
  return {
    context: [intro, text("context")].filter(Boolean).join("\n\n") || undefined,
    options: items("options"),
    decision: text("decision"),
    user_words: text("user_words"),
    rationale: text("rationale"),
    consequences: items("consequences"),
    more: text("more"),
  };
}

type Prose = ReturnType<typeof readProse>;

/**
 * Rebuilds the entry that idd exported, from its JSON members and from the text, which
 * someone may have edited.
 */
function exportedAdr(
  fileName: string,
  members: Record<string, unknown>,
  frontMatter: ReadonlyMap<string, string>,
  text: Prose & { title: string },
): Adr {
  const status = frontMatter.get("status")?.toLowerCase().replace(/^(superseded) by .*/s, "$1");
  const decision = withoutUndefined({
    id: referencedIds(fileName)[0]!,
    ...members,
    status: status || undefined,
    created_at: frontMatter.get("date") || undefined,
    ...members.markup === "markdown" ? text : asPlainText(text),
  });
  return { decision, warnings: [] };
}

/** Returns the status as it was written, if that says more than `status` does or could not be understood. */
function statusNotes(written: string, { status, warning }: ParsedStatus): string | undefined {
  const withStatusAsOneWord = written.toLowerCase().replace(status ?? "", "x");
  const saysMore = /\S\s+\S/.test(withStatusAsOneWord);
  if (written === "" || !(warning || saysMore)) return undefined;
  return written;
}

function handWrittenAdr(
  fileName: string,
  outline: Outline,
  parts: Parts,
  fields: readonly Field[],
  prose: Prose,
  governed: { paths?: string[]; warnings: string[] },
): Adr {
  const links = readSupersession(outline, fields);
  const statusFields = fields.filter(({ name }) => name === "status");
  const parsedStatus = readStatus(statusFields.map(({ lines }) => lines), links);
  const writtenStatus = parts.textOf("status") || (firstField(fields, "status")?.lines.join("\n") ?? "");
  const date = withoutEmphasis(firstField(fields, "date")?.lines[0] ?? "").trim();
  const decision = withoutUndefined({
    id: referencedIds(fileName)[0]!,
    title: withoutAdrNumber(outline.title, fileName) || titleFromFileName(fileName),
    status: parsedStatus.status,
    // A date with no digit is a template's placeholder, such as YYYY-MM-DD.
    created_at: /\d/.test(date) ? date : undefined,
    superseded_by: toReferenceMember(links.superseded_by.map(baseName)),
    supersedes: toReferenceMember(links.supersedes.map(baseName)),
    deciders: firstField(fields, "deciders")?.lines.map(withoutEmphasis).join(", "),
    status_notes: statusNotes(writtenStatus, parsedStatus),
    ...prose,
    paths: governed.paths,
    markup: "markdown",
    source_file: fileName,
  });

  const warnings = [...governed.warnings];
  if (outline.title === "") warnings.push("it has no title, so its file's name is used");
  if (parsedStatus.warning !== undefined) warnings.push(parsedStatus.warning);
  if (parsedStatus.status === "superseded" && links.superseded_by.length === 0) {
    warnings.push("it is superseded, but no link or number says by which record");
  }
  return { decision, links, warnings };
}

/** Parses a Markdown file. Returns undefined if it has nothing that marks it as an ADR. */
export function parseAdr(fileName: string, source: string, markdown: Markdown): Adr | undefined {
  const lines = source.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const { values: frontMatter, linesByKey, body } = splitFrontMatter(lines);
  const exportedMembers = parseExportedMembers(frontMatter.get("idd"), fileName);
  const isExported = exportedMembers !== undefined;
  const sections = splitIntoSections(markdown.linesOf(body.join("\n")));
  const outline = outlineOf(sections, frontMatter.get("title") ?? "", isExported);
  const parts = sortIntoParts(outline.body, isExported);
  const fields = [
    ...frontMatterFields(frontMatter),
    ...fieldsIn(outline.opening.flatMap(({ prose }) => prose)),
    ...parts.fields,
  ];

  const hasStatus = firstField(fields, "status") !== undefined;
  const signs = [outline.title !== "", parts.hasDecision, hasStatus, leadingNumber(fileName) !== undefined];
  const isAdr = isExported ? outline.title !== "" : signs.filter(Boolean).length >= 2;
  if (!isAdr) return undefined;

  const prose = readProse(outline, parts, fields, markdown);
  if (isExported) {
    return exportedAdr(fileName, exportedMembers, frontMatter, { title: outline.title, ...prose });
  }
  return handWrittenAdr(fileName, outline, parts, fields, prose, readGovernedPaths(linesByKey));
}
