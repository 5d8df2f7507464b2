// Which records an ADR supersedes, and which supersede it.
import { withoutEmphasis } from "./fields.ts";
import { NOTHING } from "./vocabulary.ts";

export interface Succession {
  /** Links' targets, file names and numbers, as written. */
  superseded_by: string[];
  supersedes: string[];
  /** How much of this record is said to be superseded, whether or not the successor can be read. */
  extent?: "whole" | "part";
}

const LINK = String.raw`\[(?<text>[^[\]]*)\](?:\(<?(?<target>[^()\s>]*)[^()]*\)|\[[^[\]]*\])`;
const NAME = String
  .raw`(?:(?:[a-z]{2,8}[-_]|[a-z]{0,3}dr ?)#?\d+|(?<![#§.])\d+)(?:[-_][\p{L}\p{N}][\w-]*)?(?![.]?\d)`;
const FILE = String.raw`[\w./-]+\.(?:mdx?|markdown)\b`;
const REFERENCE = new RegExp(
  String
    .raw`${LINK}|\[\[(?<wiki>[^[\]|#]+)[^[\]]*\]\]|(?<address>https?://[^\s<>)]+)|(?<![\w/-])(?<name>${FILE}|${NAME})`,
  "giu",
);
const RECORD_NAME = /\b[a-z]{0,3}dr[-_ ]?#?\d[\w-]*/i;
const MARKDOWN_NAME = /\.(?:mdx?|markdown)$/i;
const PHRASE =
  /\b(?:(?<by>(?:super[sc]eded|replaced)(?: in \w+| (?:on )?\(?[\d-]{10}\)?)?[ _:(-]{1,3}by)|super[sc]edes|^replaces)\b/gi;
const PART = /\b(?:part(?:ly|ial|ially|s)?|only|sections?)\b|§|部分|一部/i;
/** What may stand before the phrase for it to be about this record, and all of it. */
const SUBJECT =
  /(?:^|[(,.;:—–（-])[^\p{L}§]*(?:(?:this(?: \w+){0,2}|it) (?:is|was|has been) )?(?:(?:now|fully|later|and|then) )?$/iu;
const NOT_YET = /\b(?:be|not|never|not yet|if|when|until)\W*(?:\w+ly )?$/i;
const LISTS_ANOTHER = /(?:[,;&+/·、，和与及と]|\band(?: the .* (?:of|in))?|^)[\s[]*$/i;
const CHANGES_SUBJECT = /[.;。；](?:\s|$)|\b(?:see|but|which|cf|related|amends|extends)\b/i;

/** Chinese and Japanese put the successor before the verb. */
function inEnglishOrder(text: string): string {
  return text.replace(
    /已?(部分)?被\s*(\S.{0,200}?)\s*(部分)?所?(?:取代|替代)/g,
    (_, part, by, also) => phrase(part ?? also, by),
  )
    .replace(
      /((?:\[|ADR).{1,200}?)\s*(?:により|によって|に|で)(一部)?(?:置き?換え?)/g,
      (_, by, part) => phrase(part, by),
    );
}

const phrase = (part: string | undefined, by: string) => ` ${part ? "partly " : ""}superseded by ${by} `;

/** A link's target says which record is meant, as its text may have no number. A web page is no record. */
function recordNamedBy({ text = "", target, wiki, address, name }: Record<string, string | undefined>) {
  const path = (target ?? address)?.replace(/[#?].*/, "").replace(/[/.,;]+$/, "");
  if (path === undefined) return wiki ?? name ?? RECORD_NAME.exec(text)?.[0] ?? /^\d+/.exec(text)?.[0];
  const isLocal = path !== "" && !/^[a-z]+:/i.test(path);
  return isLocal || MARKDOWN_NAME.test(path) ? path : RECORD_NAME.exec(text)?.[0];
}

/** The records that a text begins by listing. The first thing that is said about something else ends the list. */
function listedIn(text: string): string[] {
  const records: string[] = [];
  if (/^\W*[a-z]+(?:-[a-z]+)+$/.test(text)) return [text.replace(/^\W+/, "")];
  const said = text.replace(/(?<=[^\]:\s]\s?)[(（](?:[^()（）]|\([^()]*\))*[)）]/g, "");
  let end = 0;
  for (const { 0: found, index, groups } of said.matchAll(REFERENCE)) {
    const before = said.slice(end, index);
    const hasWords = /\p{L}/u.test(before.replace(/\band\b|[和与及と]/, ""));
    // Among words, only a link or a name such as ADR-7 or 0007 is a record: a number may be anything.
    const isVague = groups!.name !== undefined && !/^0\d\d/.test(found) && !RECORD_NAME.test(found) &&
      !MARKDOWN_NAME.test(found);
    if (/^\d{4}-\d\d(?:-\d\d)?$/.test(found) || (isVague && hasWords)) continue;
    if (CHANGES_SUBJECT.test(before.replace(/^\s*;\s*$/, "")) || (end > 0 && !LISTS_ANOTHER.test(before))) {
      break;
    }
    const record = recordNamedBy(groups!);
    if (record !== undefined) records.push(record);
    end = index + found.length;
  }
  return records;
}

const startsWithRecord = (text: string): boolean =>
  /^[[(]?$/.test(text.slice(0, text.search(REFERENCE) >>> 0));
/** `[link]`, `ADR-XXXX`, `{id}`: what a template leaves to be filled in. */
const isBlank = (text: string): boolean =>
  NOTHING.test(text) || /^\W*(?:[{<][a-z ]+[}>]|(?:adr\W?)?[xn]{3,}|link\])/i.test(text);

/** The text after a phrase, and the lines that go on with it. */
function linesAfter(rest: string, later: readonly string[]): string[] {
  const hasBegun = !/^[\s:：]*$/.test(rest);
  const lines = hasBegun ? [rest] : [];
  if (hasBegun && !/(?:,|\band)\s*$/.test(rest)) return lines;
  const end = later.findIndex((line) => !startsWithRecord(line));
  return [...lines, ...end === -1 ? later : later.slice(0, end)];
}

const LONGEST_LIST = 50;

/** With `onlyAtStart` a phrase counts only where a statement begins with it; elsewhere it may be about anything. */
export function successionIn(statements: readonly string[], onlyAtStart = false): Succession {
  const found: Succession = { superseded_by: [], supersedes: [] };
  const texts = statements.map((statement) => inEnglishOrder(withoutEmphasis(statement)));
  texts.forEach((text, at) => {
    const phrases = [...text.matchAll(PHRASE)];
    phrases.forEach(({ 0: words, index, groups }, number) => {
      const before = text.slice(0, index);
      const next = phrases[number + 1];
      const subject = before.replace(/\bpart(?:ly|ially) $/i, "");
      const isOwn = SUBJECT.test(subject);
      if (NOT_YET.test(before) || (onlyAtStart && !(isOwn && opensStatement(subject)))) return;
      const rest = text.slice(index + words.length, next?.index);
      const lines = linesAfter(rest, next ? [] : texts.slice(at + 1, at + LONGEST_LIST)).filter((line) =>
        !isBlank(line)
      );
      found[groups!.by ? "superseded_by" : "supersedes"].push(...lines.flatMap(listedIn));
      if (!groups!.by || lines.length === 0 || found.extent === "whole") return;
      const remarks = lines[0]!.replace(REFERENCE, "").split(/[.;]\s|[。；]/, 1)[0];
      found.extent = isOwn && !PART.test(`${before} ${words} ${remarks}`) ? "whole" : "part";
    });
  });
  return found;
}

const opensStatement = (before: string): boolean =>
  /^[^\p{L}]*(?:(?:note|warning|update)\b[^\p{L}]*)?(?:this [\w ]*)?$/iu.test(before);
