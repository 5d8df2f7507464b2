import { assertEquals, assertMatch } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { openInbox } from "../support/inbox_page.ts";
import { assertAccessible, assertFitsWidth, openPage, PHONE, pressButton } from "../support/pages.ts";
import { sandbox, until } from "../support/sandbox.ts";

Deno.test("a person browses, amends and reviews decisions, and answers a question with one", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { project, page, problems, shows, ask, note, press, visit, answerTo } = await openInbox(box, browser);
  const link = (name, within = "main") => page.locator(within).getByRole("link", { name }).first().click();
  const titles = () => page.locator(".row-title").allTextContents();
  const lists = (...expected) => until(async () => (await titles()).sort().join() === expected.join());
  const governing = async (path) =>
    (await project.json(["why", path])).filter(({ relation }) => relation === "governs").map(({ title }) =>
      title
    );
  const asked = await ask("When is the form saved?", { paths: ["src/form/save.ts"] });
  await project.ok(["reply", asked, "A", "--note", "Not on phones"]);
  const repeated = await ask("When is the profile form saved?");
  const adr = (title, text) =>
    `---\nstatus: accepted\npaths: [db]\n---\n# ${title}\n\n## Decision\n\n${text}\n`;
  project.write("adr/1-cents.md", adr("Count in cents", "Prices are **integers**."));
  project.write(
    "adr/2-tax.md",
    adr("Round tax once", "It builds on [the cents rule](./1-cents.md#decision)."),
  );
  project.write("db/a.sql", "");
  await project.git("add", "db");
  await project.ok(["decision", "import", "adr"]);
  await project.ok([
    "decision",
    "add",
    "--title",
    "Retry twice",
    "--rationale",
    "Networks fail",
    "--path",
    "src/api",
  ]);
  await project.ok(["decision", "add", "--title", "Log in JSON"]);
  await project.ok(["decision", "add", "--title", "Use tabs"]);

  await visit(repeated);
  await shows("Note: Not on phones", ".earlier");
  await assertAccessible(page);
  await press("Answer with this");
  await press("Submit A with note");
  await until(() => answerTo(repeated));
  assertMatch(
    (await answerTo(repeated)).note,
    /^As decided in \w+: When is the form saved\? .*Not on phones/,
  );

  await link("Decisions", "nav");
  await shows("an agent", ".list");
  await assertAccessible(page);
  await link("src/ 2", ".folders");
  await lists("Retry twice", "When is the form saved?");
  await link("form/ 1", ".folders");
  await lists("When is the form saved?");
  await press("Files");
  await page.getByRole("textbox", { name: "Files" }).fill("src/form\nsrc/profile.ts");
  await press("Set files");
  await shows("there is no src/profile.ts in this checkout", ".toast");
  await shows("src/profile.ts");
  assertEquals(await governing("src/profile.ts"), ["When is the form saved?"]);

  await link("All", ".folders");
  await link("Round tax once", ".list");
  await link("the cents rule");
  await page.getByRole("heading", { name: "Count in cents" }).waitFor();
  await press("Dispute");
  await page.keyboard.type("Yen have no cents");
  // An agent's proposal arrives while the person is writing.
  await project.ok(["retire", "1-cents", "--note", "Unused"], {
    env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s1" },
  });
  await shows("This decision has changed since you began", "dialog");
  await page.keyboard.press("Control+Enter");
  await shows("Tester disputes it: Yen have no cents");
  await shows("proposes to retire it: Unused");
  await assertAccessible(page);
  await press("Accept");
  await shows("No longer in force");
  assertEquals(await governing("db/a.sql"), ["Round tax once"]);
  await press("Replaced or retired");
  await lists("Count in cents");
  await press("Put it back");
  await press("Change");
  await page.getByRole("textbox", { name: "The decision" }).fill("Count in minor units");
  await press("Change decision");
  await page.getByRole("heading", { name: "Count in minor units" }).waitFor();

  await press("In force");
  await link("Use tabs", ".list");
  await note.fill("We use spaces");
  await page.setViewportSize(PHONE.viewport);
  await assertFitsWidth(page);
  await press("Reject");
  await shows("Rejected by Tester");
  assertEquals((await project.json(["inbox"])).at(-1).answer.note, "We use spaces");

  await link("Back to the list");
  await assertFitsWidth(page);
  await press("Review 2");
  await page.getByRole("checkbox", { name: "Log in JSON" }).check();
  await assertAccessible(page);
  await press("Retire 1");
  await shows("Dealt with", "dialog");
  await press("Tick all");
  await press("Ratify 1");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const ledger = (await project.json(["why"])).filter(({ id }) => id.startsWith("DEC-"));
  assertEquals(ledger.map(({ title, state }) => ({ title, state })), [{
    title: "Retry twice",
    state: "decided",
  }]);

  await link("Thoughts", "nav");
  await page.getByRole("textbox", { name: "A thought for the agents" }).fill("Release freeze");
  await page.getByRole("checkbox", { name: "Standing" }).check();
  await press("Add thought");
  await link("Release freeze", ".list");
  await press("Withdraw");
  await shows("withdrawn");
  assertEquals(problems, []);
});

Deno.test("a ruling's note keeps its text and the focus during a save, and after somebody else's ruling", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { project, page, problems, shows, note, press, hold, viewer } = await openInbox(box, browser);
  await project.ok(["decision", "add", "--title", "Save on blur", "--rationale", "It is quicker"]);
  await page.locator("nav").getByRole("link", { name: "Decisions" }).click();
  await page.getByRole("heading", { name: "Rationale" }).waitFor();
  const field = () =>
    note.evaluate((element) => ({ text: element.value, hasFocus: element === document.activeElement }));

  await page.keyboard.type("People tab");
  const save = await hold("rule*");
  await press("Reject");
  const request = await save.route;
  await page.keyboard.type(" through");
  assertEquals(await field(), { text: "People tab through", hasFocus: true });
  await request.abort();
  await shows("What you typed is kept.");

  const otherPerson = await openPage(browser, viewer.url);
  await otherPerson.page.goto(page.url());
  await pressButton(otherPerson.page, "Reject");
  await shows("This has been ruled on. The note above has not been sent.");
  await page.keyboard.type(" it");
  assertEquals(await field(), { text: "People tab through it", hasFocus: true });
  await press("Discard mine");
  await note.waitFor({ state: "detached" });
  assertEquals(problems, []);
});
