// Picks out of a text the words that look like paths. Most of them are not, such as "e.g." or "and/or". That does no
// harm, because such a word matters only when somebody asks about a file of that name.

const MAX_NAMED_PATHS = 20;
/** A longer word is not a path, and would be slow to match. */
const MAX_WORD_LENGTH = 300;

const URL_AFTER_SCHEME = /\w:\/\/\S+/g;
/** This cheap test rules out most words. */
const MAY_HOLD_PATH = /[./].|`/;
/** Matches a word that stands alone in backticks, as `Makefile` would, or a word with a slash or a dot in it. */
const PATH_LIKE = /`([\w-]+)`|[^\s`'"<>|,;:=(){}，。]*[./][^\s`'"<>|,;:=(){}，。]+/g;
/** Matches Markdown's marks before a path (but not a glob's stars), punctuation after it, and a link's fragment. */
const SURROUNDING_MARKS = /^[*_[]+(?![*/.])|[.!?*_\]]+$|#.*/g;
const LEADING_SLASH = /^\.?\//;

/** Returns the paths in the order of the text, without repeats, and without a leading `/` or `./`. */
export function pathsNamedIn(text: string): string[] {
  const words = text.normalize().replace(URL_AFTER_SCHEME, " ").split(/\s+/);
  const candidates = words.filter((word) => word.length < MAX_WORD_LENGTH && MAY_HOLD_PATH.test(word));
  const paths = new Set<string>();
  for (const [word, inBackticks] of candidates.join(" ").matchAll(PATH_LIKE)) {
    const path = inBackticks ?? word.replace(SURROUNDING_MARKS, "").replace(LEADING_SLASH, "");
    if (/\w/.test(path)) paths.add(path);
  }
  return [...paths].slice(0, MAX_NAMED_PATHS);
}
