// A purge reaches the places where a clone keeps text outside its records, and a remote that the clone joins again.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { noticeService } from "../../support/notices.ts";
import { holds, published, remoteHolds, setHook } from "../../support/remotes.ts";
import { draft, type Folder, sandbox, until } from "../../support/sandbox.ts";

const publishedTitles = async (remote: Folder) =>
  (await published(remote, "questions")).map(({ title }) => title);

Deno.test("a notification that is waiting neither holds nor sends a purged question", async () => {
  await using box = sandbox();
  await using service = noticeService({ status: 429, headers: { "retry-after": "3600" } });
  const clone = await box.repository();
  await clone.ok(["setup", "--local"]);
  await clone.ok(["config", "notify-url", `${service.origin}/topic`]);
  const { stderr, json } = await clone.idd(["ask", "--json"], { stdin: draft("Zanzibar?") });
  assertStringIncludes(stderr, "it will be tried again");

  await clone.ok(["purge", json.id, "--yes"]);
  await clone.ok(["sync"]);
  assertEquals({ isHeld: await holds(clone, "Zanzibar"), sent: service.accepted() }, {
    isHeld: false,
    sent: [],
  });
});

Deno.test("a purge leaves nothing in an operation that was set aside, even if the remote quoted it", async () => {
  await using box = sandbox();
  const { clone, remote } = await box.team("clone");
  setHook(remote, "pre-receive", "read old new ref; if git grep -h Zanzibar $new; then exit 1; fi");
  const setAside = async () => (await clone.json(["refused"])).setAside;
  const { json } = await clone.idd(["ask", "--json"], { stdin: [draft("Zanzibar?"), draft("Fine")] });
  assertStringIncludes((await setAside())[0].reason, "Zanzibar");

  await clone.ok(["purge", json[0].id, "--yes"]);
  assertEquals({ isHeld: await holds(clone, "Zanzibar"), setAside: await setAside() }, {
    isHeld: false,
    setAside: [],
  });
  await clone.ok(["sync"]);
  assertEquals(await publishedTitles(remote), ["Fine"]);
});

Deno.test("a clone that follows a purge removes the question from its bridge's dialog", async () => {
  await using box = sandbox();
  const { purger, follower, remote } = await box.team("purger", "follower");
  await follower.ok(["config", "bridge", "on"]);
  const options = [{ label: "Yes", description: "" }, { label: "No", description: "" }];
  const call = {
    session_id: "one",
    tool_name: "AskUserQuestion",
    tool_input: { questions: [{ question: "Zanzibar?", options }] },
  };
  await follower.ok(["agent-hook", "asking"], { stdin: call });
  const hook = follower.start(["agent-hook", "showing"], { stdin: call });
  await until(() => remoteHolds(remote, "Zanzibar"));
  await hook.kill();

  const [{ id }] = await published(remote, "questions");
  await purger.ok(["purge", id, "--yes"]);
  await follower.ok(["sync"]);
  assertEquals({
    inClone: await holds(follower, "Zanzibar"),
    onRemote: await remoteHolds(remote, "Zanzibar"),
  }, {
    inClone: false,
    onRemote: false,
  });
});

Deno.test("a purge that was made with --local reaches the remote when the clone joins it again", async () => {
  await using box = sandbox();
  const { purger, other, remote } = await box.team("purger", "other");
  const [{ id }] = await purger.json(["ask"], { stdin: [draft("Zanzibar?"), draft("Fine")] });
  await purger.ok(["setup", "--local"]);
  await purger.ok(["purge", id, "--yes"]);
  await other.ok(["ask"], { stdin: draft("Meanwhile") });

  await purger.ok(["setup", "--remote", "origin"]);
  assertEquals({
    titles: await publishedTitles(remote),
    onRemote: await remoteHolds(remote, "Zanzibar"),
    inPurger: await holds(purger, "Zanzibar"),
  }, { titles: ["Fine", "Meanwhile"], onRemote: false, inPurger: false });
  await other.ok(["sync"]);
  assertEquals(await holds(other, "Zanzibar"), false);
});
