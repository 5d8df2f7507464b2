// Reads the HTML of a question page made from the older template, for `idd import`. It finds the page's
// scripts, and converts the HTML in a question's body to plain text.
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";

interface Listener {
  /** `offset` is just past a start tag, and at the name of an end tag. */
  tag(name: string, isStartTag: boolean, offset: number): void;
  text?(text: string): void;
}

/**
 * Reports each tag and text. It uses only the library's tokenizer, since its parser can take quadratic time.
 */
function tokenize(html: string, { tag, text }: Listener): void {
  let startTagName = "";
  const ignore = () => {};
  const reportStartTag = (end: number) => tag(startTagName, true, end + 1);
  const callbacks: TokenizerCallbacks = {
    onopentagname(start, end) {
      startTagName = html.slice(start, end).toLowerCase();
    },
    onopentagend: reportStartTag,
    onselfclosingtag: reportStartTag,
    onclosetag: (start, end) => tag(html.slice(start, end).toLowerCase(), false, start),
    ontext: (start, end) => text?.(html.slice(start, end)),
    ontextentity: (codePoint) => text?.(String.fromCodePoint(codePoint)),
    onattribdata: ignore,
    onattribentity: ignore,
    onattribend: ignore,
    onattribname: ignore,
    oncdata: ignore,
    oncomment: ignore,
    ondeclaration: ignore,
    onprocessinginstruction: ignore,
    onend: ignore,
  };
  const tokenizer = new Tokenizer({ decodeEntities: text !== undefined }, callbacks);
  tokenizer.write(html);
  tokenizer.end();
}

/** A range of offsets in the page. */
export interface OffsetRange {
  start: number;
  end: number;
}

/** Finds the content of each script element. One that is never closed runs to the end of the page. */
export function findScripts(html: string): OffsetRange[] {
  const scripts: OffsetRange[] = [];
  tokenize(html, {
    tag(name, isStartTag, offset) {
      if (name !== "script") return;
      const last = scripts.at(-1);
      if (isStartTag) scripts.push({ start: offset, end: html.length });
      else if (last?.end === html.length) last.end = offset - "</".length;
    },
  });
  return scripts;
}

/**
 * Converts a body to plain text. `<code>` becomes backticks, and a run of `<p>` and `<br>` becomes one blank
 * line. Other tags are dropped, and their text is kept.
 */
export function bodyText(html: string): string {
  const paragraphs: string[] = [];
  let paragraph = "";
  let codeDepth = 0;
  tokenize(html, {
    text(text) {
      paragraph += text;
    },
    tag(name, isStartTag) {
      if (name === "p" || name === "br") {
        paragraphs.push(paragraph);
        paragraph = "";
      } else if (name === "code" && (isStartTag || codeDepth > 0)) {
        codeDepth += isStartTag ? 1 : -1;
        const isOutermost = codeDepth === (isStartTag ? 1 : 0);
        if (isOutermost) paragraph += "`";
      }
    },
  });
  paragraphs.push(codeDepth > 0 ? `${paragraph}\`` : paragraph);
  return paragraphs.map((text) => text.trim()).filter(Boolean).join("\n\n");
}

const NAMED_REFERENCES: Record<string, string> = { lt: "<", gt: ">", quot: '"', amp: "&" };

/**
 * Decodes references such as `&lt;` and `&#39;` in text that has no tags. A number that is not a character's
 * stays as it was written.
 */
export function decodeReferences(text: string): string {
  return text.replace(/&(?:(lt|gt|quot|amp)|#(\d+)|#[xX]([\da-fA-F]+));/g, (written, name, decimal, hex) => {
    if (name !== undefined) return NAMED_REFERENCES[name]!;
    const codePoint = decimal === undefined ? parseInt(hex, 16) : Number(decimal);
    const isCharacter = codePoint > 0 && codePoint <= 0x10ffff && (codePoint < 0xd800 || codePoint > 0xdfff);
    return isCharacter ? String.fromCodePoint(codePoint) : written;
  });
}
