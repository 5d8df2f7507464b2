// Sorts the sections of an ADR (architecture decision record) into the parts of a ledger entry, such as its
// context, decision and consequences, by their headings. A subsection goes with its section, and a section
// that is not recognised goes into the part "more", so no text is lost.
import { type Field, fieldsIn, splitLabel, statementsOfLine, statementsOfLines } from "./fields.ts";
import { type AdrSection, joinLines } from "./sections.ts";
import {
  type EntryPart,
  FIELD_BY_LABEL,
  normalizeLabel,
  PART_BY_ENGLISH_HEADING,
  PART_BY_HEADING,
} from "./vocabulary.ts";

const METADATA_HEADING = /^(?:meta ?(?:data|information)?|元数据|元信息|基本信息|メタデータ|メタ情報)$/;

/** Reads a section as a field (a labelled value) if its heading is like `Status` or `Date: 2026-03-02`. */
export function fieldOfSection({ heading, prose }: AdrSection): Field | undefined {
  const { label = normalizeLabel(heading), value = "" } = splitLabel(heading) ?? {};
  const name = FIELD_BY_LABEL.get(label);
  // "Data" and "State" can be labels, but as headings of an English ADR they describe the design.
  if (name === undefined || label === "data" || label === "state") return undefined;
  return { name, lines: [...statementsOfLine(value), ...statementsOfLines(prose)], sourceLines: [] };
}

/** The sorted sections of an ADR. */
export interface Parts {
  /** Returns the Markdown of a part, or "" if the ADR does not have it. */
  textOf(part: EntryPart): string;
  /** The fields that were found in sections, such as a Status section. */
  fields: Field[];
  hasDecision: boolean;
}

function partNamedBy(heading: string, field: Field | undefined, isExported: boolean): EntryPart | undefined {
  if (isExported) return PART_BY_ENGLISH_HEADING.get(normalizeLabel(heading));
  return field?.name === "status" ? "status" : PART_BY_HEADING.get(normalizeLabel(heading));
}

/**
 * Sorts the sections that follow the title. In a file that idd exported, only idd's English
 * headings start a part.
 */
export function sortIntoParts(sections: readonly AdrSection[], isExported: boolean): Parts {
  const textsByPart = new Map<EntryPart, string[]>();
  const fields: Field[] = [];
  const enclosing: { level: number; part: EntryPart }[] = [];
  for (const section of sections) {
    const { level, heading, lines, prose } = section;
    while ((enclosing.at(-1)?.level ?? 0) >= level) enclosing.pop();
    const parent = enclosing.at(-1)?.part;
    // Some ADRs nest everything under their Status heading, so that heading does not count as a parent.
    const isTopLevel = parent === undefined || parent === "status";
    const field = isTopLevel ? fieldOfSection(section) : undefined;

    const namedPart = partNamedBy(heading, field, isExported);
    // MADR puts the consequences under the decision, so a part may start there too.
    const startsPart = namedPart !== undefined && !textsByPart.has(namedPart) &&
      (isTopLevel || parent === "decision");
    const inheritedPart = isTopLevel ? "more" : parent;
    const part = startsPart ? namedPart : inheritedPart;
    // A stray heading such as "# Date" or a second title does not make subsections of all that follows it.
    const isStray = !isExported && part === "more" && (level === 1 || field !== undefined);
    if (!isStray) enclosing.push({ level, part });

    const text = joinLines(lines.map((line) => line.text));
    const textWithHeading = `${"#".repeat(level)} ${heading}\n\n${text}`.trimEnd();
    if (!textsByPart.has(part)) textsByPart.set(part, []);
    textsByPart.get(part)!.push(startsPart ? text : textWithHeading);

    if (field !== undefined && (startsPart || field.name !== "status")) {
      fields.push(field);
    } else if (part === "status") {
      fields.push({ name: "status", lines: statementsOfLines(prose), sourceLines: [] });
    }
    const isSecondTitle = isStray && field === undefined && textsByPart.size === 1;
    const holdsFields = part === "status" || isSecondTitle || METADATA_HEADING.test(normalizeLabel(heading));
    if (isTopLevel && holdsFields) {
      for (const innerField of fieldsIn(prose)) fields.push(innerField);
    }
  }
  return {
    textOf: (part) => textsByPart.get(part)?.filter(Boolean).join("\n\n") ?? "",
    fields,
    hasDecision: textsByPart.has("decision"),
  };
}
