import { assertEquals } from "@std/assert";
import { toFileUrl } from "@std/path/to-file-url";
import fc from "fast-check";
import { launchBrowser } from "../support/browser.ts";
import { markdownWithWords, missingWords } from "../support/markdown_words.ts";
import { assertAccessible, assertFitsWidth, HOSTILE, openPage, PHONE } from "../support/pages.ts";
import { sandbox } from "../support/sandbox.ts";
import { serve } from "../support/viewer.ts";

const LONG_LINE = "const total = price + tax; ".repeat(12).trim();
const RECORD = `# Carts

## Decision

Keep them &mdash; see [the notes](https://notes.test/a), [this](javascript:alert(1)) and ![a chart](https://notes.test/b.png).

${HOSTILE}

#### Steps

1. Sum
   ~~~ts
   ${LONG_LINE}
   ~~~
   - [x] done

> Said once

|${" Unbreakable_heading |".repeat(6)}
|${"-|".repeat(6)}
|${" a |".repeat(6)}
`;

Deno.test("a record's Markdown is drawn on a phone, with no HTML, request or sideways page", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { desk } = await box.team("desk");
  desk.write("adr/0001-carts.md", RECORD);
  await desk.ok(["decision", "import", "adr"]);
  const viewer = await serve(desk);
  const { page, problems, requests } = await openPage(browser, viewer.url, PHONE);
  await page.getByRole("searchbox").fill("carts");
  await page.locator(".row").click();
  const text = page.locator(".markdown");
  const all = (selector) => text.locator(selector).allTextContents();
  await text.waitFor();

  assertEquals((await all(":scope > p")).slice(0, 2), [
    "Keep them — see the notes, this (javascript:alert(1)) and a chart.",
    HOSTILE.replace("&amp;", "&"),
  ]);
  assertEquals(await text.locator("a").evaluateAll((links) => links.map(({ href }) => href)), [
    "https://notes.test/a",
    "https://notes.test/b.png",
  ]);
  assertEquals([await all("h3"), await all("ol ul li"), await all("blockquote")], [["Steps"], ["☑done"], [
    "Said once",
  ]]);
  assertEquals([await all("ol pre code"), (await all("td")).length], [[LONG_LINE], 6]);
  assertEquals(
    await text.locator(".scrolls").evaluateAll((boxes) =>
      boxes.map((box) => box.scrollWidth > box.clientWidth)
    ),
    [true, true],
  );
  // An arrow marks each edge that hides something.
  await text.locator("[data-more-right]:not([data-more-left])").nth(1).waitFor();
  await text.locator("pre").evaluate((code) => code.scrollLeft = code.scrollWidth);
  await text.locator("[data-more-left]:not([data-more-right]) > pre").waitFor();
  await assertFitsWidth(page);
  await assertAccessible(page);
  assertEquals([problems, requests.filter((request) => !request.includes(` ${viewer.origin}/`))], [[], []]);
});

Deno.test("a page shows every word of any Markdown, and runs right-to-left text from the right", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const repository = await box.repository();
  await repository.ok(["setup", "--local"]);
  const samples = fc.sample(markdownWithWords, { seed: 2, numRuns: 80 });
  const hebrew =
    "1. גיבוי\n2. Upgrade\n\n> | שלב | זמן |\n> |-|-|\n> | גיבוי | שעה |\n\n- הרץ\n  ```\n  make\n  ```";
  const bodies = [...samples.map(({ source }) => `Start\n\n${source}`), hebrew];
  const questions = bodies.map((body, index) => ({ title: `Case ${index}?`, body, options: ["Yes", "No"] }));
  for (let start = 0; start < questions.length; start += 27) {
    await repository.ok(["ask"], { stdin: questions.slice(start, start + 27) });
  }
  const { page } = await openPage(
    browser,
    toFileUrl(repository.at(await repository.ok(["build"])).path).href,
  );

  const drawn = await page.locator("article > .markdown").allInnerTexts();
  const losses = samples.map(({ source, words }, index) => ({
    source,
    lost: missingWords(words, drawn[index]),
  }));
  assertEquals(losses.filter(({ lost }) => lost.length > 0), []);

  const expected = { "li": "rtl", "li + li": "ltr", "blockquote": "rtl", "table": "rtl", "pre": "ltr" };
  const directions = await page.locator("article > .markdown").last().evaluate((text, selectors) => {
    const directionOf = (selector) => getComputedStyle(text.querySelector(selector)).direction;
    return Object.fromEntries(selectors.map((selector) => [selector, directionOf(selector)]));
  }, Object.keys(expected));
  assertEquals(directions, expected);
});
