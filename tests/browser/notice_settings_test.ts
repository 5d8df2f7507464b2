import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { noticeService } from "../support/notices.ts";
import { assertAccessible, assertFitsWidth, openPage, PHONE } from "../support/pages.ts";
import { sandbox, until } from "../support/sandbox.ts";
import { serveTeam } from "../support/team.ts";

Deno.test("on a phone, a person says where their notifications go, and tries it", async () => {
  await using box = sandbox();
  await using service = noticeService({ status: 403 });
  await using browser = await launchBrowser();
  await box.ok(["team", "add", (await box.remote()).path]);
  const server = await serveTeam(box, ["--port", "0", "--notice-host", service.origin]);
  const { page, problems } = await openPage(browser, await server.invite("Ann"), {
    ...PHONE,
    permissions: ["notifications"],
  });
  const dialog = page.getByRole("dialog");
  const address = dialog.getByRole("textbox");
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const shows = (text: string) => dialog.getByText(text).waitFor();
  await page.getByRole("button").click();
  await press("Notifications");
  const here = dialog.getByRole("checkbox", { name: "In this browser" });
  await here.click();
  await until(() => here.isChecked(), "the browser's notifications");

  await address.fill("http://127.0.0.1:1/ann");
  await press("Save");
  await shows("This server sends no notifications to http://127.0.0.1:1");
  await assertAccessible(page);
  await assertFitsWidth(page);
  await address.fill(`${service.origin}/ann`);
  await address.press("Enter");
  await press("Send a test");
  await shows("answered with status 403");
  await press("Send a test");
  await shows("The test was sent.");
  assertEquals(service.accepted().map(({ path, click }) => [path, click]), [["/ann", server.url]]);

  const saved = page.waitForResponse("**/api/notices");
  await dialog.getByRole("checkbox", { name: "Only for questions" }).click();
  await saved;
  await page.reload();
  await press("Notifications");
  await dialog.getByRole("checkbox", { name: "Only for questions", checked: true }).waitFor();
  await press("Remove the address");
  await address.waitFor();
  assertEquals(problems, []);
});
