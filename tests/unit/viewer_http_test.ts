// The viewer's routes, without a socket.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { Refusal } from "../../lib/errors.ts";
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { newQuestion } from "../../lib/model/records/questions.ts";
import { reachOf } from "../../lib/server/http/address.ts";
import { MAX_STREAMS } from "../../lib/server/http/events.ts";
import { Hub } from "../../lib/server/repositories/hub.ts";
import { keyFor, newTicket } from "../../lib/server/auth/keys.ts";
import { assembleServer } from "../../lib/server/server.ts";
import { Site } from "../../lib/server/http/site.ts";
import { TokenGate } from "../../lib/server/auth/token_gate.ts";
import { Project } from "../../lib/project/project.ts";
import { View } from "../../lib/storage/view.ts";
import { readEvents } from "../../lib/sync/event_stream.ts";
import { BRANCH_HASH, draft } from "../support/sandbox.ts";

const TOKEN = "first-token";
const BEARER = { authorization: `Bearer ${TOKEN}` };
const JSON_TYPE = { "content-type": "application/json" };
const question = newQuestion(BRANCH_HASH, draft("Secret plans?"), new Date());
const REPLY = JSON.stringify({ id: question.id, choice: "A", note: "" });

/** The store holds one question. `record` stands for whatever writing to it may meet. */
function viewer({ publicUrl = undefined, hostnames = [], record = () => {} } = {}) {
  const state = { token: TOKEN, version: 0, ran: [], reported: [] };
  const records = { ...NO_RECORDS, page: { title: "Secret project" }, questions: [question] };
  const store = {
    scratch: "/nowhere",
    version: () => String(state.version),
    read: () => Promise.resolve(new View(records)),
    readPublished: () => store.read(),
    others: () => [],
    reopen: () => store,
    remote() {},
    publish() {},
    record: (operations) => (state.ran.push(...operations), record()),
  };
  const origin = {
    key: "shop",
    hostedUrl: "https://git.test/acme/shop.git",
    open: () => Promise.resolve(new Project(store, undefined)),
    contributions: () => ({ describers: new Map(), listings: [] }),
  };
  const report = (bug) => state.reported.push(bug);
  const stop = new AbortController();
  const hub = new Hub({ version: () => "", list: () => new Map([["", [origin]]]) }, report, {
    isSingle: true,
  });
  const site = new Site(() => hostnames, publicUrl && new URL(publicUrl));
  const gate = new TokenGate("one", site, () => state.token);
  const { handler, serve } = assembleServer({ site, gate, hub, report }, {
    signal: stop.signal,
    now: () => new Date(),
  });
  const serving = serve();
  const send = (path, headers = {}, body = undefined) =>
    handler(
      new Request(new URL(path, "http://127.0.0.1:21000"), { headers, body, method: body ? "POST" : "GET" }),
    );
  const status = async (...args) => (await send(...args)).status;
  const clone = async () => (await hub.repositories())[0].clones[0];
  return Object.assign(state, { send, status, clone, [Symbol.asyncDispose]: () => (stop.abort(), serving) });
}

const cookieOf = (response) => ({ cookie: response.headers.get("set-cookie").split(";")[0] });

Deno.test("without the token every route gives 401 and no content, and nothing runs", async () => {
  await using app = viewer();
  const { send, ran } = app;
  const wrong = [{}, { accept: "text/html" }, { authorization: "Bearer x" }, { cookie: "idd_one=" }, {
    "x-idd-key": "",
  }];
  const paths = [
    "/",
    "/?token=",
    "/?token=x",
    "/events",
    "/api/inbox",
    `/api/item?id=${question.id}`,
    "/else",
  ];
  for (const headers of wrong) {
    const posted = await send("/api/reply", { ...headers, ...JSON_TYPE }, REPLY);
    for (const response of [posted, ...await Promise.all(paths.map((path) => send(path, headers)))]) {
      const text = await response.text();
      assertEquals([response.status, /Secret/.test(text), response.headers.has("set-cookie")], [
        401,
        false,
        false,
      ]);
      assertStringIncludes(text, "idd serve");
    }
  }
  assertEquals(ran, []);
});

Deno.test("a foreign Host or Origin gives 403, token or not", async () => {
  await using app = viewer({ hostnames: ["192.0.2.7"] });
  const { status, ran } = app;
  for (const host of ["evil.test", "127.0.0.1.evil.test", "evil.test@127.0.0.1", "192.0.2.8:21000"]) {
    assertEquals([await status("/", { ...BEARER, host }), await status("/", { host })], [403, 403], host);
  }
  for (const origin of ["http://evil.test", "null", "http://127.0.0.1:3000"]) {
    assertEquals(await status("/api/reply", { ...BEARER, ...JSON_TYPE, origin }, REPLY), 403, origin);
  }
  assertEquals(ran, []);
  for (const host of ["localhost:9", "[::1]:21000", "192.0.2.7:21000"]) {
    assertEquals(await status("/api/inbox", { ...BEARER, host, origin: `http://${host}` }), 200, host);
  }
});

Deno.test("over plain HTTP the cookie, which other ports see too, opens no record", async () => {
  await using app = viewer();
  const { send, status } = app;
  const signedIn = await send(`/?token=${TOKEN}`);
  const cookie = cookieOf(signedIn);
  assertMatch(
    signedIn.headers.get("set-cookie"),
    /^idd_one=\w{64}; Max-Age=\d{8}; Path=\/; HttpOnly; SameSite=Lax$/,
  );
  const key = /"key":"(\w+)"/.exec(await signedIn.text())[1];
  const shell = await (await send("/", cookie)).text();
  assertEquals([shell.includes("<script>"), shell.includes(key), shell.includes("Secret")], [
    true,
    false,
    false,
  ]);
  assertEquals(await status("/api/inbox", cookie), 401);
  assertEquals(await status("/api/inbox", { "x-idd-key": key }), 200);
});

Deno.test("behind an HTTPS proxy the cookie is Secure and enough, whether or not the path is stripped", async () => {
  await using app = viewer({ publicUrl: "https://home.test/idd/" });
  const { send, status } = app;
  const proxied = { host: "home.test", origin: "https://home.test" };
  const signedIn = await send(`/idd/?token=${TOKEN}`, proxied);
  assertMatch(signedIn.headers.get("set-cookie"), /; Path=\/idd; .*Secure/);
  for (const path of ["/idd", "/idd/", "/"]) {
    assertEquals(await status(path, { ...proxied, ...cookieOf(signedIn) }), 200);
  }
  for (const path of ["/idd/api/inbox", "/api/inbox"]) {
    assertEquals(await status(path, { ...proxied, ...cookieOf(signedIn), authorization: "Basic eDp5" }), 200);
  }
  assertEquals(await status("/", { ...BEARER, host: "home.test", origin: "http://home.test" }), 403);
});

Deno.test("a ticket signs in once, and not after its time", async () => {
  await using app = viewer();
  const { status } = app;
  const link = `/?token=${newTicket(TOKEN)}`;
  assertEquals([await status(link), await status(link)], [200, 401]);
  assertEquals(await status(`/?token=1000.${keyFor(TOKEN, "ticket 1000")}`), 401);
  assertEquals(await status(`/?token=${newTicket("another")}`), 401);
});

Deno.test("the page has a strict policy, and is under 60 kB as sent", async () => {
  await using app = viewer();
  const response = await app.send("/", { ...BEARER, "accept-encoding": "gzip" });
  assertMatch(
    response.headers.get("content-security-policy"),
    /^default-src 'none'; script-src( 'sha256-[^']+'){6}; style-src 'sha256-[^']+';.* frame-ancestors 'none'$/,
  );
  assertEquals(response.headers.get("content-encoding"), "gzip");
  const { byteLength } = await response.arrayBuffer();
  assert(byteLength < 60_000, `It is ${byteLength} bytes.`);
});

Deno.test("bad requests are refused by cause, and run nothing", async () => {
  await using app = viewer();
  const { send, ran } = app;
  const cases = [
    [JSON_TYPE, JSON.stringify({ note: "x".repeat(2 ** 20) }), 413, "1 MiB"],
    [{ "content-type": "text/plain" }, REPLY, 415, "not JSON"],
    [JSON_TYPE, "{", 400, "JSON"],
    [JSON_TYPE, Uint8Array.of(0x22, 0xc9, 0xe8, 0x22), 400, "UTF-8"],
    [JSON_TYPE, JSON.stringify({ id: question.id, choice: 1, note: "" }), 400, "choice"],
  ];
  for (const [type, body, status, cause] of cases) {
    const response = await send("/api/reply", { ...BEARER, ...type }, body);
    assertEquals(response.status, status);
    assertStringIncludes((await response.json()).error.message, cause);
  }
  assertEquals(ran, []);
  await send("/api/reply", { ...BEARER, ...JSON_TYPE }, `\ufeff${REPLY}\r\n`);
  assertEquals(ran.length, 1);
});

Deno.test("the service's refusal is passed on, and a bug's details stay on the terminal", async () => {
  const replyMeeting = async (error) => {
    await using app = viewer({ record: () => Promise.reject(error) });
    const { send, reported } = app;
    const response = await send("/api/reply", { ...BEARER, ...JSON_TYPE }, REPLY);
    return [response.status, (await response.json()).error.message, reported.length];
  };
  assertEquals(await replyMeeting(new Refusal("X needs a note")), [400, "X needs a note", 0]);
  assertEquals(await replyMeeting(new TypeError("inner")), [500, "The server met a bug", 1]);
});

Deno.test("the stream promises push only while it is true, and ends when the token is rotated", async () => {
  await using app = viewer();
  const open = async (query) => readEvents((await app.send(`/events${query}`, BEARER)).body);
  const next = async (events) => Object.values((await events.next()).value ?? {}).join(" ");
  await app.status("/api/inbox", BEARER);
  const events = await open("?repo=Acme%2Fshop&branch=main");
  assertEquals(await next(events), 'ready {"push":true}');
  assertEquals(await next(await open("?repo=acme%2Fother")), 'ready {"push":false}');
  await (await app.clone()).notePublication("offline");
  assertEquals([await next(events), await next(events)], ['ready {"push":false}', "invalidate {}"]);
  app.token = "second-token";
  app.version++;
  await (await app.clone()).reload();
  assertEquals([await next(events), await app.status("/api/inbox", BEARER)], ["", 401]);
});

Deno.test("streams are limited, and a closed one makes room", async () => {
  await using app = viewer();
  const [first] = await Promise.all(Array.from({ length: MAX_STREAMS }, () => app.send("/events", BEARER)));
  assertEquals(await app.status("/events", BEARER), 503);
  await first.body.cancel();
  assertEquals(await app.status("/events", BEARER), 200);
});

Deno.test("--host names what other devices use", () => {
  const names = (given) => [reachOf(given).hostname, reachOf(given).local, ...reachOf(given).others()];
  assertEquals(names(undefined), ["127.0.0.1", "127.0.0.1"]);
  assertEquals(names("[::1]"), ["::1", "[::1]"]);
  assertEquals(names("Desk.test"), ["Desk.test", "desk.test", "desk.test"]);
  const outward = Deno.networkInterfaces().filter(({ family, address }) =>
    family === "IPv4" && !/^(127|169\.254)\./.test(address)
  );
  assertEquals(
    names("0.0.0.0").sort(),
    ["0.0.0.0", "127.0.0.1", ...outward.map(({ address }) => address)].sort(),
  );
});
