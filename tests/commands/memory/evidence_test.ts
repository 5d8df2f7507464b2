import { assertEquals, assertStringIncludes } from "@std/assert";
import { draft, sandbox } from "../../support/sandbox.ts";

Deno.test("why gives the evidence of citations, commits and moved folders, and reports paths that match nothing", async () => {
  await using box = sandbox();
  const clone = await box.repository();
  clone.write(
    "adr/0001-x.md",
    "# Round down\n\nStatus: Superseded by [2](0002-y.md)\n\n## Decision\n\nYes.\n",
  );
  clone.write("adr/0002-y.md", "# Round to even\n\nStatus: Accepted\n\n## Decision\n\nYes.\n");
  clone.write("src/cited.ts", "// See ADR-1.\n");
  clone.write("billing/tax.ts", "tax();\n");
  clone.write("old/stray.ts", "stray();\n");
  await clone.commitAll();
  await clone.ok(["setup", "--local"]);
  await clone.ok(["decision", "import", "adr"]);
  const asked = await clone.idd(["ask", "--json"], {
    stdin: [{ ...draft("Offline?"), paths: ["billing", "old", "tax.ts"] }, {
      ...draft("Go on?"),
      assume: "B",
    }],
  });
  assertStringIncludes(asked.stderr, "there is no tax.ts in this checkout; did you mean billing/tax.ts?");

  await clone.git("mv", "billing", "src/money");
  await clone.git("mv", "old/stray.ts", "src/stray.ts");
  await clone.commitAll();
  clone.write("src/money/refund.ts", "refund();\n");
  clone.write("package-lock.json", "{}\n");
  await clone.git("add", ".");
  await clone.git("commit", "--quiet", "--message", "Refund as ADR-0002 says");
  const assumedId = JSON.parse(asked.stdout)[1].id;
  assertStringIncludes(
    await clone.ok(["done", assumedId, "--commit", "HEAD"]),
    "governs src/money/refund.ts.",
  );

  const why = async (path) =>
    (await clone.json(["why", path])).map(({ title, relation, because }) =>
      `${title} ${relation}: ${because.replace(/^commit \w+/, "commit")}`
    );
  assertEquals(await why("src/money/refund.ts"), [
    "Go on? governs: its commit changed src/money/refund.ts",
    "Offline? governs: its paths include billing, since moved",
    "Round to even related: commit cites it and changed src/money/refund.ts",
  ]);
  assertEquals(await why("src/cited.ts"), [
    "Round to even governs: src/cited.ts cites ADR-1, which it replaces",
  ]);
  await clone.ok(["decision", "add", "--title", "Render app/(store)/layout.tsx on the server"]);
  assertEquals(await why("app/(staff)/layout.tsx"), []);
  assertStringIncludes((await clone.idd(["why", "refund.ts"])).stderr, "did you mean src/money/refund.ts?");
});
