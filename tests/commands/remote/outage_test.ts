// A remote that is silent, failing, damaged, or wants a login.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { HttpRemote, status } from "../../support/http_remote.ts";
import { png } from "../../support/images.ts";
import { offline, published, setHook } from "../../support/remotes.ts";
import { draft, type Sandbox, sandbox, until } from "../../support/sandbox.ts";
import { ask, sh, shellTest } from "../branches/support.ts";

const IMPATIENT = { env: { IDD_GIT_TIMEOUT: "2" } };

async function overHttp(box: Sandbox) {
  const { remote, clone } = await box.team("clone");
  const http = new HttpRemote(remote);
  const id = await ask(clone, "Which port?");
  await clone.git("remote", "set-url", "origin", http.url);
  return { remote, clone, http, id };
}

shellTest("a command waits for a silent remote once, and a detached publisher carries on", async () => {
  await using box = sandbox();
  const { remote, clone, http: server, id } = await overHttp(box);
  await using http = server;
  // The parent tells the command's git from the detached publisher's.
  box.write(
    "bin/git",
    `#!/bin/sh\necho "$PPID $*" >>'${box.path}/log'\nPATH='${box.env.PATH}' exec git "$@"\n`,
    0o755,
  );
  const env = { ...IMPATIENT.env, PATH: `${box.path}/bin:${box.env.PATH}`, IDD_POLL_SECONDS: "0.2" };
  http.fault = () => "hang";

  for (const args of [["ask"], ["reply", id, "A"]]) {
    const run = clone.start([...args, "--json"], { stdin: draft(), env });
    const { code, json } = await run.result;
    assertEquals([code, json.published], [0, false]);
    assertStringIncludes(json.unpublishedBecause, "no answer for 2 s");
    const contacts = box.read("log").match(new RegExp(`^${run.pid} .* (fetch|push|ls-remote) `, "gm")) ?? [];
    assert(contacts.length <= 1, contacts.join("\n"));
  }

  http.recover();
  await until(() => sh(remote, "git grep -c choice idd-main -- idd/answers.json || true"), "the publisher");
  assertEquals((await published(remote, "questions")).length, 2);
});

shellTest("setup leaves a silent remote to a detached publisher", async () => {
  await using box = sandbox();
  const remote = await box.remote();
  const clone = await box.clone(remote, "clone");
  await using http = new HttpRemote(remote);
  await clone.git("remote", "set-url", "origin", http.url);
  http.fault = () => "hang";
  const env = { ...IMPATIENT.env, IDD_POLL_SECONDS: "0.2" };
  assertEquals((await clone.json(["setup", "--remote", "origin"], { env })).published, false);
  http.recover();
  await until(() => remote.git("branch", "--list", "idd-main"), "the publisher");
});

shellTest("a remote that has begun to pack is not silent", async () => {
  await using box = sandbox();
  const { a, b } = await box.team("a", "b");
  await ask(a, "Which port?");
  box.write("slowly", `#!/bin/sh\necho 'Counting objects: 1' >&2\nsleep 3\nexec "$@"\n`, 0o755);
  await box.git("config", "--global", "uploadpack.packObjectsHook", `${box.path}/slowly`);
  assertEquals((await b.json(["sync"], IMPATIENT)).received.questions, 1);
});

shellTest("reading says when the remote could not be asked", async () => {
  await using box = sandbox();
  const { remote, clone, http: server, id } = await overHttp(box);
  await using http = server;
  const other = await box.clone(remote, "other");
  await other.ok(["setup"]);
  await other.ok(["reply", id, "B"]);
  assertEquals((await clone.json(["show", id])).answer.choice, "B");

  http.fault = () => status(500);
  const fetchedAt = (time: number) =>
    clone.write(".git/idd/remote.json", { ...clone.readJson(".git/idd/remote.json"), fetchedAt: time });
  fetchedAt(0);
  for (const args of [["show", id], ["list"], ["search", "port"]]) {
    const { code, stdout, stderr } = await clone.idd(args);
    assertEquals(code, 0);
    assertStringIncludes(stdout, "Which port?");
    assertStringIncludes(stderr, "this may be out of date: cannot fetch from origin");
  }
});

shellTest("a waiter backs off from a failing remote, and wakes once it is back", async () => {
  await using box = sandbox();
  const { clone, http: server, id } = await overHttp(box);
  await using http = server;
  http.fault = () => status(429);
  const waiter = clone.start(["show", id, "--wait", "--json"], { env: { IDD_POLL_SECONDS: "0.1" } });
  await until(() => http.faulted.length >= 5, "five tries");
  // A busy machine makes a pause longer, never shorter.
  assert(http.faulted[4]! - http.faulted[3]! >= 800, `the tries came at ${http.faulted}`);
  http.recover();
  await clone.ok(["reply", id, "A"]);
  assertEquals((await waiter.result).json.answer.choice, "A");
});

shellTest("a waiter backs off from another branch that the remote refuses", async () => {
  await using box = sandbox();
  const { clone, http: server, id } = await overHttp(box);
  await using http = server;
  await clone.git("switch", "--quiet", "-c", "feature");
  const waiter = clone.start(["show", id, "--wait", "--branch", "main"], {
    env: { IDD_POLL_SECONDS: "0.1" },
  });
  await until(async () => (await published(http.remote, "activity"))[id].waiting, "the waiter");
  http.fault = ({ isPush }) => isPush ? status(403) : undefined;
  await clone.idd(["setup", "--per-branch"]);
  await until(() => waiter.stderr.includes("cannot push to origin"), "the waiter to count that as a failure");
});

shellTest(
  "a refused login opens no dialog, and is not polled, but a command that gets through ends the pause",
  async () => {
    await using box = sandbox();
    const { remote, clone, http: server, id } = await overHttp(box);
    await using http = server;
    box.write("dialog", `#!/bin/sh\ntouch '${box.path}/opened'\n`, 0o755);
    const env = { SSH_ASKPASS: `${box.path}/dialog`, IDD_POLL_SECONDS: "0.1" };
    http.fault = ({ login }) => login === "ada:right" ? undefined : status(401);

    const refused = await clone.idd(["think", "Use 8080", "--json"], { env });
    assertEquals([refused.code, refused.json.refused], [1, true]);
    assertStringIncludes(refused.stderr, "Sign in");
    const waiter = clone.start(["show", id, "--wait", "--json"], { env });
    await until(() => waiter.stderr.includes("this clone is out of sync"), "the waiter to give up");
    const tries = http.faulted.length;
    await clone.idd(["doctor"]);
    await new Promise((resolve) => setTimeout(resolve, 800));
    assertEquals({ tries: http.faulted.length, openedDialog: box.has("opened") }, {
      tries: tries + 1,
      openedDialog: false,
    });

    box.write("logins", `${http.url.replace("//", "//ada:right@")}\n`);
    await clone.git("config", "credential.helper", `store --file ${box.path}/logins`);
    await clone.ok(["reply", id, "B"]);
    assertEquals((await waiter.result).json.answer.choice, "B");
    assertEquals((await published(remote, "thoughts")).length, 1);
  },
);

shellTest("a partial clone does not hang on what git would fetch lazily", async () => {
  await using box = sandbox();
  const { remote, http: server } = await overHttp(box);
  await using http = server;
  await remote.git("config", "uploadpack.allowFilter", "true");
  await box.git("clone", "--quiet", "--filter=tree:0", http.url, "partial");
  const partial = box.at("partial");
  assertStringIncludes((await partial.idd(["doctor"])).stdout, "a questionnaire to join");
  await partial.git("branch", "idd-main", "origin/idd-main");
  http.fault = () => "hang";
  assertStringIncludes((await partial.idd(["doctor"], IMPATIENT)).stdout, "no answer for 2 s");
  await partial.ok(["setup", "--remote", "origin"], IMPATIENT);
  http.recover();
  await partial.ok(["sync"]);
  assertStringIncludes(await partial.ok(["list"]), "Which port?");
});

shellTest("a clone that joins while the remote is damaged works once that is repaired", async () => {
  await using box = sandbox();
  const { remote, first } = await box.team("first");
  await ask(first, "Which port?");
  const data = await box.clone(remote, "data", "--branch", "idd-main");
  const late = await box.clone(remote, "late");
  await sh(data, "echo '{}' >idd/questions.json; git commit -qam Damage; git push -q");
  assertStringIncludes((await late.idd(["setup"])).stderr, "origin/idd-main: idd/questions.json");
  const { stdout, stderr } = await first.idd(["ask", "--json"], { stdin: draft() });
  assertEquals(JSON.parse(stdout).published, false);
  assertStringIncludes(stderr, "idd/questions.json");

  await sh(data, "git revert --no-edit HEAD; git push -q");
  for (const clone of [first, late]) await clone.ok(["sync"]);
  assertEquals((await late.json(["list"])).length, 2);
});

shellTest("a large push is given time to arrive after git has reported it as written", async () => {
  await using box = sandbox();
  const { remote, clone } = await box.team("clone");
  const noise = crypto.getRandomValues(new Uint8Array(60_000));
  Deno.writeFileSync(`${clone.path}/shot.png`, new Uint8Array([...png(), ...noise]));
  // Git's own signs of life would hide the silence.
  await remote.git("config", "receive.keepAlive", "0");
  setHook(remote, "pre-receive", "sleep 3");
  const asked = await clone.json(["ask", "--attach", "shot.png"], { stdin: draft(), ...IMPATIENT });
  assertEquals(asked.published, true);
});

Deno.test("plain setup during an outage fails, and joins once the remote is back", async () => {
  await using box = sandbox();
  const { remote } = await box.team("clone");
  const job = await box.clone(remote, "job", "--single-branch");
  const failed = await offline(job, () => job.idd(["setup"]));
  assertEquals(failed.code, 1);
  assertStringIncludes(failed.stderr, "idd setup --remote origin");
  const { action, remote: joined } = await job.json(["setup"]);
  assertEquals({ action, joined }, { action: "joined", joined: "origin" });
});
