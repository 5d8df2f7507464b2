import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { until } from "../support/sandbox.ts";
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
import { codex, gemini, opencode } from "./support/clients.ts";
import { reviewHooks } from "./support/scenarios.ts";
import { realSandbox } from "./support/session.ts";

const one = (question: string, more = {}) => ({
  question,
  header: "Form",
  options: described("On click", "On Enter"),
  ...more,
});

Deno.test("OpenCode's question tool is bridged", async (t) => {
  await using box = realSandbox("opencode");
  const { person, clone, session } = await bridgedClone(box, opencode);
  const { terminal, model } = session;
  const showDialog = async (...questions: object[]) => {
    await model.reply({ tool: "question", input: { questions }, preface: PREFACE });
    await terminal.shows(/esc dismiss/);
  };
  const answerInTerminal = async (title: string) => {
    await showDialog(one(title));
    await terminal.press("2");
    assertStringIncludes(await session.shown(), `"${title}"="On Enter"`);
  };
  await session.open();
  await session.steps(t, {
    async "the inbox's answers are the tool's, and say who gave them"() {
      await session.prompt("Build the form");
      await showDialog(one("Save when?"), one("Validate when?", { multiple: true }));
      await person.ok(["reply", (await reaches(person, "Save when?")).id, "B", "--note", "And say so"]);
      await person.ok(["reply", (await reaches(person, "Validate when?")).id, "A,B"]);
      assertMatch(await session.shown(), /"Save when\?"="On Enter.*Ada.*And say so.*"On click, On Enter/);
      await inboxEmpties(person);
    },

    async "the terminal's answer is recorded"() {
      await answerInTerminal("Load when?");
      const question = await reaches(person, "Load when?", "answered");
      assertEquals(question.answer.choice, "B");
      assertQuotesPreface(question);
      await inboxEmpties(person);
    },

    async "another's decision holds a question"() {
      await decideElsewhere(person, clone);
      assertMatch(
        await session.act({ tool: "question", input: { questions: [one("Order by?")] } }),
        /Sort by\? ->/,
      );
    },

    async "with a text that idd refuses, the dialog works"() {
      await answerInTerminal(`Use ${CREDENTIAL}?`);
      await assertUnrecorded(clone, `Use ${CREDENTIAL}?`);
    },

    async "Esc withdraws the question"() {
      await showDialog(one("Colour?"));
      await reaches(person, "Colour?");
      await terminal.press("Escape");
      await reaches(person, "Colour?", "withdrawn");
    },
  });
});

Deno.test("Codex's question tools are bridged", async (t) => {
  await using box = realSandbox("codex");
  const { person, clone, session } = await bridgedClone(box, codex);
  const { terminal, model } = session;
  const askForm = (title: string) =>
    model.reply({ tool: "request_user_input", input: { questions: [one(title, { id: "form" })] } });
  await session.open();
  await session.steps(t, {
    async "the questions are mirrored, and an answer in its form is recorded"() {
      await reviewHooks(session);
      await session.prompt("Build the form");
      const questions = [{ title: "Save when?", options: ["On click", "On Enter"] }, {
        title: "What limit?",
      }];
      assertStringIncludes(
        await session.act({ tool: "request_user_input_async", input: { questions }, preface: PREFACE }),
        "accepted",
      );
      assertQuotesPreface(await reaches(person, "Save when?"));
      await terminal.shows(/to answer/);
      await terminal.press("S-Left");
      await terminal.choose(/› 2\./);
      await terminal.shows(/Type your answer/);
      await session.endTurn();
      assertStringIncludes(await session.shown(), '"answer":"On Enter"');
      assertEquals((await reaches(person, "Save when?", "answered")).answer.choice, "B");
    },

    async "an answer in the inbox is delivered to the thread, with who gave it"() {
      await session.endTurn();
      await person.ok(["reply", (await reaches(person, "What limit?")).id, "--text", "10 MB"]);
      const shown = await session.shown();
      assertMatch(shown, /What limit\? -> .*10 MB.*Ada/);
      assertEquals(shown.match(/\w+\? ->/g), ["limit? ->"]);
      await session.endTurn("Noted the limit");
      await terminal.shows(/Noted the limit/);
    },

    async "another's decision holds a question, and a text that idd refuses stays in the terminal"() {
      await decideElsewhere(person, clone);
      await session.prompt("Build the list");
      const ask = (title: string) =>
        session.act({ tool: "request_user_input_async", input: { questions: [{ title }] } });
      assertMatch(await ask("Order by?"), /Sort by\? ->/);
      assertStringIncludes(await ask(`Use ${CREDENTIAL}?`), "accepted");
      await terminal.shows(/to answer/);
      await session.endTurn("Built the list");
      await terminal.shows(/Built the list/);
      await assertUnrecorded(clone, `Use ${CREDENTIAL}?`);
    },

    async "in plan mode the terminal's answer is recorded, and with `away` the inbox has the question"() {
      await terminal.submit("/plan");
      await terminal.shows(/Plan mode/);
      await session.prompt("Plan the page");
      await askForm("Load when?");
      await terminal.shows(/enter to submit answer/);
      await terminal.choose(/› 2\. On Enter/);
      await session.shown();
      assertEquals((await reaches(person, "Load when?", "answered")).answer.choice, "B");

      await clone.ok(["config", "away", "on"]);
      await askForm("Sort when?");
      await person.ok(["reply", (await reaches(person, "Sort when?")).id, "A"]);
      assertMatch(await session.shown(), /Sort when\? -> On click.*Ada/);
    },
  });
});

Deno.test("Gemini CLI's question tool is bridged", async (t) => {
  await using box = realSandbox("gemini");
  const { person, clone, session } = await bridgedClone(box, gemini);
  const { terminal, model } = session;
  const askUser = (...questions: object[]) =>
    model.reply({ tool: "ask_user", input: { questions }, preface: PREFACE });
  const choice = (title: string) => one(title, { type: "choice" });
  const pickSecond = async () => {
    await terminal.shows(/Esc to cancel/);
    await terminal.choose(/● 2\./);
    assertStringIncludes(await session.shown(), "On Enter");
  };
  await session.open();
  await session.steps(t, {
    async "the terminal's answer is recorded"() {
      await session.prompt("Build the form");
      await askUser(choice("Save when?"));
      await terminal.shows(/About On click/);
      await assertUnrecorded(clone, "Save when?");
      await pickSecond();
      assertEquals((await reaches(person, "Save when?", "answered")).answer.choice, "B");
      await inboxEmpties(person);
    },

    async "headers tell two questions apart, and typed words that start like an option pick nothing"() {
      const stores = (header: string) =>
        one("Which stores?", {
          header,
          type: "choice",
          multiSelect: true,
          options: described("Redis", "Postgres"),
        });
      await askUser(stores("Sandbox"), stores("Production"));
      await terminal.shows(/● 1\. \[ \] Redis/);
      await terminal.select(/\[x\] Redis/, "Enter");
      await terminal.choose(/● +Done/);
      await terminal.shows(/\[ \] Redis/);
      await terminal.select(/● 4\./);
      await terminal.submit("Redis, never again");
      await terminal.shows(/Review your answers/);
      await terminal.press("Enter");
      await session.shown();
      const sandbox = await reaches(person, "Sandbox: Which stores?", "answered");
      const production = await reaches(person, "Production: Which stores?", "answered");
      assertEquals(
        {
          sandbox: sandbox.answer.choice,
          production: production.answer.choice,
          note: production.answer.note,
        },
        { sandbox: "A", production: "X", note: "Redis, never again" },
      );
      assertQuotesPreface(production);
    },

    async "with `away`, the questions go to the inbox instead"() {
      await clone.ok(["config", "away", "on"]);
      await askUser({ question: "Ship it?", header: "Ship", type: "yesno" }, {
        question: "What limit?",
        header: "Limit",
        type: "text",
      });
      await person.ok(["reply", (await reaches(person, "Ship: Ship it?")).id, "B"]);
      await person.ok(["reply", (await reaches(person, "Limit: What limit?")).id, "--text", "10 MB"]);
      assertMatch(await session.shown(), /Ship it\? -> No.*Ada.*What limit\? -> 10 MB/s);
      await session.endTurn();
      await inboxEmpties(person);
      await session.prompt("Build the list");
    },

    async "another's decision holds a question"() {
      await decideElsewhere(person, clone);
      await askUser(choice("Order by?"));
      assertMatch(await session.shown(), /Sort by\? ->/);
    },

    async "the dialog comes up for a text that idd refuses, and for a person who is back"() {
      await askUser(choice(`Use ${CREDENTIAL}?`));
      await pickSecond();
      await askUser(choice("Load when?"));
      const { id } = await reaches(person, "Load when?");
      await clone.ok(["config", "away", "off"]);
      await pickSecond();
      assertEquals((await reaches(person, "Load when?", "answered")).id, id);
    },

    async "an answer that comes after Esc is given with the next prompt"() {
      await clone.ok(["config", "away", "on"]);
      await askUser(choice("Colour?"));
      const { id } = await reaches(person, "Colour?");
      await terminal.shows(/idd config away off\).*esc to cancel/);
      await terminal.press("Escape");
      await terminal.shows(/Request cancelled/);
      await person.ok(["reply", id, "A"]);
      await until(async () => !/esc to cancel/.test(await terminal.screen()), "the hook's end");
      assertStringIncludes(await session.prompt("Go on"), "Colour? -> A");
    },
  });
});
