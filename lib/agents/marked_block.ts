// A block of lines between two markers, in a file whose other lines are the user's.
import { type Quotation, quotationOpenedBy } from "../model/markdown/quotation.ts";

export interface Markers {
  begin: string;
  end: string;
}

export const MARKDOWN_MARKERS: Markers = { begin: "<!-- idd:begin -->", end: "<!-- idd:end -->" };
export const TOML_MARKERS: Markers = { begin: "# idd:begin", end: "# idd:end" };

export function lineEndingOf(text: string): string {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

/** Markers in a code fence are the user's example. A fence that is never closed hides none. */
function markerLines(text: string, markers: Markers): RegExpExecArray[] {
  const found: RegExpExecArray[] = [];
  let fence: Quotation | undefined;
  let beforeFence = 0;
  for (const match of text.matchAll(/^.+$/gm)) {
    const line = match[0].trim();
    if (line === markers.begin || line === markers.end) found.push(match);
    else if (fence?.endsAt(line)) {
      fence = undefined;
      found.length = beforeFence;
    } else if (fence === undefined && markers === MARKDOWN_MARKERS && !line.startsWith("<!--")) {
      fence = quotationOpenedBy(line.replace(/^(?:[-*+]|\d+[.)])\s+/, ""));
      beforeFence = found.length;
    }
  }
  return found;
}

/** From the start of the first marker's line to the end of the second's. Undefined unless there is just one pair. */
export function locate(text: string, markers: Markers): { start: number; end: number } | undefined {
  const [begin, end, ...more] = markerLines(text, markers);
  if (!begin?.[0].includes(markers.begin) || !end?.[0].includes(markers.end) || more.length > 0) {
    return undefined;
  }
  return { start: begin.index, end: end.index + end[0].length };
}

export function withoutMarkers(text: string, markers: Markers): string {
  return markerLines(text, markers).reduceRight(
    (text, { index, 0: line }) =>
      text.slice(0, index) + text.slice(index + line.length).replace(/^\r?\n/, ""),
    text,
  );
}

/**
 * Mends a file whose markers were stripped, left alone or doubled by a merge. Only what `body` matches is taken for
 * idd's, since all that follows a lone marker may be the user's.
 */
export function withMarkersMended(text: string, markers: Markers, body: RegExp): string {
  if (locate(text, markers) !== undefined) return text;
  const eol = lineEndingOf(text);
  const bare = withoutMarkers(text, markers);
  let copies = 0;
  const mended = bare.replace(
    body,
    (found) => copies++ > 0 ? "" : [markers.begin, found, markers.end].join(eol),
  );
  // A body in a code fence is the user's example.
  return locate(mended, markers) === undefined ? bare : mended;
}

/** The lines between the markers, with LF between them. */
export function blockIn(text: string, markers: Markers): string | undefined {
  const block = locate(text, markers);
  return block && text.slice(block.start, block.end).split(/\r?\n/).slice(1, -1).join("\n");
}

/** A new block goes before the file's final line ending, so that removing it tells whether there was one. */
export function withBlock(text: string, markers: Markers, body: string): string {
  if (blockIn(text, markers)?.trim() === body.trim()) return text;
  const eol = lineEndingOf(text);
  const old = locate(text, markers);
  const block = [markers.begin, body, markers.end].join("\n").replaceAll("\n", eol);
  if (old !== undefined) return text.slice(0, old.start) + block + text.slice(old.end);
  if (text === "") return block + eol;
  const ending = /\r?\n$/.exec(text)?.[0] ?? "";
  return text.slice(0, text.length - ending.length) + eol + eol + block + ending;
}

export function withoutBlock(text: string, markers: Markers): string {
  const block = locate(text, markers);
  if (block === undefined) return text;
  const before = text.slice(0, block.start);
  const after = text.slice(block.end);
  return before === "" ? after.replace(/^(\r?\n){1,2}/, "") : before.replace(/(\r?\n){1,2}$/, "") + after;
}
