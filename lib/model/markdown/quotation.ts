// Code fences and comments, told from one line at a time and with no library to load.

/** A code fence or an HTML comment in Markdown, where nothing is a heading, an item or a field. */
export interface Quotation {
  /** The fence, or `-->`. */
  closer: string;
  /** A comment that ends on the line that opens it. */
  isOneLine: boolean;
  endsAt(laterLine: string): boolean;
}

/** The quotation that a line of Markdown opens, if it opens one. */
export function quotationOpenedBy(line: string): Quotation | undefined {
  const opener = /^ {0,3}(<!--|`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
  if (opener === undefined) return undefined;
  const isComment = opener === "<!--";
  const closer = isComment ? "-->" : opener;
  return {
    closer,
    isOneLine: isComment && line.includes(closer),
    endsAt: (later) => later.includes(closer) && (isComment || /^(`+|~+)$/.test(later.trim())),
  };
}
