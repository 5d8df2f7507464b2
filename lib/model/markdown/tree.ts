// Parses Markdown into a tree of nodes, which a page or a terminal then draws. A person decides on what is
// drawn, so the tree departs from CommonMark wherever that would drop or change the author's words.
import type { Token } from "markdown-it";
import { keepLiteralBackslashes } from "./backslashes.ts";
import { correctEmphasis } from "./emphasis.ts";
import { isSafeTarget, keepLinkText } from "./links.ts";
import { createParser, MAX_DEPTH } from "./parser.ts";
import { keepExtraCells } from "./table_rows.ts";
import type { GroupType, MarkdownNode } from "./types.ts";

type ParentNode = Extract<MarkdownNode, { children: unknown }>;
type ListNode = Extract<MarkdownNode, { type: "list" }>;
type ItemNode = Extract<MarkdownNode, { type: "item" }>;

/** An element whose closing token has not been reached yet. */
interface OpenElement {
  /** Absent for the root, and for a pair of marks that stay text. */
  node?: ParentNode;
  /** Where the element's content goes. */
  children: MarkdownNode[];
  /** For a list, what its author wrote before each item: a bullet, or a number without its dot. */
  markers: string[];
}

const parser = createParser();
keepExtraCells(parser);
keepLinkText(parser);
keepLiteralBackslashes(parser);
correctEmphasis(parser);

const GROUP_TYPE_BY_TAG: Record<string, GroupType> = {
  p: "paragraph",
  blockquote: "quote",
  table: "table",
  thead: "head",
  tbody: "body",
  tr: "row",
  strong: "strong",
  em: "emphasis",
  s: "strike",
};

/** A web address in running text. It includes parentheses only in pairs, and no punctuation at its end. */
const BARE_ADDRESS =
  /\b(https?:\/\/(?:[!#-&*-;=?-Z^_a-z~]|\([\w%.-]{0,80}\)){0,2000}(?:[\w/=#%-]|\([\w%.-]{0,80}\)))/;

function attribute(token: Token, name: string): string | undefined {
  return token.attrGet(name)?.toString();
}

function linkNode(target: string, children: MarkdownNode[], title?: string): ParentNode {
  return { type: "link", target, isSafe: isSafeTarget(target), title, children };
}

/** Creates the empty node for an opening token. */
function createParent(token: Token): ParentNode {
  const children: MarkdownNode[] = [];
  if (token.type === "heading_open") return { type: "heading", level: Number(token.tag[1]), children };
  switch (token.tag) {
    case "a":
      return linkNode(attribute(token, "href")!, children, attribute(token, "title"));
    case "ul":
      return { type: "list", children };
    case "ol":
      return { type: "list", start: Number(attribute(token, "start") ?? 1), children };
    case "li":
      return { type: "item", children };
    case "th":
    case "td": {
      // markdown-it gives the alignment as a style, such as `text-align:right`.
      const align = attribute(token, "style")?.split(":")[1];
      return { type: "cell", isHeader: token.tag === "th", align, children };
    }
    default:
      return { type: GROUP_TYPE_BY_TAG[token.tag]!, children };
  }
}

/** Creates the nodes for a token that neither opens nor closes an element. */
function createLeaves(token: Token, isInLink: boolean): MarkdownNode[] {
  const { type, content } = token;
  if (type === "softbreak" || type === "hardbreak") return ["\n"];
  if (type === "code_inline") return [{ type: "code", text: content }];
  if (type === "hr") return [{ type: "rule" }];
  if (token.block) return [{ type: "codeBlock", text: content.replace(/\n$/, ""), info: token.info.trim() }];
  if (type === "image") {
    const source = attribute(token, "src")!;
    const title = attribute(token, "title");
    // Links cannot be nested, so an image in a link is only described.
    if (isInLink) return [`${content} (${source})`, title ? ` "${title}"` : ""];
    return [linkNode(source, [content], title)];
  }
  if (isInLink) return [content];
  // Splitting at a pattern with one group puts the addresses at the odd indexes.
  return content.split(BARE_ADDRESS).map((text, index) => index % 2 === 0 ? text : linkNode(text, [text]));
}

/** Whether the emphasis that opens at `index` is really part of a name such as `__init__`, or of a glob. */
function isPartOfName(tokens: readonly Token[], index: number): boolean {
  const { markup } = tokens[index]!;
  const textBefore = tokens[index - 1]?.content ?? "";
  const textInside = tokens[index + 1]?.content ?? "";
  if (markup === "__") return /^[a-z]\w*$/.test(textInside) && tokens[index + 2]?.markup === "__";
  return markup.startsWith("*") && textBefore.endsWith("/") && /^[/.]/.test(textInside);
}

/** Adds a node, joining text to any text before it. */
function append(nodes: MarkdownNode[], node: MarkdownNode): void {
  if (typeof node === "string" && typeof nodes.at(-1) === "string") nodes[nodes.length - 1] += node;
  else if (node !== "") nodes.push(node);
}

/** Moves a `[ ]` or `[x]` from the start of an item's text to its `checked` member. */
function extractCheckbox(item: ItemNode, inline: Token): void {
  const checkbox = /^\[([ xX])\] /.exec(inline.content);
  const firstText = inline.children![0];
  if (checkbox === null || !firstText?.content.startsWith(checkbox[0])) return;
  item.checked = checkbox[1] !== " ";
  firstText.content = firstText.content.slice(checkbox[0].length);
}

/** Keeps numbers that do not count up by one, such as 404 and 500, which CommonMark would renumber. */
function keepItemNumbers(list: ListNode, markers: readonly string[]): void {
  const numbers = markers.map(Number);
  // Writing the same number before every item is the usual way to have them counted.
  if (numbers.every((number) => number === list.start)) return;
  if (numbers.every((number, index) => number === list.start! + index)) return;
  for (const [index, item] of list.children.entries()) (item as ItemNode).number = numbers[index];
}

/** Keeps `+` and `-` where lists of both touch, as they then mean added and removed, or for and against. */
function keepSigns(siblings: readonly MarkdownNode[], bullets: Map<MarkdownNode, string>): void {
  const pair = siblings.slice(-2);
  const signs = pair.map((node) => bullets.get(node));
  if (!signs.includes("+") || !signs.includes("-")) return;
  for (const list of pair) (list as ListNode).sign = bullets.get(list) as "+" | "-";
}

/** Converts markdown-it's flat list of tokens into nested nodes, and adds them to `root`. */
function addNodes(tokens: readonly Token[], root: MarkdownNode[]): void {
  const stack: OpenElement[] = [{ children: root, markers: [] }];
  const bulletByList = new Map<MarkdownNode, string>();
  let isInLink = false;

  function open(token: Token, index: number): void {
    const parent = stack.at(-1)!;
    const isEmphasis = !token.block && token.tag !== "a";
    const staysText = isEmphasis && (stack.length > MAX_DEPTH || isPartOfName(tokens, index));
    const node = staysText ? undefined : createParent(token);
    if (token.tag === "li") parent.markers.push(token.info || token.markup);
    append(parent.children, node ?? token.markup);
    stack.push({ node, children: node?.children ?? parent.children, markers: [] });
  }

  function close(token: Token): void {
    const { node, children, markers } = stack.pop()!;
    if (node === undefined) return append(children, token.markup);
    if (node.type !== "list") return;
    if (node.start !== undefined) return keepItemNumbers(node, markers);
    bulletByList.set(node, markers[0]!);
    keepSigns(stack.at(-1)!.children, bulletByList);
  }

  for (const [index, token] of tokens.entries()) {
    const { children } = stack.at(-1)!;
    if (token.tag === "a") isInLink = token.nesting === 1;
    if (token.nesting === 1) open(token, index);
    else if (token.nesting === -1) close(token);
    else if (token.type === "inline") {
      const container = stack.at(-2)?.node;
      if (container?.type === "item" && container.children.length === 1) extractCheckbox(container, token);
      addNodes(token.children!, children);
    } else {
      for (const leaf of createLeaves(token, isInLink)) append(children, leaf);
    }
  }
}

/** Parses a whole document. */
export function treeOf(source: string): MarkdownNode[] {
  const nodes: MarkdownNode[] = [];
  addNodes(parser.parse(source, {}), nodes);
  return nodes;
}

/** Parses only emphasis, code and links. A leading `>`, `#` or `1.` stays text. */
export function inlineTreeOf(source: string): MarkdownNode[] {
  const nodes: MarkdownNode[] = [];
  addNodes(parser.parseInline(source, {}), nodes);
  return nodes;
}
