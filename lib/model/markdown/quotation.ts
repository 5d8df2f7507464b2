// Recognises Markdown's code fences and HTML comments one line at a time, without loading a parser.

/** A code fence or an HTML comment in Markdown. Nothing inside one is a heading, a list item or a field. */
export interface Quotation {
  /** The text that closes it: the same fence, or `-->`. */
  closer: string;
  /** True for a comment that ends on the line that opens it. */
  isOneLine: boolean;
  /** Whether a later line closes it. */
  endsAt(laterLine: string): boolean;
}

/** Returns the code fence or comment that a line opens, or undefined if it opens neither. */
export function quotationOpenedBy(line: string): Quotation | undefined {
  // Backticks with another backtick later on the line start a code span, not a fence.
  const opener = /^ {0,3}(<!--|`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
  if (opener === undefined) return undefined;
  if (opener === "<!--") {
    const closesComment = (text: string) => text.includes("-->");
    return { closer: "-->", isOneLine: closesComment(line), endsAt: closesComment };
  }
  // A closing fence is at least as long as the opening one, and is alone on its line.
  const closesFence = (text: string) => text.includes(opener) && /^(`+|~+)$/.test(text.trim());
  return { closer: opener, isOneLine: false, endsAt: closesFence };
}
