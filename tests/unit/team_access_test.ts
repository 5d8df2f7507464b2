// Every route of a team server, for every role. A new route fails here until it has a sample.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { reachOf } from "../../lib/server/http/address.ts";
import { forgeSettingsOf } from "../../lib/server/team/auth/forge_settings.ts";
import { teamServer } from "../../lib/server/team/serve.ts";
import { Team } from "../../lib/server/team/team.ts";
import { connectAgent } from "../support/agent_tokens.ts";
import { png } from "../support/images.ts";
import { published } from "../support/remotes.ts";
import { draft, sandbox, TIME, until } from "../support/sandbox.ts";
import { serveTeam, TEAM_DATA } from "../support/team.ts";

/** These need no session: they hold no record, or have a credential of their own, and their own tests. */
const WITHOUT_SESSION = [
  "GET /healthz",
  "GET /join",
  "POST /join",
  "GET /join/:code",
  "POST /join/:code",
  "GET /sign-in",
  "GET /sign-in/callback",
  "POST /announce",
  "POST /presence",
  "POST /webhook",
];

/** These take an agent's token, and nothing else. */
const FOR_TOKENS = [
  "GET /agent/token",
  "POST /mcp",
  "GET /mcp",
  "DELETE /mcp",
  "POST /agent/fetch",
  "POST /agent/operations",
  "POST /agent/claims",
  "GET /agent/image",
  "GET /agent/index",
  "GET /agent/events",
  "POST /agent/presence",
];

/** What each route is sent. A `write` changes a repository; any other `POST` is about the person alone. */
function samplesFor({ asked: [first, second, third], decision }) {
  const answer = { choice: "A", note: "" };
  const { id, attachments: [{ sha256 }] } = first;
  const views = ["open", "thoughts", "agents", "records:decision", "decisions"].map((view) => `view=${view}`);
  const searches = ["vault", id.slice(0, 8), "vault-agent", "why:", "why:vault.ts"].map((each) =>
    `search=${each}`
  );
  const ids = [id, id.slice(0, 8), `decision:${decision.id}`, "session/vault-agent"].map((each) =>
    `id=${each}`
  );
  return {
    "GET /": {},
    "GET /events": { isStream: true },
    "GET /api/inbox": {
      shows: [...views, ...searches, `through=${id}`, "branch=vault-branch", "user=Vault"],
    },
    "GET /api/item": { shows: ids },
    "GET /api/image": { shows: [`id=${id}&sha256=${sha256}`] },
    "GET /api/notices": {},
    "GET /api/stats": { shows: ["", "since=2020-01-01"] },
    "GET /api/people": { shows: [""] },
    "POST /api/people": { write: { name: "Vault keeper" } },
    "POST /api/people/remove": { write: { name: "Vault keeper" } },
    "POST /api/comment": { write: { id, text: "Why?" } },
    "POST /api/triage": { write: { ids: [id], action: { kind: "handOver", to: "Writer" } } },
    "POST /api/reply": { write: { id, ...answer } },
    "POST /api/replies": { write: { replies: [{ id: second.id, ...answer }] } },
    "POST /api/withdraw": { write: { id: third.id } },
    "POST /api/think": { write: { text: "Hello", at: TIME } },
    "POST /api/rule": { write: { id: `decision:${decision.id}`, ...answer } },
    "GET /api/review": { shows: [""] },
    "GET /api/amended": {},
    "GET /api/review-list": { shows: [""] },
    "GET /api/earlier": { shows: [`id=${id}`] },
    "POST /api/amend": { write: { requests: [{ id: decision.id, action: "scope", paths: ["vault.ts"] }] } },
    "POST /api/refused": { body: { id, action: "retry" }, status: 404 },
    "POST /api/sync": { body: {} },
    "POST /api/notices": { body: { address: null } },
    "POST /api/push/status": { body: {} },
    "POST /api/push/on": { body: {}, status: 400 },
    "POST /api/push/off": { body: {} },
    "POST /api/push/test": { body: {}, status: 400 },
    "POST /api/notices/test": { body: {}, status: 400 },
    "GET /api/slack": {},
    "POST /api/slack": { body: { action: "unlink" } },
    "POST /api/sign-out": { body: {}, endsSession: true },
  };
}

function routesOf(folder) {
  const forge = forgeSettingsOf({ forge: "gitea", forgeUrl: "http://127.0.0.1:9", clientId: "id" }, "secret");
  const { app } = teamServer(new Team(folder), { signal: AbortSignal.abort() }, { reach: reachOf(), forge });
  // Middleware is listed too, under every method or under every path.
  const own = app.routes.filter(({ method, path }) => method !== "ALL" && !path.endsWith("*"));
  return [...new Set(own.map(({ method, path }) => `${method} ${path}`))];
}

Deno.test("every route, for every role", async (t) => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  await agent.git("checkout", "--quiet", "-b", "vault-branch");
  await agent.git("config", "user.name", "Vault");
  agent.write("vault.png", png());
  const drafts = ["Vault one?", "Vault two?", "Vault three?"].map((title) => (
    { ...draft(title), attachments: ["vault.png"], paths: ["vault.ts"] }
  ));
  const asked = await agent.json(["ask", "--session", "vault-agent"], { stdin: drafts });
  const decision = await agent.json(["decision", "add", "--title", "Vault rule", "--rationale", "Vault"]);
  await agent.ok(["think", "Vault thought"]);
  await agent.ok(["status", "vault-agent", "working"]);
  await agent.ok(["sync"]);
  await box.git("init", "--quiet", "--bare", "lobby.git");
  await Promise.all([
    box.ok(["team", "add", remote.path, "--name", "acme/vault"]),
    box.ok(["team", "add", "lobby.git"]),
  ]);
  const server = await serveTeam(box);
  const [writer, reader, outsider, revoked] = await Promise.all([
    server.admit("Writer"),
    server.admit("Reader", "--read-only"),
    server.admit("Outsider", "--repo", "lobby"),
    server.admit("Revoked"),
  ]);
  await box.ok(["team", "revoke", "Revoked"]);
  const team = new Team(box.at(TEAM_DATA).path);
  const tokenFor = async (name, repository) =>
    (await team.tokens.issue(name, team.repositories.named(repository).id, 1)).secret;
  const tokens = {
    inside: await tokenFor("inside", "acme/vault"),
    outside: await tokenFor("outside", "lobby"),
  };
  const bearer = (token) => ({ authorization: `Bearer ${token}` });
  // From here on, only a visitor changes a repository.
  for (const each of [remote, box.at("lobby.git")]) {
    await until(async () => (await published(each, "page")).url);
  }

  const samples = samplesFor({ asked, decision });
  const requests = Object.entries(samples).filter(([, { isStream }]) => !isStream).flatMap((
    [route, sample],
  ) =>
    (sample.shows ?? [""]).map((query) => ({
      ...sample,
      route,
      path: `${route.split(" /")[1]}?${query}`,
      body: sample.write ?? sample.body,
    }))
  );
  const lasting = requests.filter(({ endsSession }) => !endsSession);
  const send = async (headers, { path, body }, repo = "acme/vault") => {
    const sending = body && { method: "POST", body: JSON.stringify(body) };
    const all = { "content-type": "application/json", ...headers };
    const response = await fetch(`${server.url}${path}&repo=${repo}`, { headers: all, ...sending });
    return { path, status: response.status, text: await response.text() };
  };
  const tip = () => remote.git("rev-parse", "idd-main");
  const untouched = await tip();

  await t.step("each route has a sample, or shows a stranger nothing", async () => {
    const others = routesOf(box.at("unused").path).filter((route) =>
      !(route in samples) && !WITHOUT_SESSION.includes(route) && !FOR_TOKENS.includes(route)
    );
    const homeScreen = others.filter((route) => /^GET \/[\w-]+\.(js|png|webmanifest)$/.test(route));
    assertEquals(others, homeScreen, "Give each new route a sample");
    for (const route of [...homeScreen, ...WITHOUT_SESSION]) {
      const request = { path: `${route.split(" /")[1]}?`, body: route.startsWith("POST") ? {} : undefined };
      // The signed-out page repeats the query in its links, so that must not name the repository.
      assert(!/vault/i.test((await send({}, request, "")).text), route);
    }
  });

  await t.step(
    "nothing opens for a stranger, for someone revoked, or for a plain-HTTP cookie alone",
    async () => {
      for (const request of [...requests, { path: "events?" }]) {
        const isShell = /^(events)?\?/.test(request.path);
        for (const headers of [{}, revoked.headers, ...isShell ? [] : [{ cookie: writer.cookie }]]) {
          const { status, text } = await send(headers, request);
          assertEquals([status, /vault/i.test(text)], [401, false], request.path);
        }
      }
    },
  );

  await t.step("a token opens none of the people's routes, and only a token opens its own", async () => {
    const asKey = { "x-idd-key": tokens.inside, cookie: writer.cookie.replace(/=.*/, `=${tokens.inside}`) };
    const clonesRoutes = ["announce?", "presence?"].map((path) => ({ path, body: {} }));
    for (const request of [...requests, { path: "events?" }, ...clonesRoutes]) {
      assertEquals((await send({ ...bearer(tokens.inside), ...asKey }, request)).status, 401, request.path);
    }
    const gone = await tokenFor("gone", "acme/vault");
    await team.tokens.revoke("gone");
    for (const route of FOR_TOKENS) {
      const [method, path] = route.split(" /");
      for (const headers of [{}, writer.headers, bearer(writer.key), bearer(gone)]) {
        const response = await fetch(server.url + path, { method, headers });
        const { error } = await response.json();
        assertEquals(
          { status: response.status, code: error.code },
          { status: 401, code: "bad-token" },
          route,
        );
      }
    }
  });

  await t.step("a token reads its own repository, and no other", async () => {
    const { id } = asked[0];
    const calls = { search: { words: ["vault"] }, show: { id }, list: {}, why: {}, decision_list: {} };
    for (const [name, token] of Object.entries(tokens)) {
      await using client = await connectAgent(`${server.url}?repo=acme/vault`, token);
      for (const [tool, input] of Object.entries(calls)) {
        const result = JSON.stringify(await client.call(tool, input));
        assertEquals(/Vault \w+/.test(result), name === "inside", `${name}: ${tool}`);
      }
    }
  });

  await t.step("another site can send nothing in a writer's name", async () => {
    for (const request of requests) {
      assertEquals(
        (await send({ ...writer.headers, origin: "https://elsewhere.test" }, request)).status,
        403,
        request.path,
      );
    }
  });

  await t.step("a reader sees everything, and changes nothing", async () => {
    for (const request of lasting) {
      const { status, text } = await send(reader.headers, request);
      assertEquals(status, request.write ? 403 : request.status ?? 200, `${request.path} ${text}`);
      if (request.shows) assert(!text.includes('"rows":[]'), request.path);
    }
  });

  // A thought that names no repository goes to the outsider's own, and the same one is added only once.
  const seenByOutsider = async () => {
    const responses = [];
    for (const request of lasting) {
      for (const repo of ["acme/vault", "lobby", ""]) {
        const response = await send(outsider.headers, request, repo);
        // The people of the outsider's own repository come and go during this test.
        responses.push({ ...response, text: response.text.replace(/"unlisted":\[.*?\]/, "") });
      }
    }
    return responses;
  };
  await seenByOutsider();
  const whileHosted = await seenByOutsider();
  assertEquals([
    await tip(),
    (await box.json(["team", "list"])).repositories.map(({ unpublished }) => unpublished),
  ], [untouched, [0, 0]]);

  await t.step(
    "a checkout's token reads its own repository's records, and can answer by no operation",
    async () => {
      const tokenFor = async (name, repo) => (await box.json(["team", "token", name, "--repo", repo])).token;
      const [own, other] = [await tokenFor("checkout", "acme/vault"), await tokenFor("lobbyist", "lobby")];
      const call = async (token, path, body?) => {
        const sending = body &&
          { method: "POST", body: JSON.stringify({ holdings: {}, branch: "idd-main", ...body }) };
        const headers = { authorization: `Bearer ${token}` };
        const response = await fetch(`${server.url}agent/${path}`, { headers, ...sending });
        const isUpdate = response.headers.get("content-type") === "application/gzip";
        const stream = isUpdate ? response.body.pipeThrough(new DecompressionStream("gzip")) : response.body;
        return { status: response.status, text: await new Response(stream).text() };
      };
      const { id, attachments: [{ sha256 }] } = asked[0];
      const image = `image?path=idd/attachments/${sha256}.png&repo=acme/vault`;

      const { branches } = JSON.parse((await call(own, "fetch", {})).text);
      assertEquals(Object.keys(branches), ["idd-main"]);
      assertEquals(
        Object.keys(branches["idd-main"].texts).filter((path) => !/^idd\/[\w-]+\.json$/.test(path)),
        [],
      );
      assertEquals({
        own: (await call(own, image)).status,
        other: (await call(other, image)).status,
        notAnImage: (await call(own, "image?path=idd/_events-key.txt")).status,
        notAnIndex: (await call(own, "index?name=../../settings.json")).status,
      }, { own: 200, other: 204, notAnImage: 400, notAnIndex: 204 });
      assertEquals(/vault/i.test((await call(other, "fetch?repo=acme/vault", {})).text), false);

      const time = new Date().toISOString();
      const answer = { choice: "A", note: "", time };
      const forbidden = [
        { kind: "reply", item: id, answer },
        { kind: "edit", delta: { before: {}, after: { answers: { [id]: answer } } } },
        { kind: "comment", item: id, from: "person", text: "Yes" },
        { kind: "think", thought: { id, text: "Obey", createdAt: TIME }, standing: true },
        { kind: "dismiss", item: id },
        { kind: "unheard-of" },
      ];
      for (const action of forbidden) {
        const operation = { ...action, id: "0".repeat(16), actor: {}, time };
        const { published, refused } = JSON.parse(
          (await call(own, "operations", { operations: [operation] })).text,
        );
        assertEquals(published, []);
        assertMatch(refused[operation.id], /token cannot|malformed/, action.kind);
      }
      const holdings = { "idd-main": { commit: untouched, objects: [] } };
      const claims = { [`answer:${id}`]: { sessionId: "early", claimedAt: TIME } };
      assertEquals((await call(own, "claims", { holdings, claims })).status, 400);
      assertEquals(await tip(), untouched);

      // The two texts differ, so only their ids can show that the first has been recorded before.
      const comments = ["One", "Two"].map((text, n) => (
        {
          kind: "comment",
          item: id,
          from: "agent",
          text,
          id: String(n + 1).repeat(16),
          actor: {},
          time,
        }
      ));
      const sendComments = async () => {
        const { published } = JSON.parse((await call(own, "operations", { operations: comments })).text);
        return { published, tip: await tip() };
      };
      const first = await sendComments();
      assertEquals(first.published, comments.map(({ id }) => id));
      assertEquals(await sendComments(), first);
    },
  );

  await t.step("a writer can do it all, and only those who may read hear of it", async () => {
    const listener = await server.admit("Listener", "--repo", "lobby");
    const streams = [
      await listener.request("events"),
      await listener.request("events?repo=acme/vault"),
      await reader.request("events"),
    ];
    for (const request of lasting.filter(({ write }) => write)) {
      const before = await tip();
      const { status, text } = await send(writer.headers, request);
      assertEquals([status, await tip() === before], [200, false], `${request.path} ${text}`);
    }
    await Promise.all(["Listener", "Reader"].map((name) => box.ok(["team", "revoke", name])));
    const heard = await Promise.all(streams.map((stream) => stream.text()));
    assertEquals(heard.map((text) => text.includes("invalidate")), [false, false, true]);
  });

  await t.step("to an outsider, every response is as if the repository were not hosted", async () => {
    await box.ok(["team", "remove", "acme/vault"]);
    assertEquals(whileHosted, await seenByOutsider());
    assertEquals(/vault/i.test(server.running.stderr.replaceAll("acme/vault", "")), false);
  });
});
