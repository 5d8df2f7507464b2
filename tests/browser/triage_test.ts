import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { assertAccessible, assertFitsWidth, openPage, PHONE, pressButton } from "../support/pages.ts";
import { draft, sandbox } from "../support/sandbox.ts";
import { serveTeam } from "../support/team.ts";

Deno.test("triage on a team's server", async (t) => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { agent, remote } = await box.team("agent");
  const [carts, coupons, taxes] = await agent.json(["ask"], {
    stdin: ["Carts?", "Coupons?", "Taxes?"].map((title) => draft(title)),
  });
  // A fork has the same questions, under the same ids.
  await box.git("clone", "--quiet", "--bare", remote.path, "fork.git");
  await box.ok(["team", "add", remote.path, "--name", "acme/shop"]);
  await box.ok(["team", "add", "fork.git", "--name", "labs/shop"]);
  const server = await serveTeam(box);
  const ada = await server.admit("Ada");
  const api = async (path, body?) => {
    const headers = { ...ada.headers, "content-type": "application/json" };
    const sending = body && { method: "POST", body: JSON.stringify(body) };
    return (await fetch(`${server.url}api/${path}`, { headers, ...sending })).json();
  };
  const questionIn = async (repo, { id }) => (await api(`item?id=${id}&repo=${repo}`)).question;

  const { page, problems } = await openPage(browser, await server.invite("Bo"));
  await pressButton(page, "Continue as Bo");
  const dialog = page.locator("dialog");
  const line = (repo, title) =>
    dialog.locator(".checklist label", { hasText: repo }).filter({ hasText: title });
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };

  await t.step(
    "by keyboard, questions of two repositories are handed over, but not one that has changed",
    async () => {
      await page.locator(".row").nth(5).waitFor();
      await keys("Control+Shift+Enter");
      await dialog.getByText("0 of 6 selected").waitFor();
      await keys(...Array(5).fill("Shift+ArrowDown"));
      await dialog.getByText("6 of 6 selected").waitFor();
      await api("reply?repo=labs/shop", { id: taxes.id, choice: "A", note: "" });
      await dialog.getByText("5 of 6 selected").waitFor();
      await page.keyboard.type("Keep them for a week");
      await keys("Control+Enter");
      await page.keyboard.type("Ada");
      await assertAccessible(page);

      // This one is reworded after the person has pressed the button.
      await page.route("**/api/triage?repo=acme*", async (route) => {
        await agent.ok(["ask", "--replaces", taxes.id], { stdin: draft("Taxes, again?") });
        await route.continue();
      }, { times: 1 });
      await keys("Control+Enter");
      await dialog.getByText("Handed over 4 questions, but not: “Taxes?”: It has been reworded.").waitFor();
      const addressees = async (repo) =>
        Object.fromEntries((await api(`inbox?repo=${repo}`)).rows.map(({ title, to }) => [title, to]));
      assertEquals({ acme: await addressees("acme/shop"), labs: await addressees("labs/shop") }, {
        acme: { "Carts?": "Ada", "Coupons?": "Ada", "Taxes, again?": undefined },
        labs: { "Carts?": "Ada", "Coupons?": "Ada" },
      });
      await keys("Escape");
    },
  );

  await t.step("on a phone in the dark, a repository that fails holds back no other", async () => {
    await page.setViewportSize(PHONE.viewport);
    await page.emulateMedia({ colorScheme: "dark" });
    await page.getByLabel("Back to the list").click();
    await pressButton(page, "Select…");
    await line("acme/shop", "Coupons?").click();
    await line("labs/shop", "Coupons?").click();
    await dialog.getByRole("radio", { name: "Withdraw" }).click();
    assertEquals(await dialog.getByLabel("Reason").inputValue(), "");
    await dialog.getByLabel("Reason").fill("No coupons this year");
    await page.route("**/api/triage?repo=acme*", (route) => route.abort(), { times: 1 });
    await pressButton(page, "Withdraw 2");
    await dialog.getByText("Withdrew 1 question, but not").waitFor();
    await assertAccessible(page);
    await assertFitsWidth(page);
    await pressButton(page, "Withdraw 1");
    await dialog.waitFor({ state: "detached" });
    for (const repo of ["acme/shop", "labs/shop"]) {
      const { state, withdrawalNote } = await questionIn(repo, coupons);
      assertEquals({ state, withdrawalNote }, { state: "withdrawn", withdrawalNote: "No coupons this year" });
    }
  });

  await t.step("a comment fills in the form, and is the answer only once it is submitted", async () => {
    await page.locator(".row", { hasText: "acme/shop" }).filter({ hasText: "Carts?" }).click();
    await pressButton(page, "Use as answer");
    await pressButton(page, "Use as answer");
    await page.locator(".current").getByText("On Enter").click();
    await assertAccessible(page);
    assertEquals((await questionIn("acme/shop", carts)).state, "open");
    await pressButton(page, "Submit");
    await page.locator(".toast").getByText("Answered").waitFor();
    const { choice, note } = (await questionIn("acme/shop", carts)).answer;
    assertEquals({ choice, note }, { choice: "B", note: "Keep them for a week" });
    assertEquals(problems, []);
  });

  await t.step("the server leaves an answered question alone, and a second try adds no comment", async () => {
    const request = {
      ids: [taxes.id, carts.id],
      action: { kind: "handOver", to: "Bo", at: "2027-01-01T00:00:00.000Z" },
    };
    await api("triage?repo=labs/shop", request);
    const { results } = await api("triage?repo=labs/shop", request);
    assertEquals(results, [
      { id: taxes.id, refusal: "It has been answered." },
      { id: carts.id, currentId: carts.id, accepted: true },
    ]);
    const { comments } = await questionIn("labs/shop", carts);
    assertEquals(comments.filter(({ to }) => to === "Bo").length, 1);
  });
});
