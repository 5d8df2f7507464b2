// Messages on a pipe between two of idd's processes: two lengths, a header of JSON, and some bytes.
import { concatBytes, toBytes } from "./shared.ts";

const LENGTHS_BYTES = 8;

export function frameOf(header: object, bytes: Uint8Array = new Uint8Array()): Uint8Array {
  const json = toBytes(JSON.stringify(header));
  return concatBytes([new Uint8Array(Uint32Array.of(json.length, bytes.length).buffer), json, bytes]);
}

/** Gives the function that takes the pipe's pieces, however they are cut. */
export function readFrames<Header>(
  onFrame: (header: Header, bytes: Uint8Array) => void,
): (piece: Uint8Array) => void {
  let pieces: Uint8Array[] = [];
  let size = 0;
  let needed = LENGTHS_BYTES;
  return (piece) => {
    pieces.push(piece);
    size += piece.length;
    while (size >= needed) {
      const all = concatBytes(pieces);
      const lengths = new Uint32Array(Uint8Array.from(all.subarray(0, LENGTHS_BYTES)).buffer);
      const start = LENGTHS_BYTES + lengths[0]!;
      const end = start + lengths[1]!;
      if (size < end) {
        needed = end;
        return;
      }
      pieces = [all.subarray(end)];
      size = size - end;
      needed = LENGTHS_BYTES;
      const header = JSON.parse(new TextDecoder().decode(all.subarray(LENGTHS_BYTES, start)));
      onFrame(header, all.subarray(start, end));
    }
  };
}
