// Decisions reach each client's model: as it starts, reads, edits, ends its turn and asks, and after a compaction.
import { assert, assertEquals, assertNotMatch, assertStringIncludes } from "@std/assert";
import { until } from "../support/sandbox.ts";
import { claude, type Client, codex, copilot, gemini, opencode } from "./support/clients.ts";
import type { Reply } from "./support/model.ts";
import { ask, freshClone, loadTools, question, reviewHooks } from "./support/scenarios.ts";
import { realSandbox, type Session } from "./support/session.ts";

interface Editor {
  client: Client;
  /** The client's own way to read a file. */
  read(path: string): Reply;
  /** The client's own way to write a new file. */
  write(path: string): Reply;
  /** Starts the client, and does what a user does once so that it edits without a prompt. */
  open(session: Session): Promise<void>;
  compactCommand: string;
  /** On the screen once the compaction is over. */
  compacted: RegExp;
}

const patch = (path: string) => `*** Begin Patch\n*** Add File: ${path}\n+save();\n*** End Patch`;

const EDITORS: Editor[] = [{
  client: claude,
  read: (file_path) => ({ tool: "Read", input: { file_path } }),
  write: (file_path) => ({ tool: "Write", input: { file_path, content: "save();\n" } }),
  open(session) {
    session.folder.write(".claude/settings.local.json", { permissions: { allow: ["Write", "Edit"] } });
    return session.open();
  },
  compactCommand: "/compact",
  compacted: /Compacted/,
}, {
  client: codex,
  read: (path) => codex.runShell(`sed -n '1,200p' ${path}`),
  write: (path) => ({
    tool: "exec",
    input: { script: `text(await tools.apply_patch(${JSON.stringify(patch(path))}))` },
  }),
  async open(session) {
    await session.open();
    await reviewHooks(session);
  },
  compactCommand: "/compact",
  compacted: /Context compacted/,
}, {
  client: gemini,
  read: (file_path) => ({ tool: "read_file", input: { file_path } }),
  write: (file_path) => ({ tool: "write_file", input: { file_path, content: "save();\n" } }),
  open(session) {
    session.folder.sandbox.write(
      "home/.gemini/policies/write.toml",
      '[[rule]]\ntoolName = "write_file"\ndecision = "allow"\npriority = 100\n',
    );
    return session.open();
  },
  compactCommand: "/compress",
  compacted: /compressed from/,
}, {
  client: opencode,
  read: (filePath) => ({ tool: "read", input: { filePath } }),
  write: (filePath) => ({ tool: "write", input: { filePath, content: "save();\n" } }),
  open: (session) => session.open(),
  compactCommand: "/compact",
  compacted: /Compaction/,
}, {
  client: copilot,
  read: (path) => ({ tool: "view", input: { path } }),
  write: (path) => ({ tool: "create", input: { path, file_text: "save();\n" } }),
  open: (session) => session.open(),
  compactCommand: "/compact",
  compacted: /Compaction completed/,
}];

const STANDING_NOTE = "Release freeze until Friday";
const SAVING_NOTE = "Typists asked for it";

for (const { client, read, write, open, compactCommand, compacted } of EDITORS) {
  Deno.test(`${client.title} is shown decisions at the right time`, async (test) => {
    await using box = realSandbox(client.name);
    const { person, clone, session, agents } = await freshClone(box, client);
    const [saving] = await person.json(["ask"], {
      stdin: [
        { ...question("Save when?"), paths: ["src/form.js"] },
        { ...question("Which font?"), paths: ["src/font.js"] },
        { ...question("Which port?"), paths: ["src/server.js"] },
        question("Which licence?"),
      ],
    });
    await person.ok(["reply", saving.id, "B", "--note", SAVING_NOTE]);
    await person.ok(["done", saving.id]);
    await person.ok(["think", "--standing", STANDING_NOTE]);
    clone.write("src/form.js", "submit();\n");
    const form = `${clone.path}/src/form.js`;

    await session.steps(test, {
      async "a standing note as it starts"() {
        await open(session);
        assertStringIncludes(await session.prompt("Build the form"), STANDING_NOTE);
      },

      async "a file's decisions with the read, before it writes its edit, and only once"() {
        assertStringIncludes(await session.act(read(form)), SAVING_NOTE);
        assertNotMatch(await session.shell("cat src/form.js"), /idd has|freeze/);
      },

      async "or else with its first edit, which is not refused"() {
        assertStringIncludes(await session.act(write(`${clone.path}/src/font.js`)), "Which font?");
        assertEquals(clone.read("src/font.js"), "save();\n");
      },

      async "a change through the shell as the turn ends, which goes on once"() {
        assertNotMatch(await session.shell("cp src/font.js src/server.js"), /idd has/);
        await session.endTurn();
        assertStringIncludes(await session.shown(), "Which port?");
      },

      async "the digest before it asks"() {
        await loadTools(session);
        const held = await session.call("ask", question("When is the form stored?"));
        for (const text of ["Save when?", "On Enter", "ask the same again"]) assertStringIncludes(held, text);
        await ask(session, "When is the form stored?");
        await session.endTurn();
        await until(() => agents.list()[0]!.state === "idle", "the agent to be idle");
        assert(session.model.waiting === undefined, "the turn went on again");
      },

      async "notes, its open question and decisions again after a compaction"() {
        await session.terminal.submit(compactCommand);
        await until(async () => {
          if (session.model.waiting) await session.endTurn("The form is built.");
          return compacted.test(await session.terminal.screen());
        }, "the compaction");
        await session.terminal.submit("Go on with it");
        const shown = await session.shown();
        for (const text of [STANDING_NOTE, "nobody has answered yet"]) assertStringIncludes(shown, text);
        clone.write("src/form.js", "submit(form);\n");
        assertStringIncludes(await session.act(read(form)), SAVING_NOTE);
      },

      async "and after a clear"() {
        await session.endTurn();
        await until(() => agents.list()[0]!.state === "idle", "the agent to be idle");
        await session.terminal.submit(client === opencode ? "/new" : "/clear");
        // Gemini CLI leaves the old conversation in the scrollback, and Codex and OpenCode do not end its session.
        const isCleared = async () =>
          agents.list().some(({ hasEnded }) => hasEnded) ||
          !(await session.terminal.screen()).includes("Go on with it");
        await until(isCleared, "the clear");
        const shown = await session.prompt("Start again");
        // OpenCode's earlier session lives on, and still waits for its own question.
        // Copilot CLI does not tell a clear from a start.
        const isToldOfQuestion = client !== opencode && client !== copilot;
        if (isToldOfQuestion) assertStringIncludes(shown, "nobody has answered yet");
        assertStringIncludes(shown, STANDING_NOTE);
        assertStringIncludes(await session.act(read(form)), SAVING_NOTE);
      },
    });
  });
}

Deno.test("`opencode run`, which exits as its turn ends, is told of a change with the shell's result", async () => {
  await using box = realSandbox(opencode.name);
  const { person, session } = await freshClone(box, opencode);
  await person.ok(["ask"], { stdin: { ...question("Which port?"), paths: ["src/server.js"] } });
  await session.during(async () => {
    await session.startUnattended("Build the server");
    assertStringIncludes(await session.shell("cp src/form.js src/server.js"), "Which port?");
  });
});
