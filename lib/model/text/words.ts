// Splits text into what search compares. A word is a run of letters and digits in a document. A term is what a
// query looks for: the stem of a word, which matches every word that starts with it.
//
// The patterns spell out their ranges of characters, because Unicode properties are slow to compile.

/** Thai, kana, ideographs and Hangul: scripts whose words are not set off by spaces, or take suffixes. */
const UNSPACED = "\\u0e00-\\u0e7f\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff";
const LETTER = "a-zA-Z0-9\\u00c0-\\u0dff\\u0e80-\\u1fff";
/** Matches a run of an unspaced script, which it captures, or a word, or a single character such as an emoji. */
const RUNS = new RegExp(`([${UNSPACED}]+)|[${LETTER}]+|[\\ud800-\\udbff][\\udc00-\\udfff]`, "g");
/** Serves in place of `RUNS` for ASCII text, and is far quicker to compile and to run. */
const ASCII_RUNS = /[a-z0-9]+/g;
const IS_LETTER = new RegExp(`[${LETTER}]`);

const BEYOND_ASCII = /[^\0-~]/;

const MAX_TERM_LENGTH = 64;

export const COMMON_WORDS = new Set(
  ("a an and are as at be by can do does for from how i if in is it its of on or our should so that the this to use " +
    "we what when where which who why will with would").split(" "),
);

/** Returns the text in lower case, without accents, and with full-width forms made ordinary. */
export function fold(text: string): string {
  const plain = !BEYOND_ASCII.test(text)
    ? text
    : text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
  return plain.toLowerCase();
}

/** Terms match at the start of a word, so cutting off an English ending is all the stemming that is needed. */
function stem(word: string): string {
  if (!/^[a-z]+$/.test(word)) return word;
  const match = /^(.{4,}?)(?:ations?|ing|ies|ied|ed|es|e|y|(?<!s)s)$|^(.{3})s$/.exec(word);
  return match?.[1] ?? match?.[2] ?? word;
}

/** The distinct terms of a text: word stems, and pairs of characters in unspaced scripts. */
export function termsOf(text: string): string[] {
  const terms = new Set<string>();
  const common = new Set<string>();
  for (const [run, unspaced] of fold(text).matchAll(RUNS)) {
    if (unspaced !== undefined) {
      for (let at = 0; at < Math.max(run.length - 1, 1); at++) terms.add(run.slice(at, at + 2));
    } else if (COMMON_WORDS.has(run)) {
      common.add(run);
    } else {
      terms.add(stem(run.slice(0, MAX_TERM_LENGTH)));
    }
  }
  // Common words count only in a text that has no others.
  return [...(terms.size > 0 ? terms : common)];
}

/** Returns every word of a text for an index, in which a term then finds what `termPattern` would. */
export function wordsOf(text: string): string[] {
  if (!BEYOND_ASCII.test(text)) {
    return (text.toLowerCase().match(ASCII_RUNS) ?? []).map((run) => run.slice(0, MAX_TERM_LENGTH));
  }
  const words: string[] = [];
  for (const [run, unspaced] of fold(text).matchAll(RUNS)) {
    if (unspaced === undefined) words.push(run.slice(0, MAX_TERM_LENGTH));
    else for (let at = 0; at < run.length; at++) words.push(run.slice(at, at + 2));
  }
  return words;
}

/** Whether a term must match a whole word. As a prefix, a short term or a number would match far too much. */
export function matchesWholeWord(term: string): boolean {
  return IS_LETTER.test(term[0]!) && (term.length < 3 || /^\d+$/.test(term));
}

/** Prepares a text for `termPattern`. ASCII needs no folded copy, because the pattern takes either case. */
export function matchable(text: string): string {
  return BEYOND_ASCII.test(text) ? fold(text) : text;
}

/** Returns the pattern that finds a term. Terms hold no special characters, so nothing is escaped. */
export function termPattern(term: string): RegExp {
  if (!IS_LETTER.test(term[0]!)) return new RegExp(term, "g");
  const ending = matchesWholeWord(term) ? `(?![${LETTER}])` : "";
  // The `i` flag would be slow to compile on these ranges.
  const anyCase = term.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  // Looking back only after the term has matched lets the engine skip ahead to it.
  return new RegExp(`${anyCase}(?<![${LETTER}]${anyCase})${ending}`, "g");
}
