import { assert, assertEquals } from "@std/assert";
import catalog from "../../../commands/_catalog.ts";
import shipped from "../../../commands/_index.ts";
import * as api from "../../../lib/api.ts";
import { join } from "../../../lib/host/path.ts";
import { parseArguments } from "../../../lib/registry/argv.ts";
import { overview, topicHelp } from "../../../lib/registry/help.ts";
import { firstWord } from "../../../lib/registry/spelling.ts";
import type { CommandDefinition } from "../../../lib/registry/types.ts";
import { ROOT } from "../../../scripts/artifacts.ts";
import { catalogFiles } from "../../../scripts/catalog.ts";
import { referenceFiles } from "../../../scripts/reference.ts";

const read = (path: string) => Deno.readTextFileSync(join(ROOT, path));

Deno.test("the index, the catalog and the reference are what the commands would generate", async () => {
  const generated = { ...await catalogFiles(), ...await referenceFiles() };
  assertEquals(Object.keys(generated), ["commands/_index.ts", "commands/_catalog.ts", "docs/commands.md"]);
  for (const [path, text] of Object.entries(generated)) {
    assert(read(path) === text, `${path} is stale: run npm run build`);
  }
});

Deno.test("no name is used twice, or for both a command and a group", () => {
  const names = catalog.map(({ name }) => name);
  assertEquals(names, [...new Set(names)]);
  assertEquals(names.filter((name) => name.includes(" ") && names.includes(firstWord(name))), []);
});

Deno.test("every command has examples, and each one is input that the command takes", async () => {
  // Examples write a whole id as a placeholder.
  const filled = (word: string) => word.replace(/^<[a-z-]*(id|hash)>$/, "ab".repeat(32));
  const faults: string[] = [];
  for (const entry of catalog) {
    const { input: schema, stdin } = (await shipped.commands.get(entry.name)!.load())
      .default as CommandDefinition;
    if (entry.examples.length === 0) faults.push(`${entry.name} has no example`);
    for (const example of entry.examples) {
      const { input } = parseArguments(example.argv.map(filled), entry);
      if (stdin && example.stdin !== undefined) {
        const asText = stdin.format === "text" && typeof example.stdin !== "string";
        input[stdin.member] = asText ? JSON.stringify(example.stdin) : example.stdin;
      }
      // A document that comes from a file is not part of the example.
      const given = stdin && example.stdin === undefined
        ? api.v.strictObject({ ...schema.entries, [stdin.member]: api.v.optional(api.v.never()) })
        : schema;
      faults.push(
        ...api.problemsOf(given, input).map((problem) => `${entry.name}: ${example.about}: ${problem}`),
      );
    }
  }
  assertEquals(faults, []);
});

Deno.test("help's first screen is one screen, and with its two topics names every command", () => {
  const text = overview(catalog);
  const lines = text.split("\n");
  assert(lines.length <= 24, `${lines.length} lines`);
  assertEquals(lines.filter((line) => line.length > 80), []);
  const words = new Set(
    [text, topicHelp("plugins", catalog), topicHelp("plumbing", catalog)].join().split(/[\s,]+/),
  );
  assert(!/clear-pending|ideate/.test(text));
  assertEquals(catalog.filter(({ name }) => !words.has(firstWord(name))), []);
});

Deno.test("every argument is explained", () => {
  const unexplained = catalog.flatMap(({ name, parameters }) =>
    parameters.filter(({ description, choices }) => !description && !choices).map(({ member }) =>
      `${name} ${member}`
    )
  );
  assertEquals(unexplained, []);
});

Deno.test("the plugins' specification names every value of the API", () => {
  const page = read("specs/plugins.md");
  assertEquals(Object.keys(api).filter((name) => !new RegExp(`\`${name}[\`(]`).test(page)), []);
});
