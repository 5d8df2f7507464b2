// Sets up markdown-it so that its work grows no faster than the text, and so that it skips no part of a
// document that is past its limits. Both the line reader and the tree builder start from this parser.
import MarkdownIt, { type StateBlock, type Token } from "markdown-it";

export type Parser = InstanceType<typeof MarkdownIt>;

/** Marks that are nested deeper than this stay text. Past 100 levels, markdown-it would skip the rest. */
export const MAX_DEPTH = 32;

/** What a caller may pass to one parse. */
export type ParseEnvironment = {
  /** Receives each block token as soon as it is complete. The parse then keeps only the last token. */
  onToken?(token: Token): void;
};

/** A table pads its short rows, so a small text could make millions of cells. Prose stays far below this. */
function maxTokenCount(source: string): number {
  return 10_000 + 2 * source.length;
}

/** Returns a line's text without its indentation, or the marks of the quotes and lists that contain it. */
export function lineText(state: StateBlock, line: number): string {
  return state.src.slice(state.bMarks[line]! + state.tShift[line]!, state.eMarks[line]);
}

/** Creates a CommonMark parser with tables and strikethrough, which treats HTML as text. */
export function createParser(): Parser {
  const parser = new MarkdownIt({ html: false });

  class CountingState extends parser.block.State {
    tokenCount = 0;
    quoteLookaheadCount = 0;

    override push(...parts: Parameters<StateBlock["push"]>): Token {
      const { onToken } = this.env as ParseEnvironment;
      // A rule fills in a token after pushing it, so only the previous token is complete by now.
      if (onToken !== undefined && this.tokens.length > 0) onToken(this.tokens.pop()!);
      this.tokenCount++;
      return super.push(...parts);
    }
  }
  parser.block.State = CountingState;

  // A line that is nested too deeply, or that would add to too many table cells, becomes a plain paragraph.
  parser.block.ruler.before("table", "past_limits", (state, line) => {
    const isTooDeep = state.level >= MAX_DEPTH;
    const hasTooManyTokens = (state as CountingState).tokenCount > maxTokenCount(state.src);
    const isPastLimits = isTooDeep || (hasTooManyTokens && lineText(state, line).includes("|"));
    if (!isPastLimits) return false;
    state.push("paragraph_open", "p", 1);
    const inline = state.push("inline", "", 0);
    inline.content = lineText(state, line);
    inline.children = [];
    state.push("paragraph_close", "p", -1);
    state.line = line + 1;
    return true;
  });

  // Every block quote looks ahead over the lines that could continue it without a `>`, which takes quadratic
  // time when there are many quotes. Once the budget is spent, this rule ends each quote at such a line.
  parser.block.ruler.before("table", "quote_lookahead_limit", (state, _line, _end, isLookingAhead) => {
    if (!isLookingAhead) return false;
    const counts = state as CountingState;
    counts.quoteLookaheadCount++;
    return counts.quoteLookaheadCount > 10_000 + state.bMarks.length;
  }, { alt: ["blockquote"] });
  return parser;
}
