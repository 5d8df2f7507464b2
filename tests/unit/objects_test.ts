import { assertEquals } from "@std/assert";
import { writeCommit } from "../../lib/storage/git/objects.ts";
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
