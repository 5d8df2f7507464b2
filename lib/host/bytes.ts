// Conversions of bytes that work on every runtime.
import type { FileContent } from "./types.ts";

/** Encodes a text as UTF-8. Bytes are returned as they are. */
export function toBytes(content: FileContent): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

/** Joins the pieces. A single piece is returned without a copy. */
export function concatBytes(pieces: readonly Uint8Array[]): Uint8Array {
  if (pieces.length === 1) return pieces[0]!;
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

/** Returns the size of a text in UTF-8. */
export function byteLength(text: string): number {
  return toBytes(text).length;
}
