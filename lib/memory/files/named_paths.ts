// The paths that a text seems to name.

const MOST_NAMED = 20;

/** A word with a slash or an ending, or one that stands alone in backticks, as `Makefile` would. */
const PATH_LIKE = /`([\w-]+)`|[^\s`'"<>|,;:=(){}，。]*[./][^\s`'"<>|,;:=(){}，。]+/g;

/** Most of these are no path, which does no harm: they count only where the repository has such a file. */
export function pathsNamedIn(text: string): string[] {
  const words = text.normalize().replace(/\w:\/\/\S+/g, " ").split(/\s+/)
    .filter((word) => word.length < 300 && /[./].|`/.test(word));
  const names = Array.from(
    words.join(" ").matchAll(PATH_LIKE),
    ([word, quoted]) => quoted ?? word.replace(/^[*_[]+(?![*/.])|[.!?*_\]]+$|#.*/g, "").replace(/^\.?\//, ""),
  );
  return [...new Set(names.filter((name) => /\w/.test(name)))].slice(0, MOST_NAMED);
}
