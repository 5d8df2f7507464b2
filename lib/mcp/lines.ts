// Lines from a stream of bytes, in bounded memory. Splitting comes before decoding, so no character is cut in two.
import { concatBytes } from "../host/bytes.ts";

export interface Line {
  /** The whole line, or the start of one that is over the limit. */
  bytes: Uint8Array;
  /** The end of a line that is over the limit. */
  tail?: Uint8Array;
}

/** Enough of either end of a message to hold its id. */
const EDGE_BYTES = 256;

export class LineSplitter {
  #pieces: Uint8Array[] = [];
  #size = 0;
  #tail: Uint8Array | undefined;
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** The lines that this piece completes. */
  push(piece: Uint8Array): Line[] {
    const lines: Line[] = [];
    for (let end; (end = piece.indexOf(0x0a)) >= 0; piece = piece.subarray(end + 1)) {
      this.#add(piece.subarray(0, end));
      lines.push(this.finish());
    }
    this.#add(piece);
    return lines;
  }

  /** What has come since the last newline. */
  finish(): Line {
    const line = { bytes: concatBytes(this.#pieces), tail: this.#tail };
    this.#pieces = [];
    this.#size = 0;
    this.#tail = undefined;
    return line;
  }

  #add(piece: Uint8Array): void {
    if (this.#tail !== undefined) {
      this.#tail = concatBytes([this.#tail, piece]).subarray(-EDGE_BYTES);
      return;
    }
    this.#pieces.push(piece);
    if ((this.#size += piece.length) <= this.#limit) return;
    const whole = concatBytes(this.#pieces);
    this.#pieces = [whole.subarray(0, EDGE_BYTES)];
    this.#tail = whole.subarray(-EDGE_BYTES);
  }
}

const ID = String.raw`"id"\s*:\s*(?:(-?\d{1,15})(?=\s*[,}])|"([ !#-[\]-~]*)")`;
/** Before the first nested value or after the last, so an `id` among a tool's arguments is never taken for it. */
const LEADING_ID = new RegExp(String.raw`^[^{[]*\{[^{[]*?${ID}`);
const TRAILING_ID = new RegExp(String.raw`\}[^{}]*?${ID}[^{}]*\}\s*$`);

/** The id of a request that cannot be parsed, so that its caller gets the refusal in place of a time-out. */
export function requestIdIn({ bytes, tail = bytes }: Line): string | number | null {
  const decoder = new TextDecoder();
  const found = LEADING_ID.exec(decoder.decode(bytes.subarray(0, EDGE_BYTES))) ??
    TRAILING_ID.exec(decoder.decode(tail.subarray(-EDGE_BYTES)));
  return found === null ? null : found[2] ?? Number(found[1]);
}
