// Agents in a sandbox that cannot push: with a team server's token, and without one.
import { assert, assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { png } from "../../support/images.ts";
import { connect } from "../../support/mcp.ts";
import { holds, published, setHook } from "../../support/remotes.ts";
import { draft, type Folder, sandbox, until } from "../../support/sandbox.ts";
import { serveTeam } from "../../support/team.ts";

const ASK_ELSEWHERE = /chat or pull request/;

async function hookSays(folder: Folder, event: string, session: string, env = {}) {
  const stdin = { session_id: session, cwd: folder.path };
  const { stdout } = await folder.idd(["agent-hook", event], { stdin, env });
  return JSON.parse(stdout || "{}").hookSpecificOutput?.additionalContext ?? "";
}

Deno.test("with IDD_URL and IDD_TOKEN, a checkout with no setup and no remote does an agent's part", async (t) => {
  await using box = sandbox();
  const { person, remote } = await box.team("person");
  person.write("old.png", png([1, 2, 3]));
  const old = await person.json(["ask"], {
    stdin: { ...draft("Which vault?"), attachments: ["old.png"], paths: ["README.md"] },
  });
  await person.ok(["reply", old.id, "A"]);
  await box.ok(["team", "add", remote.path, "--name", "shop"]);
  let server = await serveTeam(box);
  const { token } = await box.json(["team", "token", "cloud", "--repo", "shop"]);
  // No poll is due during the test, so whatever a wait learns comes by the event stream.
  const env = { IDD_URL: server.url, IDD_TOKEN: token, IDD_POLL_SECONDS: "600" };
  const openSandbox = async (name: string) => {
    const checkout = await box.repository(name);
    await checkout.git("checkout", "--quiet", "-b", "fix");
    return checkout;
  };
  const copyHolds = async (checkout: Folder, text: string) => {
    const copies = [...Deno.readDirSync(checkout.at(".git/idd/servers").path)];
    const results = copies.map(({ name }) => holds(checkout, text, `.git/idd/servers/${name}`));
    return (await Promise.all(results)).includes(true);
  };
  const first = await openSandbox("first");
  let id: string;

  await t.step("it asks with an image, and reads the decisions about its own files", async () => {
    first.write("new.png", png());
    const stdin = { ...draft(), attachments: ["new.png"] };
    const asked = await first.json(["ask", "--session", "dev"], { stdin, env });
    id = asked.id;
    const { created, link, askedBy } = asked;
    assertEquals({ published: asked.published, created, link, session: askedBy.session }, {
      published: true,
      created: true,
      link: `${server.url}?id=${id.slice(0, 16)}`,
      session: "dev",
    });
    const { session, user, branch } = (await published(remote, "activity"))[id].askedBy;
    assertEquals({ session, user, branch }, { session: "cloud:dev", user: "cloud", branch: "fix" });
    assertStringIncludes(await remote.git("ls-tree", "-r", "idd-main"), asked.attachments[0].sha256);
    assertStringIncludes(await first.ok(["why", "README.md"], { env }), "Which vault?");
    assertEquals({ image: await copyHolds(first, "PNG"), token: await copyHolds(first, token) }, {
      image: false,
      token: false,
    });
  });

  await t.step("a question that a proxy finds too large is set aside, and holds back no other", async () => {
    await using proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
      const body = await request.text();
      if (body.includes("Too large?")) return new Response("", { status: 413 });
      const headers = { authorization: request.headers.get("authorization")! };
      return fetch(new URL(new URL(request.url).pathname, server.url), { method: "POST", headers, body });
    });
    const behindProxy = { ...env, IDD_URL: `http://127.0.0.1:${proxy.addr.port}` };
    const checkout = await openSandbox("limited");
    const ask = (title: string) => checkout.idd(["ask", "--json"], { stdin: draft(title), env: behindProxy });
    assertMatch((await ask("Too large?")).json.setAside[0].reason, /larger than a proxy/);
    assertEquals((await ask("Small?")).json.published, true);
  });

  await t.step(
    "it downloads an image when it needs one, and doctor checks the way to the server",
    async () => {
      await first.ok(["build"], { env });
      assert(await copyHolds(first, png().toBase64()));
      await first.ok(["doctor"], { env });
      const { code, stdout } = await first.idd(["doctor"], { env: { ...env, IDD_TOKEN: "idd_agent_0" } });
      assertEquals({ code, namesCause: /refuses IDD_TOKEN/.test(stdout) }, { code: 1, namesCause: true });
    },
  );

  await t.step("it cannot answer", async () => {
    const { code, stderr } = await first.idd(["reply", id, "A"], { env });
    assertEquals({ code, stderr: stderr.includes("token cannot answer") }, { code: 2, stderr: true });
  });

  await t.step("a wait outlasts a restart of the server", async () => {
    const waiter = first.start(["show", id, "--wait", "--session", "dev", "--json"], { env });
    await until(async () => (await published(remote, "activity"))[id].waiting, "the wait's mark");
    server.stop();
    await server.running.result;
    server = await serveTeam(box, ["--port", new URL(server.url).port]);
    const ada = await server.admit("Ada");
    await ada.call("reply?repo=shop", { id, choice: "B", note: "" });
    assertEquals((await waiter.result).json.answer.choice, "B");
  });

  const second = await openSandbox("second");
  await t.step("the next agent on the branch is given that answer, and not another branch's", async () => {
    const told = await hookSays(second, "start", "next", env);
    assertStringIncludes(told, id.slice(0, 10));
    assertNotMatch(told, /Which vault/);
    await using agent = await connect(second, { env });
    assertEquals((await agent.call("inbox", { take: true })).value.id, id);
    assertMatch((await published(remote, "claims"))[`answer:${id}`].sessionId, /^cloud:/);
    assert((await agent.call("done", { id })).value.handledAt);
    assertEquals(await published(remote, "claims"), {});
  });

  await t.step("a purge reaches its copy, and that of the token which it used before", async () => {
    const { token: renewed } = await box.json(["team", "token", "renewed", "--repo", "shop"]);
    assert(await copyHolds(second, "Which vault?"));
    await person.ok(["purge", old.id, "--yes"]);
    await until(async () => {
      await first.ok(["sync"], { env });
      return !await copyHolds(first, "Which vault?");
    }, "the purge");
    await second.ok(["sync"], { env: { ...env, IDD_TOKEN: renewed } });
    assert(!await copyHolds(second, "Which vault?"));
  });

  await t.step("revoking the token ends its wait, and says why", async () => {
    const waiter = second.start(["ask", "--wait"], { stdin: draft("Later?"), env });
    await until(() => waiter.stderr.includes("waiting for an answer"));
    await box.ok(["team", "revoke", "cloud"]);
    const { code, stderr } = await waiter.result;
    assertEquals(code, 1);
    assertMatch(stderr, /refuses IDD_TOKEN: .*revoked/);
  });
});

Deno.test("an agent whose every push is refused is told to ask elsewhere, and never to wait", async () => {
  await using box = sandbox();
  const { agent, remote } = await box.team("agent");
  setHook(remote, "pre-receive", "echo 'only the working branch may be pushed'; exit 1");
  const { code, stdout } = await agent.idd(["ask", "--wait", "--session", "dev"], { stdin: draft() });
  assertEquals(code, 1);
  assertMatch(stdout, ASK_ELSEWHERE);
  const id = stdout.slice(0, 64);
  assertMatch(await hookSays(agent, "stop", "dev"), ASK_ELSEWHERE);

  await using client = await connect(agent);
  const { value, text } = await client.call("show", { id, wait: true });
  assertMatch(value.next, ASK_ELSEWHERE);
  assertNotMatch(text, /wait/i);

  await agent.ok(["config", "bridge", "on"]);
  await agent.ok(["config", "away", "on"]);
  const tool_input = { questions: [{ question: "Ship?", options: [{ label: "Now" }, { label: "Later" }] }] };
  const dialog = await agent.ok(["agent-hook", "asking", "--client", "gemini"], {
    stdin: { session_id: "dev", tool_name: "ask_user", tool_input },
  });
  assertMatch(dialog, ASK_ELSEWHERE);

  remote.remove("hooks/pre-receive");
  const later = await agent.idd(["show", id, "--timeout", "0", "--json"]);
  assertEquals({ code: later.code, stranded: later.json.strandedBecause }, { code: 3, stranded: undefined });

  // With no remote and no viewer, it has reached nobody who could answer here either.
  await agent.ok(["setup", "--local"]);
  assertMatch((await client.call("show", { id })).value.next, ASK_ELSEWHERE);
});
