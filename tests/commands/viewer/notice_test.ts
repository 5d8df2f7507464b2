import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { shortId } from "../../../lib/model/records/ids.ts";
import { offline } from "../../support/remotes.ts";
import { noticeService } from "../../support/notices.ts";
import { draft, sandbox, until } from "../../support/sandbox.ts";
import { serve } from "../../support/viewer.ts";

Deno.test("ask tells a person, or says that nobody will be told", async (t) => {
  await using box = sandbox();
  const repository = await box.repository();
  await repository.ok(["setup", "--local", "--title", "Shop"]);
  const posts = [];
  await using listener = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    posts.push({ pathname, headers: Object.fromEntries(request.headers), body: await request.text() });
    return new Response(null, { status: pathname === "/broken-secret" ? 403 : 200 });
  });
  const base = `http://127.0.0.1:${listener.addr.port}`;
  const ask = (title: string, env = {}) => repository.idd(["ask", "--json"], { stdin: draft(title), env });

  await t.step("with no viewer and no address, it says so", async () => {
    const { code, stderr, json } = await ask("Anyone?");
    assertEquals([code, stderr], [0, `idd: nobody will be told of this: ${json.untoldBecause}\n`]);
  });

  await t.step("config checks, hides and stores the address; a question is posted once", async () => {
    for (
      const bad of [["notify-url", "ntfy.test/x"], ["public-url", "https://v.test/?token=x"], [
        "colour",
        "red",
      ]]
    ) {
      assertEquals((await repository.idd(["config", ...bad])).code, 2);
    }
    assertEquals(await repository.ok(["config", "notify-url", `${base}/topic`]), `notify-url: ${base}/…`);
    assertEquals(await repository.ok(["config", "notify-url"]), `${base}/topic`);
    const { stderr, json: { id } } = await ask("設定は?");
    await ask("設定は?");
    // Its link leads to where the viewer is once it starts.
    const { origin, stop } = await serve(repository, []);
    await stop();
    assertEquals([stderr, posts.map(({ pathname, headers, body }) => [pathname, headers.title, body])], ["", [
      [
        "/topic",
        "Shop: a question",
        `設定は?\nRun idd reply ${shortId(id)}, or start idd serve.\n${origin}/?id=${id.slice(0, 16)}`,
      ],
    ]]);
  });

  await t.step("a failed notice does not fail the question, nor show its address", async () => {
    const { code, stderr, json } = await ask("Still there?", { IDD_NOTIFY_URL: `${base}/broken-secret` });
    assertEquals([code, json.created, stderr.includes("secret")], [0, true, false]);
    assertStringIncludes(stderr, "status 403");
  });

  await t.step("with a viewer, the notice and the output hold its link and not its token", async () => {
    const { origin, token } = await serve(repository);
    const output = await repository.ok(["ask"], {
      stdin: draft("Linked?"),
      env: { IDD_NOTIFY_URL: `${base}/hooks/x` },
    });
    const link = `${origin}/?id=${output.slice(0, 16)}`;
    assertStringIncludes(output, `\nAnswer at ${link}`);
    assertEquals(JSON.parse(posts.at(-1).body), { text: `Shop: a question\nLinked?\n${link}` });
    assert(!(JSON.stringify(posts) + output).includes(token));
    await repository.ok(["config", "notify-url", "--unset"]);
    assertEquals([(await ask("Quiet?")).stderr, posts.length], ["", 3]);
  });
});

Deno.test("a notice that cannot go out yet goes out later, once", async (t) => {
  await using box = sandbox();
  await using service = noticeService({ status: 429, headers: { "retry-after": "1" } });
  const { ada } = await box.team("ada");
  await ada.ok(["config", "notify-url", `${service.origin}/topic`]);

  await t.step("after the pause that the service asks for, with no further command", async () => {
    const { stderr, json } = await ada.idd(["ask", "--json"], { stdin: draft("Busy?") });
    assertStringIncludes(stderr, "status 429; it will be tried again");
    assertEquals(json.untoldBecause, undefined);
    await service.received(1);
    assert(service.attempts[1].at - service.attempts[0].at >= 1000);
  });

  await t.step("when the question has reached the viewer that it links to", async () => {
    await ada.ok(["config", "public-url", "https://idd.example.test"]);
    const { id } = await offline(ada, async () => {
      const asked = await ada.json(["ask"], { stdin: draft("Offline?") });
      assertEquals(service.accepted().length, 1);
      return asked;
    });
    await ada.ok(["sync"]);
    assertEquals((await service.received(2))[1].click, `https://idd.example.test/?id=${id.slice(0, 16)}`);
    await ada.ok(["sync"]);
    await until(() => [...Deno.readDirSync(`${ada.path}/.git/idd/notices`)].length === 0);
    assertEquals(service.attempts.length, 3);
  });
});

Deno.test("a notice names whom a question is for, and tells of a reply or a handing over, but of no assumption", async () => {
  await using box = sandbox();
  await using service = noticeService();
  const repository = await box.repository();
  const env = { IDD_NOTIFY_URL: `${service.origin}/topic` };
  await repository.ok(["setup", "--local", "--title", "Shop"]);
  await repository.ok(["ask", "--assume", "A"], { stdin: draft("Assumed?"), env });
  const { id } = await repository.json(["ask", "--to", "Ana"], { stdin: draft("Save?"), env });
  for (const words of [["Which form?"], ["Sign-up.", "--session", "s1"], ["--to", "Bo"]]) {
    await repository.ok(["comment", id, ...words], { env });
  }
  assertEquals((await service.received(3)).map(({ title, body }) => [title, body.split("\n")[0]]), [
    ["Shop: a question", "For Ana: Save?"],
    ["Shop: the agent has replied", "For Ana: Save?"],
    ["Shop: handed over", "For Bo: Save?"],
  ]);
});
