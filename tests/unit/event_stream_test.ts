import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { readEvents } from "../../lib/sync/event_stream.ts";
import { eventsAddress } from "../../lib/plumbing/hosted_viewer.ts";

const encode = (text: string) => new TextEncoder().encode(text);

async function* inPieces(bytes: Uint8Array, size: number) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

const eventsOf = (bytes: Uint8Array, size = bytes.length) =>
  Array.fromAsync(readEvents(inPieces(bytes, size)));

Deno.test("[wait.origin] the hosted viewer is chosen for a GitHub remote and no other, unless setup has run", () => {
  const byHand = { isSetUp: false };
  const setUp = { isSetUp: true };
  const hosted = "https://interrogation.dev/events?repo=acme%2Fshop&branch=fix%2Fa";
  const gitHub = [
    "https://github.com/acme/shop.git",
    "https://ada:p@ss@GitHub.com/acme/shop/",
    "git@github.com:acme/shop.git",
    "ssh://git@ssh.github.com:443/acme/shop.git",
  ];
  const others = [
    "https://gitlab.test/acme/shop.git",
    "https://github.com.example.test/acme/shop",
    "https://github.com@example.test/acme/shop",
    "git@notgithub.com:acme/shop.git",
    "github.com/acme/shop",
    "file:///srv/github.com/acme/shop/.git",
    "C:\\repositories\\acme\\shop.git",
  ];
  for (const remote of gitHub) {
    assertEquals(eventsAddress(undefined, remote, "fix/a", byHand), hosted, remote);
  }
  for (const remote of gitHub) {
    assertEquals(eventsAddress(undefined, remote, "fix/a", setUp), undefined, remote);
  }
  for (const remote of others) {
    assertEquals(eventsAddress(undefined, remote, "fix/a", byHand), undefined, remote);
  }
  for (const remote of [...gitHub, ...others]) {
    assertEquals(
      eventsAddress("http://127.0.0.1:9", remote, "b", setUp),
      "http://127.0.0.1:9/events?repo=acme%2Fshop&branch=b",
    );
  }
  assert(
    !eventsAddress("http://127.0.0.1:9", "https://ada:s3same@example.test", "b", byHand)!.includes("s3same"),
  );
});

Deno.test("events survive any line ending and any cut", async () => {
  const line = fc.string({ unit: "grapheme" });
  const event = fc.record({
    type: fc.constantFrom("ready", "invalidate", "é"),
    data: fc.array(line, { minLength: 1, maxLength: 3 }),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(event),
      fc.constantFrom("\n", "\r", "\r\n"),
      fc.integer({ min: 1, max: 9 }),
      async (events, end, size) => {
        const lines = events.flatMap((
          { type, data },
        ) => [": alive", `event: ${type}`, ...data.map((text) => `data: ${text}`), ""]);
        const bytes = encode(`\ufeff${lines.map((text) => text + end).join("")}event: unfinished`);
        assertEquals(
          await eventsOf(bytes, size),
          events.map(({ type, data }) => ({ type, data: data.join("\n") })),
        );
      },
    ),
    { seed: 1 },
  );
});

Deno.test("any bytes give the same events, however they are cut", async () => {
  const part = fc.oneof(
    fc.constantFrom("event", "data", ":", " ", "\r", "\n", "\n\n").map(encode),
    fc.uint8Array({ maxLength: 3 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(part, { maxLength: 60, size: "max" }), async (parts) => {
      const bytes = Uint8Array.from(parts.flatMap((piece) => [...piece]));
      assertEquals(await eventsOf(bytes, 1), await eventsOf(bytes));
    }),
    { seed: 2, numRuns: 300 },
  );
});

Deno.test("a line or an event that never ends is given up", async () => {
  for (const piece of ["data:".repeat(200), "data\n".repeat(1000)]) {
    let sent = 0;
    const endless = async function* () {
      while (++sent < 1000) yield encode(piece);
    };
    assertEquals(await Array.fromAsync(readEvents(endless())), []);
    assert(sent < 100);
  }
});
