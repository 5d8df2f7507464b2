// Typed text never runs as shortcuts, and keys never land on another question.
import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { openInbox } from "../support/inbox_page.ts";
import { assertAccessible } from "../support/pages.ts";
import { sandbox, until } from "../support/sandbox.ts";

Deno.test("typing in the viewer", async (t) => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { page, project, problems, note, ask, visit, shows, press, posts, chosen, answerTo, hold } =
    await openInbox(box, browser);
  const { keyboard } = page;
  const bystander = await ask("Bystander?");
  // The page's clock moves only when the test moves it.
  let time = Date.now();
  const pass = (ms: number) => page.clock.setFixedTime(time += ms);
  await pass(0);

  await t.step("a note takes every letter during a save that fails, and after it", async () => {
    for (const submit of [() => keyboard.press("Control+Enter"), () => press("Submit")]) {
      const id = await ask(`Failing ${posts()}?`);
      const held = await hold("reply");
      await visit(id);
      await keyboard.type("bnKeep it");
      await submit();
      await keyboard.type(" as is");
      await (await held.route).abort();
      await shows("What you typed is kept");
      await keyboard.type(", thanks");
      await keyboard.press("Control+Enter");
      assertEquals(await until(() => answerTo(id)), ["B", "Keep it as is, thanks"]);
    }
  });

  await t.step("what is typed during a save that succeeds stays, as a change to submit", async () => {
    const id = await ask("Slow?");
    const held = await hold("reply");
    await visit(id);
    await keyboard.type("bnYes");
    await keyboard.press("Control+Enter");
    await keyboard.type(", but");
    await (await held.route).continue();
    await shows("the agents get yours as a correction");
    await keyboard.type(" ask Jack");
    assertEquals([await answerTo(id), await note.inputValue()], [["B", "Yes"], "Yes, but ask Jack"]);
    await keyboard.press("Control+Enter");
    await until(async () => (await answerTo(id))[1] === "Yes, but ask Jack", "the correction");
  });

  await t.step("a save that fails after the person has gone on is told of there", async () => {
    const id = await ask("Left behind?");
    const held = await hold("reply");
    await visit(id);
    for (const key of ["b", "Control+Enter", "j"]) await keyboard.press(key);
    await page.locator(`#title-${bystander}`).waitFor();
    await (await held.route).abort();
    await shows("“Left behind?” may not be saved", ".toast");
  });

  await t.step("a reworded question keeps the note, and hands it on without the choice", async () => {
    const id = await ask("Vague?");
    const before = posts();
    await visit(id);
    await keyboard.type("bnWe ");
    const reworded = await ask("Clearer?", {}, "--replaces", id);
    await shows("replaced while you were writing");
    await keyboard.type("just ask back");
    await keyboard.press("Control+Enter");
    await shows("Nothing was sent");
    await assertAccessible(page);
    await press("Take my note to the new question");
    await page.locator(`#title-${reworded}`).waitFor();
    assertEquals([await note.inputValue(), await chosen(), posts()], ["We just ask back", "", before]);
  });

  await t.step("an empty note that has the focus outlasts another person's answer", async () => {
    const id = await ask("Raced?");
    await visit(id);
    await keyboard.press("n");
    await project.ok(["reply", id, "A"]);
    await shows("Someone answered first");
    await keyboard.type("j");
    await keyboard.press("Backspace");
    await keyboard.type("keep");
    assertEquals(await note.inputValue(), "keep");
    await press("Discard mine");
    await shows("Chosen");
  });

  await t.step("Change starts from the answer on record", async () => {
    const id = await ask("Changed?");
    await project.ok(["reply", id, "B", "--note", "Fewer"]);
    await visit(id);
    await keyboard.press("e");
    assertEquals([await chosen(), await note.inputValue()], ["B", "Fewer"]);
    await keyboard.press("n");
    await keyboard.press("End");
    await keyboard.type(" clicks");
    await keyboard.press("Control+Enter");
    await shows("This corrects");
    assertEquals(await answerTo(id), ["B", "Fewer clicks"]);
  });

  await t.step("a second Submit does not send the next question's draft, unless it is meant", async () => {
    const next = await ask("Next?");
    const first = await ask("First?");
    await visit(next);
    await keyboard.press("a");
    await visit(first);
    const before = posts();
    await keyboard.press("b");
    await keyboard.press("Control+Enter");
    await page.locator(`#title-${next}`).waitFor();
    await pass(350);
    await keyboard.press("Control+Enter");
    await press("Submit");
    assertEquals([await answerTo(next), posts()], [undefined, before + 1]);
    await pass(2000);
    await keyboard.press("Control+Enter");
    assertEquals(await until(() => answerTo(next)), ["A", ""]);
  });

  await t.step("a sentence typed outside any field does nothing", async () => {
    const before = posts();
    await visit(bystander);
    await keyboard.type("bThanks, ask Jack");
    await keyboard.press("Control+Enter");
    await shows("that typing did nothing", ".toast");
    assertEquals([await chosen(), await note.inputValue(), posts(), page.url().includes(bystander)], [
      "B",
      "",
      before,
      true,
    ]);
    await pass(2000);
    await keyboard.press("a");
    assertEquals(await chosen(), "A");
  });

  await t.step("a filter menu takes no letters, and an option's key beats a shortcut", async () => {
    await project.git("switch", "--quiet", "-c", "bugfix");
    const options = ["Y", "N", "K", "G"].map((key) => ({ key, text: `Option ${key}` }));
    const id = await ask("Yes or no?", { options });
    const menu = page.getByLabel("Code branch");
    await visit(bystander);
    await menu.focus();
    await keyboard.press("b");
    await menu.focus();
    await keyboard.press("m");
    assertEquals([await chosen(), await menu.inputValue()], ["B", ""]);
    await visit(id);
    for (const key of ["n", "k", "g", "Y"]) {
      await keyboard.press(key);
      assertEquals(await chosen(), key.toUpperCase());
    }
    await keyboard.press("Tab");
    await keyboard.type("no");
    assertEquals(await note.inputValue(), "no");
    await keyboard.press("Escape");
    await keyboard.press("Alt+ArrowDown");
    await page.locator(`#title-${id}`).waitFor({ state: "detached" });
  });

  await t.step("a note goes with Withdraw, as the reason", async () => {
    const id = await ask("Needless?");
    await visit(id);
    await note.fill("That page is going");
    await press("Withdraw");
    await shows("That page is going", "dialog");
    await press("Withdraw question");
    assertEquals((await project.json(["show", id, "--wait"])).withdrawalNote, "That page is going");
    assertEquals((await project.json(["inbox"])).filter(({ dismisses }) => dismisses === id).length, 1);
    await visit(id);
    await shows("That page is going", ".note");
  });

  await t.step("two tabs keep their own drafts, also over a reload", async () => {
    const id = await ask("Twice?");
    const other = await page.context().newPage();
    const otherNote = other.getByRole("textbox", { name: "Note" });
    await Promise.all([visit(id), visit(id, other)]);
    await note.fill("Here");
    await otherNote.fill("There");
    await Promise.all([visit(id), visit(id, other)]);
    assertEquals([await note.inputValue(), await otherNote.inputValue()], ["Here", "There"]);
    await press("Submit");
    await other.getByText("Someone answered first").waitFor();
    assertEquals([await answerTo(id), await otherNote.inputValue()], [["", "Here"], "There"]);
    assertEquals([await answerTo(bystander), problems], [undefined, []]);
  });
});
