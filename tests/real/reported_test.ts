// What a model answers from its client's shell is recorded as that agent's word.
import { assertEquals, assertObjectMatch, assertStringIncludes } from "@std/assert";
import { BRANCH_HASH, until } from "../support/sandbox.ts";
import { claude, codex, copilot, gemini, opencode } from "./support/clients.ts";
import { freshClone, question, reviewHooks } from "./support/scenarios.ts";
import { realSandbox } from "./support/session.ts";

for (const client of [claude, gemini, opencode, copilot]) {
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

Deno.test("Codex's model reports an answer, and a person's `!` command there confirms it", async () => {
  await using box = realSandbox("codex");
  const { clone, session } = await freshClone(box, codex);
  // Codex's sandbox keeps the model from writing in the git folder, so the questions are in a plain folder.
  clone.write("notes/README.md", "");
  const notes = clone.at("notes");
  await notes.ok(["init", "Notes", BRANCH_HASH]);
  const { id } = await notes.json(["ask"], { stdin: question("Save when?") });
  await session.during(async () => {
    await session.open();
    await reviewHooks(session, "skip");
    await session.prompt("Build the form");
    assertStringIncludes(await session.shell(`idd -C notes reply ${id} B`), "reported by Codex");
    await session.endTurn();
    await session.terminal.shows(codex.ready);
    await session.terminal.press("-l", "!");
    // Codex runs it in a login shell, which resets the PATH.
    await session.terminal.submit(`PATH=../bin:$PATH idd -C notes reply ${id.slice(0, 10)} B`);
    await until(async () => (await notes.json(["show", id])).revised === "confirmed", "the confirmation");
  });
});
