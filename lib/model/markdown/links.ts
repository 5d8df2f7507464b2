// Decides which links may work, and keeps text that only looks like link syntax from being swallowed.
import type { StateCore } from "markdown-it";
import type { Parser } from "./parser.ts";

/** One definition can serve any number of links, so a very long target would be repeated without bound. */
const MAX_TARGET_LENGTH = 2048;
const SAFE_TARGET = /^(?:https?:\/\/|mailto:)[^\s\p{Cc}]+$/iu;

/** A line such as `[docs]: https://example.com "Title"`. The groups are the label and the target. */
const DEFINITION = /^\s*\[([^[\]]{1,999})\]:\s*<?([^\s<>]+)>?(?:\s+["'(].*)?$/;

/** The start of `[name](event)` in `handlers[name](event)`, which is code and not a link. */
const INDEX_THEN_CALL = /(?<=[A-Za-z0-9])\[[^[\]\n]{0,80}\]\((?!https?:|mailto:)/y;

/** Whether a link to this target may be made to work: only http, https and mailto are allowed. */
export function isSafeTarget(target: string): boolean {
  return target.length <= MAX_TARGET_LENGTH && SAFE_TARGET.test(target);
}

/** Collects the definitions with a safe target that start a paragraph, and leaves their lines in the text. */
function collectDefinitions(state: StateCore): void {
  const references: Record<string, { href: string; title: string }> = Object.create(null);
  for (const [index, token] of state.tokens.entries()) {
    const isParagraph = state.tokens[index - 1]?.type === "paragraph_open";
    if (!isParagraph || !token.content.startsWith("[")) continue;
    const lines = token.content.split("\n");
    for (const [lineIndex, line] of lines.entries()) {
      const [, label, target] = DEFINITION.exec(line) ?? [];
      if (label === undefined || target === undefined) break;
      if (!isSafeTarget(target)) continue;
      references[state.md.utils.normalizeReference(label)] ??= { href: target, title: "" };
      // An entity keeps the definition's own label from becoming a link.
      lines[lineIndex] = line.replace("[", "&#91;");
    }
    token.content = lines.join("\n");
  }
  state.env.references = references;
}

/** Makes the parser keep targets as they were written, and draw every line that looks like a definition. */
export function keepLinkText(parser: Parser): void {
  // The tree marks unsafe targets with `isSafeTarget`, so the parser must neither reject nor encode them.
  parser.validateLink = () => true;
  parser.normalizeLink = (target) => target;
  parser.normalizeLinkText = (target) => target;

  // CommonMark hides definitions, and a line from a log such as `[db]: unreachable` has the form of one.
  parser.disable("reference");
  parser.core.ruler.after("block", "visible_definitions", collectDefinitions);

  parser.inline.ruler.before("link", "index_then_call", (state, isLookingAhead) => {
    INDEX_THEN_CALL.lastIndex = state.pos;
    // While the parser looks for the end of a link's words, it has to count this bracket itself.
    if (isLookingAhead || !INDEX_THEN_CALL.test(state.src)) return false;
    state.pending += "[";
    state.pos++;
    return true;
  });
}
