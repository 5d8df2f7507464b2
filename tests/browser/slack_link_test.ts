import { assertStringIncludes } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { assertAccessible, assertFitsWidth, openPage, PHONE, pressButton } from "../support/pages.ts";
import { NODE_IDD, sandbox } from "../support/sandbox.ts";
import { slackStandIn } from "../support/slack.ts";
import { serveTeam } from "../support/team.ts";

Deno.test("a person links their Slack account under Notifications, and unlinks it", async () => {
  using slack = await slackStandIn();
  await using box = sandbox();
  await using browser = await launchBrowser();
  const remote = await box.remote();
  await box.ok(["team", "add", remote.path]);
  const server = await serveTeam(box, ["--port", "0"], { env: slack.env, program: NODE_IDD });
  const { page } = await openPage(browser, await server.invite("Ada"), { colorScheme: "dark" });
  await page.getByRole("button").click();
  await page.getByRole("button", { name: /Notifications/ }).click();
  await page.setViewportSize(PHONE.viewport);
  await pressButton(page, "Link my Slack account");
  const command = await page.getByLabel("What to send in Slack").inputValue();
  await assertAccessible(page);
  await assertFitsWidth(page);

  const ada = slack.user("U0ADA");
  await ada.command(command.replace("/idd ", ""));
  await page.getByText("Your account U0ADA is linked").waitFor();
  await pressButton(page, "Unlink");
  await page.getByRole("button", { name: "Link my Slack account" }).waitFor();
  assertStringIncludes(await ada.command(""), "not linked");
});
