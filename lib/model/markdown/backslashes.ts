// Keeps the backslashes of Windows paths and regular expressions. CommonMark reads a backslash before any
// punctuation as an escape, which would turn `src\_gen\api.ts` into `src_gen\api.ts`.
import type { StateInline } from "markdown-it";
import type { Parser } from "./parser.ts";

/** Any one of these in a word shows that its author wrote backslashes as text, and not as escapes. */
const SIGNS_OF_LITERAL_BACKSLASHES = [
  // A backslash before a letter or a digit escapes nothing: `src\api`, `\d+`.
  /\\[\p{L}\p{N}]/u,
  // A dot needs an escape only after a list item's number: `home\.cache`.
  /(?<!^\d{1,9})\\\./,
  // A path starts with a drive, a variable, or the current or parent folder: `C:\_a`, `%TEMP%\_a`, `..\_a`.
  /(?:\b[A-Z]:|%\w{1,64}%|^\.\.?)\\/,
  // A wildcard follows a folder: `logs\*.txt`.
  /\w\\\*\.\w/,
];

/** A folder's name may have spaces, as in `C:\Program Files (x86)\_a`, so a path can resume after a few words. */
const MAX_WORDS_TO_RESUME_PATH = 2;

/** A backslash and the name after it. Stars are part of it unless they could be closing bold text. */
const PATH_SEGMENT = /\\(?:\*(?!\*))?(?:[\w.$-]|\*{1,2}(?=[\w.\\]))*/y;

function hasLiteralBackslashes(word: string): boolean {
  const withoutEscapedBackslashes = word.replaceAll("\\\\", " ");
  return SIGNS_OF_LITERAL_BACKSLASHES.some((sign) => sign.test(withoutEscapedBackslashes));
}

/** Returns the positions of the backslashes in a paragraph that are text. */
function findLiteralBackslashes(text: string): Set<number> {
  const positions = new Set<number>();
  let wordsSincePath = Infinity;
  for (const { 0: word, index: start } of text.matchAll(/[^\s`]+/g)) {
    wordsSincePath++;
    if (!word.includes("\\")) continue;
    const resumesPath = wordsSincePath <= MAX_WORDS_TO_RESUME_PATH && /^[\p{L}\p{N}(]/u.test(word);
    // A shell command that continues on the next line ends with a backslash of its own.
    const continuesCommand = word === "\\" && text[start + 1] === "\n";
    if (!resumesPath && !continuesCommand && !hasLiteralBackslashes(word)) continue;
    for (const backslash of word.matchAll(/\\/g)) positions.add(start + backslash.index);
    wordsSincePath = 0;
  }
  return positions;
}

/** Makes the parser keep every backslash of a word that is evidently a path or a regular expression. */
export function keepLiteralBackslashes(parser: Parser): void {
  parser.inline.State = class extends parser.inline.State {
    literalBackslashes = this.src.includes("\\") ? findLiteralBackslashes(this.src) : undefined;
  };
  parser.inline.ruler.before("escape", "literal_backslash", (state, isLookingAhead) => {
    const { literalBackslashes } = state as StateInline & { literalBackslashes?: Set<number> };
    if (!literalBackslashes?.has(state.pos)) return false;
    PATH_SEGMENT.lastIndex = state.pos;
    const segment = PATH_SEGMENT.exec(state.src)![0];
    if (!isLookingAhead) state.pending += segment;
    state.pos += segment.length;
    return true;
  });

  // A link's target is read by a helper that applies escapes by itself.
  const { parseLinkDestination } = parser.helpers;
  parser.helpers = {
    ...parser.helpers,
    parseLinkDestination(text, start, end) {
      const target = parseLinkDestination(text, start, end);
      if (!target.ok) return target;
      const written = text.slice(start, target.pos).replace(/^<(.*)>$/, "$1");
      return hasLiteralBackslashes(written) ? { ...target, str: written } : target;
    },
  };
}
