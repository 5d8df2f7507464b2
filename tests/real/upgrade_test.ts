// Clones that the real 0.1.0 has written, and a team in which some still run it.
import { assert, assertEquals, assertMatch, assertObjectMatch } from "@std/assert";
import { killAt } from "../commands/plumbing/interrupted.ts";
import { area, item } from "../support/phases.ts";
import { offline, published } from "../support/remotes.ts";
import { answerDocument, commandOf, draft, type Folder, type Sandbox, sandbox } from "../support/sandbox.ts";
import { pushSettled } from "../support/settled.ts";
import { releasedIdd } from "./support/releases.ts";

const OLD = { program: releasedIdd("0.1.0") };
const oldAsk = (folder: Folder, title: string) => folder.json(["ask"], { ...OLD, stdin: draft(title) });
const states = async (folder: Folder, options?: object) =>
  Object.fromEntries((await folder.json(["list"], options)).map(({ title, state }) => [title, state]));

async function oldClone(box: Sandbox, remote: Folder, name: string, where = ["--remote", "origin"]) {
  const clone = await box.clone(remote, name);
  await clone.ok(["setup", ...where], OLD);
  return clone;
}

/** A clone with a published answer, an unpublished commit, uncommitted plumbing and a question in an outbox. */
async function busyClone(box: Sandbox, remote: Folder, where?: string[]) {
  const clone = await oldClone(box, remote, "clone", where);
  await clone.ok(["reply", (await oldAsk(clone, "Published")).id, "A"], OLD);
  const { id } = await offline(clone, () => oldAsk(clone, "Unpublished"));
  await clone.ok(["answer", id], { ...OLD, stdin: answerDocument("B") });
  await clone.ok(["add"], { ...OLD, stdin: draft("Uncommitted") });
  await clone.git("worktree", "add", "--quiet", "-b", "task", "../linked");
  const readOnly = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"';
  const confined = ["unshare", "--mount", "sh", "-c", readOnly, clone.path, ...commandOf(OLD.program), "ask"];
  const { stderr } = await box.at("linked").spawn(confined, { stdin: draft("In an outbox") }).result;
  assertMatch(stderr, /outbox/);
  return clone;
}

const BUSY = {
  "Published": "answered",
  "Unpublished": "answered",
  "Uncommitted": "open",
  "In an outbox": "open",
};

async function assertTidy(clone: Folder) {
  assertEquals([await clone.git("branch", "--list", "idd-*"), clone.has(".idd/idd-main")], ["", false]);
  assert(!(await clone.git("worktree", "list")).includes("idd-main"));
}

for (const where of [["--remote", "origin"], ["--local"]]) {
  Deno.test(`all that 0.1.0 held after setup ${where[0]} opens on first use, and its worktree and branch go`, async () => {
    await using box = sandbox();
    const remote = await box.remote();
    const clone = await busyClone(box, remote, where);
    assertEquals(await states(clone), BUSY);
    await assertTidy(clone);
    assertEquals((await clone.json(["inbox"])).map(({ answer }) => answer.choice), ["A", "B"]);
    await clone.ok(["sync"]);
    assertEquals(await clone.ok(["check"]), "idd: ok");
    if (where[0] === "--local") assertEquals(await remote.git("branch", "--list", "idd-*"), "");
    else assertEquals((await published(remote, "questions")).length, 4);
  });
}

Deno.test("an upgrade that is killed at any step loses nothing", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  const clone = await busyClone(box, remote);
  const restore = "rm -rf clone linked remote.git && cp -a saved/* .";
  await box.spawn(["sh", "-c", "mkdir saved && cp -a clone linked remote.git saved"]).result;
  let number = 1;
  for (
    ;
    await killAt(clone, ["list"], undefined, {
      pattern: "^(rename|spawn)|^unlink.*(idd-main/(HEAD|idd/page)|outbox)",
      number,
    });
    number++
  ) {
    await clone.ok(["sync"]);
    assertEquals(await states(clone), BUSY, `killed at step ${number}`);
    await assertTidy(clone);
    await box.spawn(["sh", "-c", restore]).result;
  }
  assert(number > 20, `only ${number} steps`);
});

Deno.test("per-branch questionnaires, ratifications, consents and an interview go on where they were", async () => {
  await using box = sandbox();
  const clone = await oldClone(box, await box.remote(), "clone");
  const run = async (args: string[], options?: object) =>
    (await clone.idd([...args, "--json"], options)).json;
  const decision = await run([
    "decision",
    "add",
    "--title",
    "One currency",
    "--decision",
    "Euros",
    "--rationale",
    "Simple",
  ], OLD);
  const ratifying = await run(["decision", "ratify", decision.id], OLD);
  await clone.ok(["reply", (await run(["may", "push", "--ask"], OLD)).consent.question, "A"], OLD);
  await clone.ok(["phase", "add", "carts", "--goal", "Keep carts"], OLD);
  await run(["discuss", "carts"], {
    ...OLD,
    stdin: { grayAreas: [area("How long?")], candidates: [item("README.md")] },
  });
  await clone.git("switch", "--quiet", "-c", "fix/login");
  await clone.ok(["setup", "--per-branch"], OLD);
  await offline(clone, () => oldAsk(clone, "On the branch"));
  await clone.git("switch", "--quiet", "main");
  const before = await run(["list", "--state", "all"], OLD);

  assertObjectMatch({ all: await run(["list", "--state", "all"]) }, { all: before });
  assertEquals((await run(["list", "--branch", "fix/login"])).map(({ title }) => title), ["On the branch"]);
  assertEquals((await run(["decision", "ratify", decision.id])).question, ratifying.question);
  assertEquals((await run(["may", "push", "--ask"])).allowed, true);
  await run(["discuss", "carts"]);
  assertEquals((await run(["list", "--state", "all"])).length, before.length, "nobody is asked again");
  await clone.ok(["reply", before.find(({ title }) => title.includes("How long?")).id, "A"]);
  assertMatch((await clone.idd(["discuss", "carts"])).stdout, /Definition of Done, 1 of 1/);
});

Deno.test("a clone on 0.1.0 works beside new ones until the first seal, then stops and pushes nothing", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  const old = await oldClone(box, remote, "old");
  const keyed = await clone.json(["ask"], { stdin: { ...draft("Keyed"), key: "one" } });
  await old.ok(["sync"], OLD);
  assertEquals([await old.ok(["check"], OLD), await states(old, OLD)], ["idd: ok", { Keyed: "open" }]);
  await old.ok(["reply", keyed.id, "B"], OLD);
  const again = await clone.json(["ask"], { stdin: { ...draft("Reworded"), key: "one" } });
  assertEquals([again.id, again.answer.choice], [keyed.id, "B"]);

  await pushSettled(remote, 260);
  await old.ok(["sync"], OLD);
  await clone.ok(["ask"], { stdin: draft("Seals") });
  const tip = await remote.git("rev-parse", "idd-main");
  assertEquals((await oldAsk(old, "From the old one")).published, false);
  assertMatch((await old.idd(["sync"], OLD)).stderr, /upgrade-idd-to-read-this/);
  await old.idd(["sync", "--republish"], OLD);
  assertEquals(await remote.git("rev-parse", "idd-main"), tip);

  await old.ok(["sync"]);
  assertEquals((await published(remote, "questions")).at(-1).title, "From the old one");
  assertEquals([await old.ok(["count", "--type", "a"]), (await old.json(["inbox"])).length], ["261", 1]);
});

Deno.test("0.1.0 that is run in an upgraded clone loses nothing", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  const clone = await oldClone(box, remote, "clone");
  await oldAsk(clone, "First");
  await offline(clone, () => clone.ok(["ask"], { stdin: draft("Second") }));
  const { code } = await offline(clone, () => clone.idd(["ask"], { ...OLD, stdin: draft("Third") }));
  await clone.ok(["sync"]);
  const titles = (await published(remote, "questions")).map(({ title }) => title);
  assertEquals(titles.sort(), ["First", "Second", ...code === 0 ? ["Third"] : []]);
});
