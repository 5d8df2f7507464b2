import { assertEquals, assertStringIncludes } from "@std/assert";
import { draft, sandbox } from "../../support/sandbox.ts";

Deno.test("a detached checkout reports on a branch, fails while it is unsettled, and is silent on others", async () => {
  await using box = sandbox();
  const clone = await box.repository();
  clone.write("src/price.ts", "1\n");
  await clone.commitAll();
  await clone.ok(["setup", "--local"]);
  const earlier = await clone.json(["ask"], {
    stdin: { ...draft("Cache prices?"), paths: ["src/price.ts"] },
  });
  await clone.ok(["reply", earlier.id, "A", "--note", "Never in a sale"]);
  await clone.git("switch", "--quiet", "-c", "cache");
  const open = await clone.json(["ask"], { stdin: draft("How long?") });
  clone.write("src/price.ts", "2\n");
  await clone.commitAll();
  await clone.git("switch", "--quiet", "--detach");
  const report = (...flags) => clone.idd(["why", "--markdown", "--check", ...flags]);

  assertStringIncludes((await report("--diff", "main")).stderr, "--asked-on");
  const unsettled = await report("--diff", "main", "--asked-on", "cache");
  assertEquals(unsettled.code, 1);
  assertEquals(unsettled.stdout.split("\n").filter((line) => /^(?:#|- | {2}- (?:Note|Changed))/.test(line)), [
    "## Decisions",
    "### Open or unconfirmed",
    "- **open:** How long?",
    "### Earlier decisions about the changed files",
    "- Cache prices?",
    "  - Note: Never in a sale",
    "  - Changed: `src/price.ts`",
  ]);

  const longNote = `${"Briefly. ".repeat(300)}But not at checkout.`;
  await clone.ok(["reply", open.id, "A", "--note", longNote]);
  assertEquals((await report("--diff", "main", "--asked-on", "cache")).code, 0);
  const { code, stdout } = await report("--diff", "HEAD", "--asked-on", "unrelated");
  assertEquals({ code, stdout }, { code: 0, stdout: "" });

  const all = await clone.ok(["why", "--markdown"]);
  assertEquals(all.match(/^## .*/gm), ["## No particular files", "## `src/`"]);
  assertStringIncludes(all, longNote);
});
