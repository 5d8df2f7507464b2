import { assertEquals } from "@std/assert";
import { launchBrowser } from "../support/browser.ts";
import { assertAccessible, openPage } from "../support/pages.ts";
import { connect, QUESTION } from "../support/mcp.ts";
import { serveTeam } from "../support/team.ts";
import { published } from "../support/remotes.ts";
import { draft, sandbox, until } from "../support/sandbox.ts";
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
  await rowShows("Load?", /Agent waiting, last heard of .*Codex on main/);

  await page.getByRole("link", { name: /^Agents/ }).click();
  await rowShows("Codex on main", /Waits for 1 answer.*Waiting, last heard of /);
  await hook("stop");
  await rowShows("Claude Code on fix/login", /Idle/);
  await hook("end");
  await rowShows("Claude Code on fix/login", /Gone, last heard of /);
  await assertAccessible(page);
  assertEquals(problems, []);
});

Deno.test("a team server shows that an agent is gone soon after it is killed, with no push", async () => {
  await using box = sandbox();
  await using browser = await launchBrowser();
  const { remote, ada } = await box.team("ada");
  await box.ok(["team", "add", remote.path, "--name", "acme/shop"]);
  const server = await serveTeam(box);
  await until(async () => (await published(remote, "page")).url === server.url, "the server's address");
  await ada.ok(["setup"]);
  const { page, problems } = await openPage(browser, await server.invite("Ann"));
  await page.getByRole("button").click();
  await page.getByRole("link", { name: /^Agents/ }).click();
  const badgeShows = (name: string, text: RegExp) =>
    page.locator(".row", { hasText: name }).locator(".badge", { hasText: text }).waitFor();

  const client = await connect(ada, { name: "claude-code" });
  await client.call("ask", QUESTION);
  await badgeShows("Claude Code on main", /^Working$/);
  await client.client.close();
  await badgeShows("Claude Code on main", /^Gone, last heard of /);

  const env = { CODEX_THREAD_ID: crypto.randomUUID() };
  const waiter = ada.start(["ask", "--wait"], { stdin: draft("Load?"), env });
  await badgeShows("Codex on main", /^Waiting$/);
  await until(() => ada.has(".git/idd/heartbeats/listener"), "the waiter's stream");
  const tipBefore = await remote.git("rev-parse", "idd-main");
  await waiter.kill("SIGKILL");
  await badgeShows("Codex on main", /^Gone, last heard of /);
  assertEquals(await remote.git("rev-parse", "idd-main"), tipBefore);
  assertEquals(problems, []);
});
