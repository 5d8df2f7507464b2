// An ADR's status, date and links to other records, in the many ways that people write them.
import { oneLine } from "../../../lib/api.ts";

const FIELD = /^[-+|]?\s{0,4}(status|date|deciders|decision-makers)\s{0,40}[:|]/i;
const COLUMN = /^(status|date|deciders|decision-makers|authors?|owners?)$/i;
/** MADR 2's template ends its fields with one, and people leave it there. */
const COMMENT = /<!--[^<>]{0,200}-->/g;
/** What a template offers to choose from: `{status}`, `[proposed | accepted]`. */
const PLACEHOLDER = /^(?:\{|\[[^\]|]{0,60}\|)/;
const RELATION = /^(?:super[sc]edes|replaces|amends|amended by|clarifies|clarified by|relate[sd] to)\b/i;
const DATE = /\d{4}-\d\d-\d\d/;

export const withoutEmphasis = (text: string): string => text.replace(/[*`]|__/g, "");

/** `Status: x` as a line, a list item, a table's row or a heading, in bold or not. */
export function fieldOf(line: string): [string, string] | undefined {
  const text = withoutEmphasis(line).replace(COMMENT, "").trim(), field = FIELD.exec(text);
  if (field === null) return undefined;
  return [field[1]!.toLowerCase(), text.slice(field[0].length).replace(/\|$/, "").trim()];
}

function cellsOf(row = ""): string[] {
  return row.startsWith("|") ? withoutEmphasis(row).split("|").map((cell) => cell.trim()) : [];
}

/** Adds to `fields` what the lines around the title say, and gives the lines that say nothing more. */
export function readFields(lines: readonly string[], fields: Map<string, string>): Set<string> {
  const used = new Set<string>();
  lines.forEach((line, at) => {
    const header = cellsOf(line), field = fieldOf(line);
    // A table may run across, with the names in its header.
    if (header.filter((cell) => COLUMN.test(cell)).length > 1) {
      const values = cellsOf(lines[at + 2]);
      header.forEach((name, column) => {
        if (!fields.get(name.toLowerCase()) && COLUMN.test(name)) {
          fields.set(name.toLowerCase(), values[column] ?? "");
        }
      });
    } else if (field !== undefined && !fields.get(field[0])) {
      fields.set(...field);
      if (header.length === 0) used.add(line);
    }
  });
  return used;
}

/** The words that a status begins with: no emoji before them, and no link, date or remark after. */
function statusWords(text: string): string | undefined {
  const said = oneLine(withoutEmphasis(text).replace(/:[a-z_]{1,40}:|~~[^~]{0,200}~~/g, ""));
  const [words] = /\p{L}[\p{L}\p{M} '_-]{0,60}/u.exec(said) ?? [];
  return words?.toLowerCase().replace(/ (?:by\b.*|-.*|(?:on|in|at|as of|since) )$/, "").replace(/[ _]+$/, "")
    .replace("superceded", "superseded");
}

function statusTexts(lines: readonly string[]): string[] {
  return lines.map((line) => fieldOf(line)?.[1] ?? line).filter((text) => !PLACEHOLDER.test(text));
}

/** Some tools add "Superseded by" below "Accepted", and some people keep a dated history. */
export function statusIn(lines: readonly string[]): string | undefined {
  const statuses = statusTexts(lines).filter((text) => !RELATION.test(text.replace(/^[-*+_\s]{1,8}/, "")))
    .map((text) => ({ words: statusWords(text), date: DATE.exec(text)?.[0] }))
    .filter(({ words }) => words !== undefined);
  if (statuses.some(({ words }) => words === "superseded")) return "superseded";
  const isHistory = statuses.every(({ date, words }) => date !== undefined && !words!.includes(" "));
  return (isHistory ? statuses.sort((a, b) => a.date!.localeCompare(b.date!)).at(-1) : statuses[0])?.words;
}

/** A link's target says which record is meant; its text may have no number. */
function referencesIn(text: string): string[] {
  const targets = [...text.matchAll(/\]\(<?([^()\s#>]{1,300})/g)].map(([, path]) => path!.split("/").at(-1)!);
  if (targets.length > 0) return targets;
  return oneLine(withoutEmphasis(text).replace(/^:/, "")).match(/^[\w-]{0,40}[ -]?\d[\w-]{0,200}/) ?? [];
}

function referencesAfter(phrase: RegExp, lines: readonly string[]): string | string[] | undefined {
  const references = lines.flatMap((line) => {
    const match = phrase.exec(line);
    return match === null ? [] : referencesIn(line.slice(match.index + match[0].length));
  });
  const distinct = [...new Set(references.filter(Boolean))];
  return distinct.length > 1 ? distinct : distinct[0];
}

/** Among the links, only a line that begins with the phrase speaks of this record. */
export function successionOf(statusLines: readonly string[], links: readonly string[]) {
  const lines = [
    ...statusTexts(statusLines),
    ...links.filter((line) => /^[-*+\s]{0,8}super[sc]ede/i.test(line)),
  ];
  return {
    superseded_by: referencesAfter(/\b(?:super[sc]eded|replaced) by\b/i, lines),
    supersedes: referencesAfter(/\bsuper[sc]edes\b/i, lines),
  };
}
