// Reading an architecture decision record: Nygard's form, MADR 2 to 4, log4brains, and what idd exports.
import { isObject, type Markdown, type MarkdownLine, oneLine, Refusal } from "../../../lib/api.ts";
import { type Decision, idsIn, isNumber, numberIn, withoutUndefined } from "../decision.ts";
import { type Field, fieldsIn, labelled, statementsIn, statementsOf, withoutEmphasis } from "./fields.ts";
import { type Succession, successionIn } from "./links.ts";
import { itemsOf, joinLines, type Section, sectionsOf, splitFrontMatter } from "./sections.ts";
import { chosenIn, readStatus } from "./status.ts";
import { ENGLISH_PARTS, type FieldName, FIELDS, type Part, PARTS, wordOf } from "./vocabulary.ts";
import { asPlainText } from "./write.ts";

export interface Adr {
  decision: Decision;
  /** Where its links point, from its own folder. Absent from a file that idd exported. */
  links?: Succession;
  /** What could not be read. */
  warnings: string[];
}

const METADATA_HEADING = /^(?:meta ?(?:data|information)?|元数据|元信息|基本信息|メタデータ|メタ情報)$/;
const LINKS_HEADING = /^(?:links|more information|references|related(?: \w+)?)$/;

const textsOf = (lines: readonly MarkdownLine[]): string[] => lines.map(({ text }) => text);

/** A heading such as `Status` or `Date: 2026-03-02` makes a field of its section. */
function fieldOfSection({ heading, prose }: Section): Field | undefined {
  const { label = wordOf(heading), value = "" } = labelled(heading) ?? {};
  const name = FIELDS.get(label);
  // Under "Data" or "State" an English ADR describes its design.
  if (name === undefined || label === "data" || label === "state") return undefined;
  return { name, lines: [...statementsOf(value), ...statementsIn(prose)], own: [] };
}

/** Sorts the sections after the title into the parts of a decision. A subsection goes with its section. */
function partsOf(sections: readonly Section[], names: ReadonlyMap<string, Part>) {
  const parts = new Map<Part, string[]>();
  const fields: Field[] = [];
  const outer: { level: number; part: Part }[] = [];
  for (const section of sections) {
    const { level, heading, lines } = section;
    while ((outer.at(-1)?.level ?? 0) >= level) outer.pop();
    const parent = outer.at(-1)?.part;
    const isOutermost = parent === undefined || parent === "status";
    const field = isOutermost ? fieldOfSection(section) : undefined;
    const named = field?.name === "status" && names === PARTS ? "status" : names.get(wordOf(heading));
    const opens = named !== undefined && !parts.has(named) && (isOutermost || parent === "decision");
    const part = opens ? named : isOutermost ? "more" : parent;
    outer.push({ level, part });
    if (!parts.has(part)) parts.set(part, []);
    const text = joinLines(textsOf(lines));
    parts.get(part)!.push(opens ? text : `${"#".repeat(level)} ${heading}\n\n${text}`.trimEnd());
    if (field !== undefined && (opens || field.name !== "status")) fields.push(field);
    else if (part === "status") fields.push({ name: "status", lines: statementsIn(section.prose), own: [] });
    if (isOutermost && (part === "status" || METADATA_HEADING.test(wordOf(heading)))) {
      for (const inner of fieldsIn(section.prose)) fields.push(inner);
    }
  }
  const text = (part: Part) => parts.get(part)?.filter(Boolean).join("\n\n") ?? "";
  return { text, fields, hasDecision: parts.has("decision") };
}

/** The members that an export keeps in its front matter. */
function exportedMembers(json: string | undefined, name: string): Record<string, unknown> | undefined {
  if (json === undefined) return undefined;
  try {
    const members = JSON.parse(json);
    if (isObject(members)) return members;
  } catch { /* Refused below. */ }
  throw new Refusal(`${name}: idd in the front matter must be a JSON object on one line`);
}

/** A bare number is the record's only if a full stop follows it, or the file has it too: "3 replicas" stays. */
function withoutNumber(title: string, fileName: string): string {
  const [start = "", prefix, digits = "", mark] =
    /^[*[]{0,2}(ADR[-_ #]{0,2})?(\d{1,8})[*\]]{0,2}(?:\s?([.:：—–-])\*{0,2}(?:\s|(?<=：))|\s)\s*(?=\S)/i.exec(
      title,
    ) ?? [];
  const isOwn = digits[0] === "0" || mark === "." || (mark && Number(digits) === numberIn(fileName));
  return prefix || isOwn ? title.slice(start.length) : title;
}

/** A record that a link names may be named by its number too. */
function withoutRepeats(references: readonly string[]): string[] {
  const linked = new Set(references.filter((each) => !isNumber(each)).map((each) => numberIn(nameOf(each))));
  return [...new Set(references)].filter((each) => !(isNumber(each) && linked.has(numberIn(each))));
}

function linksOf(fields: readonly Field[], mentions: readonly MarkdownLine[]): Succession {
  const found = fields.flatMap(({ name, lines }) => {
    if (name === "status") return successionIn(chosenIn(lines));
    if (name !== "supersedes" && name !== "superseded_by") return [];
    return lines.map((line) => successionIn([`${name.replace("_", " ")} ${line}`]));
  });
  const inFields = new Set(fields.flatMap(({ own }) => own));
  found.push(successionIn(chosenIn(statementsIn(mentions.filter((line) => !inFields.has(line)))), true));
  const all = (member: "supersedes" | "superseded_by") =>
    withoutRepeats(found.flatMap((each) => each[member]));
  const extents = found.map(({ extent }) => extent);
  return {
    supersedes: all("supersedes"),
    superseded_by: all("superseded_by"),
    extent: extents.includes("whole") ? "whole" : extents.find(Boolean),
  };
}

/** As the ledger keeps references: none, one, or an array. */
export function asMember(references: readonly string[]): string | string[] | undefined {
  const distinct = [...new Set(references)];
  return distinct.length > 1 ? distinct : distinct[0];
}

export const nameOf = (path: string): string => path.split(/[\\/]/).at(-1)!;

/** Undefined for Markdown that has no title, or nothing that marks it as an ADR. */
export function parseAdr(fileName: string, source: string, markdown: Markdown): Adr | undefined {
  const { values, body } = splitFrontMatter(source.split(/\r\n?|\n/).map((line) => line.trimEnd()));
  const exported = exportedMembers(values.get("idd"), fileName);
  const sections = sectionsOf(markdown.linesOf(body.join("\n")));
  const top = sections[1];
  const hasTitle = top !== undefined && (top.level === 1 || !values.get("title")) &&
    (exported !== undefined ||
      !(PARTS.has(wordOf(top.heading)) && (top.level > 1 || !/\d/.test(top.heading))));
  const title = oneLine(hasTitle ? top.heading : values.get("title") ?? "");
  const opening = sections.slice(0, hasTitle ? 2 : 1);
  const rest = sections.slice(opening.length);

  const parts = partsOf(rest, exported ? ENGLISH_PARTS : PARTS);
  const { text } = parts;
  const openingLines = opening.flatMap(({ prose }) => prose);
  const openingFields = fieldsIn(openingLines);
  const fields: Field[] = [
    ...[...values].flatMap(([key, value]) => {
      const name = FIELDS.get(wordOf(key));
      return name === undefined || value === "" ? [] : { name, lines: statementsOf(value), own: [] };
    }),
    ...openingFields,
    ...parts.fields,
  ];
  const first = (wanted: FieldName) => fields.find(({ name, lines }) => name === wanted && lines.length > 0);
  const statuses = fields.filter(({ name }) => name === "status").map(({ lines }) => lines);
  const isAdr = exported || parts.hasDecision || first("status") || numberIn(fileName) !== undefined;
  if (title === "" || !isAdr) return undefined;

  // The ledger keeps these in members of their own. Every other line of the opening stays in the text.
  const taken = new Set((["status", "date", "deciders"] as const).flatMap((name) => first(name)?.own ?? []));
  const intro = joinLines(textsOf(opening.flatMap(({ lines }) => lines).filter((line) => !taken.has(line))));
  const items = (part: Part) => text(part) === "" ? undefined : itemsOf(text(part), markdown);
  const prose = {
    context: [intro, text("context")].filter(Boolean).join("\n\n") || undefined,
    options: items("options"),
    decision: text("decision") || undefined,
    user_words: text("user_words") || undefined,
    rationale: text("rationale") || undefined,
    consequences: items("consequences"),
    more: text("more") || undefined,
  };
  const date = withoutEmphasis(first("date")?.lines[0] ?? "").trim();
  const created_at = /\d/.test(date) ? date : undefined;
  const id = idsIn(fileName)[0]!;
  if (exported !== undefined) {
    const shown = exported.markup === "markdown" ? { title, ...prose } : asPlainText({ title, ...prose });
    const status = values.get("status")?.toLowerCase().replace(/^(superseded) by .*/s, "$1") || undefined;
    const decision = { id, ...exported, status, created_at: values.get("date") || undefined, ...shown };
    return { decision: withoutUndefined(decision), warnings: [] };
  }

  const linkLines = rest.filter(({ heading }) => LINKS_HEADING.test(wordOf(heading))).flatMap(({ prose }) =>
    prose
  );
  const links = linksOf(fields, [...openingLines, ...linkLines]);
  const { status, warning } = readStatus(statuses, links);
  const notes = text("status") || (first("status")?.lines.join("\n") ?? "");
  const decision = withoutUndefined({
    id,
    title: withoutNumber(title, fileName),
    status,
    created_at,
    superseded_by: asMember(links.superseded_by.map(nameOf)),
    supersedes: asMember(links.supersedes.map(nameOf)),
    deciders: first("deciders")?.lines.map(withoutEmphasis).join(", "),
    status_notes: warning || /\S\s+\S/.test(notes.toLowerCase().replace(status ?? "", "x"))
      ? notes || undefined
      : undefined,
    ...prose,
    markup: "markdown",
    source_file: fileName,
  });
  const lacksSuccessor = status === "superseded" && links.superseded_by.length === 0;
  const warnings = [
    warning,
    lacksSuccessor && "it is superseded, but no link or number says by which record",
  ];
  return { decision, links, warnings: warnings.filter((text) => typeof text === "string") };
}
