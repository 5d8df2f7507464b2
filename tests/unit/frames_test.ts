import { assertEquals } from "@std/assert";
import { seededRandom } from "../../bench/random.ts";
import { frameOf, readFrames } from "../../lib/host/frames.ts";
import { concatBytes } from "../../lib/host/shared.ts";

Deno.test("frames arrive whole, however the pipe cuts them", () => {
  const random = seededRandom(16);
  const upTo = (most: number) => Math.floor(random() * (most + 1));
  for (let run = 0; run < 200; run++) {
    const sent = Array.from({ length: upTo(6) }, (_, id) => [
      { id, text: "é".repeat(upTo(9)) },
      Uint8Array.from({ length: upTo(1) * upTo(40) }, () => upTo(255)),
    ]);
    const received = [];
    const read = readFrames((header, bytes) => received.push([header, bytes]));
    const all = concatBytes(sent.map(([header, bytes]) => frameOf(header, bytes)));
    for (let at = 0; at < all.length;) read(all.subarray(at, at += 1 + upTo(run % 90)));
    assertEquals(received, sent);
  }
});
