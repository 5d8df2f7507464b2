import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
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
  await assertFitsWidth(page);
  await assertAccessible(page);
  assertEquals([problems, requests.filter((request) => !request.includes(` ${viewer.origin}/`))], [[], []]);
});
