// Notices through a real ntfy, and waking through a real Gitea's webhook.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { draft, sandbox, until } from "../support/sandbox.ts";
import { serveTeam } from "../support/team.ts";
import { Gitea } from "./support/gitea.ts";
import { startNtfy } from "./support/ntfy.ts";

const PASSWORD = "50%off@home";

Deno.test("a clone's notices reach ntfy", async (t) => {
  await using box = sandbox();
  const project = await box.repository();
  await project.ok(["setup", "--local", "--title", "Café =?x?="]);
  const ask = (title: string) => project.idd(["ask", "--json"], { stdin: draft(title) });

  await t.step("intact, with the password as it was typed, and not with a wrong one", async () => {
    const ntfy = await startNtfy(box, "ann", PASSWORD);
    await project.ok(["config", "notify-url", `http://ann:${PASSWORD}@${ntfy.host}/idd`]);
    await ask("設定は? 🎉");
    const [{ title, message }] = await ntfy.received("idd", 1);
    assertEquals([title, message.split("\n")[0]], ["Café =?x?=: a question", "設定は? 🎉"]);
    await project.ok(["config", "notify-url", `http://ann:wrong@${ntfy.host}/idd`]);
    assertStringIncludes((await ask("Wrong?")).json.untoldBecause, "status 401");
  });

  await t.step("until its daily limit, which the asker is told of", async () => {
    const limited = await box.repository("limited");
    await limited.ok(["setup", "--local"]);
    const ntfy = await startNtfy(box, "ann", PASSWORD, "visitor-message-daily-limit: 1\n");
    await limited.ok(["config", "notify-url", `http://ann:${PASSWORD}@${ntfy.host}/idd`]);
    await limited.ok(["ask"], { stdin: draft("Within the limit?") });
    for (const title of ["Over it?", "Behind that?"]) {
      assertStringIncludes(
        (await limited.json(["ask"], { stdin: draft(title) })).untoldBecause,
        "daily limit",
      );
    }
  });

  await t.step("each once, though ntfy limits their rate", async () => {
    const limit = "visitor-request-limit-burst: 1\nvisitor-request-limit-replenish: 3s\n";
    const ntfy = await startNtfy(box, "ann", PASSWORD, limit);
    await project.ok(["config", "notify-url", `http://ann:${PASSWORD}@${ntfy.host}/idd`]);
    const titles = [];
    await until(async () => {
      titles.push(`Number ${titles.length}?`);
      return (await ask(titles.at(-1))).stderr.includes("status 429; it will be tried again");
    }, "ntfy's refusal");
    const messages = await ntfy.received("idd", titles.length);
    assertEquals(messages.map(({ message }) => message.split("\n")[0]), titles);
  });
});

Deno.test("with Gitea's webhook alone, a question reaches ntfy and its answer wakes the agent", async () => {
  await using box = sandbox();
  box.env.IDD_POLL_SECONDS = "3600";
  await using gitea = await Gitea.start();
  const ntfy = await startNtfy(box, "ann", PASSWORD);
  const owner = await gitea.user("ada");
  const repository = await gitea.repository(owner, "shop");
  const agents = await gitea.clone(box, repository, owner);
  const colleague = await gitea.clone(box, repository, owner, "bo");
  // Before there is a server, so that the colleague's clone announces nothing.
  await colleague.ok(["setup", "--remote", "origin"]);
  await box.ok(["team", "add", repository.url.replace("//", `//${owner.name}:${owner.token}@`)]);
  const server = await serveTeam(box, ["--port", "0", "--notice-host", ntfy.origin]);
  const { url, secret } = await box.json(["team", "webhook"]);
  await gitea.addWebhook(repository, url, secret);
  await until(async () => (await agents.json(["setup", "--remote", "origin"])).server?.adopted);
  const ann = await server.admit("Ann");
  await ann.call("notices", { address: `http://ann:${PASSWORD}@${ntfy.host}/ann` });

  const { id } = await colleague.json(["ask"], { stdin: draft("Hooked?") });
  const [{ title, click }] = await ntfy.received("ann", 1);
  assertEquals([title, (await ann.call(`item${new URL(click).search}`)).id], ["ada/shop: a question", id]);

  const waiter = agents.start(["show", id, "--wait", "--json"]);
  await until(async () =>
    (await ann.call("inbox")).rows[0].blocked && agents.has(".git/idd/heartbeats/listener")
  );
  await colleague.ok(["reply", id, "B"]);
  await until(() => waiter.ended, "the agent to wake");
  assertEquals([(await waiter.result).json.answer.choice, (await ntfy.messages("ann")).length], ["B", 1]);
});
