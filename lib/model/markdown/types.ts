// The two forms in which idd reads Markdown: classified lines, and a tree. Both are part of the plugin API.
/** A line of Markdown as it was written, and what it is. */
export interface MarkdownLine {
  text: string;
  /** The line's number, counted from 1. */
  number: number;
  /** True in a code fence or a comment, where nothing is a heading, a list item or a field. */
  quoted: boolean;
  /** If this line opens a fence or comment that is never closed, the missing text. No later line is quoted. */
  unclosed?: string;
  heading?: { level: number; title: string };
  /** True for the `===` or `---` under a heading. */
  isUnderline?: true;
  /** For the first line of an outermost list item: what follows its bullet or number. */
  item?: string;
  /** For a table's row, the text of each cell. */
  cells?: string[];
  /** True for a table's first row. */
  isHeader?: true;
}

/** The nodes that only hold other nodes. */
export type GroupType =
  | "paragraph"
  | "quote"
  | "table"
  | "head"
  | "body"
  | "row"
  | "strong"
  | "emphasis"
  | "strike";

/** A string is text, in which `\n` is a line break. HTML is text too. */
export type MarkdownNode =
  | string
  | { type: GroupType; children: MarkdownNode[] }
  | { type: "heading"; level: number; children: MarkdownNode[] }
  /** Only a numbered list has `start`. `sign` is a bullet that carries meaning, and must be drawn as it is. */
  | { type: "list"; start?: number; sign?: "+" | "-"; children: MarkdownNode[] }
  /** Only an item with a checkbox has `checked`. Items have `number` if their list does not count up by one. */
  | { type: "item"; checked?: boolean; number?: number; children: MarkdownNode[] }
  | { type: "cell"; isHeader: boolean; align?: string; children: MarkdownNode[] }
  /** An image is a link too. Only a link that `isSafe`, one to http, https or mailto, may be made to work. */
  | { type: "link"; target: string; isSafe: boolean; title?: string; children: MarkdownNode[] }
  | { type: "code"; text: string }
  /** `info` is what follows the fence, such as `ts title="a.ts"`. */
  | { type: "codeBlock"; text: string; info: string }
  | { type: "rule" };

/** Reads CommonMark with tables, task lists and strikethrough. */
export interface Markdown {
  /** Finds headings, list items and tables' rows, and keeps their text as it was written. */
  linesOf(source: string): Iterable<MarkdownLine>;
  /** Parses a document into the nodes that a page or a terminal draws. */
  treeOf(source: string): MarkdownNode[];
}
