import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import {
  assertAccessible,
  assertFitsWidth,
  catchNotifications,
  HOSTILE,
  notifications,
  notifyInPage,
  openPage,
  PHONE,
  pressButton,
} from "../support/pages.ts";
import { FAST_POLL, offline, published } from "../support/remotes.ts";
import { draft, sandbox, until } from "../support/sandbox.ts";
import { serve } from "../support/viewer.ts";

Deno.test("the viewer at a desk", async (t) => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { desk, other, remote } = await box.team("desk", "other");
  const start = () => serve(desk, [], { env: { IDD_POLL_SECONDS: "0.5" } });
  let viewer = await start();
  const { page, problems, requests } = await openPage(browser, viewer.url);
  const ask = async (title: string, clone = desk) => (await clone.json(["ask"], { stdin: draft(title) })).id;
  const shows = (text: string | RegExp, within = "main") =>
    page.locator(within).getByText(text).first().waitFor();
  const showsQuestion = (title: string) => page.getByRole("heading", { name: title }).waitFor();
  const press = (name: string) => pressButton(page, name);
  const visit = (view: string) => page.locator("nav").getByRole("link", { name: view }).click();
  const titles = () => page.locator(".row-title").allTextContents();
  const posts = () =>
    requests.filter((request) => request.startsWith("POST") && !request.includes("push/status")).length;
  const note = page.getByRole("textbox", { name: "Note" });
  let waiter;
  let second;

  await t.step("starts empty, without the token in the address", async () => {
    await shows("Nothing to decide", ".list");
    assertEquals(page.url(), `${viewer.origin}/`);
  });

  await t.step("questions arrive from here and from the remote, the blocking one first", async () => {
    await catchNotifications(page);
    waiter = desk.start(["ask", "--wait", "--json", "--session", "s1"], { stdin: draft("Blocking?") });
    await shows("Agent waiting");
    await notifyInPage(page);
    second = await ask(HOSTILE, other);
    await until(async () => (await page.title()).startsWith("(2) "));
    assertEquals(await titles(), ["Blocking?", HOSTILE]);
    assertEquals(await notifications(page), [HOSTILE]);
    assertStringIncludes(await page.locator("main").innerText(), "Asked by s1 (Tester) on main");
    await assertAccessible(page);
  });

  await t.step("nothing is submitted by Enter, a click on an option, an IME, or a blank", async () => {
    assertEquals(await page.locator("input:checked").count(), 0);
    await page.locator("h1").click();
    await page.keyboard.press("Enter");
    await press("Submit");
    await shows("Choose an option or write a note.");
    await page.getByRole("radio").last().dblclick();
    await page.keyboard.press("Enter");
    await press("Submit");
    await shows("X needs a note");
    await page.keyboard.type("a b j ?");
    await page.keyboard.press("Enter");
    await note.evaluate((field) => {
      const enter = (more) =>
        new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true, ...more });
      const ended = new CompositionEvent("compositionend", { bubbles: true });
      for (const event of [enter({ isComposing: true }), enter({ keyCode: 229 }), ended, enter({})]) {
        field.dispatchEvent(event);
      }
    });
    assertEquals([await note.inputValue(), await page.locator("input:checked").inputValue()], [
      "a b j ?\n",
      "X",
    ]);
    assertEquals([await page.locator("fieldset:disabled").count(), posts()], [0, 0]);
  });

  await t.step("a new question moves nothing under the pointer", async () => {
    await page.locator(".row").last().hover();
    const places = () => Promise.all([page.locator(".row").nth(1).boundingBox(), note.boundingBox()]);
    const before = await places();
    await ask("Third?");
    await shows("1 new", ".list");
    assertEquals([await titles(), await places()], [["Blocking?", HOSTILE, "Third?"], before]);
    await page.locator("h1").hover();
    await until(async () => (await titles())[1] === "Third?");
  });

  await t.step("keys meant for a question that is still loading do not answer the one before", async () => {
    const loaded = Promise.withResolvers();
    await page.route("**/api/item?*", (route) => loaded.promise.then(() => route.continue()));
    await page.keyboard.press("Escape");
    for (const key of ["Alt+ArrowDown", "ArrowDown", "Control+Enter", "o", "k"]) {
      await page.keyboard.press(key);
    }
    assertEquals(await page.locator("input:checked").inputValue(), "X");
    assertEquals(await note.inputValue(), "a b j ?\n");
    loaded.resolve();
    await showsQuestion("Third?");
    assertEquals(await note.inputValue(), "ok");
    await note.clear();
    await page.unrouteAll({ behavior: "wait" });
    await page.keyboard.press("Alt+ArrowUp");
    await showsQuestion("Blocking?");
    assertEquals(posts(), 0);
  });

  await t.step("a draft survives a reload, a failed save and a restart", async () => {
    await page.getByRole("radio", { name: "On Enter" }).check();
    await note.fill("設定のため");
    await page.reload();
    await note.waitFor();
    await viewer.stop();
    await press("Submit");
    await shows(/Cannot reach the viewer.*What you typed is kept/);
    viewer = await start();
    await page.locator(".alert").waitFor({ state: "detached" });
    await page.reload();
    assertEquals([await note.inputValue(), await page.locator("input:checked").inputValue()], [
      "設定のため",
      "B",
    ]);
  });

  await t.step("offline, the answer is kept and shown as unpublished; then it wakes the agent", async () => {
    await offline(desk, async () => {
      // The server takes a few seconds to notice that the remote's address has changed.
      await shows("Not in sync with origin", ".alerts");
      await page.keyboard.press("Control+Enter");
      await showsQuestion("Third?");
      assertEquals(await page.locator(".alerts details p").isVisible(), false);
      for (let step = 0; step < 3; step++) await page.keyboard.press("Alt+Shift+ArrowDown");
      await shows("A waiting agent wakes only when it has");
      assert(!waiter.ended);
    });
    const { id, answer } = (await waiter.result).json;
    assertEquals([answer.choice, answer.note], ["B", "設定のため"]);
    await shows("Not picked up yet");
    await desk.ok(["inbox", "--take", "--session", "s1"]);
    await shows("Picked up by s1");
    await desk.ok(["done", id]);
    await shows("Acted on");
  });

  await t.step("Change corrects an answer, and the earlier one is superseded", async () => {
    await page.keyboard.press("Control+e");
    await page.getByRole("radio", { name: "On click" }).check();
    await press("Submit");
    await shows("This corrects");
    // The page shows an answer before it is published.
    const [{ answer, formerAnswer }] = await other.json(["inbox", "--wait"], { env: FAST_POLL });
    assertEquals([answer.choice, formerAnswer.choice], ["A", "B"]);
    await visit("Superseded");
    await shows("It was corrected");
  });

  await t.step(
    "a link leads to its question; a late answer becomes a conflict, which can be settled",
    async () => {
      await page.goto(`${viewer.origin}/?id=${second.slice(0, 16)}`);
      await page.getByRole("radio", { name: "On click" }).check();
      await other.ok(["reply", second, "B", "--note", "Theirs"]);
      await shows("Someone answered first");
      await press("Send mine as a conflict");
      await shows("People answered differently");
      const [theirs, mine] = await Promise.all(
        [0, 1].map((index) => page.locator(".answer-card").nth(index).boundingBox()),
      );
      assert(theirs.y === mine.y && theirs.x < mine.x);
      const conflicts = await until(() =>
        published(remote, "conflicts").then((all) => all.length > 0 && all, () => false)
      );
      assertEquals(conflicts.map(({ choice }) => choice), ["A"]);
      await page.emulateMedia({ colorScheme: "dark" });
      await assertAccessible(page);
      await page.getByRole("button", { name: "Settle on this" }).first().click();
      await press("Submit");
      await showsQuestion("Third?");
      const { state, answer } = await desk.json(["show", second]);
      assertEquals([state, answer.choice, answer.note], ["superseded", "B", "Theirs"]);
    },
  );

  await t.step("Withdraw asks first, then withdraws", async () => {
    await press("Withdraw");
    await page.keyboard.press("Enter");
    await page.locator("dialog").waitFor({ state: "detached" });
    await press("Withdraw");
    await press("Withdraw question");
    await shows("Nothing to decide", ".list");
    assertEquals((await desk.json(["list", "--state", "withdrawn"])).map(({ title }) => title), ["Third?"]);
  });

  await t.step(
    "a thought is added, unless it holds a credential; search finds it; a filter narrows",
    async () => {
      await visit("Thoughts");
      const field = page.getByRole("textbox", { name: "A thought" });
      await field.fill(`Use ghp_${"aB3dE6gH9".repeat(4)}`);
      await press("Add thought");
      await shows(/GitHub/, ".problem");
      await field.fill("Staging is reset nightly");
      await page.keyboard.press("Control+Enter");
      await shows("From Tester");
      await page.goto(`${viewer.origin}/?repo=acme%2Fshop&branch=elsewhere&view=answered`);
      await shows("A filter is on", ".list");
      await page.getByLabel("Code branch").selectOption("main");
      await until(async () => (await titles()).length === 2);
      await page.locator("h1").click();
      await page.keyboard.press("Control+k");
      await page.keyboard.type("nightly");
      await until(async () => (await titles()).join() === "Staging is reset nightly");
    },
  );

  await t.step("a plugin's records get a view of their own, and search finds them", async () => {
    await other.ok(["decision", "add", "--title", "Keep prices in cents", "--rationale", "Floats drift"]);
    desk.write("ledger/0001-cents.md", "# 1. Count in cents\n\nDate: 2020-03-01\n\n## Decision\n\nCents.\n");
    await desk.ok(["decision", "import", "ledger"]);
    await visit("Decisions");
    await shows("Floats drift");
    const dated = page.locator(".row", { hasText: "0001-cents" }).locator("time");
    assertEquals(await dated.innerText(), "Mar 1, 2020");
    await assertFitsWidth(page);
    await visit("Open");
    await page.getByRole("searchbox").fill("drift");
    await showsQuestion("Keep prices in cents");
  });

  await t.step("many tabs share one stream, and all of them stay live", async () => {
    const tabs = [page];
    while (tabs.length < 7) {
      tabs.push(await page.context().newPage());
      await tabs.at(-1).goto(viewer.origin);
    }
    await tabs.pop().close();
    await ask("Everywhere?");
    for (const tab of tabs) await until(async () => (await tab.title()).startsWith("(1) "));
    assertEquals(problems, []);
    assertEquals(requests.filter((request) => !request.includes(` ${viewer.origin}/`)), []);
  });
});

Deno.test("away from home: a phone, a proxy and an always-on clone", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { laptop, server } = await box.team("laptop", "server");
  let upstream = "";
  let notice = "";
  const closing = new AbortController();
  await using proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, search } = new URL(request.url);
    const { method, headers } = request;
    if (pathname === "/topic") return new Response(void (notice = headers.get("click")));
    const body = method === "POST" ? await request.bytes() : undefined;
    return await fetch(upstream + pathname.replace("/idd", "") + search, {
      method,
      headers,
      body,
      signal: closing.signal,
    })
      .catch(() => new Response("Bad gateway", { status: 502 }));
  });
  using _closing = { [Symbol.dispose]: () => closing.abort() };
  const outside = `http://localhost:${proxy.addr.port}`;
  const start = () => serve(server, ["--public-url", `${outside}/idd`], { env: FAST_POLL });
  let viewer = await start();
  upstream = viewer.origin;
  await laptop.ok(["config", "public-url", `${outside}/idd`]);
  await laptop.ok(["config", "notify-url", `${outside}/topic`]);
  const { page, problems } = await openPage(browser, viewer.url, PHONE);
  await page.getByText("Nothing to decide").waitFor();

  // Neither another project on the same host nor a restart signs the phone out.
  await page.goto((await serve(await box.project())).url.replace("127.0.0.1", "localhost"));
  await viewer.stop();
  viewer = await start();
  const title = `カートを統合しますか？${"long".repeat(30)}`;
  const waiter = laptop.start(["ask", "--wait", "--json"], { stdin: draft(title), env: FAST_POLL });
  await page.goto(await until(() => notice, "the notice"));
  await page.getByRole("radio", { name: "On Enter" }).tap();
  await assertFitsWidth(page);
  await assertAccessible(page);
  await page.getByRole("button", { name: "Submit" }).tap();
  assertEquals((await waiter.result).json.answer.choice, "B");
  await page.getByText("Nothing to decide").waitFor();

  await server.ok(["serve", "--rotate-token"]);
  await page.getByText("Not signed in").waitFor();
  assertEquals([(await page.reload()).status(), problems], [401, []]);
});
