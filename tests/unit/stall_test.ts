// A command that waits for something that can never happen must not end as if it had succeeded.
import { assertEquals, assertStringIncludes } from "@std/assert";

Deno.test("a command that can no longer go on fails as a bug", async () => {
  const script = `
    import { main } from "${import.meta.resolve("../../lib/registry/cli.ts")}";
    main({ load: () => new Promise(() => {}) }, ["ask", "--json"]).then(Deno.exit);`;
  const command = new Deno.Command(Deno.execPath(), {
    args: ["eval", script],
    env: { DENO_NO_UPDATE_CHECK: "1" },
  });
  const { code, stdout } = await command.output();
  assertEquals(code, 70);
  assertStringIncludes(new TextDecoder().decode(stdout), "stopped before it had finished");
});
