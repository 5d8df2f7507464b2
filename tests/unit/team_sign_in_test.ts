import { assertEquals, assertMatch, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { retryDelayMs } from "../../lib/server/team/auth/forge_accounts.ts";
import { ForgeUnavailable, RateLimited } from "../../lib/server/team/auth/forge_errors.ts";
import { nameOnForge } from "../../lib/server/team/auth/forge_remote.ts";
import { forgeSettingsOf } from "../../lib/server/team/auth/forge_settings.ts";
import { People } from "../../lib/server/team/people.ts";
import { networkOf, RateLimit } from "../../lib/server/team/rate_limit.ts";
import { APP, standInGitHub } from "../support/github.ts";
import { sandbox, until } from "../support/sandbox.ts";
import { accept, recheck, serveTeam, signedInBy, TEAM_DATA } from "../support/team.ts";

const HTML = { accept: "text/html" };

async function visit(url, headers = {}, method = "GET") {
  const response = await fetch(url, { headers, method, redirect: "manual" });
  return Object.assign(response, { page: await response.text(), next: response.headers.get("location") });
}

Deno.test("signing in", async (t) => {
  await using box = sandbox();
  const repositories = {
    "acme/shop": { visibility: "private", collaborators: { ada: "write", bo: "read", dee: "read" } },
    "acme/site": { visibility: "public", collaborators: { bo: "read" } },
    "acme/wiki": { visibility: "internal", collaborators: {} },
  };
  await using github = standInGitHub(repositories);
  await box.git("config", "--global", `url.${box.path}/.insteadOf`, `${github.url}/acme/`);
  for (const name of ["shop", "site", "wiki", "other"]) {
    await box.git("init", "--quiet", "--bare", `${name}.git`);
  }
  await Promise.all([
    ...Object.keys(repositories).map((name) => box.ok(["team", "add", `${github.url}/${name}.git`])),
    // Its name is that of a repository on the forge, but its address is not.
    box.ok(["team", "add", "other.git", "--name", "acme/secrets"]),
  ]);
  repositories["acme/secrets"] = { visibility: "private", collaborators: { ada: "write" } };
  const flags = ["--port", "0", "--forge", "github", "--forge-url", github.url, "--client-id", APP.id];
  const server = await serveTeam(box, flags, { env: { IDD_CLIENT_SECRET: APP.secret } });
  const people = new People(box.at(TEAM_DATA).path);

  async function comeBack(login, query = "") {
    const started = await visit(`${server.url}sign-in${query}`);
    const { next } = await visit(`${started.next}&login=${login}`);
    return { callback: next, cookie: started.headers.get("set-cookie").split(";")[0] };
  }
  async function signIn(login, query = "") {
    const { callback, cookie } = await comeBack(login, query);
    return visit(callback, { cookie });
  }
  const rolesOf = async (person) =>
    (await person.call("inbox")).repositories.map(({ name, isReadOnly }) =>
      `${name} ${isReadOnly ? "read" : "write"}`
    );
  const [ada, bo, dee] = await Promise.all(
    ["ada", "bo", "dee"].map(async (login) => signedInBy(await signIn(login), server.url)),
  );

  await t.step("collaborators get their roles, with no scope; being able to read admits nobody", async () => {
    assertEquals([await rolesOf(ada), await rolesOf(bo)], [["acme/shop write"], [
      "acme/shop read",
      "acme/site read",
    ]]);
    assertEquals(new Set(github.scopes), new Set([undefined]));
    const { status, page } = await signIn("cy");
    assertEquals([status, people.list().some(({ name }) => name === "cy")], [403, false]);
    assertStringIncludes(page, "cy has no repository here");
  });

  await t.step("a link to a question leads there after signing in", async () => {
    const { status, page } = await visit(`${server.url}?id=abcd&repo=acme%2Fshop`, HTML);
    assertEquals(status, 401);
    assertStringIncludes(
      page,
      `href="${server.url}sign-in?id=abcd&amp;repo=acme%2Fshop">Sign in with GitHub`,
    );
    assertMatch(
      (await signIn("ada", "?id=abcd&repo=acme%2Fshop")).next,
      /^\/\?id=abcd&repo=acme%2Fshop#key=\w+$/,
    );
  });

  await t.step(
    "a sign-in that was declined, begun elsewhere or finished before starts no session",
    async () => {
      const mine = await comeBack("ada");
      const theirs = await comeBack("bo");
      const statusOf = async (...args) => (await visit(...args)).status;
      assertEquals([
        await statusOf(theirs.callback),
        await statusOf(theirs.callback, { cookie: mine.cookie }),
      ], [400, 400]);
      const again = () => statusOf(mine.callback, { cookie: mine.cookie });
      assertEquals([await again(), await again()], [303, 502]);
      assertStringIncludes((await signIn("")).page, "You declined");
    },
  );

  await t.step(
    "expired tokens are renewed; lost access and a revoked app end sessions and streams",
    async () => {
      const streams = await Promise.all([bo, dee].map((person) => person.request("events")));
      github.expireTokens();
      github.revoke("dee");
      repositories["acme/shop"].collaborators = { ada: "read", dee: "read" };
      repositories["acme/site"].collaborators = {};
      await recheck(box);
      for (const stream of streams) assertStringIncludes(await stream.text(), "ready");
      assertEquals(await rolesOf(ada), ["acme/shop read"]);
      for (const person of [bo, dee]) assertEquals((await person.call("inbox")).error.code, "signed-out");
    },
  );

  await t.step("somebody who lost access is suspended, and their session works when it is back", async () => {
    const listed = await box.json(["team", "list"]);
    assertEquals(Object.fromEntries(listed.people.map(({ name, suspended }) => [name, suspended])), {
      ada: undefined,
      bo: "no-access",
      dee: "grant-ended",
    });
    assertEquals(listed.repositories.filter(({ notOnForge }) => notOnForge).map(({ name }) => name), [
      "acme/secrets",
    ]);
    repositories["acme/site"].collaborators = { bo: "read" };
    await recheck(box);
    assertEquals(await rolesOf(bo), ["acme/site read"]);
    assertEquals(await rolesOf(signedInBy(await signIn("dee"), server.url)), ["acme/shop read"]);
  });

  await t.step("somebody without an SSO session is told to start one", async () => {
    github.withoutSso.add("sam");
    assertStringIncludes((await signIn("sam")).page, "Your organization requires single sign-on");
    await until(() => server.running.stderr.includes("sam was not let in, as their organization"), "the log");
  });

  await t.step("a revoked user cannot sign in until that is undone, nor be invited by accident", async () => {
    await box.ok(["team", "revoke", "Bo"]);
    assertStringIncludes((await signIn("bo")).page, "access was revoked");
    assertStringIncludes(await box.ok(["team", "list"]), "bo  revoked");
    assertEquals((await box.idd(["team", "invite", "bo", "--json"])).json.error.code, "taken");
    await box.ok(["team", "revoke", "bo", "--undo"]);
    assertEquals(await rolesOf(signedInBy(await signIn("bo"), server.url)), ["acme/site read"]);
  });

  await t.step("a rate limit signs nobody out, but unconfirmed access ends after a while", async () => {
    github.rateLimitHeaders = {};
    const { id } = people.list().find(({ name }) => name === "ada");
    await people.change(id, (person) => ({ ...person, account: { ...person.account, checkedAt: 1 } }));
    await until(() => server.running.stderr.includes("cannot check the access of ada"));
    const { repositories, problems } = await ada.call("inbox");
    assertEquals({ repositories, problems: problems.length }, { repositories: [], problems: 1 });
    assertStringIncludes(server.running.stderr, "(rate limit); trying again in 60 seconds");
    const secrets = [APP.secret, ...Object.values(people.withId(id).account.tokens)];
    assertEquals(secrets.filter((secret) => server.running.stderr.includes(secret)), []);
  });

  await t.step("a preview does not use an invitation up, and of two who race one gets in", async () => {
    const link = await server.invite("<Eve>", "--read-only");
    for (const method of ["GET", "HEAD"]) assertEquals((await visit(link, {}, method)).status, 200);
    assertStringIncludes((await visit(link)).page, "Continue as &lt;Eve&gt;");
    const raced = await Promise.all([1, 2].map(() => visit(link, {}, "POST")));
    assertEquals(raced.map(({ status }) => status).sort(), [303, 410]);
    const eve = signedInBy(raced.find(({ status }) => status === 303), server.url);
    assertEquals((await visit(link, { cookie: eve.cookie })).next, "/");
    await eve.call("sign-out", {});
    assertEquals((await eve.request("api/inbox")).status, 401);
  });

  await t.step("a pasted link leads to its invitation on this server, and other text nowhere", async () => {
    const link = await server.invite("Gus");
    const { pathname } = new URL(link);
    const paste = async (text) => {
      const body = new URLSearchParams({ link: text });
      const response = await fetch(`${server.url}join`, { method: "POST", body, redirect: "manual" });
      await response.body?.cancel();
      return response.headers.get("location") ?? response.status;
    };
    for (const text of [` ${link}\n`, `Here: <${link}>.`, `https://old.test${pathname}`, pathname.slice(6)]) {
      assertEquals(await paste(text), pathname, text);
    }
    assertEquals(await paste("https://elsewhere.test/"), 400);
    assertEquals(await paste("x".repeat(10_000)), 413);
  });

  await t.step("an invitation expires, and too many tries must wait", async () => {
    const { code } = await people.invite("Flo");
    const { id } = people.invitedBy(code);
    await people.change(
      id,
      (flo) => ({ ...flo, invitations: [{ ...flo.invitations[0], expiresAt: Date.now() }] }),
    );
    await assertRejects(() => accept(`${server.url}join/${code}`, server.url), Error, "410");
    const limited = await until(async () => {
      const response = await visit(`${server.url}join/${code}`, {}, "POST");
      return response.status === 429 && response;
    });
    assertMatch(limited.headers.get("retry-after"), /^\d+$/);
    assertEquals((await ada.request("api/inbox")).status, 200);
  });
});

Deno.test("a git URL counts only if it leads to the forge", async () => {
  const resolveAlias = (alias) => Promise.resolve({ work: "github.com", lab: "gitlab.test" }[alias]);
  const namesAt = (forgeUrl = "https://github.com", urls) =>
    Promise.all(urls.map((url) => nameOnForge(new URL(forgeUrl), url, resolveAlias)));
  const here = [
    "https://GitHub.com/a/b.git/",
    "git@github.com:a/b.git",
    "ssh://git@ssh.github.com:443/a/b",
    "git@work:a/b",
  ];
  const elsewhere = [
    "https://github.com.test/a/b",
    "https://github.com:8443/a/b",
    "https://github.com/x/a/b",
    "/a/b",
    "git@lab:a/b",
  ];
  assertEquals(await namesAt(undefined, [...here, ...elsewhere]), [
    ...here.map(() => "a/b"),
    ...elsewhere.map(() => undefined),
  ]);
  assertEquals(
    await namesAt("https://home.test/git/", [
      "https://home.test/git/a/b",
      "home.test:a/b",
      "https://home.test/a/b",
    ]),
    ["a/b", "a/b", undefined],
  );
  assertThrows(() => forgeSettingsOf({ forge: "gitea", clientId: "id" }, "secret"), Error, "--forge-url");
  assertThrows(() => forgeSettingsOf({ forge: "github", clientId: "id" }, " "), Error, "IDD_CLIENT_SECRET");
});

Deno.test("a forge is left alone for as long as it asks, and longer with each rate limit", () => {
  const limited = (headers) => new RateLimited("GitHub", new Headers(headers));
  const quota = {
    date: new Date(1e12).toUTCString(),
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": "1000000900",
  };
  assertEquals({
    asked: retryDelayMs(limited({ "retry-after": "3600" }), 1),
    quota: retryDelayMs(limited(quota), 1),
    first: retryDelayMs(limited({}), 1),
    third: retryDelayMs(limited({}), 3),
    outage: retryDelayMs(new ForgeUnavailable("GitHub", 502), 3),
  }, { asked: 3_600_000, quota: 900_000, first: 60_000, third: 240_000, outage: 30_000 });
});

Deno.test("tries are counted by address, and by network for IPv6", () => {
  const limit = new RateLimit(20);
  for (let n = 1; n <= 20; n++) {
    ["192.0.2.1", `2001:db8::${n}:0:0:1`].forEach((address) => limit.count(networkOf(address)));
  }
  const addresses = ["192.0.2.1", "192.0.2.2", "2001:db8:0:0::9", "2001:db8:0:1::9"];
  assertEquals(addresses.map((address) => limit.secondsToWait(networkOf(address)) > 0), [
    true,
    false,
    true,
    false,
  ]);
});
