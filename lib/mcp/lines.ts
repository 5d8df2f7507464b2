// Splits a stream of bytes into lines, in bounded memory. Of a line that is over the limit only the two ends are kept,
// which is enough to find the id of the request that it held. Splitting comes before decoding, so that no character is
// cut in two.
import { concatBytes } from "../host/bytes.ts";

export interface Line {
  /** The whole line, or the start of one that is over the limit. */
  bytes: Uint8Array;
  /** The end of a line that is over the limit. Other lines have none. */
  tail?: Uint8Array;
}

const NEWLINE = 0x0a;
/** This much of either end of a message is enough to hold its id. */
const EDGE_BYTES = 256;

export class LineSplitter {
  readonly #maxBytes: number;
  /** The unfinished line, as it has arrived so far. */
  #chunks: Uint8Array[] = [];
  #size = 0;
  /** Set once the unfinished line is over the limit. */
  #tail: Uint8Array | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Takes the next chunk of the stream, and returns the lines that it completes. */
  push(chunk: Uint8Array): Line[] {
    const lines: Line[] = [];
    let rest = chunk;
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      this.#append(rest.subarray(0, end));
      lines.push(this.finish());
      rest = rest.subarray(end + 1);
    }
    this.#append(rest);
    return lines;
  }

  /** Returns what has come since the last newline, and starts a new line. */
  finish(): Line {
    const line = { bytes: concatBytes(this.#chunks), tail: this.#tail };
    this.#chunks = [];
    this.#size = 0;
    this.#tail = undefined;
    return line;
  }

  #append(chunk: Uint8Array): void {
    if (this.#tail !== undefined) {
      this.#tail = concatBytes([this.#tail, chunk]).subarray(-EDGE_BYTES);
      return;
    }
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size <= this.#maxBytes) return;
    const whole = concatBytes(this.#chunks);
    this.#chunks = [whole.subarray(0, EDGE_BYTES)];
    this.#tail = whole.subarray(-EDGE_BYTES);
  }
}

/** Matches an `id` member whose value is an integer, or a string of printable ASCII with no escape. */
const ID_MEMBER = String.raw`"id"\s*:\s*(?:(?<number>-?\d{1,15})(?=\s*[,}])|"(?<text>[ !#-[\]-~]*)")`;
// The id is looked for only before the first nested value and after the last, so that an `id` among a tool's arguments
// is never taken for it.
const LEADING_ID = new RegExp(String.raw`^[^{[]*\{[^{[]*?${ID_MEMBER}`);
const TRAILING_ID = new RegExp(String.raw`\}[^{}]*?${ID_MEMBER}[^{}]*\}\s*$`);

/** Finds the id of a JSON-RPC request that cannot be parsed, so that its sender gets an error and not a time-out. */
export function requestIdIn({ bytes, tail = bytes }: Line): string | number | null {
  const decoder = new TextDecoder();
  const start = decoder.decode(bytes.subarray(0, EDGE_BYTES));
  const end = decoder.decode(tail.subarray(-EDGE_BYTES));
  const id = (LEADING_ID.exec(start) ?? TRAILING_ID.exec(end))?.groups;
  if (id === undefined) return null;
  return id.text ?? Number(id.number);
}
