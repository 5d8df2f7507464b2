import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { draft, type Folder, type Sandbox, sandbox } from "../../support/sandbox.ts";
import { TOKEN, verdictDocument } from "../../support/verdicts.ts";

const LOG = ".abcd/work/DECISIONS.md";
const NOTES = ".abcd/development/research/notes";
const ignore = Deno.build.os === "windows";

async function withLog(box: Sandbox, log = "# Decisions\n") {
  const repository = await box.repository();
  repository.write(LOG, log);
  return repository;
}

const record = (place: Folder, stdin: unknown = verdictDocument(), slug = "edge", env = {}) =>
  place.idd(["ideate", "record", slug, "--json"], { stdin, env });

/** Gives the refusal's message. */
async function refused(place: Folder, ...args: [stdin?: unknown, slug?: string]): Promise<string> {
  const before = place.sandbox.snapshot();
  const { code, json } = await record(place, ...args);
  assertEquals([code, place.sandbox.snapshot()], [2, before]);
  return json.error.message;
}

Deno.test("the guide's own document is recorded after init, from any folder, with no questionnaire", async () => {
  await using box = sandbox();
  const top = await box.repository();
  const inner = box.folder("repository/src");
  const document = (await top.ok(["ideate", "guide"])).split(/```(?:json)?/)[1]!;
  assertStringIncludes(await refused(top, document), `${LOG} does not exist`);
  assertEquals(await inner.json(["ideate", "init"]), { decision_path: LOG, created: true });
  inner.write("verdict.json", `\uFEFF${document.replaceAll("\n", "\r\n")}`);
  assertMatch(
    await inner.ok(["ideate", "record", "carts", "--verdict-json", "verdict.json"]),
    /^carts: killed\n/,
  );
  assertEquals((await top.json(["ideate", "init"])).created, false);
  assertMatch(top.read(LOG), /^# Decisions\n[^]*\n- [\d-]{10} — ideate: carts — verdict killed\./);
});

Deno.test("a verdict gives its record, its pointer and the result, and is never overwritten", async () => {
  await using box = sandbox();
  const top = await withLog(box, "\uFEFF# Decisions\r\n- by hand");
  top.write(".abcd/development/decisions/adrs/0037-tax.md", "");
  top.write(".abcd/development/intents/shipped/itd-9007199254740993-edge.md", "");
  const document = verdictDocument({}, "itd-9007199254740993", "adr-37", "adr-37");

  const { path, ...result } = (await record(top, document)).json;
  const date = path.slice(NOTES.length + 1, -15);

  assertEquals(path, `${NOTES}/${date}-ideate-edge.md`);
  assertEquals(result, {
    ...{ slug: "edge", idea: document.idea, verdict: "killed", graduates: false, decision_path: LOG },
    claims: { verified: 1, falsified: 1, unverifiable: 0 },
    ...{ grill_hits: 3, cited_records: ["adr-37", "itd-9007199254740993"] },
    ...{ kill_attempts: 1, rejected_alternatives: 1, redactions: 0 },
  });
  assertEquals(
    top.read(LOG),
    `\uFEFF# Decisions\r\n- by hand\r\n- ${date} — ideate: edge — verdict killed. ` +
      `The idea, the three legs, and the rejected alternatives: ${path}\r\n`,
  );
  const lines = top.read(path).split("\n");
  for (
    const line of [
      "# Ideate verdict — edge",
      "| Tax tables fit in a worker | data/tax.csv | falsified |",
      "| adr-37 | covered | — |",
      "- **fatal** — Coupons need the database",
      "- **Price only the first item** — Totals would differ",
    ]
  ) assert(lines.includes(line), line);
  assertStringIncludes(await refused(top, document), "never overwritten");
});

Deno.test(
  "one refusal names the slug, each faulty member and each unresolved citation",
  { ignore },
  async () => {
    await using box = sandbox();
    const top = await withLog(box);
    top.write(".abcd/development/decisions/adrs/0037-tax.md", "");
    top.write(".abcd/development/specs/too/deep/spc-1-x.md", "");
    Deno.symlinkSync(`${top.path}/README.md`, `${top.path}/.abcd/development/specs/spc-2-x.md`);
    const cited = ["adr-37", "adr-0037", "spc-1", "spc-2", "DEC-001", TOKEN];
    const message = await refused(
      top,
      verdictDocument({ idea: "", verdict: "survives", [TOKEN]: 1 }, ...cited),
      "No",
    );
    assertEquals(message.split("\n").map((line) => line.split(" ")[0]), [
      ...["slug", "idea", "[redacted-secret]", "verdict"],
      ...[1, 2, 3, 4, 5].map((index) => `legs[1].hits[${index}].record`),
    ]);
    assertStringIncludes(message, "cites spc-1,");
    assert(!message.includes(TOKEN) && !top.has(".idd"));
  },
);

Deno.test("a document or a log that cannot be read is refused with the cause", async () => {
  await using box = sandbox();
  const top = await withLog(box, "x".repeat(4 * 2 ** 20 + 1));
  assertStringIncludes(await refused(top, `${JSON.stringify(verdictDocument())} {}`), "is not JSON");
  assertStringIncludes(await refused(top, "null"), "must be an object");
  assertStringIncludes(await refused(top, verdictDocument({ idea: "x".repeat(2 ** 20) })), "limit of 1 MiB");
  assertStringIncludes(await refused(top), `${LOG} is larger than the limit of 4 MiB`);
});

Deno.test("every field is redacted and counted; what cannot be is refused by its kind alone", async () => {
  await using box = sandbox();
  const top = await withLog(box);
  const document = verdictDocument({ idea: `Use ${TOKEN}` }, "iss-1");
  top.write(".abcd/work/issues/iss-1.md", "");
  await top.git("config", "user.name", "Jane Doe");
  Object.assign(document.legs[0].claims[0], {
    claim: "Jane Doe agrees",
    primary_source: `${box.env.HOME}/notes`,
  });
  document.legs[1].hits[0].note = "from jd@example.org";
  document.legs[2].kill_attempts[0].attempt = "10.2.3.4 is down";
  document.rejected_alternatives = [{ alternative: "Ask jdoe", why_rejected: TOKEN }];

  const { json, stdout, stderr } = await record(top, document, "edge", { USER: "jdoe" });

  assertEquals([json.redactions, json.idea], [7, "Use [redacted-secret]"]);
  const written = top.read(json.path) + top.read(LOG) + stdout + stderr;
  for (const leak of ["ghp_", "Jane", box.path, "jd@", "10.2.3.4", "jdoe"]) {
    assert(!written.includes(leak), leak);
  }

  // It takes a key's shape only once its spaces are tidied.
  const spaced = verdictDocument({ idea: `secret_access_key${" ".repeat(200)}= ${"aB3dE5gH7j".repeat(4)}` });
  assertEquals(
    await refused(top, spaced, "spaced"),
    "after redaction the record would still hold an AWS secret key",
  );
  assertEquals(
    await refused(top, verdictDocument(), `sk-${"a1b2".repeat(9)}`),
    "slug holds an API key; choose another",
  );
});

Deno.test("the name that is redacted is git's, however its configuration spells it", async () => {
  await using box = sandbox();
  const top = await withLog(box);
  const config = top.read(".git/config");
  top.write(".git/more", "[user]\nname = Jane Doe\n");
  for (
    const [index, added] of [
      '[user]\nname = "Jane Doe" # me',
      "[include]\npath = more",
      "[User] name=Jane Doe",
    ].entries()
  ) {
    top.write(".git/config", `${config}${added}\n`);
    const { json } = await record(top, verdictDocument({ idea: "By Jane Doe" }), `idea-${index}`);
    assertEquals(json.idea, "By [redacted-name]");
  }
});

Deno.test("no write follows a link out of the repository", { ignore }, async () => {
  await using box = sandbox();
  const top = await withLog(box);
  const outside = box.folder("outside");
  Deno.symlinkSync(outside.path, `${top.path}/.abcd/development`);
  assertStringIncludes(await refused(top), "leads outside");
  top.remove(".abcd/development");
  top.remove(LOG);
  outside.write("log.md", "");
  Deno.symlinkSync(`${outside.path}/log.md`, `${top.path}/${LOG}`);
  assertStringIncludes(await refused(top), "leads outside");
  top.remove(".abcd");
  Deno.symlinkSync(outside.path, `${top.path}/.abcd`);
  assertEquals([(await top.idd(["ideate", "init"])).code, outside.snapshot()], [2, { "log.md": "" }]);
});

Deno.test("of racing runs, one wins each slug and every pointer is kept", async () => {
  await using box = sandbox();
  const top = await withLog(box, "");
  const results = await Promise.all(
    ["a", "a", "a", "b", "c"].map((slug) => record(top, verdictDocument(), slug)),
  );
  assertEquals(results.map(({ code }) => code).sort(), [0, 0, 0, 2, 2]);
  assertEquals(top.read(LOG).match(/(?<=ideate: )\w/g)!.sort(), ["a", "b", "c"]);
});

Deno.test("questions, decisions and earlier verdicts can be cited, and verdicts are found", async () => {
  await using box = sandbox();
  const top = await withLog(box);
  await top.ok(["setup", "--local"]);
  const { id } = await top.json(["ask"], { stdin: draft() });
  box.write("ledger.json", { decisions: [{ id: "DEC-001", title: "One database" }] });
  await top.ok(["decision", "import", `${box.path}/ledger.json`]);
  top.write(
    `${NOTES}/2026-03-01-ideate-edge.md`,
    "\uFEFF**Verdict: killed.**\r\n\r\n## The idea\r\n\r\nSell gift cards\r\n",
  );
  top.write(`${NOTES}/2026-03-02-ideate-binary.md`, new Uint8Array([0xff, 0xfe]));

  const { json, stderr } = await record(
    top,
    verdictDocument({}, id.slice(0, 10), "DEC-001", "2026-03-01-ideate-edge"),
  );

  assertEquals(json.cited_records, [id, "DEC-001", "2026-03-01-ideate-edge"].sort());
  assertStringIncludes(stderr, "earlier verdict");
  assertEquals(
    (await refused(top, verdictDocument({}, "DEC-002", "0".repeat(64), id.slice(0, 4)), "b")).split("\n")
      .length,
    3,
  );
  const found = async (word: string) =>
    (await top.json(["search", word])).map((
      { kind, status, title }: Record<string, string>,
    ) => [kind, status, title]);
  assertEquals(await found("gift"), [["idea", "killed", "Sell gift cards"]]);
  assertEquals(await found("coupons"), [["idea", "killed", json.idea]]);
  const listed = await top.idd(["ideate", "list", "--verdict", "killed", "--json"]);
  assertEquals(listed.json.map(({ claims }: { claims: number }) => claims), [0, 2]);
  assertStringIncludes(listed.stderr, "2026-03-02-ideate-binary.md is not UTF-8");

  await top.git("worktree", "add", "--quiet", "-b", "other", "../other");
  // Both verdicts have one slug, so only the later stands.
  const standing = await box.at("other").json(["why"]);
  assertEquals(standing.filter(({ kind }) => kind === "idea").map(({ title }) => title), [json.idea]);
});

Deno.test("a repository's own patterns are redacted, and one that cannot be applied refuses the run", async () => {
  await using box = sandbox();
  const top = await withLog(box);
  const path = ".abcd/config/pii.json";
  top.write(path, { patterns: { ahead: { regex: "a(?=b)" }, odd: { regex: 1 } } });
  assertMatch(
    await refused(top),
    /patterns.ahead: regex is not RE2[^]*patterns.odd: regex must be a string/,
  );

  const patterns = {
    codename: { Regex: "project[ -]heron|acme|secret", case_insensitive: true },
    ticket: { regex: "\\bT-[[:digit:]]{4}\\b", severity: "warn" },
    github_pat: { severity: "hard_fail" },
  };
  top.write(path, `\uFEFF${JSON.stringify({ patterns }, null, 2).replaceAll("\n", "\r\n")}`);
  assertStringIncludes(await refused(top, verdictDocument(), "project-heron"), "the pattern codename");
  const { json } = await record(
    top,
    verdictDocument({ idea: "Ask jo@acme.test of Project\nHeron about T-1234" }),
  );
  assertEquals(json.redactions, 3);
  assertStringIncludes(
    top.read(json.path),
    "Ask [redacted-secret] of [redacted-secret] about [redacted-secret]\n",
  );

  const long = verdictDocument({ idea: `${"a".repeat(5000)}😀 T-1234` });
  top.write(path, { patterns: { nested: { regex: "(a+)+!|Q*" }, ticket: patterns.ticket } });
  assertStringIncludes(top.read((await record(top, long, "long")).json.path), "a😀 [redacted-secret]\n");
  top.write(path, { patterns: { wide: { regex: "a{1000}!|a" } } });
  assertStringIncludes(await refused(top, long, "wide"), "patterns.wide takes too long");
});
