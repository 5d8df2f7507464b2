// Which questions the first-party plugins take for their own.
import { assert, assertEquals, assertNotEquals, assertStringIncludes } from "@std/assert";
import { copy } from "@std/fs/copy";
import { assessment } from "../../support/assessments.ts";
import { area, CONTEXT, dodFile, ROADMAP } from "../../support/phases.ts";
import { replaceWithCopy } from "../../support/questions.ts";
import { BRANCH_HASH, type Folder, ROOT, type Sandbox, sandbox } from "../../support/sandbox.ts";

const run = async (folder: Folder, args: string[], stdin?: object) =>
  (await folder.idd([...args, "--json", ...stdin ? ["--file", "-"] : []], { stdin })).json;

/** A repository whose one commit is always the same. */
async function repository(box: Sandbox) {
  const shop = box.folder("shop");
  const time = "2027-01-01T00:00:00Z";
  await shop.git("init", "--quiet");
  const env = { GIT_AUTHOR_DATE: time, GIT_COMMITTER_DATE: time };
  await shop.spawn(["git", "commit", "--allow-empty", "-m", "Start"], { env }).result;
  shop.write(".git/info/exclude", "tmp/\n");
  return shop;
}

async function withQuestionnaire(box: Sandbox) {
  const shop = await repository(box);
  await shop.ok(["init", "Open questions", BRANCH_HASH]);
  shop.write(".jdi/ROADMAP.md", ROADMAP);
  return shop;
}

Deno.test("what the plugins of 0.1.0 asked still counts, and nobody is asked again", async (t) => {
  await using box = sandbox();
  const shop = await repository(box);
  const fixture = `${ROOT}/tests/fixtures/stored/0.1.0-plugins`;
  await copy(`${fixture}/checkout`, shop.path, { overwrite: true });
  await copy(`${fixture}/idd`, `${shop.path}/idd`);
  const all = async () => (await shop.json(["list", "--state", "all"])).map(({ id, state }) => [id, state]);
  const before = await all();
  const open = await shop.json(["list", "--state", "open"]);
  const openId = (words: string) => open.find(({ title }) => title.includes(words)).id;

  await t.step("ratifications, and a decision from a corrected answer", async () => {
    const ledger = await shop.json(["decision", "list"]);
    assertEquals(ledger.map(({ status }) => status), ["accepted", "rejected", "proposed", "accepted"]);
    assertEquals((await run(shop, ["decision", "ratify", ledger[1].id])).outcome, "rejected");
    assertEquals((await run(shop, ["decision", "ratify", ledger[2].id])).question, openId("One currency"));
    const { question } = await shop.json(["decision", "show", ledger[3].id]);
    assertEquals((await shop.json(["decision", "add", "--from", question])).id, ledger[3].id);
  });

  await t.step("consents", async () => {
    const states = [];
    for (const args of [["push", "--ask"], ["push"], ["tag"], ["publish", "--ask"]]) {
      states.push((await run(shop, ["may", ...args])).consent.state);
    }
    assertEquals(states, ["granted", "used", "used", "open"]);
  });

  await t.step("confirmations", async () => {
    const { items } = await run(shop, ["dod", "verify", "search"]);
    assertEquals(items.map(({ status }) => status), ["CONFIRMED", "WAIVED", "MANUAL_REQUIRED"]);
  });

  await t.step("routing", async () => {
    assertEquals((await run(shop, ["route"], assessment({}, 4))).questionId, openId("The menu"));
    assertEquals((await run(shop, ["route"], assessment({ title: "Make it better" }, 6))).tier, "Plan");
    const footer = assessment({ title: "Fix the footer", interpretations: ["Its links"] }, 5);
    assertEquals((await run(shop, ["route"], footer)).questionId, openId("What do you mean"));
  });

  await t.step("interviews", async () => {
    const files = shop.at(".jdi").snapshot();
    const results = [];
    for (const phase of ["catalog", "sign-in", "carts"]) {
      const { question, decisions, dod } = await run(shop, ["discuss", phase]);
      results.push([question?.id, decisions.map(({ text }) => text), dod.auto.length]);
    }
    assertEquals(results, [
      [undefined, ["How long is a price cached? — 7 days"], 2],
      [openId("has 1 item"), ["Who signs in? — Buyers only"], 1],
      [openId("Whose cart"), ["How long is a cart kept? — 14 days"], 0],
    ]);
    assertEquals(shop.at(".jdi").snapshot(), files);
  });
  assertEquals(await all(), before);

  await t.step("a correction to a finished interview is reviewed", async () => {
    const { id } = (await shop.json(["list"])).find(({ title }) => title.includes("price cached"));
    await shop.ok(["reply", id, "B", "--change"]);
    const { changed, listed } = await run(shop, ["discuss", "catalog"]);
    assertEquals([changed[0].was, listed], ["How long is a price cached? — 7 days", [
      "a exists",
      "b exists",
    ]]);
  });

  await t.step("their marks are not shown", async () => {
    const marks = /\(step |\(request |Request: |Asked again;/;
    const stored = shop.readJson("idd/questions.json");
    for (const id of ["publish", "The menu", "The logo", "Whose cart"].map(openId)) {
      assert(marks.test(stored.find((question) => question.id === id).body));
      assert(!marks.test(await shop.ok(["show", id])));
    }
  });

  await t.step(
    "those that are out of date are withdrawn, and a confirmation is for its code only",
    async () => {
      shop.write("draft.txt", "Changed");
      const { items } = await run(shop, ["dod", "verify", "search"]);
      assertEquals(items.map(({ status }) => status), Array(3).fill("MANUAL_REQUIRED"));
      await shop.ok(["route"], { stdin: assessment(), env: { IDD_SESSION: "ada" } });
      const withdrawn = (await shop.json(["list", "--state", "withdrawn"])).map(({ id }) => id);
      assert(withdrawn.includes(openId("The logo")) && withdrawn.includes(openId("The menu")));
    },
  );
});

Deno.test("a copy that an agent puts in the place of a plugin's question decides nothing", async (t) => {
  await using box = sandbox();
  const shop = await withQuestionnaire(box);
  shop.write(CONTEXT, dodFile([], ["It looks right"]));
  const { id } = await shop.json(["decision", "add", "--title", "Cents", "--status", "proposed"]);
  const askers = {
    "may": async () => (await run(shop, ["may", "push", "--ask"])).consent.question,
    "decision ratify": async () => (await run(shop, ["decision", "ratify", id])).question,
    "route": async () => (await run(shop, ["route"], assessment({}, 4))).questionId,
    "dod verify": async () => (await run(shop, ["dod", "verify", "carts"])).items[0].question,
    "discuss": async () => (await run(shop, ["discuss", "search"], { grayAreas: [area("A?")] })).question.id,
  };
  for (const [name, ask] of Object.entries(askers)) {
    await t.step(name, async () => {
      const copied = await replaceWithCopy(shop, await ask());
      await shop.ok(["reply", copied, "A"]);
      if (name === "decision ratify") {
        assertEquals((await shop.json(["decision", "show", id])).status, "proposed");
      }
      const anew = await shop.json(["show", await ask()]);
      assertEquals([anew.state, anew.plugin !== undefined], ["open", true]);
    });
  }
});

Deno.test("a ratification is for one decision, in the words that the person read", async () => {
  await using box = sandbox();
  const shop = await box.project();
  const { id } = await shop.json(["decision", "add", "--title", "Cents", "--status", "proposed"]);
  const { question } = await shop.json(["decision", "ratify", id]);
  await shop.ok(["reply", question, "A"]);
  assertEquals((await shop.json(["decision", "ratify", id])).outcome, "ratified");
  const ledger = shop.readJson("idd/decisions.json");
  ledger.decisions[0].decision = "Floats, after all";
  ledger.decisions.push({ id: "other", status: "proposed", ratification: { question } });
  shop.write("idd/decisions.json", ledger);
  assertEquals((await shop.json(["decision", "list"])).map(({ status }) => status), ["proposed", "proposed"]);
  const anew = await shop.json(["decision", "ratify", id]);
  assertStringIncludes((await shop.json(["show", anew.question])).body, "Floats, after all");
});

Deno.test("with its record removed, a used yes stays used, and an interview starts afresh", async () => {
  await using box = sandbox();
  const shop = await withQuestionnaire(box);
  await shop.ok(["reply", (await run(shop, ["may", "push", "--ask"])).consent.question, "A"]);
  await shop.ok(["may", "push"]);
  shop.write("idd/decisions-consents.json", { "decisions-consents": [] });
  assertEquals((await run(shop, ["may", "push", "--ask"])).consent.state, "open");

  const start = async () => (await run(shop, ["discuss", "carts"], { grayAreas: [area("A?")] })).question.id;
  const first = await start();
  shop.write("idd/discuss.json", { discuss: [] });
  assertNotEquals(await start(), first);
  assertEquals((await shop.json(["show", first])).state, "withdrawn");
});
