import { assertEquals, assertObjectMatch } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { openInbox } from "../support/inbox_page.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("a person confirms what an agent reported, and a settled conflict is shown as settled", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { project, page, problems, shows, ask, press } = await openInbox(box, browser);
  const link = (name, within) => page.locator(within).getByRole("link", { name }).first().click();
  const reported = await ask("Save when?");
  await project.ok(["reply", reported, "B", "--note", "Told so"], { env: { CLAUDE_CODE_SESSION_ID: "s1" } });
  const disputed = await ask("Which font?");
  for (const args of [["A"], ["B"], ["A", "--change"]]) await project.ok(["reply", disputed, ...args]);

  await link("Answered", "nav");
  await shows("(unconfirmed) Note: Told so · B: On Enter (reported by Claude Code)", ".list");
  await link("Save when?", ".list");
  await shows("Unconfirmed: reported by Claude Code", "article");
  await press("Confirm this answer");
  await shows("This confirms", "article");
  assertObjectMatch(await project.json(["show", reported]), {
    revised: "confirmed",
    answer: { choice: "B", note: "Told so" },
    replacementAuthor: { answeredBy: { user: "Tester" } },
  });

  await link("Which font?", ".list");
  await link("a conflict", "article");
  await shows("The conflict is settled", "article");
  assertEquals(await page.locator("article").getByText(/no longer|Answered later/).count(), 0);
  assertEquals(problems, []);
});
