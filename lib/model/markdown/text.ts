// Renders Markdown as plain text, for a terminal and for the excerpt in a row of the viewer's list.
import { eastAsianWidth } from "get-east-asian-width";
import { inlineTreeOf, treeOf } from "./tree.ts";
import type { MarkdownNode } from "./types.ts";

/** A table that needs more terminal columns than this is shown as a list of its rows. */
const MAX_TABLE_WIDTH = 96;
const COLUMN_GAP = "  ";

function childrenOf(node: MarkdownNode): MarkdownNode[] {
  return typeof node === "object" && "children" in node ? node.children : [];
}

function renderInline(node: MarkdownNode): string {
  if (typeof node === "string") return node;
  if (node.type === "code") return `\`${node.text}\``;
  const text = childrenOf(node).map(renderInline).join("");
  if (node.type === "link") {
    const needsTarget = node.target !== "" && node.target !== text;
    const target = needsTarget ? ` (${node.target})` : "";
    const title = node.title ? ` "${node.title}"` : "";
    return text === "" ? (target + title).trimStart() : text + target + title;
  }
  // Words that are struck out would say the opposite without their marks.
  return node.type === "strike" ? `~~${text}~~` : text;
}

/** Counts the terminal columns that a text takes: two for a wide character, none for a combining one. */
function displayWidth(text: string): number {
  const visible = [...text.replace(/[\p{Mn}\p{Cf}]/gu, "")];
  return visible.reduce((sum, character) => sum + eastAsianWidth(character.codePointAt(0)!), 0);
}

function prefixLines(text: string, firstPrefix: string, laterPrefix = firstPrefix): string {
  return text.split("\n")
    .map((line, index) => ((index === 0 ? firstPrefix : laterPrefix) + line).trimEnd())
    .join("\n");
}

function renderTable(rows: string[][]): string {
  const [header = [], ...body] = rows;
  const widths = header.map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, displayWidth(row[column]!)), 0)
  );
  const tableWidth = widths.reduce((sum, width) => sum + width + COLUMN_GAP.length, 0);
  if (tableWidth > MAX_TABLE_WIDTH && body.length > 0) {
    return body.map((row) => {
      const labelledCells = row.map((cell, column) => `${header[column]}: ${cell}`);
      return prefixLines(labelledCells.join("\n"), "- ", "  ");
    }).join("\n");
  }
  const underline = widths.map((width) => "-".repeat(width));
  const pad = (cell: string, column: number) => cell + " ".repeat(widths[column]! - displayWidth(cell));
  return [header, underline, ...body].map((row) => row.map(pad).join(COLUMN_GAP).trimEnd()).join("\n");
}

function renderList(list: Extract<MarkdownNode, { type: "list" }>): string {
  return list.children.map((item, index) => {
    const writtenNumber = typeof item === "object" && item.type === "item" ? item.number : undefined;
    const marker = list.start === undefined
      ? `${list.sign ?? "-"} `
      : `${writtenNumber ?? list.start + index}. `;
    return prefixLines(renderBlock(item), marker, " ".repeat(marker.length));
  }).join("\n");
}

/** Renders one node of a document's tree. */
export function renderBlock(node: MarkdownNode): string {
  if (typeof node === "string") return node;
  switch (node.type) {
    case "rule":
      return "----------";
    case "codeBlock": {
      // What follows the fence can be a file's name, or even the first line of the code.
      const label = node.info === "" ? "" : `[${node.info}]\n`;
      return prefixLines(label + node.text, "    ");
    }
    case "heading":
      return `${"#".repeat(node.level)} ${renderInline(node)}`;
    case "quote":
      return prefixLines(node.children.map(renderBlock).join("\n\n"), "> ");
    case "list":
      return renderList(node);
    case "item": {
      const content = node.children.map(renderBlock).join("\n");
      if (node.checked === undefined) return content;
      return `${node.checked ? "[x]" : "[ ]"} ${content}`;
    }
    case "table": {
      const rows = node.children.flatMap(childrenOf);
      return renderTable(rows.map((row) => childrenOf(row).map(renderInline)));
    }
    default:
      return renderInline(node);
  }
}

/** Renders a whole document, with tables in columns, code indented, and no marks of emphasis or escapes. */
export function terminalText(source: string): string {
  return treeOf(source).map(renderBlock).join("\n\n");
}

function renderProse(node: MarkdownNode): string {
  if (typeof node === "string" || node.type === "code" || node.type === "paragraph") {
    return renderInline(node);
  }
  if (node.type === "heading") return `${renderInline(node)}:`;
  if (node.type === "table") return "";
  return childrenOf(node).map(renderProse).join(" ");
}

/** Renders only the running text, for an excerpt. Tables and code blocks are left out. */
export function proseOf(source: string): string {
  return treeOf(source).map(renderProse).join(" ");
}

/** Renders a short text such as an option, in which a leading `>`, `#` or `1.` is part of what it says. */
export function inlineText(source: string): string {
  return inlineTreeOf(source).map(renderInline).join("");
}
