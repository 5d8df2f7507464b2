import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { openInbox } from "../support/inbox_page.ts";
import { assertFitsWidth, openPage, PHONE, pressButton } from "../support/pages.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("a person finds a file's decisions, rejects an agent's, and leaves a standing note", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { project, page, problems, shows, ask, note, press } = await openInbox(box, browser);
  const link = (name, within = "main") => page.locator(within).getByRole("link", { name }).first().click();
  const asked = await ask("Save when?", { paths: ["src/form.ts"] });
  await ask("Which font?");
  await project.ok(["reply", asked, "A"]);
  const old = await project.json(["decision", "add", "--from", asked]);
  const flags = ["--rationale", "It is **quicker**", "--path", "src", "--supersedes", old.id];
  await project.ok(["decision", "add", "--title", "Save on blur", ...flags]);

  await link("In force", "nav");
  await shows("Which font?", ".list");
  await page.getByRole("searchbox").fill("why:src/form.ts");
  await page.locator(".list").getByText("Which font?").waitFor({ state: "detached" });
  assertEquals(await page.locator(".row-title").allTextContents(), ["Save on blur"]);
  await link("Save on blur", ".list");
  await page.getByRole("heading", { name: "Rationale" }).waitFor();
  await link("Save when?");
  await shows("Replaced by");
  await shows("Tester");
  await link("Save on blur");
  await note.fill("People tab through it");
  await page.setViewportSize(PHONE.viewport);
  await assertFitsWidth(page);
  await press("Reject");
  await shows("Rejected by Tester");
  assertEquals((await project.json(["why", "src/form.ts"])).map(({ id }) => id), [old.id]);
  assertEquals((await project.json(["inbox"])).at(-1).answer.note, "People tab through it");

  await link("Back to the list");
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
  await page.locator("nav").getByRole("link", { name: "In force" }).click();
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
