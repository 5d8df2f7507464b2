import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { parse } from "smol-toml";
import { dirname } from "../../../lib/host/path.ts";
import { connect } from "../../support/mcp.ts";
import { type Folder, IDD, NODE_IDD, sandbox } from "../../support/sandbox.ts";

const ALL = ["setup", "--agent", "claude,codex,gemini,cursor,opencode"];
const needsLinks = { ignore: Deno.build.os === "windows" };

const outsideData = (folder: Folder) =>
  Object.fromEntries(Object.entries(folder.snapshot()).filter(([path]) => !path.startsWith(".idd/")));

/** How each agent would start the server. */
function serversIn(folder: Folder, { claude = ".mcp.json", opencode = "opencode.json" } = {}) {
  const entries = [
    ...[claude, ".gemini/settings.json", ".cursor/mcp.json"].map((path) =>
      folder.readJson(path).mcpServers.idd
    ),
    JSON.parse(JSON.stringify(parse(folder.read(".codex/config.toml")))).mcp_servers.idd,
    folder.readJson(opencode).mcp.idd,
  ];
  return entries.map(({ command, args = [] }) => [command, args].flat());
}

async function assertServes(folder: Folder, command: string[], env?: Record<string, string>) {
  await using agent = await connect(folder, { command, env });
  assertEquals((await agent.call("list")).value, { result: [] });
}

Deno.test(
  "one command connects every agent; again changes nothing; undo leaves nothing",
  needsLinks,
  async () => {
    await using box = sandbox();
    const project = await box.repository();
    const before = box.snapshot();
    const rehearsed = await project.json([...ALL, "--dry-run"]);
    assertEquals([box.snapshot(), project.has(".idd"), project.has(".git/idd")], [before, false, false]);
    assertMatch(rehearsed.agents.notes.join(), /not on your PATH/);

    Deno.symlinkSync(IDD, `${box.folder("bin").path}/idd`);
    const env = { PATH: `${box.path}/bin:${box.env.PATH}` };
    const { action, agents } = await project.json(ALL, { env });
    assertEquals([action, agents.files], ["created", rehearsed.agents.files]);
    assertEquals(
      agents.commit,
      (await project.git("ls-files", "--others", "--exclude-standard")).split("\n"),
    );
    assertEquals(serversIn(project), Array(5).fill(["idd", "mcp"]));
    await assertServes(project, ["idd", "mcp"], env);
    const { allow } = project.readJson(".claude/settings.json").permissions;
    assert(
      allow.includes("mcp__idd__ask") && !allow.includes("mcp__idd") && !allow.includes("mcp__idd__discuss"),
    );
    assertMatch(agents.notes.join("\n"), /no prompt, Claude Code and Codex may call .* ask, /);
    assertStringIncludes(project.read("CLAUDE.md"), "\n@AGENTS.md\n");

    const { SessionStart: [start], Stop: [stop] } = project.readJson(".claude/settings.json").hooks;
    const shell = (line: string, env = {}) =>
      project.spawn(["sh", "-c", line], { stdin: { session_id: "s" }, env }).result;
    assertStringIncludes((await shell(start.hooks[0].command, env)).stdout, "idd inbox");
    assertEquals((await shell(stop.hooks[0].command)).code, 0, "with no idd on PATH");

    const connected = outsideData(project);
    assert(!(await project.ok(ALL)).match(/created|\bchanged/));
    assertEquals(outsideData(project), connected);

    await project.ok(["setup", "--undo", "--agent", "Codex", "--agent", "claude"]);
    const kept = [".codex", ".claude", "CLAUDE.md", "AGENTS.md", ".agents/skills/idd/SKILL.md"].map((path) =>
      project.has(path)
    );
    assertEquals(kept, [false, false, false, true, true]);
    await project.ok(["setup", "--undo"]);
    assertEquals([...Deno.readDirSync(project.path)].map(({ name }) => name).sort(), [
      ".git",
      ".idd",
      "README.md",
    ]);
  },
);

Deno.test("the user's files keep every byte, and undo gives them back", needsLinks, async () => {
  await using box = sandbox();
  const project = await box.repository();
  const files = {
    ".mcp.json": '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"db": {"command": "db"} // Ours\r\n\t}\r\n}',
    ".claude/settings.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}]}}\n',
    ".codex/config.toml": '\ufeff# Mine\r\nmodel = "large"\r\n\r\n[mcp_servers.db]\r\ncommand = "db"',
    ".gemini/settings.json": '{\n    "context": { "fileName": ["AGENTS.md"] },\n    "mcpServers": { }\n}\n',
    ".cursor/mcp.json": "",
    "opencode.jsonc":
      '{\n  // Version 2\n  "mcp": {\n    "servers": {\n      "db": { "type": "local" },\n    },\n  },\n}\n',
    "AGENTS.md": "# Shop\r\n\r\nRun the tests.",
    ".gitignore": ".cursor/\n",
  };
  for (const [path, text] of Object.entries(files)) project.write(path, text);
  Deno.symlinkSync("AGENTS.md", `${project.path}/CLAUDE.md`);
  await project.commitAll();

  const text = await project.ok(ALL);
  assertStringIncludes(text, "git ignores .cursor/mcp.json");
  assert(Deno.lstatSync(`${project.path}/CLAUDE.md`).isSymlink && !project.has("GEMINI.md"));
  assertEquals(project.read("AGENTS.md").match(/idd:begin|@AGENTS/g), ["idd:begin"]);
  for (const path of [".mcp.json", ".codex/config.toml", "AGENTS.md"]) {
    assert(!/[^\r]\n/.test(project.read(path)), path);
  }
  assertStringIncludes(project.read(".mcp.json"), '"db": {"command": "db"}, // Ours\r\n\t\t"idd": {');
  assertStringIncludes(project.read("opencode.jsonc"), '"local" },\n      "idd": {');
  assertEquals(project.readJson(".claude/settings.json").hooks.Stop.length, 3);

  await project.ok(["setup", "--undo"]);
  assertEquals([await project.git("status", "--porcelain"), project.read(".cursor/mcp.json")], ["", ""]);
});

Deno.test("a file that cannot be edited safely stops everything", needsLinks, async () => {
  await using box = sandbox();
  const project = await box.repository();
  project.write(".mcp.json", '{\n  "mcpServers": {\n');
  project.write(".codex/config.toml", "model = \n");
  project.write(".cursor/mcp.json", Uint8Array.of(0x7b, 0, 0x7d, 0));
  project.write("opencode.json", {}, 0o444);
  box.write("elsewhere.md", "Mine\n");
  Deno.symlinkSync("../elsewhere.md", `${project.path}/GEMINI.md`);
  const before = box.snapshot();

  const { code, stderr } = await project.idd(ALL);
  assertEquals([code, box.snapshot()], [2, before]);
  const causes = [
    /\.mcp\.json is not JSON.*line 3/,
    /config\.toml is not TOML.*line 1/,
    /UTF-16/,
    /opencode\.json is read-only/,
    /GEMINI\.md leads outside/,
  ];
  for (const cause of causes) assertMatch(stderr, cause);
  assertMatch(
    (await project.idd(["setup", "--agent", "claud"])).stderr,
    /unknown agent claud\n.*claude, codex/,
  );
});

Deno.test(
  "--user writes in the home folder alone, through links, and keeps permissions",
  needsLinks,
  async () => {
    await using box = sandbox();
    const project = await box.repository();
    const home = box.at("home");
    box.write("dotfiles/claude.json", { theme: "dark" }, 0o640);
    Deno.symlinkSync("../dotfiles/claude.json", `${home.path}/.claude.json`);
    await project.ok(["setup", "--local"]);
    const before = [home.snapshot(), box.read("dotfiles/claude.json")];

    assertEquals((await project.json([...ALL, "--user"])).agents.commit, []);
    assertEquals(await project.git("status", "--porcelain"), "");
    assertEquals(Deno.statSync(`${box.path}/dotfiles/claude.json`).mode! & 0o777, 0o640);
    const servers = serversIn(home, { claude: ".claude.json", opencode: ".config/opencode/opencode.json" });
    assertEquals([new Set(servers.map(String)).size, servers[0]!.at(-1)], [1, "--no-join"]);
    // Cursor starts it in the home folder.
    await assertServes(home, servers[2]!, { IDD_WORKSPACE: project.path });

    await box.ok(["setup", "--undo", "--user"]);
    assertEquals([home.snapshot(), box.read("dotfiles/claude.json")], before);

    Deno.symlinkSync(`${project.path}/README.md`, `${box.folder("home/.codex").path}/AGENTS.md`);
    assertMatch((await project.idd([...ALL, "--user"])).stderr, /README\.md, which this repository tracks/);
  },
);

Deno.test(
  "a package that is installed in the project is found from a subfolder, with no path written",
  needsLinks,
  async () => {
    await using box = sandbox();
    const project = await box.repository();
    await project.ok(["setup", "--agent", "all"]);
    project.write(".gitignore", "node_modules\n");
    Deno.symlinkSync(
      dirname(dirname(Deno.realPathSync(NODE_IDD))),
      `${box.folder("repository/node_modules/@debonet").path}/idd`,
    );
    await project.ok(ALL);

    const written = JSON.stringify(outsideData(project));
    assert(!written.includes(box.path) && !/np[xm] /.test(written));
    const [claude, gemini, cursor, ...others] = serversIn(project);
    const inside = box.folder("repository/src");
    assertEquals([gemini, ...others], [claude, claude, claude]);
    await assertServes(inside, claude!);
    await assertServes(box.at("home"), cursor!, { IDD_WORKSPACE: project.path });
    const { SessionStart: groups } = project.readJson(".claude/settings.json").hooks;
    assertEquals(groups.length, 2);
    assertStringIncludes(
      (await inside.spawn(["sh", "-c", groups[0].hooks[0].command], { stdin: { session_id: "s" } }).result)
        .stdout,
      "idd inbox",
    );
  },
);

Deno.test("links are followed, also where git has checked them out as plain files", needsLinks, async () => {
  await using box = sandbox();
  const linked = await box.repository();
  linked.write(".mcp.json", { mcpServers: {} });
  linked.write(".agents/skills/lint/SKILL.md", "Lint\n");
  linked.write("CLAUDE.md", "Mine\n");
  const links = {
    ".cursor/mcp.json": "../.mcp.json",
    ".claude/skills": "../.agents/skills",
    "AGENTS.md": "CLAUDE.md",
  };
  for (const [path, target] of Object.entries(links)) {
    Deno.symlinkSync(target, `${box.folder(dirname(`repository/${path}`)).path}/${path.split("/").at(-1)}`);
  }
  await linked.commitAll();
  const plain = await box.clone(linked, "plain", "-c", "core.symlinks=false");
  for (const project of [linked, plain]) {
    const text = await project.ok([...ALL, "--local"]);
    assertEquals(text.includes(".claude/skills is a link"), project === plain);
    assertEquals(project.readJson(".mcp.json").mcpServers.idd, { command: "idd", args: ["mcp"] });
    assertEquals(await project.git("diff", "--name-only"), ".mcp.json\nCLAUDE.md");
    await project.ok(["setup", "--undo"]);
    assertEquals(await project.git("status", "--porcelain"), "");
  }
});

Deno.test("doctor names agents' files that are out of date or uncommitted, and what a subfolder lacks", async () => {
  await using box = sandbox();
  const project = await box.repository();
  const notesIn = async (folder: Folder) =>
    (await folder.json(["doctor"])).notes.map(({ code }) => code).filter((code) => code !== "agent-launch");
  await project.ok(["setup", "--local", "--agent", "claude,codex"]);
  assertEquals(await notesIn(project), ["agent-uncommitted"]);
  await project.commitAll();
  assertEquals([await notesIn(project), await notesIn(box.folder("repository/src"))], [[], [
    "agent-subfolder",
  ]]);

  // As the first release left them.
  const hook = (
    event: string,
  ) => [{ hooks: [{ type: "command", command: `idd agent-hook ${event} || true` }] }];
  project.write(".claude/settings.json", { hooks: { SessionStart: hook("start"), Stop: hook("stop") } });
  project.write(
    ".codex/config.toml",
    '# idd:begin\n[mcp_servers.idd]\ncommand = "idd"\nargs = ["mcp"]\n# idd:end\n',
  );
  assertEquals(await notesIn(project), ["agent-files", "agent-files"]);
  await project.ok(["setup", "--agent", "claude,codex"]);
  assertEquals([await notesIn(project), project.read(".claude/settings.json").match(/hook stop/g)!.length], [
    [],
    1,
  ]);
});
