import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import {
  answerDocument,
  draft,
  type Folder,
  type Running,
  sandbox,
  TIME,
  until,
} from "../../support/sandbox.ts";
import { answer, archived, clones, Q1, Q2, Q3, refused, UNKNOWN, writeFiles } from "./fixtures.ts";

const ANSWERS = { [Q1.id]: answer("B", "保存 😀") };
const PRINTED = `${JSON.stringify({ id: Q1.id, ...ANSWERS[Q1.id] })}\n`;
const READY = 'event: ready\ndata: {"push": true}\n\n';
const INVALIDATE = "event: invalidate\ndata:\n\n";
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** A viewer on loopback, whose latest event stream the test writes to. */
function viewer(respond?: () => Response) {
  const requests: { url: string; authorization: string | null }[] = [];
  const streams = new Set<ReadableStreamDefaultController<Uint8Array>>();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url, headers }) => {
    requests.push({ url, authorization: headers.get("authorization") });
    let own: ReadableStreamDefaultController<Uint8Array>;
    return respond?.() ?? new Response(
      new ReadableStream({
        start: (stream) => void streams.add(own = stream),
        cancel: () => void streams.delete(own),
      }),
      { headers: { "content-type": "text/event-stream" } },
    );
  });
  const origin = `http://127.0.0.1:${server.addr.port}`;
  const disconnect = () => streams.forEach((stream) => streams.delete(stream) && stream.close());
  return {
    origin,
    requests,
    disconnect,
    async send(text: string) {
      await until(() => streams.size > 0, "the subscription");
      streams.forEach((stream) => stream.enqueue(new TextEncoder().encode(text)));
    },
    async [Symbol.asyncDispose]() {
      respond = () => new Response(null, { status: 503 });
      disconnect();
      await server.shutdown();
    },
  };
}

/** Starts `wait`, with git's trace as the record of its fetches. */
function startWait(here: Folder, interval: string[], env: Record<string, string> = {}) {
  const trace = `trace-${crypto.randomUUID()}`;
  const box = here.sandbox;
  box.write(trace, "");
  const waiter = here.start(["wait", Q1.id, ...interval], {
    env: { ...env, GIT_TRACE2: box.at(trace).path },
  });
  const fetches = () => box.read(trace).split("cmd_name fetch").length - 1;
  return { waiter, fetches };
}

async function assertWakes(waiter: Running) {
  await until(() => waiter.ended, "wait to end");
  assertEquals({ ...await waiter.result }, { code: 0, stdout: PRINTED, stderr: "" });
}

Deno.test("[wait.answer] [wait.handled] [all.no-commit] an answer that is already there", async () => {
  await using box = sandbox();
  const { here, remote, publish } = await clones(box);
  const compact = JSON.stringify(ANSWERS);
  await publish({ answers: compact });
  const tip = await remote.git("rev-parse", "HEAD");
  await assertWakes(here.start(["wait", Q1.id]));
  assertEquals([here.read("idd/answers.json"), here.readJson("idd/pending.json")], [compact, ANSWERS]);
  assertEquals([await here.git("rev-parse", "HEAD"), await remote.git("rev-parse", "HEAD")], [tip, tip]);

  await here.ok(["clear-pending", Q1.id, TIME]);
  await here.commitAll("Handled");
  await assertWakes(here.start(["wait", Q1.id]));
  assertEquals(here.readJson("idd/pending.json"), {});
});

Deno.test("[wait.handled] [wait.remote] an answer that another clone cleared, on the branch's own remote", async () => {
  await using box = sandbox();
  const { here, publish } = await clones(box);
  await here.git("remote", "rename", "origin", "team");
  await publish({ answers: ANSWERS, pending: ANSWERS });
  await publish({ pending: {} });
  await assertWakes(here.start(["wait", Q1.id]));
  assertEquals([here.readJson("idd/pending.json"), await here.git("status", "--porcelain")], [{}, ""]);
});

Deno.test("[wait.answer] with no remote, the worktree is watched", async () => {
  await using box = sandbox();
  const repository = await box.repository();
  await repository.ok(["setup", "--local"]);
  const { id } = await repository.json(["ask"], { stdin: draft() });
  const waiter = repository.start(["wait", id]);
  await repository.ok(["reply", id, "B"]);
  assertEquals((await waiter.result).json.choice, "B");
});

Deno.test("[wait.polls] [wait.idle] [wait.fails] with no stream it polls, lets others write, and fails with the fetch", async () => {
  await using box = sandbox();
  const { here, remote, publish } = await clones(box);
  const { waiter, fetches } = startWait(here, ["1"]);
  await until(() => fetches() >= 1, "the first look");
  await here.ok(["status", "s", "blocked"]);
  here.remove("idd/status.json");
  await publish({ answers: ANSWERS });
  await assertWakes(waiter);

  here.remove("idd/pending.json");
  await publish({ answers: {} });
  const second = startWait(here, ["1"]);
  await until(() => second.fetches() >= 2, "a poll");
  await remote.git("update-ref", "-d", "refs/heads/idd-main");
  const { code, stdout, stderr } = await second.waiter.result;
  assertEquals([code, stdout], [1, ""]);
  assertStringIncludes(stderr, "cannot fetch from origin");
});

Deno.test("[wait.replaced] it says that the question was replaced, and still takes its answer", async () => {
  await using box = sandbox();
  const { here, publish } = await clones(box);
  await publish({ questions: [Q2], history: [archived(Q1, Q2)] });
  const { waiter, fetches } = startWait(here, ["1"]);
  await until(() => fetches() >= 2, "a poll");
  await publish({ answers: ANSWERS });
  const { stdout, stderr } = await waiter.result;
  assertEquals([stdout, stderr.split(`replaced by ${Q2.id}`).length - 1], [PRINTED, 1]);
});

Deno.test("[wait.polls] the interval's range and default", async () => {
  await using box = sandbox();
  const { here } = await clones(box);
  for (const interval of ["0", "3601", "1.5", "soon"]) {
    await refused(here, ["wait", Q1.id, interval], 2, "<interval-seconds>");
  }
  assertEquals((await here.json(["wait", "--help"])).parameters[1].default, 30);
});

Deno.test("[wait.stream] with push it stops polling, and wakes on an invalidation that comes a byte at a time", async () => {
  await using server = viewer();
  await using box = sandbox();
  const { here, publish } = await clones(box, "idd-fix/a");
  const { waiter, fetches } = startWait(here, ["1"], {
    IDD_VIEWER_URL: `${server.origin}/`,
    IDD_VIEWER_TOKEN: "t0",
  });
  await server.send(READY);
  await until(() => fetches() >= 2, "the look that follows the subscription");
  await until(async () => fetches() === await pause(1500).then(fetches), "the polling to stop");
  await publish({ answers: ANSWERS });
  for (const char of `: alive\n\n${INVALIDATE}`.replaceAll("\n", "\r\n").slice(0, -1)) {
    await server.send(char).then(() => pause(2));
  }
  await assertWakes(waiter);
  assertEquals(server.requests, [{
    url: `${server.origin}/events?repo=acme%2Fshop&branch=fix%2Fa`,
    authorization: "Bearer t0",
  }]);
});

Deno.test("[wait.stream] [wait.fails] a burst of invalidations makes few fetches, and Ctrl-C ends it", {
  ignore: Deno.build.os === "windows",
}, async () => {
  await using server = viewer();
  await using box = sandbox();
  const { here } = await clones(box);
  const before = here.snapshot();
  const { waiter, fetches } = startWait(here, ["3600"], { IDD_VIEWER_URL: server.origin });
  await server.send(INVALIDATE.repeat(500));
  await until(() => fetches() >= 2, "the look");
  await pause(300);
  const { code, stdout } = await waiter.kill("SIGINT");
  assertEquals([code, stdout, here.snapshot()], [130, "", before]);
  assert(fetches() < 10);
});

Deno.test("[wait.stream] [wait.fallback] it polls without push, after a disconnect, and past a redirect", async () => {
  await using elsewhere = viewer();
  const faults: [(server: ReturnType<typeof viewer>) => Promise<unknown>, (() => Response)?][] = [
    [(server) => server.send('event: ready\ndata: {"push": false}\n\n')],
    [async (server) => {
      await server.send(READY);
      server.disconnect();
      await until(() => server.requests.length === 2, "a new connection");
    }],
    [({ requests }) => until(() => requests.length > 0), () => Response.redirect(elsewhere.origin)],
  ];
  await Promise.all(faults.map(async ([fault, respond]) => {
    await using server = viewer(respond);
    await using box = sandbox();
    const { here, publish } = await clones(box);
    const { waiter } = startWait(here, ["1"], { IDD_VIEWER_URL: server.origin });
    await fault(server);
    await publish({ answers: ANSWERS });
    await assertWakes(waiter);
  }));
  assertEquals(elsewhere.requests, []);
});

Deno.test("[wait.fails] dirt, an unknown id and divergence; an id that only the remote has is known", async () => {
  await using box = sandbox();
  const { here, publish } = await clones(box);
  await refused(here, ["wait", UNKNOWN], 2, "is the id of no question");
  const answers = { [Q3.id]: answer() };
  await publish({ questions: [Q1, Q2], history: [archived(Q3, Q1)], answers, pending: answers });
  assertEquals((await here.idd(["wait", Q3.id])).json.choice, "A");
  await here.ok(["answer", Q1.id], { stdin: answerDocument() });
  await refused(here, ["wait", Q1.id], 1, /dirty[^]*idd sync/);
  await writeFiles(here, { status: {} }).commitAll("Diverge");
  await publish({ answers: { ...answers, ...ANSWERS } });
  await refused(here, ["wait", Q1.id], 1, "cannot be fast-forwarded");
});

Deno.test("[wait.remote] a password in the remote's address is not shown", async () => {
  await using server = viewer(() => new Response(null, { status: 500 }));
  await using box = sandbox();
  const { here } = await clones(box);
  await here.git(
    "remote",
    "set-url",
    "origin",
    `${server.origin.replace("//", "//ada:s3same@")}/acme/shop.git`,
  );
  const said = await refused(here, ["wait", Q1.id], 1, "cannot fetch", {
    env: { GIT_ALLOW_PROTOCOL: "http" },
  });
  assert(server.requests.length > 0 && !said.includes("s3same"), said);
});

Deno.test("[wait.fallback] a viewer that wants its token is named once, and the remote is polled", async () => {
  await using server = viewer(() => new Response(null, { status: 401 }));
  await using box = sandbox();
  const { here, publish } = await clones(box);
  const { waiter } = startWait(here, ["1"], { IDD_VIEWER_URL: server.origin });
  await until(() => server.requests.length > 1, "a second try");
  await publish({ answers: ANSWERS });
  const { stdout, stderr } = await waiter.result;
  assertEquals([stdout, stderr.match(/wants its token/g).length], [PRINTED, 1]);
});
