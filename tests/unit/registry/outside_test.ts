import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { CommandError, Refusal, v } from "../../../lib/api.ts";
import { userDataFolder } from "../../../lib/host/data_folder.ts";
import { join } from "../../../lib/host/path.ts";
import { guardPlugin } from "../../../lib/registry/outside/guard.ts";
import { evaluatePlugin } from "../../../lib/registry/outside/load.ts";
import { findNameClashes } from "../../../lib/registry/outside/names.ts";
import { validatePlugin } from "../../../lib/registry/outside/validate.ts";
import { DISPLACED } from "../../../lib/model/merge/merge_collections.ts";

const command = (name: string, members = {}) => ({
  name,
  summary: "Try",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({}),
  run: () => 1,
  render: () => "",
  ...members,
});
const taking = (entries: v.ObjectEntries, members = {}) =>
  command("a", { input: v.strictObject(entries), ...members });

Deno.test("a module may give a command, an array of them, or a plugin", () => {
  const outline = (given: unknown) => {
    const { name, commands } = validatePlugin(given);
    return [name, ...commands.map(({ name }) => name)];
  };
  assertEquals(outline(command("todo add")), ["todo", "todo add"]);
  assertEquals(outline(command("todo", { apiVersion: 1 })), ["todo", "todo"]);
  assertEquals(outline([command("a"), command("b c")]), ["a", "a", "b c"]);
  assertEquals(outline({ name: "kit", apiVersion: 1, commands: [command("a")] }), ["kit", "a"]);
  assertEquals(outline({ name: "lint", check: () => [] }), ["lint"]);
  assertEquals(validatePlugin(command("a", { section: "agents" })).commands[0].section, undefined);
});

Deno.test("a malformed plugin is refused by what is wrong with it", () => {
  const cases: [unknown, string][] = [
    [undefined, "must return a command"],
    [[], "offers no commands and no hooks"],
    [[null], "command 1: must be an object"],
    [{ check: () => [] }, "name must be"],
    [{ name: "../up", commands: [command("a")] }, "name must be up to 30 lowercase"],
    [{ name: "a", commands: [command("a")], chekc() {} }, "chekc is not allowed"],
    [{ name: "a", commands: command("a") }, "commands must be an array"],
    [{ name: "a", apiVersion: "1", commands: [command("a")] }, 'API version "1"'],
    [command("a", { apiVersion: 2 }), "API version 2"],
    [command("A b c"), "name must be one or two lowercase words"],
    [command("a", { render: undefined }), "command a: render must be a function"],
    [command("a", { effect: "admin", mcp: true }), "cannot be offered over MCP"],
    [command("a", { input: { who: v.string() } }), "input must be an object schema"],
    [[command("a"), command("a")], "is defined twice"],
    [[command("a"), command("a b")], "both a command and a group"],
    [taking({ who: "string" as never }), "input.who must be a schema"],
    [taking({}, { positionals: ["who"] }), "who is not a member of input"],
    [taking({ json: v.boolean() }), "the flag --json is taken"],
    [taking({ a: v.string(), b: v.string() }, { flags: { b: "a" } }), "the flag -a is taken"],
    [taking({ "a.b": v.string() }), "cannot be used as the name of a flag"],
    [taking({ a: v.array(v.string()), b: v.string() }, { positionals: ["a", "b"] }), "must come last"],
  ];
  for (const [given, message] of cases) assertThrows(() => validatePlugin(given), Refusal, message);
});

Deno.test("an exported API version is refused before the plugin is called", async () => {
  const source = "export const apiVersion = 2; export default () => { throw new Error('called'); };";
  await assertRejects(() => evaluatePlugin(source, "0", {}), Refusal, "API version 2");
});

Deno.test("no plugin gets another's commands, files or settings", () => {
  const shipped = { words: new Set(["ask", "decision"]), plugins: new Set(["decisions"]) };
  const others = [{ name: "team-kit", commands: [{ name: "team add" }] }];
  const found = (name: string, word = "free") =>
    findNameClashes({ name, commands: [{ name: word }] }, shipped, others);
  for (
    const name of [
      "ask",
      "decisions",
      "decisions-consents",
      "page",
      "activity",
      DISPLACED,
      "core",
      "nul",
      "team",
    ]
  ) {
    assertEquals(found(name).length, 1, name);
  }
  for (const word of ["ask", "ask more", "decision undo", "team", "team drop"]) {
    assertEquals(found("kit", word).length, 1, word);
  }
  assertEquals([found("asker"), found("teamwork", "teams"), found("team-kits")], [[], [], []]);
});

Deno.test("a fault in any part of a command is the plugin's, and an interruption is not", async () => {
  const boom = () => {
    throw "boom";
  };
  const guard = (members: object) => guardPlugin(validatePlugin(command("a", members)), "0").commands[0];
  const run = (members: object) => guard(members).run({}, undefined!) as Promise<unknown>;
  await assertRejects(() => run({ run: boom }), CommandError, "plugin a: it threw boom");
  await assertRejects(() => run({ run: () => 1n }), CommandError, "plugin a: TypeError");
  await assertRejects(() => run({ run: () => AbortSignal.abort().throwIfAborted() }), DOMException);
  assertThrows(
    () => guard({ render: () => 5 }).render(1, {}),
    CommandError,
    "plugin a: what render returned",
  );
});

Deno.test("the data folder follows each system's convention, and is never relative", () => {
  const on = (os: "linux" | "darwin" | "windows", env: Record<string, string>) =>
    userDataFolder({ os, env: (name) => env[name] });
  assertEquals(on("linux", { HOME: "/h", XDG_DATA_HOME: "here" }), join("/h/.local/share/idd"));
  assertEquals(on("darwin", { HOME: "/h" }), join("/h/Library/Application Support/idd"));
  assertEquals(on("darwin", { HOME: "/h", XDG_DATA_HOME: "/x" }), join("/x/idd"));
  assertEquals(on("windows", { LOCALAPPDATA: "/l", USERPROFILE: "/u" }), join("/l/idd"));
  assertEquals(on("windows", { USERPROFILE: "/u" }), join("/u/AppData/Local/idd"));
  assertEquals(on("linux", { HOME: "." }), undefined);
});
