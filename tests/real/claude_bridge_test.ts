import { assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { type Folder, until } from "../support/sandbox.ts";
import {
  assertQuotesPreface,
  assertUnrecorded,
  bridgedClone,
  CREDENTIAL,
  decideElsewhere,
  described,
  inboxEmpties,
  PREFACE,
  reaches,
} from "./support/bridge.ts";
import { claude } from "./support/clients.ts";
import { realSandbox, type Session } from "./support/session.ts";

const one = (question: string) => ({
  question,
  header: "Form",
  multiSelect: false,
  options: described("On click", "On Enter"),
});
const many = (question: string) => ({
  ...one(question),
  multiSelect: true,
  options: described("Home, signed in", "Search", "Cart"),
});

async function showDialog({ model, terminal }: Session, ...questions: object[]) {
  await model.reply({ tool: "AskUserQuestion", input: { questions }, preface: "Some questions." });
  await terminal.shows(/❯ 1\./);
}

/** Asks, and picks the second option in the terminal. */
async function answerInTerminal(session: Session, title: string) {
  await showDialog(session, one(title));
  await session.terminal.choose(/❯ 2\./);
  assertStringIncludes(await session.shown(), `"${title}"="On Enter"`);
}

Deno.test("Claude Code's question tool is bridged", async (t) => {
  await using box = realSandbox("claude");
  const { person, clone, session } = await bridgedClone(box, claude, "--no-bridge");
  const { terminal } = session;
  await session.open();
  await session.steps(t, {
    async "after --no-bridge, only the terminal has the question"() {
      await session.prompt("Build the form");
      await answerInTerminal(session, "Private?");
      await assertUnrecorded(clone, "Private?");
      await clone.ok(["config", "bridge", "on"]);
    },

    async "the inbox's answers are the tool's, and say who gave them"() {
      await showDialog(session, one("Save when?"), many("Which pages?"));
      const save = await reaches(person, "Save when?");
      const pages = await reaches(person, "Which pages?");
      assertEquals([save.options[1].description, pages.kind, save.batch], [
        "About On Enter",
        "many",
        pages.batch,
      ]);
      assertEquals(save.agents.map(({ name, state }) => [name, state]), [["Claude Code on main", "waiting"]]);
      await person.ok(["reply", save.id, "B", "--note", "And say so"]);
      await person.ok(["reply", pages.id, "A,C"]);
      const shown = await session.shown();
      assertMatch(shown, /"Save when\?"="On Enter".*Answered by Ada.*And say so.*Home, signed in", Cart/s);
      await inboxEmpties(person);
    },

    async "the terminal's answers are recorded, also to a question that was asked before"() {
      await showDialog(session, many("Which pages?"));
      await reaches(person, "Which pages?");
      await terminal.press("1");
      await terminal.press("2");
      await terminal.choose(/❯ +Submit/);
      await session.shown();
      const { answer, answeredBy } = await reaches(person, "Which pages?", "answered");
      assertEquals([answer.choices, answeredBy.user], [["A", "B"], "Tester"]);
      await inboxEmpties(person);
    },

    async "the question quotes the text before it once setup has said so, and typed words pick nothing"() {
      assertEquals((await reaches(person, "Save when?", "answered")).body, "");
      await clone.ok(["setup"]);
      const questions = [{ ...many("Which stores?"), options: described("Redis", "Postgres") }];
      await session.model.reply({ tool: "AskUserQuestion", input: { questions }, preface: PREFACE });
      assertQuotesPreface(await reaches(person, "Which stores?"));
      await terminal.select(/❯ 3\./);
      await terminal.press("-l", "Redis, never again");
      await terminal.choose(/❯ +Submit/);
      await session.shown();
      const { choice, note } = (await reaches(person, "Which stores?", "answered")).answer;
      assertEquals({ choice, note }, { choice: "X", note: "Redis, never again" });
    },

    async "two dialogs in one message that both say Proceed each get their own answer"() {
      const proceed = (action: string) => {
        const options = [{ label: "Yes", description: action }, { label: "No", description: "Stop" }];
        return { tool: "AskUserQuestion", input: { questions: [{ ...one("Proceed?"), options }] } };
      };
      const questionsIn = (state: string) =>
        until(async () => {
          const listed = (await clone.json(["list", "--state", state])).filter(({ title }) =>
            /Proceed/.test(title)
          );
          return listed.length === 2 && Promise.all(listed.map(({ id }) => clone.json(["show", id])));
        }, `both questions to be ${state}`);
      await session.model.reply({ ...proceed("Rename the variable"), next: proceed("Delete the bucket") });
      await questionsIn("open");
      // Claude Code shows one at a time, in either order.
      await terminal.shows(/Rename the variable|Delete the bucket/);
      const turns = [{ dialog: /Rename the variable/, pick: /❯ 1\./ }, {
        dialog: /Delete the bucket/,
        pick: /❯ 2\./,
      }];
      if (!turns[0].dialog.test(await terminal.screen())) turns.reverse();
      for (const { dialog, pick } of turns) {
        await terminal.shows(dialog);
        await terminal.select(/❯ 2\./);
        await terminal.choose(pick, "Up");
      }
      await session.shown();
      const choices = (await questionsIn("answered")).map((
        { options, answer },
      ) => [options[0].description, answer.choice]);
      assertEquals(Object.fromEntries(choices), { "Rename the variable": "A", "Delete the bucket": "B" });
    },

    async "asking back ends the dialog, and the question stays open"() {
      await showDialog(session, one("Font?"));
      const { id } = await reaches(person, "Font?");
      await person.ok(["comment", id, "For which page?"]);
      assertMatch(await session.shown(), /No answer yet.*Ada comments: For which page/s);
      await session.endTurn();
      await person.ok(["reply", id, "A"]);
      assertMatch(await session.shown(), /Font\? -> A: On click \(by Ada\)/);
    },

    async "Esc withdraws the question"() {
      await showDialog(session, one("Colour?"));
      await reaches(person, "Colour?");
      await terminal.press("Escape");
      await reaches(person, "Colour?", "withdrawn");
      assertNotMatch(await session.prompt("Go on"), /withdrawn/);
    },

    async "another's decision holds a question, once"() {
      await decideElsewhere(person, clone);
      const shown = await session.act({ tool: "AskUserQuestion", input: { questions: [one("Order by?")] } });
      assertMatch(shown, /Sort by\? -> .*Price/);
      await assertUnrecorded(clone, "Order by?");
      await showDialog(session, one("Order by?"));
      await person.ok(["reply", (await reaches(person, "Order by?")).id, "A"]);
      assertStringIncludes(await session.shown(), '"Order by?"="On click"');
    },

    async "with a text that idd refuses, with idd broken and with idd not set up, the dialog works"() {
      await answerInTerminal(session, `Use ${CREDENTIAL}?`);
      await assertUnrecorded(clone, `Use ${CREDENTIAL}?`);
      const settings = clone.read(".git/idd/settings.json");
      clone.write(".git/idd/settings.json", "{");
      await answerInTerminal(session, "Broken?");
      clone.remove(".git/idd/settings.json");
      await answerInTerminal(session, "Absent?");
      await assertUnrecorded(person, "Absent?");
      clone.write(".git/idd/settings.json", settings);
    },

    async "when the client is killed, the question stays open and its hook ends"() {
      await showDialog(session, one("Ship when?"));
      const { id } = await reaches(person, "Ship when?");
      Deno.kill((await terminal.pid())!, "SIGKILL");
      await until(async () => (await clone.json(["show", id])).waiting.length === 0, "the hook's end");
      await until(
        async () => (await clone.json(["show", id])).agents[0].state === "gone",
        "the agent to be gone",
      );
      assertEquals((await clone.json(["show", id])).state, "open");
    },
  });
});

/** Kills the hook that waits for the viewer in this clone, as a crash would. */
function killWaitingHook(clone: Folder) {
  const pids = [...Deno.readDirSync("/proc")].map(({ name }) => Number(name)).filter((pid) => {
    try {
      const isHook = Deno.readTextFileSync(`/proc/${pid}/cmdline`).includes("agent-hook\0showing");
      return isHook && Deno.readLinkSync(`/proc/${pid}/cwd`) === clone.path;
    } catch {
      return false;
    }
  });
  assertEquals(pids.length, 1);
  Deno.kill(pids[0], "SIGKILL");
}

Deno.test("Claude Code's plans are bridged once that is turned on", async (t) => {
  await using box = realSandbox("claude");
  const { person, clone, session } = await bridgedClone(box, claude);
  const { terminal, model } = session;
  let file: string;
  const propose = async (heading: string) => {
    Deno.writeTextFileSync(file, `# ${heading}\n\n1. Add a field\n`);
    await model.reply({ tool: "ExitPlanMode", input: {} });
    await terminal.shows(/Would you like to proceed/);
    return `Approve this plan? ${heading}`;
  };
  const sendBackInTerminal = async () => {
    await terminal.select(/❯ 3\./);
    await terminal.submit("Shorter");
    assertStringIncludes(await session.shown(), "Shorter");
  };
  await session.open();
  await session.steps(t, {
    async "by default, only the terminal has the plan"() {
      await terminal.shows(claude.ready);
      await terminal.submit("/plan");
      await terminal.shows(/plan mode on/);
      await terminal.submit("Plan the form");
      file = /\/\S+\/plans\/\S+\.md/.exec(await session.shown())![0];
      await session.act({ tool: "Write", input: { file_path: file, content: "To come" } });
      await session.act({ tool: "ToolSearch", input: { query: "select:ExitPlanMode" } });
      const title = await propose("First");
      await sendBackInTerminal();
      await assertUnrecorded(clone, title);
      await clone.ok(["config", "bridge-plans", "on"]);
    },

    async "it is sent back with a note"() {
      const { id, body } = await reaches(person, await propose("Second"));
      assertStringIncludes(body, "1. Add a field");
      await person.ok(["reply", id, "B", "--note", "Test it too"]);
      assertMatch(await session.shown(), /not approved.*Ada.*Test it too/);
    },

    async "a plan that changes is withdrawn, and its approval counts for nothing"() {
      const title = await propose("Third");
      const { id } = await reaches(person, title);
      Deno.writeTextFileSync(file, "# Something else\n");
      await reaches(person, title, "withdrawn");
      await person.ok(["reply", id, "A", "--change"]);
      await reaches(clone, title, "answered");
      await sendBackInTerminal();
      // Left as news, it would keep the next step's turn going.
      await clone.ok(["done", id]);
    },

    async "nor does an approval of a plan that the terminal has sent back"() {
      const title = await propose("Late");
      const { id } = await reaches(person, title);
      await sendBackInTerminal();
      await person.ok(["reply", id, "A"]);
      await reaches(clone, title, "answered");
      await until(
        async () => (await clone.json(["show", id])).agents[0].state !== "waiting",
        "the hook's end",
      );
      await session.endTurn("Still planning");
      await terminal.shows(/Still planning/);
      await terminal.shows(/plan mode on/);
      await terminal.submit("Go on");
      assertNotMatch(await session.shown(), /Late|approved/);
    },

    async "approving an edited plan in the terminal does not approve the old one, though its hook has died"() {
      const title = await propose("Old");
      await reaches(person, title);
      killWaitingHook(clone);
      Deno.writeTextFileSync(file, "# Edited\n");
      await terminal.choose(/❯ 2\./);
      assertMatch(await session.shown(), /approved your plan.*Edited/s);
      await reaches(person, title, "withdrawn");
      await session.endTurn("Planned once");
      await terminal.shows(/Planned once/);
      await terminal.submit("/plan");
      await terminal.shows(/plan mode on/);
      await terminal.submit("Plan again");
      await session.shown();
    },

    async "an approval ends planning, in the mode from before, and commands still prompt only there"() {
      const { id } = await reaches(person, await propose("Fourth"));
      await person.ok(["reply", id, "A", "--note", "Staging only"]);
      assertMatch(await session.shown(), /approved your plan.*Ada.*Staging only/s);
      await terminal.shows(/manual mode on/);
      await model.reply({ tool: "Write", input: { file_path: `${clone.path}/form.js`, content: "" } });
      await terminal.shows(/Do you want to create/);
      assertEquals(await clone.json(["list", "--state", "open"]), []);
    },
  });
});
