import { assert, assertEquals, assertMatch, assertNotEquals, assertStringIncludes } from "@std/assert";
import { FAST_POLL, published } from "../../support/remotes.ts";
import { draft, sandbox, until } from "../../support/sandbox.ts";
import { client, rawStatus, serve } from "../../support/viewer.ts";

async function statusOf(url: string) {
  const response = await fetch(url);
  await response.body?.cancel();
  return response.status;
}

Deno.test("serve", async (t) => {
  await using box = sandbox();
  const { agent, person } = await box.team("agent", "person");
  const viewer = await serve(person, ["--port", "0"], { env: FAST_POLL });
  const openRows = (count: number) =>
    until(async () => {
      const { rows } = await viewer.call("inbox");
      return rows.length === count && rows;
    }, `${count} open questions`);

  await t.step("prints one line, whose link signs in; the token is the user's alone", async () => {
    assertMatch(viewer.running.stdout, /^\{"url":"http:\/\/127\.0\.0\.1:\d+\/\?token=\w+"\}\n$/);
    assertEquals([await statusOf(viewer.url), await statusOf(viewer.origin)], [200, 401]);
    assertEquals(await rawStatus(viewer.port, `/?token=${viewer.token}`, { host: "evil.test" }), 403);
    const holders = Object.entries(box.at("home").snapshot()).filter(([, text]) =>
      text.includes(viewer.token)
    );
    assertEquals(holders.length, 1);
    if (Deno.build.os !== "windows") {
      assertEquals(Deno.statSync(box.at(`home/${holders[0][0]}`).path).mode & 0o077, 0);
    }
  });

  await t.step(
    "two agents wait, and answers in reverse order wake the right ones, byte by byte",
    async () => {
      const waiters = ["First?", "Second?"].map((title, index) =>
        person.start(["ask", "--wait", "--json", "--session", `s${index}`], { stdin: draft(title) })
      );
      const rows = await openRows(2);
      const note = "設定 한글 👩‍👩‍👧";
      const idOf = (title: string) => rows.find((row) => row.title === title).id;
      const body = new TextEncoder().encode(JSON.stringify({ id: idOf("Second?"), choice: "B", note }));
      const headers = { authorization: `Bearer ${viewer.token}`, "content-type": "application/json" };
      assertEquals(await rawStatus(viewer.port, "/api/reply", headers, body), 200);
      const { answer, link } = (await waiters[1].result).json;
      assertEquals([answer.choice, answer.note, waiters[0].ended], ["B", note, false]);
      assertEquals(link, `${viewer.origin}/?id=${idOf("Second?").slice(0, 16)}`);

      for (const choice of ["X", ""]) {
        assertEquals(
          (await viewer.call("reply", { id: idOf("First?"), choice, note: " " })).error.code,
          "blank-answer",
        );
      }
      await viewer.call("withdraw", { id: idOf("First?") });
      assertEquals((await waiters[0].result).json.state, "withdrawn");
    },
  );

  await t.step("another clone's questionnaire arrives, and the stream wakes its `wait`", async () => {
    await agent.git("checkout", "--quiet", "-b", "topic");
    await agent.ok(["setup", "--per-branch"]);
    const { id } = await agent.json(["ask"], { stdin: draft("On the topic?") });
    const waiter = agent.start(["wait", id, "3600"], { env: { IDD_VIEWER_URL: viewer.url } });
    assertEquals((await openRows(1))[0].askedBy.branch, "topic");
    assertEquals(await viewer.call("reply", { id, choice: "A", note: "" }), { id, accepted: true });
    await until(() => waiter.ended, "`wait` to wake");
    assertEquals((await waiter.result).json.choice, "A");
    assertEquals((await published(box.at("remote.git"), "answers", "idd-topic"))[id].choice, "A");
  });

  await t.step("a change overturns only the answers that the page showed", async () => {
    const { id } = await person.json(["ask"], { stdin: draft("Twice?") });
    const { answer } = await person.json(["reply", id, "A"]);
    const unseen = await viewer.call("reply", { id, choice: "B", note: "", change: true, saw: [] });
    assertEquals(unseen.accepted, false);
    const { conflicts } = (await viewer.call(`item?id=${id}`)).question;
    const saw = [answer, ...conflicts];
    assertEquals(
      (await viewer.call("reply", { id, choice: "B", note: "", change: true, saw })).accepted,
      true,
    );
  });

  await t.step("a damaged tip is named, and what was last read stays", async () => {
    const editor = await box.clone(box.at("remote.git"), "editor", "--branch", "idd-main");
    const { counts } = await viewer.call("inbox");
    editor.write("idd/answers.json", "{");
    await editor.commitAll();
    await editor.git("push", "--quiet");
    const trouble = async () => (await viewer.call("inbox")).unpublishedBecause;
    assertStringIncludes(await until(trouble), "idd/answers.json");
    assertEquals((await viewer.call("inbox")).counts, counts);
    await editor.git("revert", "--no-edit", "HEAD");
    await editor.git("push", "--quiet");
    await until(async () => !await trouble(), "the repair");
  });

  await t.step("a second run gives the running viewer's link, and can rotate its token", async () => {
    const { url, alreadyRunning } = await person.json(["serve", "--rotate-token"]);
    assertEquals([new URL(url).origin, alreadyRunning], [viewer.origin, true]);
    assertEquals([await statusOf(url), await statusOf(viewer.url)], [200, 401]);
    const stream = await fetch(url.replace("/?", "/events?"));
    const { code, stderr } = await viewer.stop();
    assertEquals([code, stderr], [0, ""]);
    await stream.text().catch(() => {});
    assertEquals((await person.json(["ask"], { stdin: draft("Later?") })).link, undefined);
  });
});

Deno.test("each project keeps an address of its own, also when its first choice is taken", async () => {
  await using box = sandbox();
  const [one, two] = await Promise.all([box.project("one"), box.project("two")]);
  const first = await serve(one, []);
  await first.running.kill();
  using _stranger = Deno.listen({ hostname: "127.0.0.1", port: Number(first.port) });
  // As if the killed viewer's note had had time to go stale.
  one.remove("tmp/idd/heartbeats");
  const before = await Promise.all([serve(one, []), serve(two, [])]);
  assertNotEquals(before[0].port, first.port);
  assertStringIncludes((await before[0].running.kill()).stderr, `moved to ${before[0].port}`);
  await before[1].stop();
  const after = await Promise.all([serve(one, []), serve(two, [])]);
  assertEquals(after.map(({ url }) => url), before.map(({ url }) => url));
  assertEquals(await statusOf(`${after[0].origin}/?token=${after[1].token}`), 401);

  const { code, stderr } = await two.idd(["serve", "--port", first.port]);
  assertEquals([code, stderr.split("\n")[0]], [1, `idd: port ${first.port} is in use`]);
});

Deno.test("a browser opens only with a display, on a link that works once; a public address gets a QR code", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  await using box = sandbox();
  const project = await box.project();
  box.write("bin/xdg-open", `#!/bin/sh\necho "$1" >> "${box.path}/opened"\n`, 0o755);
  const PATH = `${box.path}/bin:${box.env.PATH}`;
  const display = { env: { PATH, DISPLAY: ":99" } };
  const headless = project.start(["serve", "--port", "0", "--public-url", "https://home.test/idd"], {
    env: { PATH },
  });
  await until(() => headless.stdout.includes("Ctrl-C"));
  assertMatch(headless.stdout, /at https:\/\/home\.test\/idd\/\?token=[^]*\n([█▀▄ ]{30,}\n){15}/);
  await serve(project, ["--port", "0", "--no-open"], display);
  const { origin, token } = await serve(project, ["--port", "0"], display);
  const opened = await until(() => box.has("opened") && box.read("opened"));
  assert(
    opened.startsWith(`${origin}/?token=`) && !opened.includes(token) && opened.split("\n").length === 2,
    opened,
  );
  assertEquals([await statusOf(opened), await statusOf(opened)], [200, 401]);
});

Deno.test("demo --json prints only JSON: the link, then what the agent is told", async () => {
  await using box = sandbox();
  const demo = box.start(["demo", "--json"], { env: { TMPDIR: box.folder("scratch").path } });
  const lines = () => demo.stdout.split("\n").slice(0, -1).map((line) => JSON.parse(line));
  const { call } = client((await until(() => lines()[0])).url);
  const { id } = await until(async () => (await call("inbox")).rows.find(({ blocked }) => blocked));
  await call("reply", { id, choice: "B", note: "" });
  assertStringIncludes((await until(() => lines()[1])).output, "Answer: B)");
});

Deno.test("demo prints what its waiting agent is told, and leaves nothing behind", async () => {
  await using box = sandbox();
  const demo = box.start(["demo"], { env: { TMPDIR: box.folder("scratch").path } });
  const url = await until(() => /http:\S+/.exec(demo.stdout)?.[0]);
  const { call } = client(url);
  const { id } = await until(async () => (await call("inbox")).rows.find(({ blocked }) => blocked));
  await call("reply", { id, choice: "B", note: "Fewer surprises" });
  await until(() => /Answer: B\).*\n.*Fewer surprises/.test(demo.stdout), "the answer");
  assertEquals((await demo.kill("SIGINT")).code, 0);
  assertEquals([
    [...Deno.readDirSync(box.at("scratch").path)].filter(({ name }) => name.startsWith("idd-")),
    box.at("home/.local").snapshot(),
  ], [[], {}]);
});
