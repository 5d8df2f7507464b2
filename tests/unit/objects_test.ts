import { assertEquals } from "@std/assert";
import { followBatch, writeCommit } from "../../lib/storage/git/objects.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("runs that write the same commit at once do not fail over each other's pack", async () => {
  await using box = sandbox();
  await box.git("init", "--quiet", "--bare", "own.git");
  const { path } = box.at("own.git");
  const own = { top: undefined, gitDir: path, commonDir: path };
  const identity = { name: "Ada", email: "ada@example.test" };
  for (let round = 0; round < 10; round++) {
    const plan = { base: undefined, message: "Same", identity, contents: new Map([["file", `${round}`]]) };
    const written = await Promise.all([1, 2, 3, 4].map((n) => writeCommit(own, `refs/${round}/${n}`, plan)));
    assertEquals(written.filter(Boolean).length, 4);
  }
});

Deno.test("the sizes in git's batch output are found however the output is cut into pieces", () => {
  const output = new TextEncoder().encode(
    "aa blob 11\nbb blob 999\ncc missing\ndd blob 0\n\nee blob 300000000\nstart",
  );
  for (let length = 1; length <= output.length; length++) {
    const found = [];
    const follow = followBatch((index, size) => found.push({ index, size }));
    for (let start = 0; start < output.length; start += length) {
      follow(output.subarray(start, start + length));
    }
    assertEquals(found, [{ index: 0, size: 11 }, { index: 2, size: 0 }, { index: 3, size: 300_000_000 }]);
  }
});
