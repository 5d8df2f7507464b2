import { assert, assertEquals, assertMatch, assertRejects, assertStringIncludes } from "@std/assert";
import { parse } from "smol-toml";
import type { AgentName } from "../../../lib/agents/names.ts";
import { planConnecting, planDisconnecting } from "../../../lib/agents/install/plan.ts";
import { join, relative } from "../../../lib/host/path.ts";
import { sandbox } from "../../support/sandbox.ts";

/** The files that a plan changes, by name, given these files. */
async function planned(files: Record<string, unknown>, names: AgentName[], plan = planConnecting) {
  await using box = sandbox();
  for (const [path, content] of Object.entries(files)) box.write(path, content);
  const displayPath = (path: string) => relative(box.path, path).replaceAll("\\", "/");
  const launch = { command: ["idd"], shellCommand: "idd" };
  const made = plan(
    {
      root: box.path,
      isUserLevel: false,
      launch,
      tools: [{ name: "withdraw", isDestructive: true }],
      displayPath,
      realPath: join,
    },
    names,
    {},
  );
  const changed = made.files.filter(({ before, after }) => before !== after);
  const texts: Record<string, string> = Object.fromEntries(
    changed.map(({ path, after }) => [displayPath(path), after!]),
  );
  return { texts, warnings: made.warnings.join("\n") };
}

const instructed = ({ texts }: { texts: Record<string, string> }) =>
  Object.keys(texts).filter((path) => texts[path]!.includes("## Asking people"));

Deno.test("instructions go where the agent reads, and hide nothing that it read before", async () => {
  const created = await planned({ "AGENTS.md": "Mine\n" }, ["claude"]);
  assertEquals(instructed(created), ["CLAUDE.md"]);
  assertMatch(created.texts["CLAUDE.md"]!, /^@AGENTS\.md$/m);
  assert(
    !(await planned({ "AGENTS.md": "A\n", "CLAUDE.md": "C\n" }, ["claude"])).texts["CLAUDE.md"]!.includes(
      "@AGENTS",
    ),
  );
  assertEquals(instructed(await planned({ "CLAUDE.md": "@AGENTS.md\n" }, ["claude", "codex"])), [
    "AGENTS.md",
  ]);
  assertEquals(instructed(await planned({ ".claude/CLAUDE.md": "Mine\n" }, ["claude"])), [
    ".claude/CLAUDE.md",
  ]);
  assertEquals(instructed(await planned({ "AGENTS.override.md": "Mine\n" }, ["codex"])).sort(), [
    "AGENTS.md",
    "AGENTS.override.md",
  ]);
  assertStringIncludes(
    (await planned({ "CLAUDE.md": "Mine\n" }, ["codex", "opencode"])).texts["AGENTS.md"]!,
    "Read `CLAUDE.md` too",
  );
  assertMatch(
    (await planned({ "AGENTS.md": "word ".repeat(7000) }, ["codex"])).warnings,
    /only up to 32 KiB/,
  );
});

Deno.test("Claude Code and Copilot CLI share .mcp.json until the last of them is disconnected", async () => {
  const both = (await planned({}, ["claude", "copilot"])).texts;
  for (const name of ["claude", "copilot"] as const) {
    const fromBoth = await planned(both, [name], planDisconnecting);
    assertEquals(fromBoth.texts[".mcp.json"], undefined, name);
    const alone = (await planned({}, [name])).texts;
    const fromAlone = await planned(alone, [name], planDisconnecting);
    assertEquals(Object.keys(fromAlone.texts).sort(), Object.keys(alone).sort(), name);
    assertEquals(Object.values(fromAlone.texts).filter(Boolean), [], name);
  }
});

Deno.test("OpenCode's two shapes are never mixed", async () => {
  const entry = { type: "local", command: ["idd", "mcp"] };
  const db = { type: "local", command: ["db"] };
  const cases = [
    [undefined, { idd: entry }],
    [{ db }, { db, idd: entry }],
    [{ servers: { db } }, { servers: { db, idd: entry } }],
    [{ servers: {} }, { servers: { idd: entry } }],
    [{ servers: db }, { servers: db, idd: entry }],
  ];
  for (const [before, after] of cases) {
    const { texts } = await planned({ "opencode.json": { mcp: before } }, ["opencode"]);
    assertEquals(JSON.parse(texts["opencode.json"]!).mcp, after);
  }
});

Deno.test("an entry or a skill that a person wrote is theirs", async () => {
  const files = {
    ".mcp.json": { mcpServers: { idd: { command: "bin/idd", args: ["mcp"] } } },
    ".codex/config.toml": '[mcp_servers.idd]\ncommand = "bin/idd"\nargs = ["mcp"]\n',
    ".agents/skills/idd/SKILL.md": "Mine\n",
  };
  const { texts, warnings } = await planned(files, ["claude", "codex"]);
  assertEquals([
    Object.keys(files).filter((path) => path in texts),
    warnings.match(/left it unchanged/g)?.length,
  ], [
    [],
    3,
  ]);
  assertEquals((await planned(files, ["claude", "codex"], planDisconnecting)).texts, {});

  const refusals = [
    [{ ".mcp.json": { mcpServers: { idd: { url: "http://localhost/" } } } }, "another MCP server named idd"],
    [{ ".codex/config.toml": 'mcp_servers = { db = { command = "db" } }\n' }, "cannot edit"],
    [{ ".claude/settings.json": { hooks: { Stop: {} } } }, "hooks.Stop that is not an array"],
  ] as const;
  for (const [files, cause] of refusals) {
    await assertRejects(() => planned(files, ["claude", "codex"]), Error, cause);
  }
});

Deno.test("Codex's file is mended and undone whatever has become of the markers", async () => {
  const path = ".codex/config.toml";
  const mine = '# My notes\n[mcp_servers.notes]\ncommand = "notes" # Local\n';
  const after = async (text: string, plan?: typeof planConnecting) =>
    (await planned({ [path]: text }, ["codex"], plan)).texts[path] ?? text;
  const connected = await after("");
  const entryIn = (text: string) => JSON.stringify(parse(text).mcp_servers.idd);
  const damaged = [
    `${mine}# idd:end\n`,
    `# idd:begin\n${mine}`,
    connected.replace("# idd:end", `\n${mine}$&`),
    connected.replace("# idd:begin\n", `$&${mine}`),
    connected.replace("# idd:begin\n", "") + mine,
    connected.replace(/^#.*\n/gm, "") + mine,
    `${connected}enabled = true\n${mine}`,
  ].flatMap((text) => [text, text.replaceAll("\n", "\r\n")]);
  for (const text of damaged) {
    const mended = await after(text);
    assertEquals([entryIn(mended), await after(mended)], [entryIn(text) ?? entryIn(connected), mended], text);
    for (const each of [text, mended]) {
      assertEquals((await after(each, planDisconnecting)).replaceAll("\r", "").trim(), mine.trim(), each);
    }
  }
});

Deno.test("instructions and the skill are found without their markers, and no line of the user's goes", async () => {
  const { texts } = await planned({ "AGENTS.md": "Before\n" }, ["codex"]);
  for (const path of ["AGENTS.md", ".agents/skills/idd/SKILL.md"]) {
    const whole = `${texts[path]}\nAfter\n`;
    const block = /<!-- idd:begin[^]*idd:end -->\n/.exec(whole)![0];
    const after = async (text: string, plan?: typeof planConnecting) =>
      (await planned({ [path]: text }, ["codex"], plan)).texts[path] ?? text;
    const words = (text: string) => text.split(/\s+/).filter(Boolean);
    const stripped = [/<!-- idd:begin -->\n/, /<!-- idd:end -->\n/, /<!--.*\n/g].map((marker) =>
      whole.replace(marker, "")
    );
    for (
      const text of [...stripped, whole + block].flatMap((text) => [text, text.replaceAll("\n", "\r\n")])
    ) {
      assertEquals(words(await after(text)), words(whole));
      assertEquals(words(await after(text, planDisconnecting)), words(whole.replace(block, "")));
    }
  }
  const lone = await planned({ "AGENTS.md": "<!-- idd:begin -->\nMine\n" }, ["codex"]);
  assertMatch(lone.texts["AGENTS.md"]!, /^Mine\n\n<!-- idd:begin/);
});
