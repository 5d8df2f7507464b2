// Finds out, from the wording of an ADR (architecture decision record), which ADRs it supersedes and which
// supersede it. It looks for a phrase such as "superseded by", and reads the list of references that follows.
import { withoutEmphasis } from "./fields.ts";
import { EMPTY_VALUE } from "./vocabulary.ts";
import { introducesWholeAdr, limitsReference, meansWholeAdr } from "./whole_reference.ts";

/** The ADRs on either side of this one, as they are written: links' targets, file names and numbers. */
export interface Supersession {
  superseded_by: string[];
  supersedes: string[];
  /** How much of this ADR is said to be superseded. It is set even if the successor cannot be identified. */
  extent?: "whole" | "part";
}

const LINK = String.raw`\[(?<text>[^[\]]*)\](?:\(<?(?<target>[^()\s>]*)[^()]*\)|\[[^[\]]*\])`;
/** A number with an optional prefix and title, such as `ADR-7`, `12` or `0007-use-dns`. */
const NUMBERED_NAME = String
  .raw`(?:(?:[a-z]{2,8}[-_]|[a-z]{0,3}dr ?)#?\d+|(?<![#§.])\d+)(?:[-_][\p{L}\p{N}][\w-]*)?(?![.]?\d)`;
const FILE_NAME = String.raw`[\w./-]+\.(?:mdx?|markdown)\b`;
/**
 * Anything that may refer to an ADR: a Markdown link, a wiki link, a web address, a file name or a number.
 */
const REFERENCE = new RegExp(
  String
    .raw`${LINK}|\[\[(?<wiki>[^[\]|#]+)[^[\]]*\]\]|(?<address>https?://[^\s<>)]+)|(?<![\w/-])(?<name>${FILE_NAME}|${NUMBERED_NAME})`,
  "giu",
);
const ADR_NAME = /\b[a-z]{0,3}dr[-_ ]?#?\d[\w-]*/i;
const MARKDOWN_NAME = /\.(?:mdx?|markdown)$/i;
/**
 * Matches "supersedes", "superseded by" and their variants. The group `by` is set if this ADR
 * is the one replaced.
 */
const SUPERSESSION_PHRASE =
  /\b(?:(?<by>(?:super[sc]eded|replaced)(?: in \w+| (?:on )?\(?[\d-]{10}\)?)?[ _:(-]{1,3}by)|super[sc]edes|^replaces)\b/gi;
const PARTIAL_WORDS = /(?<![\w-])(?:part(?:ly|ial|ially|s)?|only|sections?)\b|§|部分|一部/i;
/**
 * Matches the text before a phrase if the phrase is about this ADR as a whole, as after "This decision is".
 */
const SUBJECT_IS_THIS_ADR =
  /(?:^|[(,.;:—–（-])[^\p{L}§]*(?:(?:this(?: \w+){0,2}|it) (?:is|was|has been) )?(?:(?:now|fully|later|and|then) )?$/iu;
/** Matches the text before a phrase if the phrase is negated or about the future, as after "will be". */
const HYPOTHETICAL = /\b(?:be|not|never|not yet|if|when|until)\W*(?:\w+ly )?$/i;
const LIST_SEPARATOR = /(?:[,;&+/·、，和与及と]|\band(?: the .* (?:of|in))?|^)[\s[]*$/i;
const CHANGES_SUBJECT = /[.;。；](?:\s|$)|\b(?:see|but|which|cf|related|amends|extends)\b/i;

const CHINESE_SUPERSEDED_BY = /已?(部分)?被\s*(\S.{0,200}?)\s*(部分)?所?(?:取代|替代)/g;
const JAPANESE_SUPERSEDED_BY = /((?:\[|ADR).{1,200}?)\s*(?:により|によって|に|で)(一部)?(?:置き?換え?)/g;

/**
 * Chinese and Japanese put the successor before the verb, so their phrases are rewritten as the English one.
 */
function withEnglishPhrases(text: string): string {
  const english = (successor: string, partly: string | undefined) =>
    ` ${partly ? "partly " : ""}superseded by ${successor} `;
  return text
    .replace(
      CHINESE_SUPERSEDED_BY,
      (_, partlyBefore, successor, partlyAfter) => english(successor, partlyBefore ?? partlyAfter),
    )
    .replace(JAPANESE_SUPERSEDED_BY, (_, successor, partly) => english(successor, partly));
}

/**
 * Returns the ADR that a match of REFERENCE names. A link's target is preferred, because its text
 * may have no number.
 */
function adrNamedBy(
  { text = "", target, wiki, address, name }: Record<string, string | undefined>,
): string | undefined {
  const nameInText = ADR_NAME.exec(text)?.[0];
  const url = target ?? address;
  if (url === undefined) return wiki ?? name ?? nameInText ?? /^\d+/.exec(text)?.[0];
  const path = url.replace(/[#?].*/, "").replace(/[/.,;]+$/, "");
  const isLocal = path !== "" && !/^[a-z]+:/i.test(path);
  // A web page is not an ADR, unless it is a Markdown file.
  return isLocal || MARKDOWN_NAME.test(path) ? path : nameInText;
}

const SLUG_ALONE = /^\W*[a-z]+(?:-[a-z]+)+$/;
/** Matches a remark in parentheses, but not the target of a Markdown link. */
const PARENTHETICAL = /(?<=[^\]:\s]\s?)[(（](?:[^()（）]|\([^()]*\))*[)）]/g;
const DATE = /^\d{4}-\d\d(?:-\d\d)?$/;

/**
 * A name such as ADR-7, 0007 or a Markdown file is clearly an ADR. Any other number in a
 * sentence may be anything.
 */
function isClearlyAdr(name: string): boolean {
  return /^0\d\d/.test(name) || ADR_NAME.test(name) || MARKDOWN_NAME.test(name);
}

/**
 * Returns the ADRs that a text starts by listing. The list ends where the text turns to something else. With
 * `onlyWhole`, a reference is left out unless it means the whole of an ADR of this repository.
 */
function leadingReferences(fullText: string, onlyWhole: boolean): string[] {
  if (SLUG_ALONE.test(fullText)) return [fullText.replace(/^\W+/, "")];
  const text = fullText.replace(
    PARENTHETICAL,
    (remark) => onlyWhole && limitsReference(remark) ? " partly" : "",
  );
  const references: string[] = [];
  let previousEnd = 0;
  for (const { 0: matched, index, groups } of text.matchAll(REFERENCE)) {
    const between = text.slice(previousEnd, index);
    const followsWords = /\p{L}/u.test(between.replace(/\band\b|[和与及と]/, ""));
    const isUnclearName = groups!.name !== undefined && !isClearlyAdr(matched);
    if (DATE.test(matched) || (isUnclearName && followsWords)) continue;

    // A semicolon by itself only separates the entries of the list.
    if (CHANGES_SUBJECT.test(between.replace(/^\s*;\s*$/, ""))) break;
    if (previousEnd > 0 && !LIST_SEPARATOR.test(between)) break;
    const reference = adrNamedBy(groups!);
    previousEnd = index + matched.length;
    if (reference === undefined) continue;
    const isWhole = () => meansWholeAdr({ before: between, link: groups!, after: text.slice(previousEnd) });
    if (!onlyWhole || isWhole()) references.push(reference);
    // In "the limits of ADR-1 and ADR-2", the words before the first reference apply to the second too.
    else if (!introducesWholeAdr(between)) break;
  }
  return references;
}

function startsWithReference(text: string): boolean {
  const index = text.search(REFERENCE);
  const textBefore = index === -1 ? text : text.slice(0, index);
  return /^[[(]?$/.test(textBefore);
}
/**
 * Whether a text says "none", or is what a template leaves to be filled in: `[link]`, `ADR-XXXX` or `{id}`.
 */
const isPlaceholder = (text: string): boolean =>
  EMPTY_VALUE.test(text) || /^\W*(?:[{<][a-z ]+[}>]|(?:adr\W?)?[xn]{3,}|link\])/i.test(text);

/** Returns the text after a phrase, and the later lines that continue its list of references. */
function listLines(restOfLine: string, laterLines: readonly string[]): string[] {
  const listHasBegun = !/^[\s:：]*$/.test(restOfLine);
  const endsUnfinished = /(?:,|\band)\s*$/.test(restOfLine);
  if (listHasBegun && !endsUnfinished) return [restOfLine];
  const end = laterLines.findIndex((line) => !startsWithReference(line));
  const continuation = end === -1 ? laterLines : laterLines.slice(0, end);
  return listHasBegun ? [restOfLine, ...continuation] : [...continuation];
}

const MAX_LIST_LINES = 50;

/**
 * Whether a phrase that follows this text opens its statement, apart from words such as "Note:"
 * or "This ADR is".
 */
function opensStatement(textBefore: string): boolean {
  return /^[^\p{L}]*(?:(?:note|warning|update)\b[^\p{L}]*)?(?:this [\w ]*)?$/iu.test(textBefore);
}

/** What follows this describes the successor or gives a reason, and does not limit what is superseded. */
const END_OF_CLAIM =
  /[.;]\s|[。；]|\b(?:because|since|which(?! (?:\w+ )?(?:replaces|super[sc]edes|changes)))\b/i;

/**
 * Whether the sentence around a phrase limits it to a part of the ADR. The references' own
 * words do not count.
 */
function mentionsPart(textBefore: string, phrase: string, textAfter: string): boolean {
  const restOfSentence = textAfter.replace(REFERENCE, "").split(END_OF_CLAIM, 1)[0];
  return PARTIAL_WORDS.test(`${textBefore} ${phrase} ${restOfSentence}`);
}

/**
 * Reads the supersession that some lines state. Outside a status or a field, a phrase in the middle of a
 * sentence may be about anything, so with `onlyAtStart` it counts only where a statement begins with it.
 */
export function findSupersession(statements: readonly string[], { onlyAtStart = false } = {}): Supersession {
  const found: Supersession = { superseded_by: [], supersedes: [] };
  const texts = statements.map((statement) => withEnglishPhrases(withoutEmphasis(statement)));
  for (const [textIndex, text] of texts.entries()) {
    const phrases = [...text.matchAll(SUPERSESSION_PHRASE)];
    for (const [phraseIndex, { 0: phrase, index, groups }] of phrases.entries()) {
      const textBefore = text.slice(0, index);
      const subject = textBefore.replace(/\bpart(?:ly|ially) $/i, "");
      const isAboutThisAdr = SUBJECT_IS_THIS_ADR.test(subject);
      if (HYPOTHETICAL.test(textBefore)) continue;
      if (onlyAtStart && !(isAboutThisAdr && opensStatement(subject))) continue;

      const nextPhrase = phrases[phraseIndex + 1];
      const restOfLine = text.slice(index + phrase.length, nextPhrase?.index);
      const laterLines = nextPhrase ? [] : texts.slice(textIndex + 1, textIndex + MAX_LIST_LINES);
      const lines = listLines(restOfLine, laterLines).filter((line) => !isPlaceholder(line));
      if (!groups!.by) {
        const isPartial = /\b(?:part(?:ly|ially)?|partial)\W*$/i.test(textBefore);
        if (!isPartial) found.supersedes.push(...lines.flatMap((line) => leadingReferences(line, true)));
        continue;
      }
      found.superseded_by.push(...lines.flatMap((line) => leadingReferences(line, false)));
      if (lines.length > 0 && found.extent !== "whole") {
        found.extent = isAboutThisAdr && !mentionsPart(textBefore, phrase, lines[0]!) ? "whole" : "part";
      }
    }
  }
  return found;
}
