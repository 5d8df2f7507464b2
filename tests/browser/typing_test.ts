// A printable key only ever types, and nothing that a person is working on is taken from them.
import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { openInbox } from "../support/inbox_page.ts";
import { assertAccessible } from "../support/pages.ts";
import { draft, sandbox, until } from "../support/sandbox.ts";

Deno.test("typing in the viewer", async (t) => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { page, project, viewer, problems, note, ask, visit, shows, press, posts, chosen, answerTo, hold } =
    await openInbox(box, browser);
  const { keyboard } = page;
  const pressAll = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };
  const choose = (key, within = page) => within.locator(`input[value=${key}]`).click();
  const entered = async () => ({ choice: await chosen(), note: await note.inputValue() });
  const isCurrent = (id) => page.locator(`.current #title-${id}`).waitFor();
  const bystander = await ask("Bystander?");
  // The page's clock moves only when the test moves it.
  let time = Date.now();
  const pass = (ms: number) => page.clock.setFixedTime(time += ms);
  await pass(0);

  await t.step("a sentence typed outside any field goes into the note, also after a reload", async () => {
    const id = await ask("Legal?");
    await visit(id);
    await choose("X");
    await keyboard.type("can we ask");
    await visit(id);
    await keyboard.type(" legal");
    await page.getByLabel("Code branch").focus();
    await keyboard.type("ly first?");
    await press("Submit X with note");
    assertEquals(await until(() => answerTo(id)), { choice: "X", note: "can we ask legally first?" });
  });

  await t.step("a note takes every letter during a save that fails, and after it", async () => {
    for (const submit of [() => keyboard.press("Control+Enter"), () => press("Submit")]) {
      const id = await ask(`Failing ${posts()}?`);
      const held = await hold("replies");
      await visit(id);
      await choose("B");
      await keyboard.type("Keep it");
      await submit();
      await keyboard.type(" as is");
      await (await held.route).abort();
      await shows("What you typed is kept");
      await keyboard.type(", thanks");
      await keyboard.press("Control+Enter");
      assertEquals(await until(() => answerTo(id)), { choice: "B", note: "Keep it as is, thanks" });
    }
  });

  await t.step("what is typed during a save that succeeds stays, as a change to submit", async () => {
    const id = await ask("Slow?");
    const held = await hold("replies");
    await visit(id);
    await choose("B");
    await keyboard.type("Yes");
    await keyboard.press("Control+Enter");
    await keyboard.type(", but");
    await (await held.route).continue();
    await shows("the agents get yours as a correction");
    await keyboard.type(" ask Jack");
    assertEquals(await answerTo(id), { choice: "B", note: "Yes" });
    await keyboard.press("Control+Enter");
    await until(async () => (await answerTo(id)).note === "Yes, but ask Jack", "the correction");
  });

  await t.step("a save that fails after the person has gone on is told of there", async () => {
    const id = await ask("Left behind?");
    const held = await hold("replies");
    await visit(id);
    await pressAll("ArrowDown", "Control+Enter", "Alt+ArrowDown");
    await isCurrent(bystander);
    await (await held.route).abort();
    await shows("“Left behind?” may not be saved", ".toast");
  });

  await t.step(
    "a note belongs to its choice, unless it was written first and the arrows pass by",
    async () => {
      await visit(await ask("Whose note?"));
      await keyboard.type("Safer");
      await pressAll("Escape", "ArrowDown", "ArrowDown");
      assertEquals(await entered(), { choice: "B", note: "Safer" });
      await choose("A");
      assertEquals(await entered(), { choice: "A", note: "" });
      await choose("B");
      assertEquals(await entered(), { choice: "B", note: "Safer" });
      await choose("A");
      await press("Use this note");
      await keyboard.type(" too");
      assertEquals(await entered(), { choice: "A", note: "Safer too" });
    },
  );

  await t.step(
    "a reworded question of a group stays in place, and no key reaches its neighbour",
    async () => {
      const [first, second] = await project.json(["ask"], { stdin: ["One?", "Two?", "Three?"].map(draft) });
      const article = page.locator(`article:has(#title-${second.id})`);
      const before = posts();
      await visit(first.id);
      await choose("B", article);
      await keyboard.type("We ");
      const place = await article.getByRole("textbox").boundingBox();
      await viewer.call("reply", { id: first.id, choice: "A", note: "" });
      const reworded = await ask("Two, more clearly?", {}, "--replaces", second.id);
      await shows("has been replaced", ".sheet > footer");
      await shows("Someone answered first");
      assertEquals(Math.round((await article.getByRole("textbox").boundingBox()).y - place.y) || 0, 0);
      await keyboard.type("just ask back");
      await keyboard.press("Control+Enter");
      await shows("Nothing was sent");
      await assertAccessible(page);
      await press("Take my text to the new question");
      await isCurrent(reworded);
      assertEquals({ ...await entered(), posts: posts() }, {
        choice: "",
        note: "We just ask back",
        posts: before,
      });
    },
  );

  await t.step("a text that was drafted for an earlier wording is offered as the answer", async () => {
    const text = { kind: "text", options: undefined };
    const id = await ask("How large?", text);
    await visit(id);
    await keyboard.type("10 MB");
    await visit(bystander);
    const reworded = await ask("How large may an upload be?", text, "--replaces", id);
    await page.locator(".row", { hasText: "an upload" }).getByText("Draft").click();
    await press("Use my text");
    await press("Submit text");
    const { value, note } = await until(async () => (await project.json(["show", reworded])).answer);
    assertEquals({ value, note }, { value: "10 MB", note: "" });
  });

  await t.step("a form outlasts another person's answer, and can become a change of it", async () => {
    const id = await ask("Raced?");
    await visit(id);
    await viewer.call("reply", { id, choice: "A", note: "" });
    await shows("Someone answered first");
    await keyboard.type("keep");
    await press("Change it to mine…");
    await press("Submit note only");
    await shows("Answered", ".toast");
    assertEquals(await answerTo(id), { choice: "", note: "keep" });
  });

  await t.step("Change starts from the answer on record, whose note goes with no other choice", async () => {
    const id = await ask("Changed?");
    await viewer.call("reply", { id, choice: "B", note: "Fewer clicks" });
    await visit(id);
    await keyboard.press("Control+e");
    assertEquals(await entered(), { choice: "B", note: "Fewer clicks" });
    await pressAll("ArrowUp", "Control+Enter");
    await shows("This corrects");
    assertEquals(await answerTo(id), { choice: "A", note: "" });
  });

  await t.step("a second Submit does not send the next question's draft, unless it is meant", async () => {
    const next = await ask("Next?");
    const first = await ask("First?");
    await visit(next);
    await keyboard.press("ArrowDown");
    await visit(first);
    const before = posts();
    await pressAll("ArrowDown", "ArrowDown", "Control+Enter");
    await isCurrent(next);
    await pass(350);
    await keyboard.press("Control+Enter");
    await press("Submit");
    assertEquals({ answer: await answerTo(next), posts: posts() }, { answer: undefined, posts: before + 1 });
    await pass(2000);
    await keyboard.press("Control+Enter");
    assertEquals(await until(() => answerTo(next)), { choice: "A", note: "" });
  });

  await t.step("Ask back keeps its own text, over a reload too, and Hand over does not get it", async () => {
    await visit(await ask("Unclear?"));
    const text = page.locator("dialog textarea");
    await press("Ask back");
    await keyboard.type("Which");
    await page.reload();
    await text.waitFor();
    await keyboard.type(" form?");
    await press("Cancel");
    await press("Hand over");
    assertEquals(await text.inputValue(), "");
    await press("Cancel");
    await press("Ask back");
    assertEquals(await text.inputValue(), "Which form?");
  });

  await t.step("a note goes with Withdraw, as the reason", async () => {
    const id = await ask("Needless?");
    await visit(id);
    await keyboard.type("That page is going");
    await pressAll("Tab", "Tab", "Tab", "Enter");
    await shows("That page is going", "dialog");
    await keyboard.press("Control+Enter");
    assertEquals((await project.json(["show", id, "--wait"])).withdrawalNote, "That page is going");
    assertEquals((await project.json(["inbox"])).filter(({ dismisses }) => dismisses === id).length, 1);
    await visit(id);
    await shows("That page is going", ".note");
  });

  await t.step("two tabs keep their own drafts, also over a reload", async () => {
    const id = await ask("Twice?");
    const other = await page.context().newPage();
    const otherNote = other.getByRole("textbox", { name: "Note" });
    const notes = async () => ({ here: await note.inputValue(), there: await otherNote.inputValue() });
    await Promise.all([visit(id), visit(id, other)]);
    await note.fill("Here");
    await otherNote.fill("There");
    await Promise.all([visit(id), visit(id, other)]);
    assertEquals(await notes(), { here: "Here", there: "There" });
    await press("Submit");
    await other.getByText("Someone answered first").first().waitFor();
    assertEquals(await answerTo(id), { choice: "", note: "Here" });
    assertEquals(await otherNote.inputValue(), "There");
    assertEquals({ bystander: await answerTo(bystander), problems }, { bystander: undefined, problems: [] });
  });
});
