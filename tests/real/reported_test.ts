// What a model answers from its client's shell is recorded as that agent's word.
import { assertEquals, assertObjectMatch, assertStringIncludes } from "@std/assert";
import { claude, codex, gemini, opencode } from "./support/clients.ts";
import { freshClone, question } from "./support/scenarios.ts";
import { realSandbox } from "./support/session.ts";

for (const client of [claude, codex, gemini, opencode]) {
  Deno.test(`a reply from the shell of ${client.title} is reported by it, and is refused for a consent`, async () => {
    await using box = realSandbox(client.name);
    const { person, clone, session } = await freshClone(box, client);
    const { id } = await person.json(["ask"], { stdin: question("Save when?") });
    const { consent } = (await person.idd(["may", "push", "--ask", "--json"])).json;
    await clone.ok(["setup"]);
    await session.during(async () => {
      await session.startUnattended("Build the form");
      assertStringIncludes(await session.shell(`idd reply ${id} B`), `reported by ${client.title}`);
      assertStringIncludes(await session.shell(`idd reply ${consent.question} A`), "is a consent");
    });
    await clone.ok(["sync"]);
    assertObjectMatch(await person.json(["show", id]), { reportedBy: { tool: client.title } });
    assertEquals((await person.json(["reply", id, "A"])).state, "answered");
  });
}
