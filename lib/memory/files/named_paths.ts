// Picks out of a text the words that look like paths. Most of them are not, such as "e.g." or "and/or". That does no
// harm, because such a word matters only when somebody asks about a file of that name. For the same reason, a word
// that can be read in several ways is returned in each of them.

const MAX_NAMED_PATHS = 300;
/** A longer word is not a path, and would be slow to match. */
const MAX_WORD_LENGTH = 300;

const URL_AFTER_SCHEME = /\w:\/\/[!-~]+/g;
const MARKDOWN_ESCAPE = /\\(?=[_*[\]()])/g;
/** Matches backticks around one word, such as `Makefile`, or around a file's name with spaces or parentheses. */
const NAME_IN_BACKTICKS = /`([\w-]+|[^`\s][^`\n]{0,100}?[ ()][^`\n]{0,100}\.\w{1,8})`/g;
/** This cheap test rules out most words. */
const MAY_HOLD_PATH = /[./\\]./;
/** Matches a run of a path's characters. Parentheses count only beside a slash, as in `app/(store)/page.tsx`. */
const PATH_LIKE =
  /(?:(?<=\/)\([^\s()/]*\)|\([^\s()/]*\)(?=\/)|[^\s`'"<>|,;:=(){}—…“”‘’«»、。「」『』【】《》（），：；！？])+/g;
/** Matches a list of alternatives, as in `src/{cart,tax}.ts`. */
const ALTERNATIVES = /\{([^{}]+,[^{}]+)\}/;
/** Matches a link's fragment, and the punctuation and Markdown's marks after a path. */
const TRAILING_MARKS = /#.*|[.!?*_~]+$/;
/** Matches Markdown's marks before a path, but not a glob's stars. */
const LEADING_MARKS = /^[*_~]+(?![*/.])/;
/** A link from an ADR to the code climbs out of its folder first. */
const LEADING_FOLDERS = /^(?:\.{0,2}\/)+/;

/** Chinese, Japanese, Thai, Lao, Burmese and Khmer have no spaces around a path, and Korean has none after it. */
const UNSPACED =
  "[\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3005-\\u9fff\\uac00-\\ud7af\\uff66-\\uff9f]+";
const UNSPACED_RUN = new RegExp(UNSPACED);
/** Matches such a run unless it touches a slash or starts a file's name, where it is probably part of the path. */
const UNSPACED_PROSE = new RegExp(`(?<!/|${UNSPACED})${UNSPACED}(?![/]|\\.\\w|${UNSPACED})`);

/** Returns the paths without repeats, and without a leading `/`, `./` or `../`. */
export function pathsNamedIn(text: string): string[] {
  const prose = text.normalize().replace(URL_AFTER_SCHEME, " ").replace(MARKDOWN_ESCAPE, "");
  const words = prose.replaceAll("](", "] (").split(/\s+/)
    .filter((word) => word.length < MAX_WORD_LENGTH && MAY_HOLD_PATH.test(word))
    .flatMap((word) => withAlternativesExpanded(word.replaceAll("\\", "/")));
  const paths = new Set<string>();
  for (const [run] of words.join(" ").matchAll(PATH_LIKE)) {
    for (const path of readingsOf(run)) {
      if (/[./]/.test(path) && /[\p{L}\d]/u.test(path)) paths.add(path);
    }
  }
  // These come last, because most are identifiers, which should be the first to go from a list that is too long.
  for (const [, name] of prose.matchAll(NAME_IN_BACKTICKS)) paths.add(name!.replace(LEADING_FOLDERS, ""));
  return [...paths].slice(0, MAX_NAMED_PATHS);
}

function withAlternativesExpanded(word: string): string[] {
  const [list, alternatives] = ALTERNATIVES.exec(word) ?? [];
  if (list === undefined) return [word];
  return alternatives!.split(",").map((alternative) => word.replace(list, () => alternative));
}

function readingsOf(run: string): string[] {
  const pieces = UNSPACED_RUN.test(run) ? [run, ...run.split(UNSPACED_PROSE)] : [run];
  return pieces.flatMap((piece) => {
    const marked = withoutOuterBrackets(piece.replace(TRAILING_MARKS, ""));
    const unmarked = withoutOuterBrackets(marked.replace(LEADING_MARKS, "").replace(TRAILING_MARKS, ""));
    // An underscore may start emphasis, or a name such as `__init__.py`.
    const readings = marked.startsWith("_") ? [marked, unmarked] : [unmarked];
    return readings.map((reading) => reading.replace(LEADING_FOLDERS, ""));
  });
}

/** Removes the brackets of a link's text, and keeps those of a name such as `[id]/page.tsx`. */
function withoutOuterBrackets(word: string): string {
  const surplus = word.split("[").length - word.split("]").length;
  if (surplus > 0) return word.replace(/^\[/, "");
  if (surplus < 0) return word.replace(/\]$/, "");
  const isWrapped = /^\[(?:[^[\]]|\[+[^[\]]*\]+)*\]$/.test(word);
  return isWrapped ? word.slice(1, -1) : word;
}
