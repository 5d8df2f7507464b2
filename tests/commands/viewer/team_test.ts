import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { HttpRemote } from "../../support/http_remote.ts";
import { FAST_POLL, published, setHook } from "../../support/remotes.ts";
import { draft, sandbox, until } from "../../support/sandbox.ts";
import { accept, serveTeam, TEAM_DATA } from "../../support/team.ts";

Deno.test("team", async (t) => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  const operator = box.folder("operator");
  const { id } = await agent.json(["ask"], { stdin: draft("Ship the secret on Friday?") });
  await operator.ok(["team", "add", "../remote.git", "--name", "acme/shop"]);
  let server = await serveTeam(operator, ["--port", "0"], { env: FAST_POLL });
  const link = await server.invite("Ada Lovelace");
  const ada = await accept(link, server.url);
  const data = box.at(TEAM_DATA);

  await t.step("a colleague's answer wakes the agent, and carries their name", async () => {
    const waiter = agent.start(["show", id, "--wait", "--json"], { env: FAST_POLL });
    assertEquals((await ada.call("inbox")).rows.map(({ id, repo }) => [id, repo]), [[id, "acme/shop"]]);
    assertEquals(await ada.call("reply", { id, choice: "B", note: "A secret reason" }), {
      id,
      accepted: true,
    });
    const { answer, answeredBy } = (await waiter.result).json;
    assertEquals({ choice: answer.choice, user: answeredBy.user, issuer: answeredBy.issuer }, {
      choice: "B",
      user: "Ada Lovelace",
      issuer: "invitation",
    });
  });

  await t.step("an answer that was acknowledged outlives a refusing remote and `kill -9`", async () => {
    const { id } = await agent.json(["ask"], { stdin: draft("Another secret?") });
    await until(async () => (await ada.call("inbox")).open === 1);
    setHook(remote, "pre-receive", "exit 1");
    assertStringIncludes(
      (await ada.call("reply", { id, choice: "A", note: "" })).unpublishedBecause,
      "cannot push to acme/shop: ",
    );
    assertStringIncludes(await operator.ok(["team", "list"]), "cannot push to acme/shop: ");
    const { stderr } = await server.running.kill("SIGKILL");
    assertStringIncludes(stderr, "Ada Lovelace: POST /api/reply 200");
    for (const secret of ["secret", link.split("/").at(-1), ada.key]) {
      assertEquals(stderr.includes(secret), false);
    }
    assertMatch((await operator.idd(["team", "remove", "acme/shop"])).stderr, /not published[^]*--force/);
    remote.remove("hooks/pre-receive");
    server = await serveTeam(operator, ["--port", new URL(server.url).port], { env: FAST_POLL });
    await until(async () => (await published(remote, "answers"))[id], "the answer to be published");
  });

  await t.step(
    "a purge is followed, and a rewritten branch is withheld until a remedy is chosen",
    async () => {
      const inbox = () => ada.call("inbox?view=answered");
      const titles = async () => (await inbox()).rows.map(({ title }) => title);
      await agent.ok(["purge", id, "--yes"]);
      await until(
        async () => (await titles()).join() === "Another secret?",
        "the server to follow the purge",
      );
      assertEquals(await operator.json(["team", "adopt", "ACME/shop"]), { adopted: [], dropped: [] });

      await remote.git("update-ref", "-d", "refs/heads/idd-main");
      assertStringIncludes(await until(async () => (await inbox()).problems[0]), "idd team republish");
      assertEquals(await titles(), []);
      assertStringIncludes(await operator.ok(["team", "list"]), "idd team republish acme/shop");
      assertStringIncludes((await operator.idd(["team", "adopt", "acme/shop"])).stderr, "idd team republish");
      assertEquals((await operator.json(["team", "republish", "acme/shop"])).republished, ["idd-main"]);

      const before = await remote.git("rev-parse", "idd-main");
      await agent.ok(["think", "Regretted"]);
      await until(
        async () => (await ada.call("inbox?view=thoughts")).rows.some(({ title }) => title === "Regretted"),
        "the server to have the thought",
      );
      await remote.git("update-ref", "refs/heads/idd-main", before);
      assertMatch((await operator.idd(["team", "adopt", "acme/shop"])).stderr, /Regretted[^]*--yes/);
      assertEquals((await operator.json(["team", "adopt", "acme/shop", "--yes"])).adopted, ["idd-main"]);
      await agent.ok(["sync", "--adopt-remote", "--yes"]);
      await until(async () => (await inbox()).problems.length === 0);
      assertEquals(await titles(), ["Another secret?"]);
    },
  );

  await t.step(
    "a repository that cannot be added leaves nothing; one that can appears by itself",
    async () => {
      const copies = () => [...Deno.readDirSync(data.at("repositories").path)].length;
      await box.remote("blog.git");
      for (const args of [["./nowhere.git"], ["../remote.git"], ["../blog.git", "--name", "a b"]]) {
        assertEquals([(await operator.idd(["team", "add", ...args])).code > 0, copies()], [true, 1]);
      }
      assertEquals((await operator.json(["team", "add", "../blog.git"])).created, true);
      const names = async () => (await ada.call("inbox")).repositories.map(({ name }) => name);
      assertEquals(await names(), ["acme/shop", "blog"]);
      await operator.ok(["team", "remove", "blog"]);
      assertEquals(await names(), ["acme/shop"]);
      await until(() => copies() === 1, "the copy to be gone");
    },
  );

  await t.step("no file holds a secret, `revoke` ends an open stream, and the stop is clean", async () => {
    const people = data.read("people.json");
    assertEquals([people.includes(ada.key), people.includes(ada.cookie.split("=")[1])], [false, false]);
    for (const path of Deno.build.os === "windows" ? [] : ["", "people.json"]) {
      assertEquals(Deno.statSync(data.at(path).path).mode & 0o077, 0);
    }
    const interrupted = await ada.request("events");
    data.write("people.json", "{");
    await interrupted.text();
    assertStringIncludes((await ada.call("inbox")).error.message, "people.json");
    data.write("people.json", people);
    const stream = await ada.request("events");
    await operator.ok(["team", "revoke", "ada lovelace"]);
    assertStringIncludes(await stream.text(), "ready");
    assertEquals((await ada.call("inbox")).error.code, "signed-out");
    assertEquals(await (await fetch(`${server.url}healthz`)).text(), "ok\n");
    const { code, stderr } = await server.stop();
    assertEquals([code, stderr.trim().split("\n").at(-1)], [0, "idd: stopped"]);
  });
});

Deno.test("a team server whose poll hangs", async (t) => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  const { id } = await agent.json(["ask"], { stdin: draft() });
  await using http = new HttpRemote(remote);
  await box.ok(["team", "add", http.url, "--name", "shop"]);
  const server = await serveTeam(box, ["--port", "0"], { env: { ...FAST_POLL, IDD_GIT_TIMEOUT: "600" } });
  const ada = await server.admit("Ada");
  await until(async () => (await published(remote, "page")).url === server.url, "the address");
  const hangOnce = async () => {
    const before = http.faulted.length;
    http.fault = ({ isPush }) => !isPush && http.faulted.length === before ? "hang" : undefined;
    await until(() => http.faulted.length > before, "a poll");
  };

  await t.step("publishes an answer without waiting for it", async () => {
    await hangOnce();
    assertEquals(await ada.call("reply", { id, choice: "B", note: "" }), { id, accepted: true });
  });

  await t.step("goes on polling, and stops cleanly", async () => {
    await agent.ok(["ask"], { stdin: draft("Later?") });
    await until(async () => (await ada.call("inbox")).open === 1, "the question");
    assertEquals((await server.stop()).code, 0);
  });
});
