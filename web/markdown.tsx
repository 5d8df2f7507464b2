// Markdown, drawn as elements. No text becomes HTML, and nothing is fetched.
import type { ComponentChild, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { inlineTreeOf, treeOf } from "../lib/model/markdown/tree.ts";
import type { MarkdownNode } from "../lib/model/markdown/types.ts";
import { CodeBlock } from "./code.tsx";
import { ScrollFrame } from "./scroll_frame.tsx";

const TAGS = {
  head: "thead",
  body: "tbody",
  row: "tr",
  strong: "strong",
  emphasis: "em",
  strike: "del",
} as const;

/** What is kept while one text is drawn. */
interface Drawing {
  /** The levels of the headings that enclose the current position, outermost first. */
  headingLevels: number[];
  /** Returns the props of a link whose target is another item of this page, and undefined for any other. */
  linkWithin?(target: string): { href: string } | undefined;
}

const RIGHT_TO_LEFT_LETTER = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/**
 * Returns the direction of the first letter outside code, or undefined if there is none. `dir="auto"` cannot
 * do this for a list, quote or table, because it skips children that have a direction of their own.
 */
function directionOf(node: MarkdownNode): "ltr" | "rtl" | undefined {
  if (typeof node === "string") {
    const letter = /\p{L}/u.exec(node)?.[0];
    if (letter === undefined) return undefined;
    return RIGHT_TO_LEFT_LETTER.test(letter) ? "rtl" : "ltr";
  }
  for (const child of "children" in node ? node.children : []) {
    const direction = directionOf(child);
    if (direction !== undefined) return direction;
  }
  return undefined;
}

/** Returns the length of a numbered list's longest number, for which the style sheet leaves room. */
function maxDigits({ start = 1, children }: Extract<MarkdownNode, { type: "list" }>): number {
  const highest = children.reduce((most, item, index) => {
    const written = typeof item === "object" && item.type === "item" ? item.number : undefined;
    return Math.max(most, written ?? start + index);
  }, 0);
  return String(highest).length;
}

/** A link that may not work shows its target as text. A title is text too, since a phone has no tooltips. */
function drawLink(
  link: Extract<MarkdownNode, { type: "link" }>,
  children: ComponentChild[],
  { linkWithin }: Drawing,
): ComponentChild {
  const { target, isSafe } = link;
  const label = children.length > 0 ? children : [target];
  const title = link.title ? ` "${link.title}"` : "";
  const ownLink = linkWithin?.(target);
  if (ownLink) return <a {...ownLink}>{label}</a>;
  if (isSafe) {
    return (
      <>
        <a href={target} target="_blank" rel="noopener noreferrer">{label}</a>
        {title}
      </>
    );
  }
  const needsTarget = target !== "" && label[0] !== target;
  return <>{label}{needsTarget && ` (${target})`}{title}</>;
}

function drawAll(nodes: readonly MarkdownNode[], drawing: Drawing): ComponentChild[] {
  return nodes.map((node) => draw(node, drawing));
}

function draw(node: MarkdownNode, drawing: Drawing): ComponentChild {
  if (typeof node === "string") return node;
  if (node.type === "rule") return <hr />;
  if (node.type === "code") return <code dir="ltr">{node.text}</code>;
  if (node.type === "codeBlock") return <CodeBlock code={node.text} label={node.info} />;
  const children = drawAll(node.children, drawing);
  switch (node.type) {
    case "paragraph":
      return <p dir={directionOf(node)}>{children}</p>;
    case "quote":
      return <blockquote dir={directionOf(node)}>{children}</blockquote>;
    case "heading": {
      // The text comes under a title of level 2, and screen readers expect no level to be skipped.
      const { headingLevels } = drawing;
      while ((headingLevels.at(-1) ?? 0) >= node.level) headingLevels.pop();
      headingLevels.push(node.level);
      const Heading = `h${Math.min(headingLevels.length + 2, 6)}` as "h3";
      return <Heading dir="auto">{children}</Heading>;
    }
    case "list":
      return node.start === undefined
        ? <ul dir={directionOf(node)} data-sign={node.sign}>{children}</ul>
        : (
          <ol dir={directionOf(node)} start={node.start} style={{ "--digits": String(maxDigits(node)) }}>
            {children}
          </ol>
        );
    case "item":
      return node.checked === undefined
        ? <li dir={directionOf(node)} value={node.number}>{children}</li>
        : (
          <li class="task" dir={directionOf(node)} value={node.number}>
            <span role="img" aria-label={node.checked ? "Done" : "Not done"}>{node.checked ? "☑" : "☐"}</span>
            {children}
          </li>
        );
    case "table":
      return (
        <ScrollFrame>
          <div class="scrolls" tabIndex={0} dir={directionOf(node)}>
            <table>{children}</table>
          </div>
        </ScrollFrame>
      );
    case "cell": {
      const Cell = node.isHeader ? "th" : "td";
      const isLong = node.children.filter((child) => typeof child === "string").join("").length > 24;
      return <Cell dir="auto" class={isLong ? "long" : undefined} data-align={node.align}>{children}</Cell>;
    }
    case "link":
      return drawLink(node, children, drawing);
    default: {
      const Tag = TAGS[node.type];
      return <Tag>{children}</Tag>;
    }
  }
}

/** CommonMark with tables. Text that is stored as plain text is `Prose`. */
export function Markdown({ text, linkWithin }: { text: string } & Pick<Drawing, "linkWithin">): VNode {
  return useMemo(
    () => <div class="prose markdown">{drawAll(treeOf(text), { headingLevels: [], linkWithin })}</div>,
    [text],
  );
}

/** An option's words. In one line, a leading `>`, `#` or `1.` is part of what they say. */
export function ShortMarkdown({ text }: { text: string }): VNode {
  const isLine = !text.trim().includes("\n");
  return useMemo(
    () => isLine ? <>{drawAll(inlineTreeOf(text), { headingLevels: [] })}</> : <Markdown text={text} />,
    [text],
  );
}
