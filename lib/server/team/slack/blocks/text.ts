// Turns users' text into Slack's blocks. It goes only where Slack reads no markup, which is the text elements of rich
// text and `plain_text`, so it can mention nobody. A link's only label is its own address.
import type * as types from "@slack/web-api";
import { splitBlocks, splitCodeSpans } from "../../../../model/markdown/plain.ts";
import { renderBlock } from "../../../../model/markdown/text.ts";
import { inlineTreeOf, treeOf } from "../../../../model/markdown/tree.ts";
import type { MarkdownNode } from "../../../../model/markdown/types.ts";
import { clipped } from "../../../../model/text/text.ts";

export type Block = types.KnownBlock;
/** A paragraph or a piece of code in a rich text block. */
export type Part = types.RichTextSection | types.RichTextPreformatted;
type Span = types.RichTextText | types.RichTextLink;
type Style = types.RichTextText["style"];

/** The most characters that the label of a button or an option may have. */
export const MAX_LABEL_LENGTH = 75;
const MAX_URL_LENGTH = 3000;
/** Control characters other than a tab or a line break, and those that could make an address read backwards. */
const HIDDEN_CHARACTERS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;
const STYLES: Record<string, Style> = {
  strong: { bold: true },
  heading: { bold: true },
  emphasis: { italic: true },
  strike: { strike: true },
};

export function visibleText(text: string): string {
  return text.toWellFormed().replace(HIDDEN_CHARACTERS, "");
}

/** Returns one line of at most `length` characters. Slack refuses an empty one. */
export function plainText(text: string, length: number = MAX_LABEL_LENGTH): types.PlainTextElement {
  return { type: "plain_text", text: clipped(visibleText(text), length) || "…", emoji: false };
}

export function span(text: string, style?: Style): Span[] {
  const visible = visibleText(text);
  return visible === "" ? [] : [{ type: "text", text: visible, style }];
}

/** Returns a link that shows its own address, or plain text if the address is not one of the web. */
export function addressSpan(address: string): Span[] {
  const url = /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  // A user name before the host, as in `https://bank.example@evil.example`, is a disguise too.
  const isPlain = url?.username === "" && url.password === "" && url.href.length <= MAX_URL_LENGTH;
  return isPlain ? [{ type: "link", url: url.href }] : span(address);
}

function spansOf(node: MarkdownNode, style: Style): Span[] {
  if (typeof node === "string") return span(node, style);
  if (node.type === "code") return span(node.text, { ...style, code: true });
  const innerStyle = node.type in STYLES ? { ...style, ...STYLES[node.type] } : style;
  const children = "children" in node ? node.children : [];
  const label = children.flatMap((child) => spansOf(child, innerStyle));
  if (node.type !== "link") return label;
  const title = span(node.title ? ` "${node.title}"` : "");
  const isBare = children.length === 0 || (children.length === 1 && children[0] === node.target);
  if (isBare) return [...addressSpan(node.target), ...title];
  return [...label, ...span(" ("), ...addressSpan(node.target), ...span(")"), ...title];
}

/** Renders a short text, such as an option. Text that is not Markdown has only code spans. */
export function inlineSpans(text: string, isMarkdown: boolean, style?: Style): Span[] {
  if (isMarkdown) return inlineTreeOf(text).flatMap((node) => spansOf(node, style));
  return splitCodeSpans(text).flatMap((each) =>
    span(each.text, each.ticks ? { ...style, code: true } : style)
  );
}

export function paragraph(...spans: Span[][]): Part[] {
  const elements = spans.flat();
  return elements.length === 0 ? [] : [{ type: "rich_text_section", elements }];
}

export function code(text: string): Part[] {
  const elements = span(text);
  return elements.length === 0 ? [] : [{ type: "rich_text_preformatted", elements }];
}

/** Slack has no tables, and its lists hold only single lines, so those are laid out as they are in a terminal. */
function partsOf(node: MarkdownNode): Part[] {
  if (typeof node === "string" || node.type === "paragraph" || node.type === "heading") {
    return paragraph(spansOf(node, undefined));
  }
  if (node.type === "codeBlock") return [...paragraph(span(node.info, { italic: true })), ...code(node.text)];
  return node.type === "table" ? code(renderBlock(node)) : paragraph(span(renderBlock(node)));
}

/** Renders a text of any length, such as a question's body. */
export function documentParts(text: string, isMarkdown: boolean): Part[] {
  if (isMarkdown) return treeOf(text).flatMap(partsOf);
  return splitBlocks(text).flatMap((block) =>
    "code" in block
      ? code(block.code)
      : paragraph(...block.spans.map((each) => span(each.text, each.ticks ? { code: true } : undefined)))
  );
}

/** Makes a block of some parts. Slack puts no space between two paragraphs, so a blank line is added there. */
export function richText(...parts: Part[][]): Block[] {
  const elements = parts.flat().map((part, index, all): Part => {
    const isBeforeParagraph = part.type === "rich_text_section" && all[index + 1]?.type === part.type;
    return isBeforeParagraph ? { ...part, elements: [...part.elements, ...span("\n\n")] } : part;
  });
  return elements.length === 0 ? [] : [{ type: "rich_text", elements }];
}

/** Returns a line in small print. */
export function smallPrint(text: string): Block {
  return { type: "context", elements: [plainText(text, 500)] };
}

export function byteSize(blocks: readonly Block[]): number {
  return new TextEncoder().encode(JSON.stringify(blocks)).length;
}
