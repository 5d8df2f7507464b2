// A block of code. It is readable at once, and gets its colours when the highlighter has loaded.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";

export interface Piece {
  text: string;
  colour?: string;
}

/** What the highlighter's script adds to the page. */
export interface Highlighting {
  highlight?(code: string, language: string): Piece[] | undefined;
}

/** Grammars are regular expressions, which can take long on a long text or a long line. */
const LONGEST_CODE = 20_000;
const LONGEST_LINE = 1000;

let loading: Promise<unknown> | undefined;

/** The page names the script, unless it holds it already or has no need of it. */
function loadHighlighter(): Promise<unknown> {
  const named = document.querySelector<HTMLMetaElement>("meta[name=highlighter]");
  return loading ??= new Promise((resolve) => {
    if (named === null) return;
    const script = Object.assign(document.createElement("script"), {
      src: "highlighter.js",
      integrity: named.content,
    });
    script.onload = resolve;
    script.onerror = () => loading = undefined;
    document.head.append(script);
  });
}

/** It takes the focus so that the keyboard can scroll it. `label` is what follows the fence. */
export function CodeBlock({ code, label }: { code: string; label: string }): VNode {
  const isShort = code.length <= LONGEST_CODE &&
    code.split("\n").every((line) => line.length <= LONGEST_LINE);
  const language = isShort ? /^[\w+#-]+/.exec(label)?.[0].toLowerCase() : undefined;
  const { highlight } = globalThis as Highlighting;
  const [, redraw] = useState({});
  useEffect(() => void (language && !highlight && loadHighlighter().then(() => redraw({}))), [language]);
  const pieces = useMemo(() => language ? highlight?.(code, language) : undefined, [
    code,
    language,
    highlight,
  ]);
  return (
    <pre class="scrolls" tabIndex={0}>
      {label && <span class="language">{`${label}\n`}</span>}
      <code>{pieces?.map(({ text, colour }, at) => colour ? <span key={at} class={`code-${colour}`}>{text}</span> : text) ?? code}</code>
    </pre>
  );
}
