// Markdown, drawn as elements. No text becomes HTML, and nothing is fetched.
import type { ComponentChild, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { inlineTreeOf, treeOf } from "../lib/model/markdown/tree.ts";
import type { MarkdownNode } from "../lib/model/markdown/types.ts";
import { CodeBlock } from "./code.tsx";

const TAGS = {
  head: "thead",
  body: "tbody",
  row: "tr",
  strong: "strong",
  emphasis: "em",
  strike: "del",
} as const;

/** `above` holds the levels of the headings that the next one may come under. */
function drawAll(nodes: readonly MarkdownNode[], above: number[]): ComponentChild[] {
  return nodes.map((node) => draw(node, above));
}

function draw(node: MarkdownNode, above: number[]): ComponentChild {
  if (typeof node === "string") return node;
  if (node.type === "rule") return <hr />;
  if (node.type === "code") return <code>{node.text}</code>;
  if (node.type === "codeBlock") return <CodeBlock code={node.text} label={node.info} />;
  const children = drawAll(node.children, above);
  switch (node.type) {
    case "paragraph":
      return <p dir="auto">{children}</p>;
    case "quote":
      return <blockquote dir="auto">{children}</blockquote>;
    case "heading": {
      // The text stands under a title of level 2, and screen readers expect no level to be skipped.
      while ((above.at(-1) ?? 0) >= node.level) above.pop();
      const Heading = `h${Math.min(above.push(node.level) + 2, 6)}` as "h3";
      return <Heading dir="auto">{children}</Heading>;
    }
    case "list":
      return node.start === undefined ? <ul>{children}</ul> : <ol start={node.start}>{children}</ol>;
    case "item":
      return node.checked === undefined ? <li>{children}</li> : (
        <li class="task">
          <span role="img" aria-label={node.checked ? "Done" : "Not done"}>{node.checked ? "☑" : "☐"}</span>
          {children}
        </li>
      );
    case "table":
      return (
        <div class="scrolls" tabIndex={0}>
          <table>{children}</table>
        </div>
      );
    case "cell": {
      const Cell = node.isHeader ? "th" : "td";
      const isLong = node.children.filter((child) => typeof child === "string").join("").length > 24;
      return <Cell dir="auto" class={isLong ? "long" : undefined} data-align={node.align}>{children}</Cell>;
    }
    case "link": {
      const { target, isSafe, title } = node;
      const label = children.length > 0 ? children : target;
      if (isSafe) return <a href={target} title={title} target="_blank" rel="noopener noreferrer">{label}</a>;
      return target === "" || [label].flat()[0] === target ? label : [label, ` (${target})`];
    }
    default: {
      const Tag = TAGS[node.type];
      return <Tag>{children}</Tag>;
    }
  }
}

/** CommonMark with tables. Text that is stored as plain text is `Prose`. */
export function Markdown({ text }: { text: string }): VNode {
  return useMemo(() => <div class="prose markdown">{drawAll(treeOf(text), [])}</div>, [text]);
}

/** An option's words. In one line, a leading `>`, `#` or `1.` is part of what they say. */
export function ShortMarkdown({ text }: { text: string }): VNode {
  const isLine = !text.trim().includes("\n");
  return useMemo(() => isLine ? <>{drawAll(inlineTreeOf(text), [])}</> : <Markdown text={text} />, [text]);
}
