// A team server with Slack's real SDK, against a stand-in for Slack.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { buttonsIn, wordsIn } from "../support/block_kit.ts";
import { HANG, setHook } from "../support/remotes.ts";
import { DENO_IDD, draft, NODE_IDD, sandbox, until } from "../support/sandbox.ts";
import { slackStandIn } from "../support/slack.ts";
import { serveTeam, TEAM_DATA } from "../support/team.ts";

const CLOSED = { response_action: "clear" };
const errorOf = ({ errors }) => Object.values(errors ?? {}).join();

Deno.test("questions are answered in Slack", async (t) => {
  using slack = await slackStandIn({ isSocketBehindProxy: true });
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  await box.ok(["team", "add", remote.path, "--name", "shop"]);
  const env = { ...slack.env, HTTP_PROXY: slack.url, IDD_POLL_SECONDS: "0.2" };
  let server = await serveTeam(box, ["--port", "0"], { env, program: NODE_IDD });
  const page = await server.admit("Ada");
  const questionOf = async ({ id }) => (await page.call(`item?id=${id}`)).question;
  const answerOf = async (asked) => {
    const { answer, answeredBy } = await until(async () => {
      const question = await questionOf(asked);
      return question.answer && question;
    }, "the answer");
    return { choice: answer.choice, value: answer.value, note: answer.note, by: answeredBy.user };
  };
  const ada = slack.user("U0ADA");
  const bo = slack.user("U0BO");

  await t.step("a person links their account with a code, or the operator does it", async () => {
    const { command } = await page.call("slack", { action: "link" });
    const text = command.replace("/idd ", "");
    assertStringIncludes(await ada.command("link 123"), "That code is wrong");
    assertStringIncludes(await ada.command(text), "now linked to Ada");
    assertStringIncludes(await bo.command(text), "That code is wrong");
    await server.invite("Bo");
    await box.ok(["team", "slack", "--link", "bo", "--member", "U0BO"]);
  });

  const [one, many, text, threaded] = await agent.json(["ask"], {
    stdin: [
      draft("One?"),
      { ...draft("Many?"), kind: "many" },
      { title: "Text?", kind: "text" },
      draft("Threaded?"),
    ],
  });
  const group = await ada.sees("One?", "Many?", "Text?", "Threaded?");
  const groupOfBo = await bo.sees("One?", "Threaded?");

  await t.step("a tap answers nothing, and a form answers with one pick, several or a text", async () => {
    const form = await ada.press(group, "B: On Enter");
    assertEquals(form.submit.text, "Send B: On Enter");
    assertEquals((await questionOf(one)).state, "open");
    const leaking = await ada.submit(form, { Note: `Use ghp_${"a1B2c3D4e".repeat(4)}` });
    assertStringIncludes(errorOf(leaking), "GitHub");
    const lateForm = await bo.press(groupOfBo, "A: On click");

    assertEquals(await ada.submit(form, { Note: "Only signed in" }), CLOSED);
    assertEquals(await answerOf(one), { choice: "B", value: undefined, note: "Only signed in", by: "Ada" });
    await bo.sees("Answered: B: On Enter (note: Only signed in) (by Ada)");
    assertEquals(await ada.submit(form, { Note: "Only signed in" }), CLOSED);
    assertEquals((await questionOf(one)).state, "answered");
    await bo.submit(lateForm);
    await ada.sees("It was given different answers");

    await ada.submit(await ada.press(group, "Choose…"), {
      "Choose all that apply": ["A: On click", "B: On Enter"],
    });
    assertEquals(await answerOf(many), { choice: "A,B", value: undefined, note: "", by: "Ada" });
    await bo.submit(await bo.press(groupOfBo, "Answer…"), { "Your answer": "Blue" });
    assertEquals(await answerOf(text), { choice: "", value: "Blue", note: "", by: "Bo" });
  });

  await t.step("asking back and handing over are recorded once, also on a new connection", async () => {
    await slack.refresh();
    const form = await ada.press(group, "Ask back…", 3);
    await ada.submit(form, { "Your question": "Which form?" });
    await ada.submit(form, { "Your question": "Which form?" });
    await ada.sees("Which form?");
    slack.faults["chat.postMessage"] = [{ status: 429, headers: { "retry-after": "1" } }];
    await ada.submit(await ada.press(group, "Hand over…", 3), { To: "Bo" });
    await bo.sees("shop: handed over", "Ada handed this to Bo");
    const comments = (await questionOf(threaded)).comments.map(({ by, text, to }) => ({
      by: by.user,
      text,
      to,
    }));
    assertEquals(comments, [{ by: "Ada", text: "Which form?", to: undefined }, {
      by: "Ada",
      text: "",
      to: "Bo",
    }]);
  });

  await t.step("rights are checked at the click", async () => {
    const form = await bo.press(groupOfBo, "A: On click", 1);
    await server.invite("Bo", "--read-only");
    assertEquals(errorOf(await bo.submit(form)), "You may not answer in this repository.");
    const stranger = slack.user("U0STRANGER");
    assertStringIncludes(wordsIn(await stranger.press(group, "A: On click")), "not linked");
    assertStringIncludes(errorOf(await stranger.submit(form)), "not linked");
    await slack.user("U0ADA", "T0OTHER").submit(form);
    assertEquals((await questionOf(threaded)).state, "open");
  });

  let reworded;
  await t.step("a form for a question that has been reworded sends nothing", async () => {
    const form = await ada.press(group, "A: On click", 1);
    reworded = await agent.json(["ask", "--replaces", threaded.id], { stdin: draft("Reworded?") });
    await ada.sees("One?", "Reworded?");
    const { response_action: action, view } = await ada.submit(form);
    assertEquals(action, "push");
    assertStringIncludes(wordsIn(view), "was not sent, because the question was reworded");
    assertEquals((await questionOf(reworded)).state, "open");
  });

  await t.step(
    "an acknowledged form outlives a crash, and what changed meanwhile is caught up on",
    async () => {
      const ask = async (title) => {
        const asked = await agent.json(["ask"], { stdin: { ...draft(title), to: "Ada" } });
        return { ...asked, message: await ada.sees(title) };
      };
      const secret = await ask("Secret?");
      const form = await ada.press(await ada.sees("One?", "Reworded?"), "None of these");
      setHook(remote, "pre-receive", HANG);
      assertEquals(await ada.submit(form, { "None of these is right. Explain:": "Neither" }), CLOSED);
      assertEquals([...Deno.readDirSync(box.at(`${TEAM_DATA}/slack-forms`).path)].length, 1);
      await server.running.kill();
      Deno.removeSync(remote.at("hooks/pre-receive").path);
      await agent.ok(["purge", secret.id, "--yes"]);

      // The second run is on Deno, which bundles the SDK in another way.
      server = await serveTeam(box, ["--port", new URL(server.url).port], { env, program: DENO_IDD });
      await until(() => !slack.messages.some((each) => wordsIn(each).includes("Secret?")), "the purge");
      await ada.sees("One?", "Answered: X: Neither (by Ada)");
      assertEquals(await answerOf(reworded), { choice: "X", value: undefined, note: "Neither", by: "Ada" });
      assertStringIncludes(wordsIn(await ada.press(secret.message, "A: On click")), "no longer there");
    },
  );

  await t.step("a withdrawn question loses its buttons, and an unlinked account gets nothing", async () => {
    assertStringIncludes(await bo.command("unlink"), "no longer linked");
    const last = await agent.json(["ask"], { stdin: draft("Last?") });
    await ada.sees("Last?");
    await page.call("withdraw", { id: last.id, note: "Not needed" });
    assertEquals(buttonsIn(await ada.sees("Last?", "Withdrawn: Not needed")), []);
    assert(!bo.inbox().some((message) => wordsIn(message).includes("Last?")));
  });

  const { code, stderr } = await server.stop();
  assertEquals({ code, violations: slack.violations }, { code: 0, violations: [] }, stderr);
});
