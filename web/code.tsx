// A block of code. It is readable at once, and gets its colours when the highlighter has loaded.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { loadScript } from "./load_script.ts";
import { ScrollFrame } from "./scroll_frame.tsx";

/** A stretch of code in one colour. */
export interface Piece {
  text: string;
  colour?: string;
}

/** What the highlighter's script adds to the page. */
export interface Highlighting {
  highlight?(code: string, language: string): Piece[] | undefined;
}

/** Grammars are regular expressions, which can take long on a long text or a long line. */
const MAX_HIGHLIGHTED_LENGTH = 20_000;
const MAX_HIGHLIGHTED_LINE_LENGTH = 1000;

/** `label` is the text after the opening fence. The block can take the focus, so that the keyboard can scroll it. */
export function CodeBlock({ code, label }: { code: string; label: string }): VNode {
  const isShort = code.length <= MAX_HIGHLIGHTED_LENGTH &&
    code.split("\n").every((line) => line.length <= MAX_HIGHLIGHTED_LINE_LENGTH);
  const language = isShort ? /^[\w+#-]+/.exec(label)?.[0].toLowerCase() : undefined;
  const { highlight } = globalThis as Highlighting;
  const [, redraw] = useState({});
  useEffect(() => {
    if (language && !highlight) loadScript("highlighter").then(() => redraw({}));
  }, [language]);
  const pieces = useMemo(() => language ? highlight?.(code, language) : undefined, [
    code,
    language,
    highlight,
  ]);
  return (
    <ScrollFrame>
      <pre class="scrolls" tabIndex={0} dir="ltr">
      {label && <span class="language">{`${label}\n`}</span>}
      <code>{pieces?.map(({ text, colour }, at) => colour ? <span key={at} class={`code-${colour}`}>{text}</span> : text) ?? code}</code>
      </pre>
    </ScrollFrame>
  );
}
