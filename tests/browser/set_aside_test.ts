// A team server whose remote refuses an answer.
import { assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { assertAccessible, assertFitsWidth, openPage, PHONE } from "../support/pages.ts";
import { published, refuseWord } from "../support/remotes.ts";
import { draft, sandbox, until } from "../support/sandbox.ts";
import { accept, serveTeam } from "../support/team.ts";

Deno.test("a refused change is shown in the page, where its author can discard it or try again", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { agent, remote } = await box.team("agent");
  const { id } = await agent.json(["ask"], { stdin: draft("Which password?") });
  await box.ok(["team", "add", remote.path, "--name", "acme/shop"]);
  const server = await serveTeam(box);
  const ana = await accept(await server.invite("Ana"), server.url);
  const bo = await accept(await server.invite("Bo"), server.url);
  const { page } = await openPage(browser, await server.invite("Ana"), PHONE);
  await page.getByRole("button", { name: "Continue as Ana" }).click();
  refuseWord(remote, "hunter2");

  assertEquals((await ana.call("reply", { id, choice: "A", note: "Use hunter2" })).error.code, "set-aside");
  await ana.call("comment", { id, text: "Or hunter2 twice" });
  const alerts = page.locator(".set-aside");
  await alerts.nth(1).waitFor();
  assertStringIncludes(await alerts.first().innerText(), "refused Ana's answer");
  await assertAccessible(page);
  await assertFitsWidth(page);

  const { open, setAside: [seenByBo] } = await bo.call("inbox");
  assertEquals({ open, text: seenByBo.text }, { open: 1, text: undefined });
  assertEquals((await bo.call("refused", { id: seenByBo.id, action: "discard" })).error.code, "forbidden");
  assertStringIncludes(await box.ok(["team", "refused", "acme/shop"]), "GH013");
  assertStringIncludes((await box.idd(["team", "remove", "acme/shop"])).stderr, "the remote refused");

  await alerts.nth(1).getByRole("button", { name: "Discard" }).click();
  await page.getByRole("button", { name: "Discard for good" }).click();
  await until(async () => await alerts.count() === 1);
  remote.remove("hooks/pre-receive");
  await alerts.getByRole("button", { name: "Try again" }).click();
  await alerts.waitFor({ state: "detached" });
  assertEquals((await published(remote, "answers"))[id].note, "Use hunter2");
  await assertRejects(() => remote.git("grep", "twice", "idd-main"));
});
