import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { connect } from "../../support/mcp.ts";
import { draft, type Folder, sandbox } from "../../support/sandbox.ts";

async function shop(box) {
  const clone: Folder = await box.repository();
  for (const path of ["src/cart.ts", "src/tax/rates.ts", "src/index.ts", "web/index.ts", "db/1.sql"]) {
    clone.write(path, `// ${path}\n`.repeat(20));
  }
  await clone.commitAll();
  await clone.ok(["setup", "--local"]);
  return clone;
}

const titles = async (folder, ...args) =>
  (await folder.json(["why", ...args])).filter(({ relation }) => relation !== "related").map(({ title }) =>
    title
  ).sort();

Deno.test("why finds decisions by given paths, named files and commits, through renames and a squash", async () => {
  await using box = sandbox();
  const clone = await shop(box);
  await clone.git("switch", "--quiet", "-c", "fix");
  const [given, , committed] = await clone.json(["ask"], {
    stdin: [
      { ...draft("Given?"), paths: ["src/tax", "*.sql"] },
      { ...draft("Named?"), body: "See `cart.ts:12`, index.ts and the `web` folder." },
      draft("Committed?"),
    ],
  });
  await clone.ok(["reply", given.id, "A", "--note", "Auditors want it"]);
  await clone.ok(["reply", committed.id, "A"]);
  clone.write("web/form.ts", "save();\n".repeat(20));
  await clone.commitAll();
  assertEquals((await clone.idd(["done", committed.id, "--commit", "nowhere"])).code, 2);
  await clone.ok(["done", committed.id, "--commit", "HEAD"]);

  assertMatch(
    await clone.at("src").ok(["why", "tax/rates.ts"]),
    /^\w{10} {2}Given\?\n {4}-> On click\n {4}Note: Auditors want it\n {4}Decided by Tester on [\d-]{10} \(fix\)\.\n {4}Governs: its paths include src\/tax\.\nA note outranks/,
  );
  assertEquals(await titles(clone, "db/1.sql"), ["Given?"]);
  assertEquals(await titles(clone, "src"), ["Given?", "Named?"]);
  assertEquals(await titles(clone, "web/index.ts"), []);
  clone.write("db/1.sql", "drop table carts;\n");
  assertEquals(await titles(clone, "--diff", "main"), ["Committed?", "Given?"]);
  assertEquals(await titles(clone, "--diff", "main..."), ["Committed?"]);
  assertEquals((await clone.idd(["why", "--diff", "main...nowhere"])).code, 2);
  await clone.git("restore", "db");

  await clone.git("switch", "--quiet", "main");
  await clone.git("merge", "--quiet", "--squash", "fix");
  await clone.commitAll();
  await clone.git("branch", "--quiet", "-D", "fix");
  await clone.git("mv", "web/form.ts", "web/entry.ts");
  await clone.git("mv", "src/tax", "src/duty");
  await clone.commitAll();
  await clone.git("mv", "web/entry.ts", "src/entry.ts");
  await clone.ok(["reply", committed.id, "B", "--change"]);
  const [found] = await clone.json(["why", "src/entry.ts"]);
  assertEquals([found.title, found.answer, found.governs], ["Committed?", "On Enter", ["src/entry.ts"]]);
  assertEquals(await titles(clone, "src/duty"), ["Given?"]);
  assertEquals(await titles(clone), ["Committed?", "Given?", "Named?"]);

  const folder = `${clone.path}/.git/idd/cache/memory`;
  for (const { name } of Deno.readDirSync(folder)) {
    Deno.truncateSync(`${folder}/${name}`, Deno.statSync(`${folder}/${name}`).size - 5);
  }
  assertEquals(await titles(clone, "src/entry.ts"), ["Committed?"], "after every cache file was torn");
});

Deno.test("the edit hook tells a session of a file's decisions once, and is silent otherwise", async () => {
  await using box = sandbox();
  const clone = await shop(box);
  const edit = (session_id, tool_input) =>
    clone.ok(["agent-hook", "edit"], { stdin: { session_id, tool_name: "Edit", tool_input } });
  const cart = { file_path: `${clone.path}/src/cart.ts` };
  assertEquals(await edit("one", cart), "");
  await clone.ok(["decision", "add", "--title", "Keep prices in cents", "--path", "src/cart.ts"]);

  assertStringIncludes(JSON.parse(await edit("one", cart)).hookSpecificOutput.additionalContext, "in cents");
  assertEquals(await edit("one", cart), "");
  assertEquals(await edit("two", { file_path: "src/index.ts" }), "");
  await clone.git("mv", "src/cart.ts", "src/basket.ts");
  await clone.commitAll();
  const command = "*** Begin Patch\n*** Update File: src/basket.ts\n@@\n-a\n+b\n*** End Patch";
  assertStringIncludes(await edit("two", { command }), "in cents");
  assertStringIncludes(await edit("three", { command }), "in cents");
});

Deno.test("a session is not shown an answer that it has carried out", async () => {
  await using box = sandbox();
  const clone = await shop(box);
  const { id } = await clone.json(["ask"], { stdin: draft("Cache?") });
  await clone.ok(["reply", id, "A"]);
  await clone.ok(["done", id, "--commit", "HEAD"], {
    env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" },
  });
  const edit = (session_id) =>
    clone.ok(["agent-hook", "edit"], {
      stdin: { session_id, tool_name: "Edit", tool_input: { file_path: "src/cart.ts" } },
    });
  assertEquals(await edit("one"), "");
  assertStringIncludes(await edit("two"), "Cache?");
});

Deno.test("composed and decomposed accents are the same path and the same question", async () => {
  await using box = sandbox();
  const clone = await shop(box);
  const inForm = (form) => ({ ...draft("Café?".normalize(form)), paths: ["menü/*.ts".normalize(form)] });
  const { id } = await clone.json(["ask"], { stdin: inForm("NFD") });
  assertEquals((await clone.json(["ask"], { stdin: inForm("NFC") })).id, id);
  for (const form of ["NFC", "NFD"]) {
    assertEquals((await clone.json(["why", "menü/a.ts".normalize(form)])).map((each) => each.id), [id]);
  }
});

Deno.test("a tool that is given an unknown member names the right ones", async () => {
  await using box = sandbox();
  await using agent = await connect(await shop(box));
  assertMatch((await agent.call("why", { path: "src" })).text, /hint: This tool takes paths, diff, limit/);
});

Deno.test("an ADR that is over does not stand, and one that is unsettled is unconfirmed", async () => {
  await using box = sandbox();
  const clone = await shop(box);
  ["Accepted", "Retired", "Declined", "In review"].forEach((status, n) =>
    clone.write(
      `adr/000${n + 1}-x.md`,
      `# ${status}\n\nStatus: ${status}\n\n## Decision\n\nKeep src/cart.ts.\n`,
    )
  );
  await clone.ok(["decision", "import", "adr"]);
  assertEquals(
    (await clone.json(["why", "src/cart.ts"])).map(({ title, state }) => [title, state]).sort(),
    [["Accepted", "decided"], ["In review", "unconfirmed"]],
  );
});

Deno.test("a standing note reaches every agent once, until a person withdraws it", async () => {
  await using box = sandbox();
  const clone = await shop(box);
  const id = await clone.ok(["think", "--standing", "Release freeze until Friday"]);
  const hook = (event, session_id) => clone.ok(["agent-hook", event], { stdin: { session_id } });

  assertEquals((await clone.json(["inbox", "--take", "--session", "one"])).id, id);
  await clone.ok(["done", id, "--session", "one"]);
  assertEquals(await clone.json(["inbox", "--session", "one"]), []);
  assertStringIncludes(await hook("start", "two"), "Release freeze");
  assertEquals(await hook("prompt", "two"), "");

  assertEquals((await clone.idd(["withdraw", id], { env: { IDD_SESSION: "one" } })).code, 2);
  await clone.ok(["withdraw", id]);
  assertMatch(await hook("prompt", "two"), /No longer in force.*Release freeze/);
  assertEquals(await clone.json(["inbox", "--session", "three"]), []);
});

Deno.test("the ledger follows corrections and rejections, and the summary has a row for each decision", async () => {
  await using box = sandbox();
  const clone = await shop(box);
  await clone.ok(["ask"], { stdin: draft("On main?") });
  await clone.git("switch", "--quiet", "-c", "fix");
  const [asked, typed] = await clone.json(["ask"], {
    stdin: [draft(), { title: "Largest upload?", kind: "text" }, { ...draft("Go on?"), assume: "B" }],
  });
  await clone.ok(["reply", asked.id, "A"]);
  await clone.ok(["reply", typed.id, "--text", "10 | MB"]);
  const entry = await clone.json(["decision", "add", "--from", asked.id, "--rationale", "Clicks are plain"]);
  await clone.ok(["why"]);
  await clone.ok(["reply", asked.id, "B", "--change"]);
  const followed = await clone.json(["decision", "show", entry.id]);
  assertEquals([followed.status, followed.decision, followed.rationale], ["accepted", "On Enter", undefined]);

  const own = await clone.json(["decision", "add", "--title", "Save on blur", "--supersedes", entry.id]);
  assert(!(await titles(clone)).includes(draft().title));
  const { question } = await clone.json(["decision", "ratify", own.id]);
  assertMatch((await clone.json(["show", question])).body, /overturns a person's decision .*stands again/);
  await clone.ok(["reply", question, "B"]);
  assertEquals((await clone.json(["decision", "list"])).map(({ status }) => status), [
    "accepted",
    "rejected",
  ]);
  await clone.ok(["decision", "add", "--title", "Name it `save<T>()`, not `a|b` or <b>"]);

  const rows = (await clone.ok(["list", "--markdown"])).split("\n").slice(4);
  assertEquals(rows.map((row) => row.replace(/ \| \S+ \|$/, "").replace("|  |", "|")), [
    "| Go on? | On Enter _(assumed, unconfirmed)_ | an agent",
    "| Largest upload? | 10 \\| MB | Tester",
    "| Save on click or on Enter? | On Enter | Tester",
    "| Name it `save<T>()`, not \\`a\\|b\\` or \\<b\\> | _(unconfirmed)_ | an agent",
  ]);
  await clone.ok(["decision", "add", "--title", "Save as they type", "--supersedes", entry.id]);
});

Deno.test("a standing note is withdrawn in every questionnaire that holds it", async () => {
  await using box = sandbox();
  const clone = await shop(box);
  await clone.git("switch", "--quiet", "-c", "fix");
  await clone.ok(["setup", "--per-branch"]);
  const id = await clone.ok(["think", "--standing", "Release freeze until Friday"]);
  await clone.git("switch", "--quiet", "main");
  await clone.ok(["reconcile", "fix"]);
  await clone.ok(["withdraw", id]);
  // A copy that still stood would count again once the withdrawn one is sealed.
  for (const branch of ["idd-main", "idd-fix"]) {
    const activity = await clone.at(".git/idd/repository.git").git(
      "show",
      `refs/local/${branch}:idd/activity.json`,
    );
    assert(JSON.parse(activity)[id].withdrawnAt, branch);
  }
});

Deno.test("an agent's ledger entry neither hides a person's answer nor passes for one", async () => {
  await using box = sandbox();
  const clone = await shop(box);
  const env = { IDD_SESSION: "one" };
  const { id } = await clone.json(["ask"], { stdin: draft("Hidden?") });
  await clone.ok(["reply", id, "A"]);
  await clone.ok(["decision", "add", "--from", id, "--status", "rejected"], { env });
  await clone.ok(["decision", "add", "--title", "Hearsay", "--decided-by", "person"], { env });
  const standing = await clone.json(["why"]);
  const named = (title) => standing.find((each) => each.title === title);
  assertEquals([named("Hidden?")?.answer, named("Hearsay").by], [
    "On click",
    "a person, as an agent reports",
  ]);
});
