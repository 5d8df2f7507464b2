import { assert, assertEquals } from "@std/assert";
import { toFileUrl } from "@std/path/to-file-url";
import { launchBrowser } from "../support/browser.ts";
import { png } from "../support/images.ts";
import { openInbox } from "../support/inbox_page.ts";
import { assertAccessible, assertFitsWidth, HOSTILE, openPage, PHONE } from "../support/pages.ts";
import { draft, sandbox } from "../support/sandbox.ts";

const SYSTEMS = {
  title: "Which systems?",
  kind: "many",
  body: "```diff\n- old\n+ new\n```\n\n```ts\nconst a = 1;\n```",
  options: [
    { label: "**Linux**", description: HOSTILE, preview: HOSTILE },
    "macOS",
    "BSD",
    "Plan 9",
    "Haiku",
  ],
};
const SIZE = { title: "Largest upload?", kind: "text" };

Deno.test("questions of every shape", async (t) => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { page, project, viewer, ask, visit, shows, press, posts, hold, problems, requests } =
    await openInbox(
      box,
      browser,
      PHONE,
    );
  const show = (id: string) => project.json(["show", id]);
  project.write("shot.png", png());
  const stdin = [{ ...SYSTEMS, attachments: ["shot.png"] }, SIZE, draft()];
  const [many, text, one] = await project.json(["ask"], { stdin });

  await t.step("are drawn in the built page, whose documents `answer` takes", async () => {
    const { path } = await project.json(["build"]);
    const built = await openPage(browser, toFileUrl(`${project.path}/${path}`).href);
    await built.page.locator(".code-added").waitFor();
    await built.page.waitForFunction(() => document.querySelector("img")?.naturalWidth === 320);
    for (const name of ["macOS", "Haiku"]) await built.page.getByRole("checkbox", { name }).check();
    await built.page.keyboard.type("a b");
    assertEquals(await built.page.getByRole("textbox", { name: "Note" }).first().inputValue(), "a b");
    const { sQuestionId, ...answer } = JSON.parse(
      await built.page.locator("[data-answer-document]").textContent(),
    );
    assertEquals(sQuestionId, many.id);
    const copy = await box.project("copy");
    const { id } = await copy.json(["ask"], { stdin: SYSTEMS });
    await copy.ok(["answer", id], { stdin: answer });
    assertEquals([(await copy.json(["show", id])).answer.choices, built.problems], [["B", "E"], []]);
  });

  await t.step("are shown together, and answered in one go, even after a failed save", async () => {
    assert(!requests.some((request) => request.includes("highlighter")));
    await visit(many.id);
    await page.locator(".code-word").waitFor();
    await page.waitForFunction(() => document.querySelector("img")?.naturalWidth === 320);
    for (const name of ["None of the above", "Linux", "Haiku"]) {
      await page.getByRole("checkbox", { name }).check();
    }
    await page.getByRole("textbox", { name: "Your answer" }).fill("10 MB ");
    await shows("1: A,E · 2: text");
    await assertAccessible(page);
    await assertFitsWidth(page);
    await page.route("**/api/replies*", (route) => route.abort(), { times: 1 });
    await press("Submit");
    await shows("What you typed is kept");
    await press("Submit");
    await page.waitForURL(new RegExp(one.id));
    assertEquals([(await show(many.id)).answer.choices, (await show(text.id)).answer.value, posts()], [
      ["A", "E"],
      "10 MB",
      2,
    ]);
  });

  await t.step("take a changed text as a correction", async () => {
    await visit(text.id);
    await press("Change");
    await page.getByRole("textbox", { name: "Your answer" }).fill("20 MB");
    await press("Submit");
    await shows("This corrects");
    assertEquals((await show(text.id)).answer.value, "20 MB");
  });

  await t.step("stay open when they are asked back or handed over", async () => {
    await visit(one.id);
    await page.getByRole("textbox", { name: "Note" }).fill("Which *form*?");
    await press("Ask back");
    await assertAccessible(page);
    await press("Send");
    await shows("The agent has not replied yet");
    await project.ok(["comment", one.id, "The `sign-up` one.", "--session", "s1"]);
    await shows("sign-up", ".thread");
    await press("Hand over");
    await page.getByRole("combobox", { name: "To" }).fill("@tester");
    await press("Send");
    await shows("handed this to");
    const { state, comments } = await show(one.id);
    assertEquals([state, comments.map(({ text }) => text)], ["open", [
      "Which *form*?",
      "The `sign-up` one.",
      "",
    ]]);
    await ask("For someone else?", { to: "Ana" });
    await page.getByRole("link", { name: "Back to the list" }).click();
    await shows("For someone else?", ".rows");
    await press("For me");
    await page.waitForFunction(() => document.querySelectorAll(".row").length === 1);
    await shows(one.title, ".rows");
    await press("For me");
  });

  await t.step("have their assumptions confirmed at once, or one overruled", async () => {
    const assumed = await project.json(["ask", "--assume", "B"], {
      stdin: ["One?", "Two?", "Three?"].map(draft),
    });
    await page.getByRole("link", { name: "Assumed 3" }).click();
    await press("Confirm…");
    await page.getByRole("checkbox", { name: "Three?" }).uncheck();
    await assertAccessible(page);
    await press("Confirm 2");
    await page.getByRole("link", { name: "Assumed 1" }).waitFor();
    await visit(assumed[2].id);
    await page.getByRole("radio", { name: "On click" }).check();
    await press("Overrule: A");
    await shows("Nothing assumed", ".rows");
    const work = (await project.json(["inbox"])).filter(({ id }) => assumed.some((each) => each.id === id));
    assertEquals(work.map(({ title, formerAnswer }) => [title, formerAnswer.assumed]), [["Three?", true]]);
  });

  await t.step(
    "are not confirmed against a draft or an ask-back, and a withdrawn one fails no other",
    async () => {
      const stdin = Array.from({ length: 100 }, (_, index) => draft(`Assumed ${index}?`));
      const oldest = await ask("Oldest?", {}, "--assume", "B");
      const [drafted, askedBack, withdrawn] = await project.json(["ask", "--assume", "B"], { stdin });
      await viewer.call("comment", { id: askedBack.id, text: "Why?" });
      await visit(drafted.id);
      await page.getByRole("radio", { name: "On click" }).check();
      await page.getByRole("link", { name: "Back to the list" }).click();
      await press("Confirm…");
      await shows("the other 1", "dialog");
      const held = await hold("replies");
      await press("Confirm 98");
      await held.route;
      await viewer.call("withdraw", { id: withdrawn.id });
      await (await held.route).continue();
      await shows(/Confirmed 97 assumptions, but not:\s+“Assumed 2\?”.*withdrawn/, "dialog");
      const { rows } = await viewer.call("inbox?view=assumed");
      assertEquals(rows.map(({ id }) => id).sort(), [drafted.id, askedBack.id, oldest].sort());
    },
  );
  assertEquals(problems, []);
});
