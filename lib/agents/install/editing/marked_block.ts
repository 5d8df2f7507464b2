// Finds, writes and removes idd's block of lines between two marker comments, in a file that belongs to the user.
import { type Quotation, quotationOpenedBy } from "../../../model/markdown/quotation.ts";

export interface Markers {
  begin: string;
  end: string;
}

export const MARKDOWN_MARKERS: Markers = { begin: "<!-- idd:begin -->", end: "<!-- idd:end -->" };
export const TOML_MARKERS: Markers = { begin: "# idd:begin", end: "# idd:end" };

const LIST_BULLET = /^(?:[-*+]|\d+[.)])\s+/;

/** A range of a text, as offsets. */
interface Range {
  start: number;
  end: number;
}

interface MarkerLine extends Range {
  marker: string;
}

/** The line ending of the text's first line. */
export function lineEndingOf(text: string): string {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

/** Markers inside a Markdown code fence are only an example, and are skipped. A fence that is never closed hides none. */
function findMarkerLines(text: string, markers: Markers): MarkerLine[] {
  const found: MarkerLine[] = [];
  let openFence: Quotation | undefined;
  let countBeforeFence = 0;
  for (const match of text.matchAll(/^.+$/gm)) {
    const line = match[0].trim();
    if (line === markers.begin || line === markers.end) {
      found.push({ marker: line, start: match.index, end: match.index + match[0].length });
    } else if (openFence?.endsAt(line)) {
      openFence = undefined;
      found.splice(countBeforeFence);
    } else if (openFence === undefined && markers === MARKDOWN_MARKERS && !line.startsWith("<!--")) {
      openFence = quotationOpenedBy(line.replace(LIST_BULLET, ""));
      countBeforeFence = found.length;
    }
  }
  return found;
}

/** The block, including both marker lines. Returns undefined unless there is exactly one pair of markers. */
export function findBlock(text: string, markers: Markers): Range | undefined {
  const [first, second, ...others] = findMarkerLines(text, markers);
  if (first?.marker !== markers.begin || second?.marker !== markers.end || others.length > 0) {
    return undefined;
  }
  return { start: first.start, end: second.end };
}

/** Removes the marker lines, and keeps what is between them. */
export function withoutMarkers(text: string, markers: Markers): string {
  let edited = text;
  for (const { start, end } of findMarkerLines(text, markers).reverse()) {
    edited = edited.slice(0, start) + edited.slice(end).replace(/^\r?\n/, "");
  }
  return edited;
}

/**
 * Restores one pair of markers in a file where they were stripped, left unpaired or doubled by a merge. Only text that
 * matches `bodyPattern` counts as idd's, because what follows an unpaired marker may be the user's.
 */
export function repairMarkers(text: string, markers: Markers, bodyPattern: RegExp): string {
  if (findBlock(text, markers) !== undefined) return text;
  const unmarked = withoutMarkers(text, markers);
  let hasBlock = false;
  const repaired = unmarked.replace(bodyPattern, (body) => {
    if (hasBlock) return "";
    hasBlock = true;
    return [markers.begin, body, markers.end].join(lineEndingOf(text));
  });
  // If the new markers do not count, the body was in a code fence, as an example.
  return findBlock(repaired, markers) === undefined ? unmarked : repaired;
}

/** The lines between the markers, joined with LF. */
export function blockBody(text: string, markers: Markers): string | undefined {
  const block = findBlock(text, markers);
  if (block === undefined) return undefined;
  const lines = text.slice(block.start, block.end).split(/\r?\n/);
  return lines.slice(1, -1).join("\n");
}

/** Replaces the block, or adds one at the end. */
export function withBlock(text: string, markers: Markers, body: string): string {
  if (blockBody(text, markers)?.trim() === body.trim()) return text;
  const eol = lineEndingOf(text);
  const block = [markers.begin, body, markers.end].join("\n").replaceAll("\n", eol);
  const existing = findBlock(text, markers);
  if (existing !== undefined) return text.slice(0, existing.start) + block + text.slice(existing.end);
  if (text === "") return block + eol;
  // The block goes before the final line ending, so that removing it restores a file that had none.
  const finalEnding = /\r?\n$/.exec(text)?.[0] ?? "";
  return text.slice(0, text.length - finalEnding.length) + eol + eol + block + finalEnding;
}

/** Removes the block, and the blank line that `withBlock` put before it. */
export function withoutBlock(text: string, markers: Markers): string {
  const block = findBlock(text, markers);
  if (block === undefined) return text;
  const before = text.slice(0, block.start);
  const after = text.slice(block.end);
  return before === "" ? after.replace(/^(\r?\n){1,2}/, "") : before.replace(/(\r?\n){1,2}$/, "") + after;
}
