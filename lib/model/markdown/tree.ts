// Markdown as a tree, from which a page or a terminal draws it.
import type { Token } from "markdown-it";
import { createParser, DEEPEST } from "./parser.ts";
import type { GroupType, MarkdownNode } from "./types.ts";

type Parent = Extract<MarkdownNode, { children: unknown }>;

const parser = createParser();
// Targets stay as they were written, and `linkTo` judges them.
parser.validateLink = () => true;
parser.normalizeLink = parser.normalizeLinkText = (target) => target;

// The backslashes in `C:\dev\__init__.py` escape nothing.
const AFTER_DRIVE = /(?<=\b[A-Za-z]):\\[A-Za-z][\w.$\\-]*/y;
parser.inline.ruler.before("escape", "windows_path", (state, silent) => {
  AFTER_DRIVE.lastIndex = state.pos;
  const path = AFTER_DRIVE.exec(state.src)?.[0];
  if (path === undefined) return false;
  if (!silent) state.pending += path;
  state.pos += path.length;
  return true;
});

const GROUPS: Record<string, GroupType> = {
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

/** One definition can serve any number of links, so a long one would multiply. */
const LONGEST_TARGET = 2048;
const SAFE_TARGET = /^(?:https?:\/\/|mailto:)[^\s\p{Cc}]+$/iu;
/** Brackets count only in pairs, and punctuation at the end belongs to the sentence. */
const BARE_ADDRESS =
  /\b(https?:\/\/(?:[!#-&*-;=?-Z^_a-z~]|\([\w%.-]{0,80}\)){0,2000}(?:[\w/=#%-]|\([\w%.-]{0,80}\)))/;

const attribute = (token: Token, name: string): string | undefined => token.attrGet(name)?.toString();

function linkTo(target: string, children: MarkdownNode[], title?: string): Parent {
  const isWhole = target.length <= LONGEST_TARGET;
  return {
    type: "link",
    target: isWhole ? target : `${target.slice(0, 80)}…`,
    isSafe: isWhole && SAFE_TARGET.test(target),
    title: title?.slice(0, LONGEST_TARGET),
    children,
  };
}

function parentOpenedBy(token: Token): Parent {
  const { tag } = token;
  const children: MarkdownNode[] = [];
  if (token.type === "heading_open") return { type: "heading", level: Number(tag[1]), children };
  if (tag === "a") return linkTo(attribute(token, "href")!, children, attribute(token, "title"));
  if (tag === "ul") return { type: "list", children };
  if (tag === "ol") return { type: "list", start: Number(attribute(token, "start") ?? 1), children };
  if (tag === "li") return { type: "item", children };
  if (tag !== "th" && tag !== "td") return { type: GROUPS[tag]!, children };
  return { type: "cell", isHeader: tag === "th", align: attribute(token, "style")?.split(":")[1], children };
}

function leavesOf(token: Token, isInLink: boolean): MarkdownNode[] {
  const { type, content, info } = token;
  if (type === "softbreak" || type === "hardbreak") return ["\n"];
  if (type === "code_inline") return [{ type: "code", text: content }];
  if (type === "hr") return [{ type: "rule" }];
  if (token.block) return [{ type: "codeBlock", text: content.replace(/\n$/, ""), info: info.trim() }];
  if (isInLink) return [content];
  if (type === "image") return [linkTo(attribute(token, "src")!, [content], attribute(token, "title"))];
  return content.split(BARE_ADDRESS).map((text, at) => at % 2 === 0 ? text : linkTo(text, [text]));
}

/** `__init__` and `src/**\/*.ts` are names, which would mean something else without their marks. */
function isPartOfName(tokens: readonly Token[], at: number): boolean {
  const { markup } = tokens[at]!;
  const inside = tokens[at + 1]?.content ?? "";
  if (markup === "__") return /^[a-z]\w*$/.test(inside) && tokens[at + 2]?.markup === "__";
  return markup[0] === "*" && /^[/.]/.test(inside) && tokens[at - 1]?.content.endsWith("/") === true;
}

function append(nodes: MarkdownNode[], node: MarkdownNode): void {
  if (typeof node === "string" && typeof nodes.at(-1) === "string") nodes[nodes.length - 1] += node;
  else if (node !== "") nodes.push(node);
}

function takeBox(item: Parent & { type: "item" }, inline: Token): void {
  const box = /^\[([ xX])\] /.exec(inline.content);
  const first = inline.children![0];
  if (box === null || !first?.content.startsWith(box[0])) return;
  item.checked = box[1] !== " ";
  first.content = first.content.slice(box[0].length);
}

function addNodes(tokens: readonly Token[], root: MarkdownNode[]): void {
  // An entry without a node is a pair of marks that stay text.
  const open: { node?: Parent; children: MarkdownNode[] }[] = [{ children: root }];
  let isInLink = false;
  tokens.forEach((token, at) => {
    const { children } = open.at(-1)!;
    if (token.tag === "a") isInLink = token.nesting === 1;
    if (token.nesting === 1) {
      const staysText = !token.block && token.tag !== "a" &&
        (open.length > DEEPEST || isPartOfName(tokens, at));
      const node = staysText ? undefined : parentOpenedBy(token);
      append(children, node ?? token.markup);
      open.push({ node, children: node?.children ?? children });
    } else if (token.nesting === -1) {
      if (open.pop()!.node === undefined) append(children, token.markup);
    } else if (token.type === "inline") {
      const item = open.at(-2)?.node;
      if (item?.type === "item" && item.children.length === 1) takeBox(item, token);
      addNodes(token.children!, children);
    } else for (const leaf of leavesOf(token, isInLink)) append(children, leaf);
  });
}

export function treeOf(source: string): MarkdownNode[] {
  const nodes: MarkdownNode[] = [];
  addNodes(parser.parse(source, {}), nodes);
  return nodes;
}

/** Emphasis, code and links, and no blocks. */
export function inlineTreeOf(source: string): MarkdownNode[] {
  const nodes: MarkdownNode[] = [];
  addNodes(parser.parseInline(source, {}), nodes);
  return nodes;
}
