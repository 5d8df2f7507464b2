// A team server behind Caddy, under a path, with sign-in and repositories at Gitea.
import { assertEquals } from "@std/assert";
import { People } from "../../lib/server/team/people.ts";
import { launchBrowser } from "../support/browser.ts";
import { openPage, PHONE } from "../support/pages.ts";
import { FAST_POLL } from "../support/remotes.ts";
import { draft, sandbox } from "../support/sandbox.ts";
import { recheck, serveTeam, TEAM_DATA } from "../support/team.ts";
import { startCaddy } from "./support/caddy.ts";
import { Gitea } from "./support/gitea.ts";
import { freePort } from "./support/servers.ts";

Deno.test("a team server with Gitea and Caddy", async (t) => {
  await using gitea = await Gitea.start();
  await using box = sandbox();
  await using browser = await launchBrowser();
  const owner = await gitea.user("acme");
  const ada = await gitea.user("ada");
  const bo = await gitea.user("bo");
  const cy = await gitea.user("cy");
  const shop = await gitea.repository(owner, "shop");
  const site = await gitea.repository(owner, "site", { isPublic: true });
  await gitea.permit(shop, ada, "write");
  await gitea.permit(shop, bo, "read");
  await gitea.permit(site, bo, "read");
  const agent = await gitea.clone(box, shop, owner);
  await agent.ok(["setup", "--remote", "origin"]);
  const { id } = await agent.json(["ask"], { stdin: draft("Keep carts for a week?") });

  const port = freePort();
  const publicPort = freePort();
  const base = `https://127.0.0.1:${publicPort}/idd`;
  await startCaddy(
    box,
    publicPort,
    `@idd path /idd /idd/*\nhandle @idd {\nuri strip_prefix /idd\nreverse_proxy 127.0.0.1:${port}\n}`,
  );
  const { clientId, clientSecret } = await gitea.application(owner, `${base}/sign-in/callback`);
  await box.git("config", "--global", "credential.helper", gitea.credentialHelper(box, owner));
  for (const { url } of [shop, site]) await box.ok(["team", "add", url]);
  const forge = ["--forge", "gitea", "--forge-url", gitea.url, "--client-id", clientId];
  const env = { IDD_CLIENT_SECRET: clientSecret, IDD_POLL_SECONDS: "1" };
  const server = await serveTeam(box, ["--port", String(port), "--public-url", base, ...forge], { env });
  const people = new People(box.at(TEAM_DATA).path);

  async function signIn({ name, password }, link = base) {
    const { page, problems } = await openPage(browser, link, { ignoreHTTPSErrors: true });
    await page.getByRole("link", { name: "Sign in with Gitea" }).click();
    await page.locator("#user_name").fill(name);
    await page.locator("#password").fill(password);
    await page.keyboard.press("Enter");
    await page.locator("#authorize-app").click();
    await page.waitForURL(`${base}/**`);
    problems.length = 0;
    return { page, problems };
  }
  const writer = await signIn(ada, `${base}?id=${id}`);
  const reader = await signIn(bo);

  await t.step("a collaborator who may push lands on the linked question, and answers by name", async () => {
    const { page, problems } = writer;
    await page.getByText("On Enter").click();
    await page.getByRole("button", { name: "Submit" }).click();
    const { answer, answeredBy } = await agent.json(["show", id, "--wait"], { env: FAST_POLL });
    assertEquals([answer.choice, answeredBy.user, await page.locator("h1").innerText()], [
      "B",
      "ada",
      "acme/shop",
    ]);
    const [cookie] = (await page.context().cookies()).filter(({ name }) => name.startsWith("idd_"));
    assertEquals([cookie.path, cookie.secure, cookie.httpOnly, problems], ["/idd", true, true, []]);
  });

  await t.step("one who may read sees new questions arrive, and cannot answer", async () => {
    const { page } = reader;
    await page.goto(base);
    await page.getByText("Nothing to decide").waitFor();
    await agent.ok(["ask"], { stdin: draft("Gift cards?") });
    await page.locator("main").getByText("Read-only").waitFor();
    const names = await page.getByLabel("Repository").locator("option").allTextContents();
    assertEquals(names, ["All repositories (1)", "acme/shop (1)", "acme/site"]);
  });

  await t.step("that a repository is public admits nobody, and a person's token cannot write", async () => {
    await (await signIn(cy)).page.getByText("cy has no repository here").waitFor();
    const headers = {
      authorization: `Bearer ${people.list()[0].account.tokens.access}`,
      "content-type": "application/json",
    };
    const response = await fetch(`${gitea.url}/api/v1/user/repos`, {
      method: "POST",
      headers,
      body: '{"name":"x"}',
    });
    await response.body.cancel();
    assertEquals(response.status, 403);
  });

  await t.step("losing access signs an open page out, and a stale token is renewed", async () => {
    for (const repository of [shop, site]) await gitea.permit(repository, bo, "none");
    await people.change(people.list().find(({ name }) => name === "ada").id, (person) => (
      { ...person, account: { ...person.account, tokens: { ...person.account.tokens, access: "stale" } } }
    ));
    await recheck(box);
    await reader.page.getByRole("link", { name: "Sign in with Gitea" }).waitFor();
    await writer.page.reload();
    await writer.page.locator(".row", { hasText: "Gift cards?" }).waitFor();
  });

  await t.step("an invitation works on a phone through the proxy", async () => {
    const { page } = await openPage(browser, await server.invite("Dee"), {
      ...PHONE,
      ignoreHTTPSErrors: true,
    });
    await page.getByRole("button", { name: "Continue as Dee" }).tap();
    await page.locator(".row", { hasText: "Gift cards?" }).waitFor();
    assertEquals([page.url(), (await server.stop()).code], [`${base}/`, 0]);
  });
});
