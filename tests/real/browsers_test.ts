// The viewer's main jobs and the built page, in the engines that tests/browser does not use.
import { assertEquals } from "@std/assert";
import { toFileUrl } from "@std/path/to-file-url";
import { HOSTILE } from "../support/pages.ts";
import { draft, sandbox, until } from "../support/sandbox.ts";
import { serve } from "../support/viewer.ts";
import { ENGINE_NAMES, KEYS, startBrowser } from "./support/webdriver.ts";

/** The bars, headings and panes whose content is wider than they are. */
function clipped() {
  return [...document.querySelectorAll("html, .bar, #list-heading, .filters, .rows, .reading, article")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => element.id || element.className || element.tagName);
}

for (const engine of ENGINE_NAMES) {
  Deno.test(`in ${engine}`, async (t) => {
    await using box = sandbox();
    const project = await box.repository();
    await project.ok(["setup", "--local"]);
    const viewer = await serve(project);
    await using browser = await startBrowser(box, engine);
    const { find, click, type, press, evaluate } = browser;
    const ask = async (title: string, more = {}) =>
      (await project.json(["ask"], { stdin: { ...draft(title), ...more } })).id;
    const answerTo = (id: string) =>
      until(async () => (await project.json(["show", id])).answer, "the answer");
    let first;

    await t.step("the link signs in, and a question appears by itself, as text", async () => {
      await browser.resize(1024, 800);
      await browser.goto(viewer.url);
      await find(".list", "Nothing to decide");
      first = await ask(HOSTILE, {
        body: "Some **bold** words.\n\n| Plan | Cost |\n|---|---|\n| Small | 5 |",
      });
      await find("main h2", HOSTILE);
      await find("main td", "Small");
      assertEquals(await evaluate(() => [document.images.length, location.search.includes("token")]), [
        0,
        false,
      ]);
    });

    await t.step("a draft outlasts a reload, and Submit wakes the agent", async () => {
      const waiter = project.start(["show", first, "--wait", "--json"]);
      await find("main", "Agent waiting");
      await click(".option", "On Enter");
      await type("main textarea", "Fewer clicks, déjà");
      await browser.reload();
      await find("main textarea");
      await click("main button", "Submit");
      const { choice, note } = (await waiter.result).json.answer;
      assertEquals([choice, note], ["B", "Fewer clicks, déjà"]);
    });

    await t.step("a link opens its question, and the keyboard answers it", async () => {
      const id = await ask("By keyboard?");
      await browser.goto(`${viewer.origin}/?id=${id.slice(0, 16)}`);
      await find("main h2", "By keyboard?");
      await press(KEYS.down);
      for (const letter of "box") await press(letter);
      await press(KEYS.control, KEYS.enter);
      const { choice, note } = await answerTo(id);
      assertEquals({ choice, note }, { choice: "A", note: "box" });
    });

    await t.step("nothing is cut off, and a filter filters", async () => {
      await click("nav a", "Answered");
      await find("#list-heading", "Answered");
      await find(".row", "By keyboard?");
      assertEquals(await evaluate(clipped), []);
      await evaluate(() => {
        const menu = document.querySelector(".filters select[aria-label='Code branch']");
        menu.value = "main";
        menu.dispatchEvent(new Event("change", { bubbles: true }));
      });
      await find(".filters .set");
      assertEquals(await evaluate(clipped), []);
    });

    await t.step("search finds an answer, and it can be changed", async () => {
      await type("input[type=search]", `fewer${KEYS.enter}`);
      await find("#list-heading", "Search");
      await find("main h2", HOSTILE);
      await click("main button", "Change");
      await click(".option", "On click");
      await press(KEYS.control, KEYS.enter);
      await until(async () => (await project.json(["show", first])).state === "superseded", "the correction");
    });

    await t.step("several options can be chosen, and a text given", async () => {
      const many = await ask("Which ones?", { kind: "many" });
      await browser.goto(`${viewer.origin}/?id=${many}`);
      for (const option of ["On click", "On Enter"]) await click(".option", option);
      await click("main button", "Submit");
      assertEquals((await answerTo(many)).choices, ["A", "B"]);
      const text = await ask("How large?", { kind: "text", options: undefined });
      await browser.goto(`${viewer.origin}/?id=${text}`);
      await type("main textarea", "10 MB");
      await click("main button", "Submit");
      assertEquals((await answerTo(text)).value, "10 MB");
    });

    await t.step("a thought reaches the agents", async () => {
      await click("nav a", "Thoughts");
      await type(".list textarea", "Keep it small");
      await press(KEYS.control, KEYS.enter);
      await until(async () => (await project.ok(["inbox"])).includes("Keep it small"), "the thought");
    });

    await t.step("in a narrow window, a row leads to its question", async () => {
      const id = await ask("Narrow?");
      await browser.resize(500, 800);
      await browser.goto(viewer.origin);
      await find(".row", "Narrow?");
      assertEquals(await evaluate(clipped), []);
      await click(".row", "Narrow?");
      await click(".option", "On click");
      assertEquals(await evaluate(clipped), []);
      await click("main button", "Submit");
      assertEquals((await answerTo(id)).choice, "A");
    });

    await t.step("the built page gives a document that `answer` takes", async () => {
      const folder = await box.project();
      const id = await folder.ok(["add"], { stdin: draft(HOSTILE) });
      await browser.goto(toFileUrl(folder.at(await folder.ok(["build"])).path).href);
      await find("h2", HOSTILE);
      await click(".option", "On Enter");
      await type("textarea", "From a file");
      await find("[data-answer-document]", "From a file");
      const stdin = await evaluate(() => document.querySelector("[data-answer-document]").innerText);
      await folder.ok(["answer", id], { stdin });
      const { choice, note } = folder.readJson("idd/answers.json")[id];
      assertEquals([choice, note, await evaluate(clipped)], ["B", "From a file", []]);
    });
  });
}
