import { assertEquals, assertMatch, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { Forge } from "../../lib/server/team/forge.ts";
import { forgeSettingsOf } from "../../lib/server/team/forge_settings.ts";
import { EVERY, People } from "../../lib/server/team/people.ts";
import { RateLimit } from "../../lib/server/team/rate_limit.ts";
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

  await t.step("a forge that does not answer signs nobody out, but its old word lapses", async () => {
    github.isRateLimited = true;
    const [{ id }] = people.list();
    await people.change(id, (person) => ({ ...person, account: { ...person.account, checkedAt: 1 } }));
    await until(() => server.running.stderr.includes("cannot check the access of ada"));
    const { repositories, problems } = await ada.call("inbox");
    assertEquals([repositories, problems.length], [[], 1]);
    const secrets = [APP.secret, ...Object.values(people.list()[0].account.tokens)];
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

  await t.step("an invitation expires, and too many tries must wait", async () => {
    const { code } = await people.invite("Flo", { [EVERY]: "write" });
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

Deno.test("a git URL counts only if it leads to the forge", () => {
  const namesAt = (forgeUrl, urls) => {
    const forge = new Forge(forgeSettingsOf({ forge: "github", forgeUrl, clientId: "id" }, "secret"));
    return urls.map((url) => forge.nameOf(url));
  };
  const here = ["https://GitHub.com/a/b.git/", "git@github.com:a/b.git", "ssh://git@ssh.github.com:443/a/b"];
  const elsewhere = [
    "https://github.com.test/a/b",
    "https://github.com:8443/a/b",
    "https://github.com/x/a/b",
    "/a/b",
  ];
  assertEquals(namesAt(undefined, [...here, ...elsewhere]), [
    ...here.map(() => "a/b"),
    ...elsewhere.map(() => undefined),
  ]);
  assertEquals(
    namesAt("https://home.test/git", ["https://home.test/git/a/b", "home.test:a/b", "https://home.test/a/b"]),
    ["a/b", "a/b", undefined],
  );
  assertThrows(() => forgeSettingsOf({ forge: "gitea", clientId: "id" }, "secret"), Error, "--forge-url");
  assertThrows(() => forgeSettingsOf({ forge: "github", clientId: "id" }, " "), Error, "IDD_CLIENT_SECRET");
});

Deno.test("tries are counted by address, and by network for IPv6", () => {
  const limit = new RateLimit();
  for (let n = 1; n <= 20; n++) {
    ["192.0.2.1", `2001:db8::${n}:0:0:1`].forEach((address) => limit.count(address));
  }
  const addresses = ["192.0.2.1", "192.0.2.2", "2001:db8:0:0::9", "2001:db8:0:1::9"];
  assertEquals(addresses.map((address) => limit.secondsFor(address) > 0), [true, false, true, false]);
});
