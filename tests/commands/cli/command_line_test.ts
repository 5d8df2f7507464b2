import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import catalog from "../../../commands/_catalog.ts";
import { VERSION } from "../../../lib/version.ts";
import { addPlugin, commandSource, pluginSource } from "../../support/plugins.ts";
import { commandOf, draft, IDD, sandbox } from "../../support/sandbox.ts";

Deno.test("--version and help need no project, and go to standard output", async () => {
  await using box = sandbox();
  assertEquals(await box.ok(["--version"]), VERSION);
  assertEquals(await box.json(["-v"]), { version: VERSION });
  assertMatch(
    await box.ok(["--help"]),
    /For people\n {2}demo .*\n {2}setup .*\n {2}serve [^]*For agents\n {2}ask /,
  );
  assertMatch(await box.ok(["plugin", "-h"]), /^usage: idd plugin <command>.*\n {2}remove +Uninstall/s);
  const help = await box.ok(["help", "ask"]);
  assertEquals(await box.ok(["ask", "--title", "x", "--help"]), help);
  assertMatch(help, /--replaces <id> .*\nExamples\n {2}# /s);
  assertStringIncludes(await box.ok(["ideate", "record", "--help"]), "--verdict-json <path>");
  assertEquals(await box.json(["show", "--help"]), catalog.find(({ name }) => name === "show"));
});

Deno.test("a typo is answered with a suggestion, and nothing is run", async () => {
  await using box = sandbox();
  const cases: [string[], string][] = [
    [[], "no command given"],
    [["serach"], "unknown command serach; did you mean search?"],
    [["xyzzy"], "unknown command xyzzy"],
    [["constructor"], "unknown command constructor"],
    [["plugin"], "plugin needs a command"],
    [["plugin", "lsit"], "unknown command plugin lsit; did you mean list?"],
    [["count", "--no-sync"], "unknown option --no-sync; did you mean --nosync?"],
    [["list", "-x"], "unknown option -x"],
    [["completions", "tcsh"], '<shell> must be one of "bash", "zsh", "fish"'],
    [["--verison"], "unknown option --verison; did you mean --version?"],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await box.idd(args);
    assertEquals([code, stdout, stderr.split("\n")[0]], [2, "", `idd: ${message}`]);
    assertMatch(stderr.split("\n")[1]!, /^usage: idd /);
  }
});

Deno.test("with --json a failure is also JSON on standard output, but not after --", async () => {
  await using box = sandbox();
  const { code, json, stderr } = await box.idd(["list", "--json"]);
  assertEquals([code, Object.keys(json.error), json.error.code], [
    2,
    ["code", "message", "hint"],
    "no-project",
  ]);
  assertEquals(stderr, `idd: ${json.error.message}\nhint: ${json.error.hint}\n`);
  assertEquals((await box.idd(["--json", "nonesuch"])).json.error.code, "usage");
  assertEquals((await box.idd(["search", "--", "--json"])).stdout, "");
});

Deno.test("-C moves the command and its --file, before or after the command's name", async () => {
  await using box = sandbox();
  const project = await box.project("my project");
  project.write("question.json", draft());
  await box.ok(["-C", "my project", "add", "--file", "question.json"]);
  assertEquals(await box.ok(["count", "--nosync", "--type", "u", "-C", project.path]), "1");
  const { code, stderr } = await box.idd(["list", "-C", "nowhere"]);
  assertEquals([code, stderr], [2, "idd: nowhere is not a folder\n"]);
});

Deno.test("control characters are escaped on both streams, and JSON keeps their meaning", async () => {
  await using box = sandbox();
  const project = await box.project();
  const title = "Red\x1b[31m \x9b2J \u202eright?";
  await project.ok(["add"], { stdin: draft(title) });
  assertStringIncludes(await project.ok(["list"]), String.raw`Red\u001b[31m \u009b2J \u202eright?`);
  const json = await project.ok(["list", "--json"]);
  assertMatch(json, /^[ -~]+$/);
  assertEquals(JSON.parse(json)[0].title, title);
  assertStringIncludes((await project.idd(["\x1b]0;x\x07"])).stderr, String.raw`\u001b]0;x\u0007`);
});

Deno.test(
  "a reader that leaves early ends nothing badly",
  { ignore: Deno.build.os === "windows" },
  async () => {
    await using box = sandbox();
    const project = await box.project();
    // More than a pipe holds, so the write is still going on when the reader leaves.
    const id = await project.ok(["add"], { stdin: { ...draft(), body: "word ".repeat(100_000) } });
    const script = `{ "$@"; echo "exit $?" >&2; } | head -c 1 >/dev/null`;
    const { stderr } = await project.spawn(["sh", "-c", script, "sh", ...commandOf(), "show", id]).result;
    assertEquals(stderr, "exit 0\n");
  },
);

Deno.test("an optional document is read if it is sent, and not awaited if it is not", async () => {
  await using box = sandbox();
  const members = `input: v.strictObject({ text: v.optional(v.string(), "none") }), run: ({ text }) => text,
    stdin: { member: "text", format: "text", unless: "silent" }`;
  await addPlugin(box, "echo", pluginSource(commandSource("echo", members)));
  const long = "é".repeat(200_000);
  box.write("long.txt", long);
  assertEquals(await box.ok(["echo", "--file", "long.txt"]), long);
  assertEquals(await box.ok(["echo"], { stdin: long }), long);
  assertEquals(await box.ok(["echo"], { stdin: " \n" }), "none");
  const { stdout, stderr } = await box.idd(["echo"], { interactive: true });
  assertEquals(stdout, "none\n");
  assertStringIncludes(stderr, "`--file -` would wait");
});

Deno.test(
  "a command compiles no other command, and help none",
  { ignore: !IDD.endsWith(".cjs") },
  async () => {
    await using box = sandbox();
    const project = await box.project();
    // The package compiles its main file, and each further piece as a script.
    box.write(
      "spy.cjs",
      `const vm = require("vm"), { runInThisContext } = vm;
    vm.runInThisContext = function (code, options) {
      require("fs").appendFileSync("seen", JSON.stringify(code) + "\\n");
      return runInThisContext(code, options);
    };`,
    );
    const compiled = async (...args: string[]) => {
      project.write("seen", "");
      assertEquals((await project.spawn(["node", "-r", "../spy.cjs", IDD, ...args]).result).code, 0);
      const pieces = project.read("seen").trim().split("\n").map((line) => JSON.parse(line) as string);
      pieces.push(Deno.readTextFileSync(IDD));
      // The catalog names every command too, but holds no code.
      const code = pieces.filter((piece) => !piece.includes("parameters:[{member:")).join("");
      return {
        code,
        commands: catalog.map(({ name }) => name).filter((name) => code.includes(`{name:"${name}",summary:`)),
      };
    };
    const count = await compiled("count", "--nosync");
    assertEquals(count.commands, ["count"]);
    assertEquals((await compiled("--help")).commands, []);
    // Only an outside plugin gets all of valibot.
    await addPlugin(box, "hello");
    assert(!count.code.includes("credit_card") && (await compiled("hello")).code.includes("credit_card"));
  },
);
