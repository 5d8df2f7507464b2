import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { assertAccessible, openPage } from "../support/pages.ts";
import { draft, sandbox } from "../support/sandbox.ts";
import { serve } from "../support/viewer.ts";

Deno.test("agents are shown by name and state, and those of another clone with their age", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { ada, bo } = await box.team("ada", "bo");
  const session = crypto.randomUUID();
  await ada.git("switch", "--quiet", "-c", "fix/login");
  const hook = (event: string) => ada.ok(["agent-hook", event], { stdin: { session_id: session } });
  await hook("prompt");
  await ada.ok(["ask"], { stdin: draft("Save?"), env: { CLAUDE_CODE_SESSION_ID: session } });
  bo.start(["ask", "--wait"], { stdin: draft("Load?"), env: { CODEX_THREAD_ID: crypto.randomUUID() } });

  const viewer = await serve(ada, undefined, { env: { IDD_POLL_SECONDS: "0.2" } });
  const { page, problems } = await openPage(browser, viewer.url);
  const rowShows = (title: string, text: RegExp) =>
    page.locator(".row", { hasText: title }).filter({ hasText: text }).waitFor();
  await rowShows("Save?", /Agent working.*Claude Code on fix\/login/);
  await rowShows("Load?", /Agent waiting, seen .*Codex on main/);

  await page.getByRole("link", { name: /^Agents/ }).click();
  await rowShows("Codex on main", /Waits for 1 answer.*Waiting, seen /);
  await hook("stop");
  await rowShows("Claude Code on fix/login", /Idle/);
  await hook("end");
  await rowShows("Claude Code on fix/login", /Gone, seen /);
  await assertAccessible(page);
  assertEquals(problems, []);
});
