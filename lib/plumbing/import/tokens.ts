// Splits the script of an imported page into JavaScript tokens. Nothing is parsed or checked, so unusual code
// takes no longer than ordinary code.
import jsTokens, { type Token as LibraryToken } from "js-tokens";
import { Unreadable } from "../../model/format/json.ts";
import type { OffsetRange } from "./html.ts";

export interface ScriptToken {
  type: LibraryToken["type"] | "End";
  text: string;
  /** The token's offset from the start of the page. */
  offset: number;
}

/** A problem in the page's script, with the offset at which it was found. */
export class ScriptError extends Unreadable {
  constructor(problem: string, readonly offset: number) {
    super(problem);
  }
}

const IGNORED_TYPES = new Set([
  "WhiteSpace",
  "LineTerminatorSequence",
  "SingleLineComment",
  "MultiLineComment",
]);

/**
 * Yields the tokens in a range of the page, without white space and comments. The last token has the type
 * `End`.
 */
export function* tokenizeScript(page: string, { start, end }: OffsetRange): Generator<ScriptToken, void> {
  let offset = start;
  try {
    while (offset < end) {
      for (const { type, value: text } of jsTokens(page.slice(offset, end))) {
        // In a script, `<!--` starts a line comment. The library does not know that, so it is restarted.
        if (text === "<" && page.startsWith("<!--", offset)) {
          offset += page.slice(offset, end).search(/[\r\n]|$/);
          break;
        }
        if (!IGNORED_TYPES.has(type)) yield { type, text, offset };
        offset += text.length;
      }
    }
  } catch (error) {
    // A string with millions of escapes overflows the stack of the library's regular expressions.
    throw error instanceof RangeError
      ? new ScriptError("has a string or comment too long to read", offset)
      : error;
  }
  yield { type: "End", text: "", offset };
}
