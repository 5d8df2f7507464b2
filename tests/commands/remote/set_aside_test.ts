// A remote that refuses some content, or a large push, holds back nothing else.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { png } from "../../support/images.ts";
import { offline, published, refuseWord } from "../../support/remotes.ts";
import { draft, sandbox, until } from "../../support/sandbox.ts";
import { shellTest } from "../branches/support.ts";

shellTest("an operation that the remote refuses is set aside", async (t) => {
  await using box = sandbox();
  const { remote, clone } = await box.team("clone");
  const ask = (title, ...flags) => clone.idd(["ask", "--json", ...flags], { stdin: draft(title) });
  const titles = async () => (await published(remote, "questions")).map(({ title }) => title);
  const setAside = async () => (await clone.json(["refused"])).setAside;
  refuseWord(remote, "hunter2");
  let first;
  let secret;

  await t.step("the rest of the queue is published, and what is refused stays visible", async () => {
    await offline(clone, async () => {
      first = (await ask("First?")).json.id;
      secret = (await ask("Is hunter2 safe?", "--session", "s-1")).json.id;
      await clone.ok(["comment", secret, "It is in the log."]);
    });
    const { code, json } = await ask("Last?");
    assertEquals({ code, published: json.published }, { code: 0, published: true });
    assertEquals(await titles(), ["First?", "Last?"]);
    const [{ kind, items, dependents }] = await setAside();
    assertEquals({ kind, items, dependents }, { kind: "ask", items: [secret], dependents: 1 });
    assertStringIncludes(await clone.ok(["list"]), "Is hunter2 safe?  [question refused by the remote]");
    assertEquals((await clone.idd(["doctor", "--json"])).json.problems.map(({ code }) => code), [
      "set-aside",
    ]);
  });

  await t.step("the agent that asked it offline is told by its next hook, once", async () => {
    const hook = () => clone.ok(["agent-hook", "prompt"], { stdin: { session_id: "s-1" } });
    assertStringIncludes(await hook(), "the remote refused the question");
    assertEquals(await hook(), "");
  });

  await t.step("its waiter is told why, and stops", async () => {
    const { code, stderr } = await clone.idd(["show", secret, "--wait"]);
    assertEquals(code, 1);
    const reason = "set aside: GH013: secrets are not allowed to be pushed (pre-receive hook declined).";
    assertStringIncludes(stderr, reason);
    assertStringIncludes(await clone.ok(["show", secret]), reason);
  });

  await t.step("a correction is published without it", async () => {
    assertEquals((await ask("Is the password safe?", "--replaces", secret)).json.published, true);
    assertEquals(await titles(), ["First?", "Last?", "Is the password safe?"]);
    assertEquals(await setAside(), []);
  });

  await t.step("a refused answer wakes nobody, and answering again corrects it", async () => {
    const { code, json } = await clone.idd(["reply", first, "A", "--note", "Use hunter2", "--json"]);
    assertEquals({ code, refused: json.refused, state: json.state }, {
      code: 1,
      refused: true,
      state: "open",
    });
    assertEquals(await clone.json(["inbox"]), []);
    const waiter = clone.start(["show", first, "--wait", "--accept-unpublished", "--json"]);
    await until(() => waiter.stderr.includes("the remote refused the answer"));
    await clone.ok(["reply", first, "B"]);
    assertEquals((await waiter.result).json.answer.choice, "B");
    assertEquals(await setAside(), []);
  });

  await t.step("an image over the size limit is withdrawn without publishing anything", async () => {
    await remote.git("config", "receive.maxInputSize", "30000");
    const noise = crypto.getRandomValues(new Uint8Array(60_000));
    Deno.writeFileSync(`${clone.path}/shot.png`, new Uint8Array([...png(), ...noise]));
    const { code, json } = await ask("Like this?", "--attach", "shot.png");
    assertEquals({ code, refused: json.refused }, { code: 1, refused: true });
    const tip = await remote.git("rev-parse", "idd-main");
    assertEquals((await clone.json(["withdraw", json.id])).state, "withdrawn");
    assertEquals({ tip: await remote.git("rev-parse", "idd-main"), left: await setAside() }, {
      tip,
      left: [],
    });
  });

  await t.step("it can be discarded, or tried again", async () => {
    const thought = (await clone.idd(["think", "Never hunter2", "--json"])).json.id;
    const { id } = (await ask("Rotate hunter2?")).json;
    await clone.ok(["refused", "--discard", thought]);
    assertEquals((await clone.idd(["refused", "--retry", id])).code, 1);
    remote.remove("hooks/pre-receive");
    assertEquals((await clone.json(["refused", "--retry", id])).setAside, []);
    assertEquals((await titles()).at(-1), "Rotate hunter2?");
    assertEquals(await remote.git("log", "--oneline", "-SNever hunter2", "idd-main"), "");
  });

  await t.step("an operation of an unknown kind stays in the queue, and stops nothing", async () => {
    const file = ".git/idd/queue/000000000000001-0123456789abcdef.json";
    clone.write(file, { branch: "idd-main", operation: { kind: "from-the-future", id: "0123456789abcdef" } });
    assertEquals((await ask("Still working?")).json.published, true);
    assertStringIncludes(await clone.ok(["list"]), "Still working?");
    const { problems } = (await clone.idd(["doctor", "--json"])).json;
    assertEquals(problems.map(({ code }) => code), ["unknown-operation"]);
    assertEquals(clone.has(file), true);
  });
});
