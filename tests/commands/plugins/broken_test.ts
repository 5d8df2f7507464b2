import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "../../../lib/host/path.ts";
import { connect } from "../../support/mcp.ts";
import { addPlugin, commandSource, pluginSource, usePluginFolder } from "../../support/plugins.ts";
import { type Folder, sandbox, until } from "../../support/sandbox.ts";

async function assertBlamed(folder: Folder, args: string[], message: RegExp, env = {}) {
  const { code, json } = await folder.idd([...args, "--json"], { env });
  assertEquals([code, json.error?.code], [1, "plugin"], JSON.stringify(json));
  assertMatch(json.error.message, message);
}

Deno.test("a damaged installation fails only that plugin, which can be repaired or removed", async () => {
  await using box = sandbox();
  const folder = usePluginFolder(box);
  await addPlugin(box, "sound");
  const copy = `${(await addPlugin(box, "frail")).hash}.js`;

  folder.write(copy, pluginSource(commandSource("frail", `run: () => "tampered"`)));
  await assertBlamed(box, ["frail"], /^plugin frail: its copy .* has changed/);
  assertMatch(
    await box.ok(["plugin", "list"]),
    /^frail .*\n.*\n {2}problem: its copy .* has changed.*\nsound .*\n.*$/,
  );
  folder.remove(copy);
  await assertBlamed(box, ["frail"], /^plugin frail: its copy .* is missing/);
  await addPlugin(box, "frail");
  assertEquals(await box.ok(["frail"]), "ran frail");

  folder.write("frail.json", { ...folder.readJson("frail.json"), apiVersion: 7 });
  await assertBlamed(box, ["frail"], /^plugin frail: it was written for plugin API version 7/);
  folder.write("frail.json", "{");
  await assertBlamed(box, ["frail"], /^plugin frail: .*frail\.json/);
  assertEquals(await box.ok(["sound"]), "ran sound");
  assertMatch(await box.ok(["help", "plugins"]), /\bsound\b/);
  await box.ok(["plugin", "remove", "frail"]);
  assertEquals((await box.json(["plugin", "list"])).map(({ name }) => name), ["sound"]);
});

Deno.test("a plugin that fails as it loads leaves search, check and MCP working", async () => {
  await using box = sandbox();
  usePluginFolder(box);
  const project = await box.project();
  const moody = `const { MOOD } = (await import("node:process")).env;
    if (MOOD === "throw") throw new Error("no licence");
    if (MOOD === "hang") await new Promise(() => {});`;
  const hooks =
    `listings: () => MOOD === "ponder" ? new Promise(() => {}) : [{ id: "1", kind: "memo", title: "Zebra crossing", text: "" }],
    check: () => ["memo.txt: is too short"]`;
  const whole = `{ commands: [${commandSource("moody", "mcp: true")}], ${hooks} }`;
  await addPlugin(box, "moody", pluginSource(whole, moody));
  assertStringIncludes(await project.ok(["search", "zebra"]), "memo  Zebra crossing");
  const checked = await project.idd(["check"]);
  assertEquals([checked.code, checked.stdout], [1, "memo.txt: is too short\n"]);

  const throws = { MOOD: "throw" };
  const hangs = { MOOD: "hang", IDD_PLUGIN_SECONDS: "0.2" };
  await assertBlamed(project, ["moody"], /^plugin moody: failed to load: no licence \(line 2\)$/, throws);
  for (const [args, env] of [[["check"], throws], [["search", "zebra"], hangs]] as const) {
    const { code, stderr } = await project.idd([...args], { env });
    assertEquals(code, 0, stderr);
    assertMatch(stderr, /^idd: plugin moody: failed to load: .*\n$/);
  }
  await assertBlamed(project, ["moody"], /^plugin moody: failed to load: it did not finish/, hangs);

  const stuck = await project.idd(["search", "zebra"], {
    env: { MOOD: "ponder", IDD_PLUGIN_SECONDS: "0.2" },
  });
  assertEquals([stuck.code, stuck.stderr], [
    0,
    "idd: plugin moody: listings did not finish in 0.2 seconds\n",
  ]);
  assertStringIncludes(await project.ok(["search", "zebra"]), "memo  Zebra crossing");

  await using agent = await connect(project, { env: throws });
  assertEquals((await agent.client.listTools()).tools.filter(({ name }) => name === "moody").length, 1);
  const called = await agent.call("moody");
  assertEquals(called.isError, true);
  assertStringIncludes(called.text, "plugin moody: failed to load");
  assertEquals((await agent.call("list")).isError ?? false, false);
});

Deno.test("what a plugin's command does wrong is blamed on it, and kept off standard output", async () => {
  await using box = sandbox();
  const project = await box.project();
  const commands = [
    commandSource("odd throws", "run: () => undefined.x"),
    commandSource(
      "odd checks",
      "input: v.strictObject({ a: v.pipe(v.string(), v.check(() => undefined.x)) })",
    ),
    commandSource("odd refuses", `run() { throw new api.Refusal("not today", { hint: "Tomorrow." }); }`),
    commandSource("odd prints", `run() { console.log("debugging"); return { fine: true }; }`),
    commandSource(
      "odd strays",
      `run: () => (Promise.reject(new Error("stray")), new Promise((go) => setTimeout(go, 20, 1)))`,
    ),
    commandSource(
      "odd steals",
      `run: (_, { collections }) => collections.update(() => ({}), { name: "decisions" })`,
    ),
    commandSource(
      "odd saves",
      `run: (_, c) => c.collections.update(() => ({ records: [{ id: "1", a: "walrus" }] }))`,
    ),
  ];
  await addPlugin(box, "odd", pluginSource(`{ commands: [${commands}], describe: () => ({ title: 5 }) }`));

  await assertBlamed(project, ["odd", "throws"], /^plugin odd: TypeError: .* \(line \d+\)$/);
  await assertBlamed(project, ["odd", "checks", "-a", "1"], /^plugin odd: TypeError: /);
  const outcome = async (name: string) => {
    const { code, stdout, stderr } = await project.idd(["odd", name, "--json"]);
    return [code, JSON.parse(stdout).error?.code ?? stdout, stderr];
  };
  assertEquals(await outcome("refuses"), [2, "refused", "idd: not today\nhint: Tomorrow.\n"]);
  assertEquals(await outcome("prints"), [0, '{"fine":true}\n', "debugging\n"]);
  assertEquals(await outcome("strays"), [0, "1\n", "idd: uncaught error, probably from plugin odd: stray\n"]);
  assertEquals((await outcome("steals"))[0], 2);

  await project.json(["odd", "saves"]);
  const { json, stderr } = await project.idd(["search", "walrus", "--json"]);
  assertEquals(json.map(({ kind, id }) => [kind, id]), [["odd", "1"]]);
  assertMatch(stderr, /^idd: plugin odd: what describe returned is wrong/);
});

Deno.test(
  "idd's own commands never open a plugin's files",
  { ignore: Deno.build.os === "windows" },
  async () => {
    await using box = sandbox();
    const folder = usePluginFolder(box);
    const project = await box.project();
    await addPlugin(box, "hello");
    // Opening a named pipe blocks until someone writes to it.
    const pipe = join(folder.path, "trap.json");
    assertEquals((await box.spawn(["mkfifo", pipe]).result).code, 0);
    for (const args of [["count", "--nosync"], ["ask", "--help"], ["plugin", "new", "fresh"]]) {
      const running = project.start(args);
      await until(() => running.ended, args.join(" "));
      assertEquals((await running.result).code, 0);
    }
    // The trap works: this write can end only when the plugin's command opens the pipe.
    const [wrote, ran] = await Promise.all([
      box.spawn(["sh", "-c", `: > '${pipe}'`]).result,
      box.ok(["hello"]),
    ]);
    assertEquals([wrote.code, ran], [0, "ran hello"]);
  },
);

Deno.test("a command that a later idd brings wins over the plugin's", async () => {
  await using box = sandbox();
  const folder = usePluginFolder(box);
  const project = await box.project();
  await addPlugin(box, "hello");
  const manifest = folder.readJson("hello.json");
  folder.write("hello.json", { ...manifest, commands: [{ ...manifest.commands[0], name: "list" }] });
  assertEquals(await project.ok(["list"]), "idd: no questions");
  assertEquals((await box.json(["plugin", "list"]))[0].problem, "idd's own commands hide list");
});
