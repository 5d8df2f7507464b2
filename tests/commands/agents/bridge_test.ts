// The unhappy orders. tests/real has each client's usual ones.
import { assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { draft, type Folder, sandbox, until } from "../../support/sandbox.ts";

const options = [{ label: "On click", description: "" }, { label: "On Enter", description: "" }];

/** One call of Claude Code's question tool. */
function dialogIn(folder: Folder, ...titles: string[]) {
  const tool_input = { questions: titles.map((question) => ({ question, options })) };
  const start = (event: string, more = {}) =>
    folder.start(["agent-hook", event], {
      stdin: { session_id: "s", tool_name: "AskUserQuestion", tool_input, ...more },
    });
  const run = async (event: string, more = {}) => (await start(event, more).result).stdout;
  return {
    run,
    /** Gives the waiting hook and the questions' ids. */
    async show() {
      await run("asking");
      const hook = start("showing");
      const open = () => folder.json(["list", "--state", "open"]);
      await until(async () => (await open()).some(({ title }) => title === titles[0]));
      const all = await open();
      return { hook, ids: titles.map((title) => all.findLast((each) => each.title === title).id) };
    },
    answer: (answers: object, more = {}) => run("answered", { tool_response: { answers, ...more } }),
  };
}

Deno.test("only setup turns the bridge on, where an agent is connected, and it says what is recorded", async () => {
  await using box = sandbox();
  const { ada, remote } = await box.team("ada");
  assertEquals(await ada.ok(["config", "bridge"]), "");
  assertMatch(await ada.ok(["setup", "--agent", "claude"]), /bridge is on: .* recorded on origin/);
  await ada.commitAll();
  await ada.git("push", "--quiet", "origin", "main");

  const bo = await box.clone(remote, "bo");
  const dialog = dialogIn(bo, "Private?");
  for (const event of ["start", "asking", "showing"]) await dialog.run(event);
  await dialog.answer({ "Private?": "On click" });
  assertEquals(await bo.json(["list"]), [], "a clone that joined by itself");
  await bo.ok(["config", "bridge", "on"]);
  assertEquals(await bo.ok(["config", "bridge-context"]), "", "a clone that an earlier release set up");
  assertStringIncludes(await bo.ok(["setup"]), "quotes what the model wrote just before it");
  await bo.ok(["config", "bridge-context", "off"]);
  const { bridge, bridgeContext } = await bo.json(["setup"]);
  assertEquals({ bridge, bridgeContext }, { bridge: true, bridgeContext: false });
  await bo.ok(["setup", "--no-bridge"]);
  assertStringIncludes(await bo.ok(["setup"]), "bridge is off");
  assertMatch((await bo.idd(["config", "away", "yes"])).stderr, /away must be one of on, off/);
});

Deno.test("a dialog that is answered in two places, skipped or left loses no answer and invents none", async (t) => {
  await using box = sandbox();
  const project = await box.repository();
  await project.ok(["setup", "--local"]);
  await project.ok(["config", "bridge", "on"]);
  const show = (id: string) => project.json(["show", id]);

  await t.step(
    "the terminal disagrees with the inbox on one question, types another and skips a third",
    async () => {
      const dialog = dialogIn(project, "Save?", "Load?", "Sort?");
      const { hook, ids } = await dialog.show();
      await project.ok(["reply", ids[0], "A"]);
      await dialog.answer({ "Save?": "On Enter", "Load?": "Never" });
      assertEquals((await hook.result).stdout, "");
      const [save, load, sort] = await Promise.all(ids.map(show));
      assertEquals([save.state, sort.state], ["conflict", "withdrawn"]);
      assertEquals([load.answer.choice, load.answer.note, load.pending], ["X", "Never", false]);
      assertEquals((await dialog.run("stop")).match(/\w+\? -> \w+/g), ["Save? -> people"]);
    },
  );

  await t.step("a dismissal reaches the model with its reason, once", async () => {
    const dialog = dialogIn(project, "Colour?");
    const { hook, ids } = await dialog.show();
    await project.ok(["withdraw", ids[0], "--note", "Not this year"]);
    const { answers, annotations } = (await hook.result).json.hookSpecificOutput.decision.updatedInput;
    assertMatch(annotations["Colour?"].notes, /withdrawn.*Not this year/);
    await dialog.answer(answers, { annotations });
    assertEquals([(await show(ids[0])).state, await dialog.run("stop")], ["withdrawn", ""]);
  });

  await t.step(
    "a hook that is killed leaves its question until the turn ends, and an answer as news",
    async () => {
      const dialog = dialogIn(project, "Font?", "Size?");
      const { hook, ids } = await dialog.show();
      await project.ok(["reply", ids[0], "B"]);
      await hook.kill();
      // The killed hook counts as waiting for a few seconds more.
      project.remove(".git/idd/heartbeats");
      assertStringIncludes(await dialog.run("stop"), "Font? -> B");
      assertEquals((await show(ids[1])).state, "withdrawn");
    },
  );

  await t.step("what the client picks for a person who is away is no answer", async () => {
    const dialog = dialogIn(project, "Ship?");
    const { hook, ids } = await dialog.show();
    await dialog.answer({ "Ship?": "On click" }, { afkTimeoutMs: 60_000 });
    await hook.result;
    await dialog.run("stop");
    assertEquals((await show(ids[0])).state, "open");
  });

  await t.step("nor is what was never put to a person", async () => {
    const dialog = dialogIn(project, "Delete?");
    await dialog.run("asking");
    await dialog.answer({ "Delete?": "On click" });
    assertNotMatch(await project.ok(["list", "--state", "all"]), /Delete/);
  });

  await t.step("a prompt that was queued during the turn leaves the dialog up", async () => {
    const dialog = dialogIn(project, "Wrap?");
    const prompt = () => dialog.run("prompt", { prompt: "Go on" });
    const { hook, ids } = await dialog.show();
    assertNotMatch(await prompt(), /Wrap/);
    assertEquals((await show(ids[0])).state, "open");
    await project.ok(["reply", ids[0], "B"]);
    assertStringIncludes((await hook.result).stdout, '"Wrap?":"On Enter"');
  });

  await t.step("idd's own words are no answer, also when the client changes them", async () => {
    const dialog = dialogIn(project, "Retry?");
    const { hook, ids } = await dialog.show();
    await project.ok(["comment", ids[0], "How often?"]);
    const { answers } = (await hook.result).json.hookSpecificOutput.decision.updatedInput;
    assertEquals(answers, { "Retry?": "No answer yet" });
    await dialog.answer(answers);
    assertEquals((await show(ids[0])).state, "open");
  });

  const replace = (id: string, title: string) =>
    project.json(["ask", "--replaces", id, "--session", "s"], { stdin: draft(title) });

  await t.step("the answer to a replacement is not given as the dialog's", async () => {
    const { hook, ids } = await dialogIn(project, "Pay when?").show();
    const other = await replace(ids[0], "Preview when?");
    await project.ok(["reply", other.id, "A"]);
    const { answers, annotations } = (await hook.result).json.hookSpecificOutput.decision.updatedInput;
    assertEquals(answers, { "Pay when?": "No answer" });
    assertStringIncludes(annotations["Pay when?"].notes, other.id.slice(0, 10));
    await dialogIn(project, "Pay when?").answer(answers, { annotations });
    assertEquals((await show(other.id)).pending, true);
  });

  await t.step("the terminal neither answers nor withdraws a replacement", async () => {
    const dialog = dialogIn(project, "Send when?", "Print when?");
    const { hook, ids } = await dialog.show();
    const others = [await replace(ids[0], "Erase when?"), await replace(ids[1], "Quit when?")];
    await dialog.answer({ "Send when?": "On click" });
    await hook.result;
    await dialog.run("stop");
    for (const { id } of others) assertEquals((await show(id)).state, "open");
  });
});

Deno.test("an answer is recorded only for the dialog that it surely belongs to", async (t) => {
  await using box = sandbox();
  const project = await box.repository();
  await project.ok(["setup", "--local"]);
  for (const name of ["bridge", "bridge-plans"]) await project.ok(["config", name, "on"]);
  const proceed = (action: string) => {
    const options = [{ label: "Yes", description: action }, { label: "No", description: "" }];
    return { questions: [{ question: "Proceed?", options }] };
  };
  const answeredActions = async () => {
    const answered = await project.json(["list", "--state", "answered"]);
    return Promise.all(
      answered.map(async ({ id }) => (await project.json(["show", id])).options[0].description),
    );
  };
  const gemini = (event: string, call: object) =>
    project.ok(["agent-hook", event, "--client", "gemini"], {
      stdin: {
        session_id: "g",
        tool_name: "ask_user",
        tool_response: { llmContent: '{"answers":{"0":"Yes"}}' },
        ...call,
      },
    });

  await t.step("without call ids, the options and the subagent tell dialogs apart", async () => {
    await gemini("asking", { tool_input: proceed("Rename the variable") });
    await gemini("asking", { tool_input: proceed("Delete the bucket") });
    await gemini("answered", { tool_input: proceed("Delete the bucket"), agent_id: "helper" });
    await gemini("answered", { tool_input: proceed("Rename the variable") });
    assertEquals(await answeredActions(), ["Rename the variable"]);
  });

  await t.step("two that differ only in the text before them get no answer", async () => {
    await project.ok(["config", "bridge-context", "on"]);
    for (const preceding_text of ["I will sort it.", "I will erase it."]) {
      await gemini("asking", { tool_input: proceed("Go ahead"), preceding_text });
    }
    await gemini("answered", { tool_input: proceed("Go ahead") });
    assertEquals(await answeredActions(), ["Rename the variable"]);
  });

  await t.step(
    "nor does a call that another hook has reworded, or one whose questions share an id",
    async () => {
      const codex = (event: string, questions: object[]) =>
        project.idd(["agent-hook", event, "--client", "codex"], {
          stdin: {
            session_id: "g",
            tool_name: "request_user_input",
            tool_use_id: "call",
            tool_input: { questions: questions.map((question) => ({ ...question, id: "q" })) },
            tool_response: '{"answers":{"q":{"answers":["Yes"]}}}',
          },
        });
      await codex("asking", proceed("Drop the table").questions);
      await codex("answered", proceed("Read the table").questions);
      const both = [...proceed("Keep").questions, ...proceed("Erase").questions];
      assertStringIncludes((await codex("asking", both)).stderr, "could not be told apart");
      await codex("answered", both);
      assertEquals(await answeredActions(), ["Rename the variable"]);
    },
  );

  await t.step("of two identical calls that Claude Code shows at once, neither is recorded", async () => {
    const stdin = { session_id: "g", tool_name: "AskUserQuestion", tool_input: proceed("Carry on") };
    for (const tool_use_id of ["one", "two"]) {
      await project.ok(["agent-hook", "asking"], { stdin: { ...stdin, tool_use_id } });
    }
    assertEquals(await project.ok(["agent-hook", "showing"], { stdin }), "");
    const result = { tool_use_id: "one", tool_response: { answers: { "Proceed?": "Yes" } } };
    await project.ok(["agent-hook", "answered"], { stdin: { ...stdin, ...result } });
    assertEquals(await answeredActions(), ["Rename the variable"]);
  });

  await t.step("the approval of an edited plan is not recorded for the old one", async () => {
    const stdin = { session_id: "s", tool_name: "ExitPlanMode", tool_input: { plan: "# Drop the table" } };
    await project.ok(["agent-hook", "asking"], { stdin });
    const hook = project.start(["agent-hook", "showing"], { stdin });
    const { id } = await until(async () => (await project.json(["list", "--state", "open"]))[0]);
    await hook.kill();
    const approved = { ...stdin, tool_input: {}, tool_response: { plan: "# Keep the table" } };
    await project.ok(["agent-hook", "answered"], { stdin: approved });
    assertEquals((await project.json(["show", id])).state, "withdrawn");
  });
});

Deno.test("an answer to a question that took a plan's place approves no plan", async () => {
  await using box = sandbox();
  const project = await box.repository();
  await project.ok(["setup", "--local"]);
  for (const name of ["bridge", "bridge-plans"]) await project.ok(["config", name, "on"]);
  const stdin = { session_id: "s", tool_name: "ExitPlanMode", tool_input: { plan: "# Drop the table" } };
  const propose = async () => {
    await project.ok(["agent-hook", "asking"], { stdin });
    const hook = project.start(["agent-hook", "showing"], { stdin });
    return { hook, ...await until(async () => (await project.json(["list", "--state", "open"]))[0]) };
  };
  const replaced = await propose();
  const other = await project.json(["ask", "--replaces", replaced.id], { stdin: draft("Fix a typo?") });
  await project.ok(["reply", other.id, "A"]);
  assertEquals((await replaced.hook.result).stdout, "");
  assertEquals((await project.json(["show", other.id])).pending, true);

  const { hook, id } = await propose();
  const fromShell = await project.idd(["reply", id, "A"], { env: { CLAUDE_CODE_SESSION_ID: "s" } });
  assertStringIncludes(fromShell.stderr, "is the approval of a plan");
  await project.ok(["reply", id, "A"]);
  assertStringIncludes((await hook.result).stdout, '"allow"');
});

Deno.test("Gemini CLI tells no hook of Esc, so its next prompt ends the wait for a person who is away", async () => {
  await using box = sandbox();
  const project = await box.repository();
  await project.ok(["setup", "--local"]);
  for (const name of ["bridge", "away"]) await project.ok(["config", name, "on"]);
  const tool_input = { questions: [{ question: "Save?", options }] };
  const start = (event: string) =>
    project.start(["agent-hook", event, "--client", "gemini"], {
      stdin: { session_id: "s", tool_name: "ask_user", tool_input },
    });
  const hook = start("asking");
  const { id } = await until(async () => (await project.json(["list"]))[0]);
  await start("prompt").result;
  await hook.result;
  assertEquals((await project.json(["show", id])).state, "withdrawn");
});
