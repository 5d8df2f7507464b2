import { assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { until } from "../support/sandbox.ts";
import {
  assertUnrecorded,
  bridgedClone,
  CREDENTIAL,
  decideElsewhere,
  described,
  inboxEmpties,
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
  await model.reply({ tool: "AskUserQuestion", input: { questions } });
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
