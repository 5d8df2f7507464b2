import { assert, assertEquals } from "@std/assert";
import { connect, QUESTION } from "../support/mcp.ts";
import { BINARY_IDD, commandOf, NODE_IDD, sandbox } from "../support/sandbox.ts";

Deno.test("with every default, a wait ends as still open before the client gives up, and the answer comes later", async () => {
  await using box = sandbox();
  const { node, binary, person } = await box.team("node", "binary", "person");
  await Promise.all(
    ([[node, NODE_IDD], [binary, BINARY_IDD]] as const).map(async ([folder, program], index) => {
      await using agent = await connect(folder, { command: [...commandOf(program), "mcp"] });
      const started = Date.now();
      // The client throws after its 60 seconds.
      const ask = () => agent.call("ask", { ...QUESTION, title: `Question ${index}?`, wait: true });
      // Whichever comes second is held once, and shown the other's question.
      const first = await ask();
      const asked = first.value.state === "unasked" ? await ask() : first;
      assertEquals([asked.isError, asked.value.state], [false, "open"]);
      assert(Date.now() - started > 40_000, "it did not wait");

      await person.ok(["reply", asked.value.id, "B"]);
      const shown = await agent.call("show", { id: asked.value.id, wait: true });
      assertEquals([shown.value.state, shown.value.answer.text], ["answered", "On Enter"]);
    }),
  );
});
