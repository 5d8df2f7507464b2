import { assertEquals, assertStringIncludes } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { openInbox } from "../support/inbox_page.ts";
import { assertAccessible, assertFitsWidth, PHONE } from "../support/pages.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("the Overview and `idd stats` agree on who blocks whom, on a phone in the dark", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const inbox = await openInbox(box, browser, { ...PHONE, colorScheme: "dark" });
  const { page, project, viewer, problems, requests, ask, shows } = inbox;
  await viewer.call("people", { name: "Ana Lima", aliases: ["finance"] });
  const draftId = await ask("Refund?", { to: "ana" });
  const refund = await ask("Refund in full?", { to: "Finance" }, "--replaces", draftId);
  await ask("Which font?", { to: "Zoe" });
  // The assumption is confirmed and then corrected, which makes one question and one overruling.
  const assumed = await ask("Round up?", { assume: "A" });
  await project.ok(["reply", assumed, "A"]);
  await project.ok(["reply", assumed, "B", "--change"]);
  project.start(["show", refund, "--wait", "--session", "billing-agent"]);

  assertEquals(requests.filter((request) => request.endsWith("stats.js")), []);
  await page.getByRole("link", { name: "Overview" }).click();
  await shows("1 open question, blocking 1 agent");
  await shows("Blocks billing-agent");
  await shows("“Zoe” matches nobody");
  await shows("3 questions asked, 1 answered");
  await shows("1 of 1 answered assumption overruled (100%)");
  await page.getByText("Show as a table").click();
  // The Overview's styles come with its script.
  assertEquals(await page.locator(".stats").evaluate((pane) => getComputedStyle(pane).display), "grid");
  await assertAccessible(page);
  await assertFitsWidth(page);

  const since = ["--since", "2020-01-01"];
  assertEquals(await project.json(["stats", ...since]), await viewer.call("stats?since=2020-01-01"));
  assertStringIncludes(await project.ok(["stats"]), "Ana Lima: 1 open question, blocking 1 agent");
  const listed = async (...flags) => (await project.json(["list", ...flags])).map(({ id }) => id);
  assertEquals(await listed("--to", "ANA", ...since), [refund]);
  assertEquals(await listed("--since", "2999-01-01"), []);

  await page.getByRole("link", { name: "Refund in full?" }).click();
  await page.locator(`#title-${refund}`).waitFor();
  assertEquals(problems, []);
});
