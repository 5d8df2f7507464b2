import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { assertAccessible, assertFitsWidth, openPage, PHONE } from "../support/pages.ts";
import { draft, sandbox, until } from "../support/sandbox.ts";
import { serveTeam } from "../support/team.ts";

Deno.test("a team's server", async (t) => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { agent, remote } = await box.team("agent");
  const { id } = await agent.json(["ask"], { stdin: draft("Keep carts for a week?") });
  // A fork has the same question, under the same id.
  await box.git("clone", "--quiet", "--bare", remote.path, "fork.git");
  await box.ok(["team", "add", remote.path, "--name", "acme/shop"]);
  await box.ok(["team", "add", "fork.git", "--name", "labs/shop"]);
  const server = await serveTeam(box);
  const join = async (options, ...invitation) => {
    const opened = await openPage(browser, await server.invite(...invitation), options);
    await assertAccessible(opened.page);
    await opened.page.getByRole("button", { name: `Continue as ${invitation[0]}` }).click();
    await opened.page.locator(".row").first().waitFor({ state: "attached" });
    return opened;
  };

  await t.step(
    "somebody who may only read gets no way to answer, and sees nothing once revoked",
    async () => {
      const { page, requests } = await join({}, "Bo", "--repo", "acme/shop", "--read-only");
      await page.locator("main").getByText("Read-only").waitFor();
      assertEquals([await page.locator("h1").innerText(), await page.locator(".row").count()], [
        "acme/shop",
        1,
      ]);
      assertEquals(
        await page.locator("main").locator("button:visible, textarea:visible, input:enabled").count(),
        0,
      );
      await page.keyboard.press("Control+Shift+Enter");
      assertEquals(await page.locator(".select-many, dialog").count(), 0);
      await page.keyboard.press("ArrowDown");
      await page.keyboard.press("Control+Enter");
      await box.ok(["team", "revoke", "Bo"]);
      await page.getByText("for an invitation").waitFor();
      assertEquals([
        await page.getByText("carts").count(),
        requests.filter((each) => /^POST.*api/.test(each)),
      ], [0, []]);
    },
  );

  await t.step("a draft is shown only to the person who wrote it, and only in its repository", async () => {
    const { page } = await join({}, "Eve");
    const note = page.getByRole("textbox", { name: "Note" });
    await note.fill("Private doubts");
    await page.locator(".row", { hasText: "labs/shop" }).click();
    await page.locator(".place", { hasText: "labs/shop" }).waitFor();
    assertEquals(await note.inputValue(), "");
    // Release 0.2.0 kept a draft under no person's name.
    await page.evaluate((id) => {
      const { viewer } = JSON.parse(document.getElementById("data").textContent);
      localStorage.setItem(`idd ${viewer} draft ${id}`, JSON.stringify({ choice: "A", note: "Old doubts" }));
    }, id);
    await box.ok(["team", "revoke", "Eve"]);
    await page.waitForURL(/\/join\b/);
    await page.goto(await server.invite("Fay"));
    await page.getByRole("button", { name: "Continue as Fay" }).click();
    assertEquals(await note.inputValue(), "");
    assertEquals(await page.locator(".row").getByText("Draft").count(), 0);
  });

  await t.step("on a phone, an invited person answers in the repository that they chose", async () => {
    const { page, problems } = await join(PHONE, "Ada");
    assertEquals([await page.locator(".row .repo").allInnerTexts(), new URL(page.url()).hash], [[
      "acme/shop",
      "labs/shop",
    ], ""]);
    await assertAccessible(page);
    await assertFitsWidth(page);
    await page.locator(".row", { hasText: "labs/shop" }).tap();
    await page.locator(".place", { hasText: "labs/shop" }).waitFor();
    await page.getByText("On Enter").tap();
    await page.getByRole("button", { name: "Submit" }).tap();
    await page.locator(".place", { hasText: "acme/shop" }).waitFor();
    const activity = () => box.at("fork.git").git("show", "idd-main:idd/activity.json");
    await until(async () => (await activity()).includes("Ada"), "the answer in the fork");
    assertEquals((await agent.json(["show", id])).state, "open");
    assertEquals(problems, []);
  });

  await t.step("on a phone, no badge above a question is cut short", async () => {
    await agent.ok(["comment", id, "--to", "Dee Featherstone"]);
    await agent.ok(["comment", id, "Guests only", "--session", "bot"]);
    const { page } = await join(PHONE, "Dee");
    await page.locator(".row", { hasText: "Agent replied" }).tap();
    await page.locator("main").getByText("Guests only").waitFor();
    const cut = await page.locator("main .bar .badge").evaluateAll((badges) =>
      badges.filter((badge) => badge.scrollWidth > badge.clientWidth).map((badge) => badge.textContent)
    );
    assertEquals(cut, []);
  });

  await t.step(
    "the heading filters by repository, a thought needs one, and a person can sign out",
    async () => {
      const { page } = await join({}, "Cy");
      await page.getByRole("link", { name: "Thoughts" }).click();
      const picker = await page.getByLabel("The thought's repository").boundingBox();
      const button = await page.getByRole("button", { name: "Add thought" }).boundingBox();
      assertEquals([picker.width > 100, button.x > picker.x + picker.width], [true, true]);
      await page.getByRole("textbox", { name: "A thought" }).fill("Carts are cheap");
      await page.getByRole("button", { name: "Add thought" }).click();
      await page.getByText("Choose a repository first").waitFor();
      await page.getByLabel("The thought's repository").selectOption("labs/shop");
      await page.reload();
      await page.getByRole("button", { name: "Add thought" }).click();
      await page.locator(".row", { hasText: "labs/shop" }).waitFor();
      await page.getByLabel("Repository", { exact: true }).selectOption("acme/shop");
      await page.getByText("No thoughts yet").waitFor();
      await page.goto(`${server.url}?repo=ACME%2Fshop&branch=main`);
      await page.getByRole("heading", { name: "acme/shop" }).waitFor();
      await page.getByRole("button", { name: "Cy" }).click();
      await page.getByRole("button", { name: "Sign out" }).click();
      await page.getByText("Not signed in").waitFor();
      // A page without a script sends no more requests.
      assertEquals(await page.locator("script").count(), 0);
    },
  );

  await t.step("on a phone that is signed out, a pasted invitation signs the person in", async () => {
    const { page, problems } = await openPage(browser, server.url, PHONE);
    await page.getByText("This is idd").waitFor();
    await assertAccessible(page);
    await assertFitsWidth(page);
    await page.getByLabel("Paste it here").fill(await server.invite("Eve"));
    await page.getByRole("button", { name: "Continue" }).tap();
    await page.getByRole("button", { name: "Continue as Eve" }).tap();
    await page.locator(".row").first().waitFor({ state: "attached" });
    assertEquals(problems, []);
  });
});
