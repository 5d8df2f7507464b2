// The HTML in an old page: where its scripts are, and what its questions say as text.
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";

interface Listener {
  /** `end` is just past a start tag, and at the name of an end tag. */
  tag(name: string, opens: boolean, end: number): void;
  text?(text: string): void;
}

/** The tokenizer alone is linear; the parser above it searches a stack of open elements. */
function tokenize(html: string, { tag, text }: Listener): void {
  let opening = "";
  const ignore = () => {};
  const opened = (end: number) => tag(opening, true, end + 1);
  const callbacks: TokenizerCallbacks = {
    onopentagname: (start, end) => opening = html.slice(start, end).toLowerCase(),
    onopentagend: opened,
    onselfclosingtag: opened,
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

export interface Span {
  start: number;
  end: number;
}

/** The content of each script element. One that is never closed runs to the end of the page. */
export function scriptsOf(html: string): Span[] {
  const scripts: Span[] = [];
  tokenize(html, {
    tag(name, opens, at) {
      if (name !== "script") return;
      const last = scripts.at(-1);
      if (opens) scripts.push({ start: at, end: html.length });
      else if (last?.end === html.length) last.end = at - "</".length;
    },
  });
  return scripts;
}

/** Code becomes a span between backticks, and a run of breaks one blank line. Other tags leave their text. */
export function bodyText(html: string): string {
  const paragraphs: string[] = [];
  let current = "";
  let openCodes = 0;
  tokenize(html, {
    text: (text) => current += text,
    tag(name, opens) {
      if (name === "p" || name === "br") {
        paragraphs.push(current);
        current = "";
      } else if (name === "code" && (opens || openCodes > 0)) {
        openCodes += opens ? 1 : -1;
        if (openCodes === (opens ? 1 : 0)) current += "`";
      }
    },
  });
  paragraphs.push(openCodes > 0 ? `${current}\`` : current);
  return paragraphs.map((paragraph) => paragraph.trim()).filter(Boolean).join("\n\n");
}

const NAMED: Record<string, string> = { lt: "<", gt: ">", quot: '"', amp: "&" };

/** For text that was never markup. A number that names no character stays as it is written. */
export function decodeReferences(text: string): string {
  return text.replace(/&(?:(lt|gt|quot|amp)|#(\d+)|#[xX]([\da-fA-F]+));/g, (written, name, decimal, hex) => {
    if (name !== undefined) return NAMED[name]!;
    const codePoint = decimal === undefined ? parseInt(hex, 16) : Number(decimal);
    const isCharacter = codePoint > 0 && codePoint <= 0x10ffff && (codePoint < 0xd800 || codePoint > 0xdfff);
    return isCharacter ? String.fromCodePoint(codePoint) : written;
  });
}
