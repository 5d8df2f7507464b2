import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { CONTEXT, dodFile, ROADMAP } from "../../support/phases.ts";
import { type Folder, sandbox, until } from "../../support/sandbox.ts";

function withDod(folder: Folder, auto: string[], manual: string[] = []) {
  folder.write(".jdi/ROADMAP.md", ROADMAP);
  folder.write(CONTEXT, dodFile(auto, manual));
  return folder;
}

async function verify(folder: Folder, ...flags: string[]) {
  const result = await folder.idd(["dod", "verify", "carts", "--json", ...flags]);
  const { verdict, items } = result.json;
  return { ...result, items, summary: [result.code, verdict, ...items.map(({ status }: never) => status)] };
}

Deno.test("dod list needs no questionnaire, reads a phase or a Windows file, and runs nothing", async () => {
  await using box = sandbox();
  const shop = withDod(box.folder("shop"), ["`touch ran` (and more)", "look at it"], ["It looks right"]);
  shop.write("copy.md", `\ufeff${shop.read(CONTEXT).replaceAll("\n", "\r\n")}`);
  for (const target of ["carts", "4", "copy.md"]) {
    assertEquals(await shop.json(["dod", "list", target]), {
      auto: [{ text: "Check 1", verify: "touch ran" }, { text: "Check 2", verify: null }],
      manual: [{ text: "It looks right", verify: null, evidence: "a photo" }],
    });
  }
  assert(!shop.has("ran"));
  shop.write("huge.md", "x".repeat(2 ** 20 + 1));
  const refusals = {
    "search": /idd discuss search/,
    "nope": /not found/,
    ".jdi/ROADMAP.md": /has no "## Def/,
    "huge.md": /1 MiB/,
  };
  for (const [target, message] of Object.entries(refusals)) {
    const { code, stderr } = await shop.idd(["dod", "list", target]);
    assertEquals(code, 2);
    assertMatch(stderr, message);
  }
});

Deno.test("dod verify shows and runs each command at the top, the baseline first", async () => {
  await using box = sandbox();
  const shop = withDod(await box.repository(), ["`echo phase >> order; grep -q Shop <(cat README.md)`"]);
  shop.write(".jdi/PROJECT.md", dodFile(["`echo baseline >> order`"]));
  const { summary, stderr } = await verify(shop.at(".jdi"));
  assertEquals(summary, [0, "APPROVED", "PASS", "PASS"]);
  assertEquals(shop.read("order"), "baseline\nphase\n");
  assertMatch(stderr, /\$ echo baseline[^]*\$ echo phase/);
});

Deno.test("what fails, cannot be run or is not there at all blocks", async () => {
  await using box = sandbox();
  const shop = withDod(
    box.folder("shop"),
    ["`echo why; exit 4`", "it works", "`! no-such-program`", "`if`"],
    ["Pretty"],
  );
  const { summary, items } = await verify(shop);
  assertEquals(summary, [1, "BLOCKED", "FAIL", "INCONCLUSIVE", "INCONCLUSIVE", "FAIL", "MANUAL_REQUIRED"]);
  assertEquals([items[0].exitCode, items[0].output], [4, "why\n"]);
  assertEquals((await verify(withDod(shop, ["it works"]))).summary, [1, "BLOCKED", "INCONCLUSIVE"]);
  assertEquals((await verify(withDod(shop, []))).summary, [1, "BLOCKED"]);
  assertEquals((await verify(withDod(shop, [], ["Pretty"]))).summary, [
    3,
    "APPROVED_PENDING_MANUAL",
    "MANUAL_REQUIRED",
  ]);
});

Deno.test("a program that is not there is no pass, however the command hides it", async () => {
  await using box = sandbox();
  const shop = withDod(box.folder("shop"), [
    "`! ./no-such-script.sh`",
    // Before version 4, bash cannot tell of it other than by its message.
    "`((BASH_VERSINFO > 3)) || exit 127; ! no-such-program 2>/dev/null`",
    '`((BASH_VERSINFO > 3)) || exit 127; test -z "$(no-such-program 2>&- | head -1)"`',
    "`command -v no-such-program || test -d .jdi`",
  ]);
  assertEquals((await verify(shop)).summary, [
    1,
    "BLOCKED",
    "INCONCLUSIVE",
    "INCONCLUSIVE",
    "INCONCLUSIVE",
    "PASS",
  ]);
});

Deno.test("the time limit ends a command and what it started", async () => {
  await using box = sandbox();
  const shop = withDod(box.folder("shop"), [
    "`(trap 'touch ended' TERM; touch began; sleep 100 & wait) & wait`",
  ]);
  const { summary, items } = await verify(shop, "--time-limit", "1");
  assertEquals(summary, [1, "BLOCKED", "FAIL"]);
  assertStringIncludes(items[0].reason, "time limit");
  if (shop.has("began")) await until(() => shop.has("ended"), "the end of what it started", 20_000);
});

Deno.test("a command that leaves a server running is judged as soon as it ends", async () => {
  await using box = sandbox();
  const shop = withDod(box.folder("shop"), ["`sleep 100 & test -d .jdi`", "`sleep 100 & exit 5`"]);
  const { summary, items } = await verify(shop, "--time-limit", "50");
  assertEquals([summary, items[1].exitCode], [[1, "BLOCKED", "PASS", "FAIL"], 5]);
});

Deno.test("a person confirms a manual item for one state of the code only", async () => {
  await using box = sandbox();
  const shop = withDod(await box.repository(), ["`echo ran >> log; touch report-$$`"], ["It looks right"]);
  await shop.commitAll();
  await shop.ok(["setup", "--local"]);
  const pending = async () => {
    const { summary, items } = await verify(shop);
    assertEquals(summary, [3, "APPROVED_PENDING_MANUAL", "PASS", "MANUAL_REQUIRED"]);
    return items[1].question;
  };
  const first = await pending();
  assertStringIncludes((await shop.json(["show", first])).body, await shop.git("rev-parse", "HEAD"));
  const waiter = verify(shop, "--wait");
  await shop.ok(["reply", first, "A"]);
  assertEquals((await waiter).summary, [0, "APPROVED", "PASS", "CONFIRMED"]);
  assertEquals(await shop.json(["inbox"]), []);

  shop.write('"new" page.html', "One");
  const added = await pending();
  shop.write('"new" page.html', "Two");
  const edited = await pending();
  shop.write("README.md", "Changed");
  const dirty = await pending();
  assertEquals(new Set([first, added, edited, dirty]).size, 4);
  await shop.git("commit", "-qam", "Change");
  const second = await pending();
  assertEquals((await shop.json(["show", dirty])).state, "withdrawn");
  await shop.ok(["reply", second, "X", "--note", "Not sure"]);
  assertEquals((await verify(shop)).summary, [1, "BLOCKED", "PASS", "NOT_MET"]);
  await shop.ok(["reply", second, "C", "--change"]);
  assertEquals((await verify(shop)).summary, [0, "APPROVED", "PASS", "WAIVED"]);
});

Deno.test("what changes during the wait is verified afresh, and a note must be acted on first", async () => {
  await using box = sandbox();
  const shop = withDod(await box.repository(), ["`test ! -e broken`"], ["It looks right"]);
  await shop.commitAll();
  await shop.ok(["setup", "--local"]);
  const confirmAfter = async (change: () => unknown, ...flags: string[]) => {
    const waiter = shop.start(["dod", "verify", "carts", "--json", ...flags]);
    await until(() => waiter.stderr.includes("waiting"), "the wait");
    await change();
    await shop.ok(["reply", (await shop.json(["list", "--state", "open"]))[0].id, "A"]);
    const { code, json } = await waiter.result;
    return [code, json.verdict, json.commit === await shop.git("rev-parse", "HEAD"), json.items[0].status];
  };
  const breakIt = () => (shop.write("broken", ""), shop.commitAll());
  assertEquals(await confirmAfter(breakIt, "--wait"), [1, "BLOCKED", true, "FAIL"]);
  shop.remove("broken");
  const tighten = () => withDod(shop, ["`false`"], ["It looks right"]);
  assertEquals(await confirmAfter(tighten, "--wait"), [1, "BLOCKED", true, "FAIL"]);

  withDod(shop, ["`git commit -q --allow-empty -m Meanwhile`"]);
  assertEquals((await verify(shop)).summary, [1, "BLOCKED", "INCONCLUSIVE"]);

  const { question } = (await verify(withDod(shop, [], ["It looks right"]))).items[0];
  await shop.ok(["reply", question, "A", "--note", "Once the logo is back"]);
  const held = await verify(shop, "--wait");
  assertEquals([held.code, held.items[0].condition], [3, "Once the logo is back"]);
  assertStringIncludes((await shop.idd(["dod", "verify", "carts"])).stdout, "note: Once the logo is back");
  await shop.ok(["done", question]);
  assertEquals((await verify(shop)).summary, [0, "APPROVED", "CONFIRMED"]);
});
