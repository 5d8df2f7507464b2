// Waking by push. Polling is set to an hour, so nothing here can pass by polling unless it says so.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { createHmac } from "node:crypto";
import { readEvents } from "../../../lib/sync/event_stream.ts";
import { KEY_PATH } from "../../../lib/storage/remote/team_server.ts";
import { connect } from "../../support/mcp.ts";
import { FAST_POLL, published } from "../../support/remotes.ts";
import { draft, type Folder, sandbox, until } from "../../support/sandbox.ts";
import { serveTeam } from "../../support/team.ts";

const isListening = (clone: Folder) => until(() => clone.has(".git/idd/heartbeats/listener"), "the stream");
const fetchedAt = (clone: Folder) => clone.readJson(".git/idd/remote.json").fetchedAt;

Deno.test("a team server wakes every kind of waiter", async (t) => {
  await using box = sandbox();
  box.env.IDD_POLL_SECONDS = "3600";
  const { remote, ada, bo, old } = await box.team("ada", "bo", "old");
  await box.ok(["team", "add", remote.path, "--name", "acme/shop"]);
  const server = await serveTeam(box);
  const ann = await server.admit("Ann");
  const page = () => published(remote, "page");
  const ask = async (title: string, ...flags: string[]) =>
    (await ada.json(["ask", ...flags], { stdin: draft(title) })).id;
  const submit = async (id: string, note = "") => {
    await until(async () => (await ann.call(`item?id=${id}`)).id, "the question on the server");
    assertEquals((await ann.call("reply", { id, choice: "B", note })).accepted, true);
  };
  const post = async (path: string, headers: Record<string, string>, body: string) => {
    const response = await fetch(server.url + path, { method: "POST", headers, body });
    await response.body?.cancel();
    return response.status;
  };

  await t.step("the page names the server, and `setup` shows it and adopts it", async () => {
    await until(async () => (await page()).url === server.url, "the address");
    const { stderr, json } = await ada.idd(["ask", "--json"], { stdin: draft("Before?") });
    assertEquals([json.link, json.untoldBecause], [undefined, undefined]);
    assertStringIncludes(stderr, "adopt it with `idd setup`");
    assertEquals((await ann.call("inbox")).rows, [], "a clone that has not adopted it announces nothing");
    assertStringIncludes(await ada.ok(["setup"]), `The team server is ${server.url}.`);
    assertEquals((await bo.json(["setup"])).server, { url: server.url, adopted: true });
  });

  await t.step("Submit wakes `show --wait`; meanwhile no command asks the remote", async () => {
    const id = await ask("Shown?");
    const waiter = ada.start(["show", id, "--wait", "--json"]);
    await isListening(ada);
    await until(async () => (await ann.call("inbox")).rows[0]?.blocked, "the waiter's mark");
    await until(async () => {
      const before = fetchedAt(ada);
      for (const args of [["show", id], ["list"]]) await ada.ok(args);
      return fetchedAt(ada) === before;
    }, "commands that fetch nothing");
    await submit(id);
    assertEquals((await waiter.result).json.answer.choice, "B");
    assert(!ada.has(".git/idd/heartbeats/listener"));
  });

  await t.step("another clone's reply wakes plumbing's `wait`, and its thought `inbox --wait`", async () => {
    const id = await ask("Plumbed?");
    const waiter = ada.start(["wait", id, "3600"]);
    await bo.ok(["reply", id, "A"]);
    assertEquals((await waiter.result).json.choice, "A");
    for (const item of await ada.json(["inbox"])) await ada.ok(["done", item.id]);
    const taker = ada.start(["inbox", "--wait"]);
    await isListening(ada);
    await bo.ok(["think", "Keep it small"]);
    assertStringIncludes((await taker.result).stdout, "Keep it small");
  });

  await t.step("the MCP server takes an answer in between calls", async () => {
    const id = await ask("Served?");
    await using _agent = await connect(ada);
    await isListening(ada);
    await submit(id, "Between calls");
    await until(
      () => ada.read(".git/idd/snapshots/remote/idd-main.json").includes("Between calls"),
      "the answer",
    );
  });

  await t.step("an idle agent's hook wakes it", async () => {
    const env = { CLAUDE_CODE_SESSION_ID: "s1" };
    const stdin = { session_id: "s1", cwd: ada.path };
    await ada.ok(["agent-hook", "start"], { stdin, env });
    const { id } = await ada.json(["ask"], { stdin: draft("Idle?"), env });
    await ada.idd(["agent-hook", "stop"], { stdin, env });
    const waker = ada.start(["agent-hook", "wake"], { stdin, env });
    await isListening(ada);
    await submit(id);
    const { stdout, stderr } = await waker.result;
    assertStringIncludes(stdout + stderr, "Idle?");
  });

  await t.step("only a signed webhook tells of a push that nobody announced", async () => {
    const id = await ask("Hooked?");
    const waiter = ada.start(["show", id, "--wait", "--json"]);
    await isListening(ada);
    await until(async () => (await ann.call("inbox")).rows[0]?.blocked, "the waiter's mark");
    await old.ok(["reply", id, "A"]);
    const { url, secret } = await box.json(["team", "webhook"]);
    assertEquals(url, `${server.url}webhook`);
    const after = await remote.git("rev-parse", "idd-main");
    const push = JSON.stringify({
      ref: "refs/heads/idd-main",
      after,
      repository: { full_name: "Acme/Shop" },
    });
    const send = (key: string, body: string) =>
      post("webhook", {
        "x-hub-signature-256": `sha256=${createHmac("sha256", key).update(body).digest("hex")}`,
      }, body);
    assertEquals([await post("webhook", {}, push), await send("other", push)], [401, 401]);
    assertEquals([await send(secret, '{"zen":"ping"}'), await send(secret, "{"), waiter.ended], [
      204,
      204,
      false,
    ]);
    assertEquals(await send(secret, `payload=${encodeURIComponent(push)}`), 204);
    assertEquals((await waiter.result).json.answer.choice, "A");
  });

  await t.step("the webhook of a repository that was renamed on the forge still wakes a waiter", async () => {
    const id = await ask("Renamed?");
    const waiter = ada.start(["show", id, "--wait", "--json"]);
    await isListening(ada);
    await until(async () => (await ann.call("inbox")).rows[0]?.blocked, "the waiter's mark");
    const before = await remote.git("rev-parse", "idd-main");
    await old.ok(["reply", id, "A"]);
    const after = await remote.git("rev-parse", "idd-main");
    const push = JSON.stringify({
      ref: "refs/heads/idd-main",
      before,
      after,
      repository: { full_name: "acme/store" },
    });
    const { secret } = await box.json(["team", "webhook"]);
    const signature = createHmac("sha256", secret).update(push).digest("hex");
    await post("webhook", { "x-hub-signature-256": `sha256=${signature}` }, push);
    assertEquals((await waiter.result).json.answer.choice, "A");
  });

  await t.step(
    "a day-old key is renewed at the next change, and a waiter goes on with the new one",
    async () => {
      const id = await ask("Renewed?");
      const waiter = ada.start(["show", id, "--wait"], { env: FAST_POLL });
      await isListening(ada);
      const keyNow = () => remote.git("rev-parse", `idd-main:${KEY_PATH}`);
      const key = await keyNow();
      const headers = { authorization: `Bearer ${key}` };
      let hasEnded = false;
      (await fetch(`${server.url}events`, { headers })).text().then(() => hasEnded = true);
      const data = box.at("home/.local/share/idd/team");
      const path = `repositories/${
        data.readJson("repositories.json").repositories[0].id
      }.git/idd/settings.json`;
      data.write(`${path}.next`, data.read(path).replace(/(?<="keyAt": )\d+/, "1"));
      Deno.renameSync(data.at(`${path}.next`).path, data.at(path).path);
      await bo.ok(["think", "A change"]);
      await until(() => hasEnded, "the end of the old key's stream");
      assert(await keyNow() !== key);
      assertEquals(await post("announce", headers, "{}"), 401);
      await until(
        () => ada.read(".git/idd/snapshots/remote/idd-main.json").includes(key) === false,
        "the new key",
      );
      await isListening(ada);
      await submit(id);
      assertEquals((await waiter.result).code, 0);
    },
  );

  await t.step("the key opens one repository's events, which hold nothing, and no record", async () => {
    const other = await box.remote("other.git");
    await box.ok(["team", "add", other.path]);
    await until(async () => (await published(other, "page")).url === server.url, "the second address");
    const bearer = async (bare: Folder) => (
      { authorization: `Bearer ${await bare.git("rev-parse", `idd-main:${KEY_PATH}`)}` }
    );
    const ours = await bearer(remote);
    const theirs = await bearer(other);
    for (
      const [path, headers] of [["events", {}], ["events", { authorization: "Bearer 00" }], [
        "api/inbox",
        ours,
      ], ["", ours]]
    ) {
      const response = await fetch(server.url + path, { headers });
      assertEquals([response.status, (await response.text()).includes("Hooked")], [401, false]);
    }
    const move = JSON.stringify({ branch: "idd-main", commit: "ab" });
    assertEquals([await post("announce", {}, move), await post("announce", ours, "[]")], [401, 400]);
    const listen = async (headers) => {
      const { body } = await until(async () => {
        const response = await fetch(`${server.url}events?repo=acme/shop`, { headers });
        return response.ok ? response : response.body.cancel();
      });
      const events = [];
      const read = async () => {
        for await (const event of readEvents(body)) events.push(event);
      };
      // A server that stops may cut the connection.
      return { events, heard: read().catch(() => {}).then(() => events) };
    };
    const streams = [await listen(ours), await listen(theirs)];
    const id = await ask("Heard?");
    await until(async () => (await ann.call(`item?id=${id}`)).id);
    await until(() => streams[0].events.length > 1 && streams[1].events.length > 0, "the events");
    await server.stop();
    const ready = { type: "ready", data: '{"push":true}' };
    assertEquals(await Promise.all(streams.map(({ heard }) => heard)), [
      [ready, { type: "invalidate", data: "{}" }],
      [ready],
    ]);
  });

  await t.step("with the server down, commands work and a waiter polls", async () => {
    const id = await ask("Alone?");
    const waiter = ada.start(["show", id, "--wait"], { env: FAST_POLL });
    assertEquals((await bo.idd(["reply", id, "A"])).stderr, "");
    assertEquals((await waiter.result).code, 0);
  });

  await t.step(
    "a server replaces its own address, another's only on request, and clears it on removal",
    async () => {
      const moved = await serveTeam(box, ["--port", "0", "--public-url", "http://idd.example.test"]);
      await until(async () => (await page()).url === moved.url, "the new address");
      assertEquals((await ada.json(["setup"])).server, { url: "http://idd.example.test/", adopted: false });
      assertEquals((await ada.idd(["ask"], { stdin: draft("Unadoptable?") })).stderr, "");
      const data = ["--data", "second"];
      await box.ok(["team", "add", remote.path, "--name", "shop", ...data]);
      const second = await serveTeam(box, ["--port", "0", ...data]);
      await until(() => second.running.stderr.includes("shop names another server"), "the log");
      await Promise.all([moved.stop(), second.stop()]);
      const third = await serveTeam(box, ["--port", "0", "--take-over", ...data]);
      await until(async () => (await page()).url === third.url, "the third address");
      await box.ok(["team", "remove", "acme/shop"]);
      assertEquals((await page()).url, third.url);
      await box.ok(["team", "remove", "shop", ...data]);
      assertEquals((await page()).url, null);
    },
  );
});
