// Finding one's way in the viewer, and what it says when things go wrong.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { openInbox } from "../support/inbox_page.ts";
import {
  assertAccessible,
  catchNotifications,
  notifications,
  notifyInPage,
  PHONE,
} from "../support/pages.ts";
import { draft, sandbox, until } from "../support/sandbox.ts";

Deno.test("a long inbox at a desk", async (t) => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { page, project, viewer, problems, note, ask, visit, shows, press, answerTo, hold } = await openInbox(
    box,
    browser,
  );
  const asked = [];
  for (const start of [0, 70, 140]) {
    const drafts = Array.from({ length: 70 }, (_, index) => draft(`Widget ${start + index}?`));
    asked.unshift(...await project.json(["ask"], { stdin: drafts }));
  }
  const long = await ask("Long?", { body: "A line.\n\n".repeat(200) }, "--session", "codex-7");
  const titles = () => page.locator(".row-title").allTextContents();

  await t.step("search finds an id and an agent, and says when it cuts off", async () => {
    for (
      const [words, title] of [[asked[9].id.slice(0, 8).toUpperCase(), asked[9].title], ["codex", "Long?"]]
    ) {
      await page.getByRole("searchbox").fill(words);
      await until(async () => (await titles()).join() === title, title);
    }
    assertEquals(await page.locator(".cut-off").count(), 0);
    await page.getByRole("searchbox").fill("widget");
    await shows("Only the best 200 matches", ".list");
  });

  await t.step("a link far down the list shows its row, and answering goes on from there", async () => {
    await visit(asked[120].id);
    const row = page.locator(".row[aria-current=true]");
    await until(async () => (await row.boundingBox()).y < 800, "the row in view");
    await page.keyboard.press("Alt+ArrowDown");
    const reaches = ({ title }) => shows(title, ".current");
    await reaches(asked[121]);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Control+Enter");
    await reaches(asked[122]);
    assertStringIncludes(await row.innerText(), asked[122].title);
  });

  await t.step("the keyboard scrolls a long question, and Submit stays in view", async () => {
    await visit(asked[0].id);
    await page.keyboard.press("Alt+ArrowUp");
    await page.locator(`#title-${long}`).waitFor();
    const scrolled = () => page.locator(".reading").evaluate(({ scrollTop }) => scrollTop);
    const submit = await page.getByRole("button", { name: "Submit" }).boundingBox();
    assert(submit.y + submit.height <= page.viewportSize().height);
    for (const key of ["ArrowDown", "Space", "PageDown", "End"]) {
      const before = await scrolled();
      await page.keyboard.press(key);
      await until(async () => await scrolled() > before, key);
    }
    await page.keyboard.press("Home");
    await until(async () => await scrolled() === 0, "the top");
    assertEquals(await page.locator("input:checked").count(), 0);
  });

  await t.step("a conflict is counted and told of; once settled, the loser is not Chosen", async () => {
    const { id, title } = asked[121];
    await catchNotifications(page);
    await notifyInPage(page);
    assertStringIncludes(await page.title(), "(210) ");
    await project.idd(["reply", id, "B"]);
    await until(async () => (await page.title()).startsWith("(211) "), "the count");
    assertEquals(await notifications(page), [`Conflict: ${title}`]);
    await project.ok(["reply", id, "B", "--change"]);
    await visit(id);
    await shows("Earlier answer: A: On click", ".list");
    assertStringIncludes(
      await page.locator(".option", { hasText: "Earlier answer" }).innerText(),
      "On click",
    );
    assertStringIncludes(await page.locator(".answer-card").innerText(), "On Enter");
    assertEquals(await page.locator(".chosen").count(), 0);
  });

  const first = await ask("First?");
  const second = await ask("Second?");

  await t.step("git's own words stay behind Details", async () => {
    await visit(first);
    const held = await hold("replies");
    const error = { code: "git", message: "fatal: bad object", hint: null };
    await note.fill("Mine");
    await press("Submit");
    await (await held.route).fulfill({ status: 503, json: { error } });
    await shows("could not read or write");
    assert(!(await page.locator("body").innerText()).includes("fatal"));
    await page.getByText("Details").click();
    await shows("fatal: bad object");
    await assertAccessible(page);
  });

  await t.step("Cannot reach clears by itself, though the event stream never broke", async () => {
    await page.route("**/api/**", (route) => route.abort());
    await press("Submit");
    for (const within of ["main", ".alerts"]) await shows("Cannot reach the viewer", within);
    await page.unrouteAll({ behavior: "wait" });
    await page.getByText("Cannot reach").first().waitFor({ state: "detached" });
    await shows("the viewer is back");
  });

  await t.step("after a lost reply, an answer is known as one's own, and a thought counts once", async () => {
    const loseReply = async (path: string, button: string) => {
      const held = await hold(path);
      await press(button);
      await viewer.call(path, (await held.route).request().postDataJSON());
      await (await held.route).abort();
    };
    await loseReply("replies", "Submit");
    await shows("Your answer is on record");
    assertEquals(await page.locator("main .problem").innerText(), "");
    assertEquals(await answerTo(first), { choice: "", note: "Mine" });

    await page.goto(`${viewer.origin}/?view=thoughts`);
    await page.getByRole("textbox", { name: "A thought" }).fill("Staging is reset nightly");
    await page.getByRole("checkbox", { name: "Standing" }).check();
    await loseReply("think", "Add thought");
    await shows("What you typed is kept", ".list");
    await page.reload();
    assert(await page.getByRole("checkbox", { name: "Standing" }).isChecked());
    await press("Add thought");
    await shows("Thought added", ".toast");
    assertEquals((await viewer.call("inbox?view=thoughts")).total, 1);
  });

  await t.step("a question that is purged leaves the screen", async () => {
    const id = await ask("Regretted?");
    await visit(id);
    await project.ok(["purge", id, "--yes"]);
    await shows("Nothing here has that id");
    await page.getByText("Regretted?").first().waitFor({ state: "detached" });
  });

  await t.step("a save that hangs ends with a message", async () => {
    await page.clock.install();
    await visit(second);
    const held = await hold("replies");
    await note.fill("Patient");
    await press("Submit");
    await held.route;
    await page.clock.fastForward(30_000);
    await shows("did not answer in time");
    await press("Submit");
    assertEquals(await until(() => answerTo(second)), { choice: "", note: "Patient" });
    assertEquals(problems, []);
  });
});

Deno.test("on a phone, targets are 44 px and no toast covers Submit", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { page, ask, shows } = await openInbox(box, browser, PHONE);
  const smallTargets = () =>
    page.locator("a, button, select, textarea, summary, label.option, input[type=search]").evaluateAll((
      targets,
    ) =>
      targets.filter((target) => {
        const { width, height } = target.getBoundingClientRect();
        return width > 0 && Math.min(width, height) < 44;
      }).map(({ outerHTML }) => outerHTML)
    );
  await ask("Tall?", { body: "A line.\n\n".repeat(40) });
  await shows("Tall?", ".list");
  await ask("Short?");
  await shows("1 new", ".list");
  assertEquals(await smallTargets(), []);
  await page.getByRole("link", { name: "Short?" }).tap();
  await page.getByRole("radio").first().tap();
  assertEquals(await smallTargets(), []);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const submit = page.getByRole("button", { name: "Submit" });
  await submit.tap();
  await shows("Tall?");
  await submit.scrollIntoViewIfNeeded();
  const toast = await page.locator(".toast p").boundingBox();
  const bar = await page.locator(".reading").boundingBox();
  assert(toast.y + toast.height <= bar.y, "the toast lies above all that scrolls");
});
