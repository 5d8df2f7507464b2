import { assertEquals, assertMatch, assertNotEquals, assertStringIncludes } from "@std/assert";
import { assessment } from "../../support/assessments.ts";
import { type Folder, type Sandbox, sandbox, until } from "../../support/sandbox.ts";
import { TOKEN } from "../../support/verdicts.ts";

async function route(place: Folder, stdin: object, ...flags: string[]) {
  const { code, json } = await place.idd(["route", "--json", ...flags], { stdin });
  return { code, ...json };
}

async function questionnaire(box: Sandbox) {
  const repository = await box.repository();
  await repository.ok(["setup", "--local"]);
  return repository;
}

Deno.test("route needs no project, writes nothing, and reads back what it prints", async () => {
  await using box = sandbox();
  const stdin = assessment({ sharedAbstractionUsers: 3, hardGateReason: "price() has three callers" });
  const place = box.folder("home/shop");
  const markdown = await place.ok(["route"], { stdin });
  assertEquals(markdown.split("\n\n").slice(0, 10), [
    "## Diagnosis",
    "**Work**: The menu feels off",
    "Have a person approve a plan before you change anything, because an abstraction that 3 other files use changes.",
    "Below, V1 scores how unclear it is what to do, and V4 when it is done, from 1 (clear) to 6.",
    "### Complexity\nPlan via hard-gate",
    "- an abstraction that 3 other files use changes (Hard gate, `shared-abstraction`)",
    "Hard-gate: triggered — price() has three callers",
    "### Vagueness Pre-check",
    "- **V1**: 2 — It names an area\n- **V4**: 2 — It says 'nicer'\n- **Triggered**: no — both axes ≤ 3",
    "### Next steps",
  ]);
  assertStringIncludes(markdown, "Family-wide scope");
  assertEquals(place.snapshot(), {});

  place.write("saved.md", `\uFEFF${markdown.replaceAll("\n", "\r\n")}`);
  assertEquals((await place.json(["route", "--parse", "saved.md"])).tier, "Plan");
  const parked = await place.ok(["route", "--parse", "-"], { stdin: "### Complexity\nPlan when triggered" });
  assertEquals(parked, "parked: Plan when triggered");
  assertEquals((await place.idd(["route", "--parse", "-"], { stdin: "Nothing here" })).code, 2);
});

Deno.test("bad input exits 2 and names every member", async () => {
  await using box = sandbox();
  const { code, stderr } = await box.idd(["route"], { stdin: { title: 1, type: "bug", size: 3 } });
  assertEquals([code, stderr.trim().split("\n").map((line) => line.split(" ")[0]).sort()], [2, [
    "size",
    "title",
    "vagueness",
  ]]);
  assertEquals((await route(box, assessment(), "--choice", "proceed", "--unattended")).code, 2);
  const leak = await route(box, assessment({ title: `Rotate ${TOKEN}` }, 5));
  assertMatch(leak.error.message, /^title holds a GitHub token/);
});

Deno.test("--choice and --unattended ask nothing; asking needs a questionnaire", async () => {
  await using box = sandbox();
  const vague = assessment({ interpretations: ["The order", "The colours"] }, 5, 4);
  assertEquals((await route(box, vague, "--choice", "escalate")).verdict, "Plan via Layer V");
  assertEquals((await route(box, { ...vague, disqualifiers: ["prose-update"] })).verdict, "Simple");
  const clarify = await box.idd(["route", "--choice", "clarify"], { stdin: vague });
  assertEquals([clarify.code, clarify.stdout.includes("### Complexity")], [3, false]);
  assertStringIncludes(clarify.stdout, "1. The order\n2. The colours");
  const unattended = await box.ok(["route", "--unattended"], { stdin: vague });
  assertStringIncludes(
    unattended,
    "[Layer V: V1=5 V4=4, clarify-default skipped under unattended mode, defaulting to proceed]\n\n#### Layer V Deferred Record",
  );
  const { code, error } = await route(box, vague);
  assertEquals([code, error.code], [2, "no-project"]);
});

Deno.test("sdd_bias comes from the nearest configuration up to the home folder, or from the flag", async () => {
  await using box = sandbox();
  const place = box.folder("home/work/shop/src");
  const stdin = assessment({ interdependentFiles: 6 });
  const tier = async (...flags: string[]) => (await route(place, stdin, ...flags)).tier;
  box.folder("home/work/shop/.git");
  box.write(".claude/.idd/local.json", { sdd_bias: "high" });
  assertEquals(await tier(), "Plan");
  box.write("home/work/.claude/issue-driven-dev.local.json", '\uFEFF{"sdd_bias": "high"}\r\n');
  const former = await place.idd(["route"], { stdin });
  assertStringIncludes(former.stdout, "Spectra via hard-gate (sdd_bias)");
  assertStringIncludes(former.stderr, "move it to .claude/.idd/local.json");
  assertEquals(await tier("--sdd-bias", "default"), "Plan");
  box.write("home/work/.claude/.idd/local.json", { sdd_bias: "extreme" });
  assertEquals(await tier(), "Plan");
  place.write(".claude/.idd/local.json", "{");
  assertMatch((await route(place, stdin)).error.message, /local\.json is not JSON/);
  assertEquals((await route(place, assessment())).verdict, "Simple");
});

Deno.test("a vague request is asked once; the answer is used, and so is its correction after a conflict", async () => {
  await using box = sandbox();
  const place = await questionnaire(box);
  const vague = assessment({}, 6);
  const { code, state, verdict, questionId } = await route(place, vague);
  assertEquals([code, state, verdict], [3, "waiting", null]);
  assertEquals((await route(place, vague, "--timeout", "0")).questionId, questionId);

  await place.ok(["reply", questionId, "A", "--note", "Show me first"]);
  const answered = await route(place, { ...vague, planSignals: ["five-steps"] });
  assertEquals([answered.code, answered.verdict, answered.vagueness.note], [
    0,
    "Plan via Layer V",
    "Show me first",
  ]);
  assertEquals(await place.json(["inbox"]), []);

  await place.idd(["reply", questionId, "B"]);
  const conflict = await route(place, vague);
  assertEquals([conflict.code, conflict.state, conflict.verdict], [3, "conflict", null]);
  await place.ok(["reply", questionId, "B", "--change"]);
  assertEquals((await route(place, vague)).verdict, "Simple");
  assertEquals(await place.json(["inbox"]), []);
});

Deno.test("clarifying offers the readings to a waiting run, and only a new score ends it", async () => {
  await using box = sandbox();
  const place = await questionnaire(box);
  const vague = assessment({}, 5);
  await place.ok(["reply", (await route(place, vague)).questionId, "A"]);
  assertEquals((await route(place, vague)).state, "needs-interpretations");

  const stdin = { ...vague, interpretations: ["Sort the items by use"] };
  const waiter = place.start(["route", "--wait"], { stdin, env: { IDD_POLL_SECONDS: "0.1" } });
  const [, id] = await until(() => /answer to (\w+)/.exec(waiter.stderr), "the second question");
  await place.ok(["reply", id!, "A"]);
  const { code, stdout } = await waiter.result;
  assertEquals(code, 3);
  assertStringIncludes(
    stdout,
    '**Q**: What do you mean by "The menu feels off"?\n**A**: Sort the items by use',
  );
  assertEquals((await route(place, stdin)).state, "needs-new-score");
  assertEquals((await route(place, assessment())).verdict, "Simple");
  assertEquals(await place.json(["inbox"]), []);
});

Deno.test("a withdrawn question is put anew, and X is the person's own words, never a verdict", async () => {
  await using box = sandbox();
  const place = await questionnaire(box);
  const vague = assessment({}, 4);
  const first = (await route(place, vague)).questionId;
  await place.ok(["withdraw", first]);
  const second = (await route(place, vague)).questionId;
  assertNotEquals(second, first);
  await place.ok(["reply", second, "X", "--note", "Only the icons"]);
  const { code, state, verdict, clarification } = await route(place, vague);
  assertEquals([code, state, verdict, clarification.answer], [3, "needs-new-score", null, "Only the icons"]);
});

Deno.test("correcting the choice to clarify withdraws the readings", async () => {
  await using box = sandbox();
  const place = await questionnaire(box);
  const vague = assessment({ interpretations: ["Order", "Colours"] }, 5);
  const first = (await route(place, vague)).questionId;
  await place.ok(["reply", first, "A"]);
  const { questionId, vagueness } = await route(place, vague);
  assertEquals(vagueness.chosenIn, first);
  await place.ok(["reply", first, "C", "--change"]);
  assertEquals((await route(place, vague)).verdict, "Plan via Layer V");
  assertEquals((await place.json(["show", questionId])).state, "withdrawn");
});

Deno.test("a new score or --choice withdraws the session's open question, and never another's", async () => {
  await using box = sandbox();
  const place = await box.project();
  const routeAs = (IDD_SESSION: string, score: number, ...flags: string[]) =>
    place.idd(["route", "--json", ...flags], { stdin: assessment({}, score), env: { IDD_SESSION } });
  const open = async () => (await place.json(["list", "--state", "open"])).map(({ id }) => id).sort();
  const theirs = (await routeAs("bo", 6)).json.questionId;
  await routeAs("ada", 5);
  const rescored = await routeAs("ada", 4);
  await routeAs("ada", 4, "--unattended");
  assertEquals(await open(), [theirs, rescored.json.questionId].sort());
  assertStringIncludes(rescored.stderr, `idd withdraw ${theirs.slice(0, 10)}`);
  await routeAs("ada", 4, "--choice", "proceed");
  assertEquals(await open(), [theirs]);
  assertEquals([(await routeAs("bo", 2)).json.verdict, await open()], ["Simple", []]);
});
