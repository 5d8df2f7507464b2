// An agent's sandbox, as Codex has it: no network, and only the agent's own checkout writable, without its .git.
import { assertEquals, assertMatch } from "@std/assert";
import { png } from "../../support/images.ts";
import { offline, published } from "../../support/remotes.ts";
import { commandOf, draft, type Folder, NODE_IDD, sandbox, TIME, until } from "../../support/sandbox.ts";
import { client, serve } from "../../support/viewer.ts";

const UNSHARE = ["unshare", "--map-root-user", "--mount"];
const canMount = Deno.build.os === "linux" &&
  new Deno.Command(UNSHARE[0], { args: [...UNSHARE.slice(1), "true"] }).outputSync().success;

/** File modes mean nothing to root, so the folder is mounted read-only for this one process. */
function startConfined(cwd: Folder, readOnly: Folder, args: string[], stdin?: unknown) {
  const script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"';
  return cwd.spawn([...UNSHARE, "sh", "-c", script, readOnly.path, ...commandOf(), ...args], { stdin });
}

const confined = (...args: Parameters<typeof startConfined>) => startConfined(...args).result;

Deno.test({
  name: "with .git read-only, ask keeps the question and the next sync publishes it",
  ignore: !canMount,
}, async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  for (const title of ["First", "Second"]) {
    const { code, json, stderr } = await confined(clone, clone.at(".git"), ["ask", "--json"], draft(title));
    assertEquals([code, json.published], [0, false]);
    assertMatch(stderr, /not published.*outside the sandbox/);
  }
  await clone.ok(["sync"]);
  assertEquals((await published(remote, "questions")).length, 2);
});

Deno.test(
  { name: "from a confined linked worktree, the question waits in an outbox", ignore: !canMount },
  async () => {
    await using box = sandbox();
    const { clone, remote } = await box.team("clone");
    await clone.git("worktree", "add", "--quiet", "-b", "task", "../linked");
    const linked = box.at("linked");
    const inside = (args: string[], stdin?: unknown) => confined(linked, clone, args, stdin);
    const { id } = await offline(clone, async () => {
      const { code, json, stderr } = await inside(["ask", "--json", "--session", "s1"], draft());
      assertEquals([code, json.published], [0, false]);
      assertMatch(stderr, /waits in .*outbox/);
      assertEquals((await inside(["ask", "--json"], draft())).json.id, json.id);
      assertEquals((await inside(["show", json.id, "--timeout", "0.2"])).code, 3);
      return json;
    });
    assertEquals(await linked.git("status", "--porcelain"), "");

    const waiter = inside(["show", id, "--wait", "--json"]);
    await clone.ok(["sync"]);
    assertEquals((await published(remote, "activity"))[id].askedBy, {
      session: "s1",
      user: "Tester",
      branch: "task",
    });
    assertEquals(Object.keys(linked.at(".idd/outbox").snapshot()), [".gitignore"]);
    await clone.ok(["reply", id, "B"]);
    assertEquals((await waiter).json.answer.choice, "B");
  },
);

for (
  const [loss, lose] of Object.entries({
    "git clean -xfd": (_, linked) => linked.git("clean", "-xfd"),
    "git worktree remove": (clone, linked) => clone.git("worktree", "remove", "--force", linked.path),
  })
) {
  Deno.test(
    { name: `a question from a sandbox's subfolder survives ${loss}`, ignore: !canMount },
    async () => {
      await using box = sandbox();
      const { clone, remote } = await box.team("clone");
      await clone.git("worktree", "add", "--quiet", "-b", "task", "../linked");
      const { json } = await confined(box.folder("linked/src"), clone, ["ask", "--json"], draft());
      await lose(clone, box.at("linked"));
      await clone.ok(["sync"]);
      assertEquals((await published(remote, "questions")).map(({ id }) => id), [json.id]);
    },
  );
}

Deno.test({ name: "nothing that speaks for a person leaves an outbox", ignore: !canMount }, async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  const { id } = await clone.json(["ask"], { stdin: draft() });
  const tip = await remote.git("rev-parse", "idd-main");
  for (const args of [["reply", id, "A"], ["think", "Go on"]]) {
    assertEquals((await confined(clone, clone.at(".git"), args)).code, 1);
  }
  const common = { id: "0".repeat(16), actor: {}, time: TIME };
  const answer = { choice: "A", note: "", time: TIME };
  const leave = (name, action) =>
    clone.write(`.idd/outbox/${name}.json`, {
      clone: clone.readJson(".git/idd/settings.json").id,
      branch: "idd-main",
      operation: { ...common, ...action },
    });
  leave("1-committed", { kind: "withdraw", item: id });
  await clone.git("add", "--force", ".idd");
  leave("2-reply", { kind: "reply", item: id, answer, change: false, saw: [] });
  leave("3-edit", { kind: "edit", delta: { before: {}, after: { answers: { [id]: answer } } } });
  const images = { [`idd/attachments/${"0".repeat(64)}.png`]: btoa(`ghp_${"aB3dE6gH9jK2mN5pQ8".repeat(2)}`) };
  leave("4-image", { kind: "ask", questions: await published(remote, "questions"), images });
  leave("5-renamed", { kind: "withdraw", item: id });

  assertMatch(
    (await clone.idd(["sync"])).stderr,
    /tracked by git[^]*not something that an agent does[^]*holds an answer[^]*a GitHub token[^]*not named after/,
  );
  assertEquals([(await clone.json(["show", id])).state, await remote.git("rev-parse", "idd-main")], [
    "open",
    tip,
  ]);
});

Deno.test("a child that succeeds counts as a success, though the sandbox refuses to shut its pipes", async () => {
  await using box = sandbox();
  const { a, b } = await box.team("a", "b");
  box.write(
    "refuse.cjs",
    `require("node:net").Socket.prototype._final = (done) => done(Object.assign(new Error("shutdown EPERM"), { code: "EPERM" }));
    const children = require("node:child_process"), { spawnSync } = children;
    children.spawnSync = (...args) => ({ ...spawnSync(...args), error: Object.assign(new Error("EPERM"), { code: "EPERM" }) });`,
  );
  await b.ok(["think", "Something to merge"]);
  const env = { NODE_OPTIONS: `--require ${box.path}/refuse.cjs` };
  assertEquals((await a.json(["ask"], { stdin: draft(), env, program: NODE_IDD })).published, true);
});

Deno.test({
  name: "with home read-only, serve uses the token that it has, or names the remedy",
  ignore: !canMount,
}, async () => {
  await using box = sandbox();
  const project = await box.project();
  const home = box.at("home");
  const args = ["serve", "--no-open", "--json"];
  const refused = await confined(project, home, args);
  assertEquals([refused.code, refused.json.error.code], [1, "unwritable"]);
  assertMatch(refused.json.error.hint, /XDG_STATE_HOME/);

  const first = await serve(project);
  await first.stop();
  const running = startConfined(project, home, args);
  await until(() => running.stdout.endsWith("\n"), "the viewer's link");
  const { token, call } = client(JSON.parse(running.stdout).url);
  assertEquals([token, (await call("inbox")).total], [first.token, 0]);
  await running.kill("SIGTERM");
});

Deno.test({
  name: "an agent's image and comment leave a sandbox, and a person's comment does not",
  ignore: !canMount,
}, async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  const inside = (args: string[], stdin?: unknown) => confined(clone, clone.at(".git"), args, stdin);
  clone.write("shot.png", png());
  const { id, attachments } = (await inside(["ask", "--json", "--attach", "shot.png"], draft())).json;
  assertEquals((await inside(["comment", id, "See the image", "--session", "s1"])).code, 0);
  assertEquals((await inside(["comment", id, "As a person"])).code, 1);
  await clone.ok(["sync"]);
  assertEquals((await published(remote, "activity"))[id].comments.map(({ text }) => text), ["See the image"]);
  await remote.git("cat-file", "-e", `idd-main:idd/attachments/${attachments[0].sha256}.png`);
});

Deno.test("a standing note does not keep a confined agent from waiting", { ignore: !canMount }, async () => {
  await using box = sandbox();
  const project = await box.repository();
  await project.ok(["setup", "--local"]);
  await project.ok(["think", "--standing", "Release freeze"]);
  const wait = ["inbox", "--session", "s1", "--timeout", "0.2"];
  assertEquals((await confined(project, project.at(".git"), wait)).code, 3);
  assertMatch(await project.ok(wait), /Release freeze/);
});
