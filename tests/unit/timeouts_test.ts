import { assertEquals } from "@std/assert";
import { nextLoginAt, uploadAllowanceMs } from "../../lib/storage/remote/timeouts.ts";

Deno.test("an upload gets time for its bytes, and a command at most 45 s", () => {
  const written = (size) =>
    `Writing objects:  60% (3/5)\rWriting objects: 100% (5/5), ${size} | 20.00 MiB/s, done.\n`;
  assertEquals({
    small: uploadAllowanceMs(written("400 bytes"), {}),
    large: uploadAllowanceMs(written("1000.00 KiB"), {}),
    inBackground: uploadAllowanceMs(written("1000.00 KiB"), { isBackground: true }),
    download: uploadAllowanceMs("Receiving objects: 100% (5/5), 2.00 MiB | 1.00 MiB/s", {}),
  }, { small: 100, large: 45_000, inBackground: 256_000, download: 0 });
});

Deno.test("a refused login is tried four times in ten minutes, and then twice an hour for good", () => {
  const seconds = [];
  for (let at = 0; seconds.length < 7; at = nextLoginAt({ since: 0, at })) seconds.push(at / 1000);
  assertEquals(seconds, [0, 15, 60, 240, 960, 2760, 4560]);
});
