// Earlier decisions find each client's model: as it starts, as it edits, and before it asks.
import { assertEquals, assertNotMatch, assertStringIncludes } from "@std/assert";
import { claude, type Client, codex, gemini, opencode } from "./support/clients.ts";
import type { Reply } from "./support/model.ts";
import { ask, freshClone, loadTools, question, reviewHooks } from "./support/scenarios.ts";
import { realSandbox, type Session } from "./support/session.ts";

interface Editor {
  client: Client;
  /** The client's own way to write a new file. */
  write(path: string): Reply;
  /** What a user does once, so that it edits unattended. */
  allow?(session: Session): unknown;
}

const patch = (path: string) => `*** Begin Patch\n*** Add File: ${path}\n+save();\n*** End Patch`;

const EDITORS: Editor[] = [{
  client: claude,
  write: (file_path) => ({ tool: "Write", input: { file_path, content: "save();\n" } }),
  allow: ({ folder }) =>
    folder.write(".claude/settings.local.json", { permissions: { allow: ["Write", "Edit"] } }),
}, {
  client: codex,
  write: (path) => ({
    tool: "exec",
    input: { script: `text(await tools.apply_patch(${JSON.stringify(patch(path))}))` },
  }),
  async allow(session) {
    await session.open();
    await reviewHooks(session);
    await session.terminal.close();
  },
}, {
  client: gemini,
  write: (file_path) => ({ tool: "write_file", input: { file_path, content: "save();\n" } }),
  allow: ({ folder }) =>
    folder.sandbox.write(
      "home/.gemini/policies/write.toml",
      '[[rule]]\ntoolName = "write_file"\ndecision = "allow"\npriority = 100\n',
    ),
}, {
  client: opencode,
  write: (filePath) => ({ tool: "write", input: { filePath, content: "save();\n" } }),
}];

for (const { client, write, allow } of EDITORS) {
  Deno.test(`${client.title} is shown a standing note, a file's decisions before it changes, and the digest`, async () => {
    await using box = realSandbox(client.name);
    const { person, clone, session } = await freshClone(box, client);
    const { id } = await person.json(["ask"], {
      stdin: { ...question("Save when?"), paths: ["src/saving"] },
    });
    await person.ok(["reply", id, "B", "--note", "Typists asked for it"]);
    await person.ok(["done", id]);
    await person.ok(["ask"], { stdin: { ...question("Which font?"), paths: ["src/font.js"] } });
    await person.ok(["think", "--standing", "Release freeze until Friday"]);
    await session.during(async () => {
      await allow?.(session);
      assertStringIncludes(await session.startUnattended("Build the form"), "Release freeze until Friday");
      const edit = async (path: string, isWritten = true) => {
        const shown = await session.act(write(`${clone.path}/${path}`));
        assertEquals(clone.has(path), isWritten, shown);
        return shown;
      };
      assertNotMatch(await edit("src/other.js"), /on record|freeze/);
      assertStringIncludes(await edit("src/saving/one.js", false), "Note: Typists asked for it");
      assertNotMatch(await edit("src/saving/one.js"), /on record/);
      // Nobody has decided this one, so it does not hold the edit where the client has another way to tell of it.
      assertStringIncludes(await edit("src/font.js", client !== gemini), "Which font?");

      await loadTools(session);
      const held = await session.call("ask", question("When is the form stored?"));
      for (const text of ["Save when?", "On Enter", "ask the same again"]) assertStringIncludes(held, text);
      await ask(session, "When is the form stored?");
    });
  });
}
