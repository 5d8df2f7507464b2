import { assert, assertEquals, assertNotEquals } from "@std/assert";
import { toFileUrl } from "@std/path/to-file-url";
import { fillQuestionnaire } from "../../bench/records.ts";
import { launchBrowser } from "../support/browser.ts";
import { assertAccessible, assertFitsWidth, HOSTILE, openPage, PHONE } from "../support/pages.ts";
import { answerDocument, BRANCH_HASH, draft, type Folder, sandbox } from "../support/sandbox.ts";

async function build(project: Folder) {
  return toFileUrl(project.at(await project.ok(["build"])).path).href;
}

Deno.test("the built page", async (t) => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const project = box.folder("project");
  await project.ok(["init", HOSTILE, BRANCH_HASH]);
  const hostile = {
    title: `${HOSTILE}  \`tick\``,
    body: `Run \`a <b>\` now.\r\n\r\n${HOSTILE}\n${"long".repeat(60)}`,
    options: [{ key: "A", text: HOSTILE, tag: HOSTILE }, { key: `"><`, text: "Use `b`" }],
  };
  const ids = [];
  for (const question of [draft("First?"), hostile, draft("Last?")]) {
    ids.push(await project.ok(["add"], { stdin: question }));
  }
  await project.ok(["answer", ids[2]], { stdin: answerDocument("B", "Fewer clicks") });
  const url = await build(project);
  const { page, problems, requests } = await openPage(browser, url);
  const [first, second, last] = [0, 1, 2].map((index) => page.locator("article").nth(index));

  await t.step("draws the questions in order, and any text as it is stored", async () => {
    assertEquals([await page.title(), await page.locator("h1").innerText()], [HOSTILE, HOSTILE]);
    assertEquals(await page.locator("h2").allInnerTexts(), ["First?", hostile.title, "Last?"]);
    assertEquals(await second.locator(".prose p").allInnerTexts(), [
      "Run a <b> now.",
      `${HOSTILE}\n${"long".repeat(60)}`,
    ]);
    assertEquals(await second.locator(".prose code").allInnerTexts(), ["a <b>"]);
    assertEquals(await second.locator(".option .text").allInnerTexts(), [
      HOSTILE,
      "Use `b`",
      "None of the above are right. Let me explain:",
    ]);
    const text = second.locator(".text").first();
    const tag = second.locator(".tag");
    assertEquals(await tag.innerText(), HOSTILE);
    assert((await tag.boundingBox()).y > (await text.boundingBox()).y);
    assertEquals(await page.locator("img").count(), 0);
  });

  await t.step("preselects nothing, and shows a recorded answer", async () => {
    assertEquals([await page.getByRole("radio").count(), await page.locator(":checked").count()], [6, 0]);
    assertEquals(await last.locator(".chosen .text, .note").allInnerTexts(), ["On Enter", "Fewer clicks"]);
  });

  await t.step("gives a document that `answer` takes, and keeps it over a reload", async () => {
    await first.getByRole("radio", { name: "On Enter" }).check();
    await first.locator("textarea").fill(`${HOSTILE}\nsecond line`);
    await first.getByLabel("Your name").fill("Ana");
    await page.reload();
    const document = await first.locator("[data-answer-document]").innerText();
    const { sQuestionId, sAnsweredBy } = JSON.parse(document);
    assertEquals({ sQuestionId, sAnsweredBy }, { sQuestionId: ids[0], sAnsweredBy: "Ana" });
    await project.ok(["answer", ids[0]], { stdin: document });
    const { choice, note } = project.readJson("idd/answers.json")[ids[0]];
    assertEquals([choice, note], ["B", `${HOSTILE}\nsecond line`]);
  });

  await t.step("gives no document for X without a note, and says how an answer is published", async () => {
    await second.getByRole("radio").last().check();
    await second.getByText("X needs a note").waitFor();
    assertEquals(await second.locator("[data-answer-document], button").count(), 0);
    await second.getByRole("textbox").fill("Neither");
    await second.getByText("publish the answer with idd sync").waitFor();
  });

  await t.step("is accessible in light and dark, fits a phone, and requests nothing", async () => {
    const phone = (await openPage(browser, url, { ...PHONE, colorScheme: "dark" })).page;
    const background = () => getComputedStyle(document.body).backgroundColor;
    assertNotEquals(await phone.evaluate(background), await page.evaluate(background));
    await assertFitsWidth(phone);
    for (const each of [page, phone]) await assertAccessible(each);
    assertEquals([problems, [...new Set(requests)]], [[], [`GET ${url}`]]);
  });

  await t.step(
    "lists open questions first: as links in a folder, and whole where setup has run",
    async () => {
      await page.goto(await build(project));
      assertEquals(await page.locator("h2").allInnerTexts(), ["First?", hostile.title, "Last?"]);
      assertEquals(await page.locator("nav a").evaluateAll((links) => links.map(({ hash }) => hash)), [
        `#${ids[1]}`,
      ]);

      const repository = await box.repository();
      await repository.ok(["setup", "--local"]);
      const [{ id }] = await repository.json(["ask"], { stdin: ["One?", "Two?", "Three?"].map(draft) });
      await repository.ok(["reply", id, "A"]);
      await page.goto(await build(repository));
      assertEquals([await page.locator("h2").allInnerTexts(), await page.locator("nav").count()], [[
        "Two?",
        "Three?",
        "One?",
      ], 0]);
    },
  );

  await t.step("a document is refused for another question, and records who answered its own", async () => {
    const repository = await box.repository("named");
    await repository.ok(["setup", "--local"]);
    const [own, other] = await repository.json(["ask"], { stdin: ["One?", "Two?"].map(draft) });
    await page.goto(await build(repository));
    await first.getByRole("radio", { name: "On Enter" }).check();
    await first.getByLabel("Your name").fill(" Bo Li ");
    const stdin = await first.locator("[data-answer-document]", { hasText: "Bo Li" }).innerText();
    const { code, stderr } = await repository.idd(["answer", other.id], { stdin });
    assertEquals({ code, namesCause: stderr.includes("another question") }, { code: 2, namesCause: true });
    await repository.ok(["answer", own.id], { stdin });
    assertEquals((await repository.json(["show", own.id])).answeredBy, { user: "Bo Li" });
  });

  await t.step("draws every question of a long questionnaire, and follows a link to a late one", async () => {
    const long = await box.project("long");
    const questions = fillQuestionnaire(long.path, 830);
    await page.goto(`${await build(long)}#${questions[750].id}`);
    await page.locator("article").nth(829).waitFor({ state: "attached" });
    assertEquals(await page.locator("h2").allTextContents(), questions.map(({ title }) => title));
    await page.waitForFunction(
      (id) => Math.abs(document.getElementById(id).getBoundingClientRect().top) < innerHeight / 2,
      questions[750].id,
    );
  });
});
