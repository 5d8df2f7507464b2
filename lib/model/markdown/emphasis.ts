// Corrects CommonMark's rules for where `*` and `~~` start and end emphasis, in two cases where they change
// what a text says.
import type { Parser } from "./parser.ts";

/** Chinese, Japanese and Korean letters, and the full-width punctuation that is used with them. */
const CJK = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\u3001-\u303f\uff01-\uffef]/u;
const ASCII_LETTER_OR_DIGIT = /[A-Za-z0-9]/;

export function correctEmphasis(parser: Parser): void {
  parser.inline.State = class extends parser.inline.State {
    /** markdown-it calls this for each run of marks. `canSplitWord` is false for underscores. */
    override scanDelims(start: number, canSplitWord: boolean) {
      const run = super.scanDelims(start, canSplitWord);
      if (!canSplitWord) return run;
      const end = start + run.length;
      // One character can take two code units.
      const before = [...this.src.slice(Math.max(0, start - 2), start)].at(-1) ?? " ";
      const after = [...this.src.slice(end, Math.min(end + 2, this.posMax))][0] ?? " ";

      // The stars in `2*3*4` multiply. As emphasis, it would read 234.
      if (run.length === 1 && ASCII_LETTER_OR_DIGIT.test(before) && ASCII_LETTER_OR_DIGIT.test(after)) {
        return { ...run, can_open: false, can_close: false };
      }
      // CommonMark wants a space outside marks that touch punctuation, but these languages use no spaces.
      if (CJK.test(before) || CJK.test(after)) {
        return { ...run, can_open: /\S/.test(after), can_close: /\S/.test(before) };
      }
      return run;
    }
  };
}
