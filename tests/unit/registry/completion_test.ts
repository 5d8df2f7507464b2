import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import catalog from "../../../commands/_catalog.ts";
import { bashWords } from "../../../lib/registry/completion/bash_words.ts";
import { complete } from "../../../lib/registry/completion/candidates.ts";
import { shellWord } from "../../../lib/model/text/text.ts";
import type { Context } from "../../../lib/registry/types.ts";

const [OPEN, ANSWERED, OLD] = ["a", "b", "c"].map((digit) => digit.repeat(64));
const RESULTS = {
  list: [
    { id: OLD, state: "superseded", title: "Old" },
    { id: ANSWERED, state: "answered", title: "Two\nlines\tand a tab" },
    { id: OPEN, state: "open", title: "😀".repeat(200) },
  ],
  show: { options: [{ key: "A", text: "Yes" }, { key: "X", text: "None" }] },
};

async function at(line: string) {
  const places: unknown[] = [];
  const context = {
    registry: { catalog: () => catalog },
    env: () => "/home",
    invoke: (
      name: keyof typeof RESULTS,
      _: unknown,
      place: unknown,
    ) => (places.push(place), { result: RESULTS[name] }),
  } as unknown as Context;
  const completion = await complete(bashWords(line), context);
  return { ...completion, places, values: completion.candidates.map(({ value }) => value) };
}

Deno.test("commands, groups, flags and choices are completed", async () => {
  const cases: [string, string[]][] = [
    ["wit", ["withdraw"]],
    ["-C somewhere help plug", ["plugin"]],
    ["plugin r", ["remove"]],
    ["--ver", ["--version"]],
    ["count --nosync --", ["--type", "--branch", "--json", "--help"]],
    ["ask --option a --op", ["--option"]],
    ["list --state o", ["open"]],
    ["status me b", ["blocked"]],
    ["setup --agent codex,c", ["codex,claude", "codex,cursor", "codex,copilot"]],
    ["ask --title ", []],
    ["search -- --", []],
    ["nonesuch ", []],
  ];
  for (const [line, values] of cases) assertEquals((await at(line)).values, values, line);
  const { lead, values } = await at("list --state=o");
  assertEquals([lead, values], ["--state=", ["open"]]);
  assertEquals([(await at("add --file ")).kind, (await at("list -C ")).kind], ["files", "folders"]);
});

Deno.test("question ids come newest first, those that suit the command, whole where it needs that", async () => {
  const short = (id: string) => id.slice(0, 10);
  assertEquals((await at("show ")).values, [OPEN, ANSWERED].map(short));
  assertEquals((await at("show c")).values, [short(OLD)]);
  assertEquals((await at("reply ")).values, [short(OPEN)]);
  assertEquals((await at("ask --replaces b")).values, [short(ANSWERED)]);
  assertEquals((await at("answer ")).values, [OPEN]);
  assertEquals((await at(`show ${"a".repeat(12)}`)).values, [OPEN]);
  assertEquals((await at("reply aaaa ")).candidates, [{ value: "A", about: "Yes" }, {
    value: "X",
    about: "None",
  }]);
});

Deno.test("ids come from the line's -C and --branch, with titles of one short line", async () => {
  const { places, candidates } = await at("-C ~/'my shop' show --branch=fix ");
  assertEquals(places, [{ cwd: "/home/my shop", branch: "fix" }]);
  assertEquals(candidates.map(({ about }) => about), [`${"😀".repeat(35)}…`, "Two lines and a tab"]);
});

Deno.test("a bash line is split as bash would", () => {
  assertEquals(bashWords(String.raw`a\ b  "c\"\d" '' 'e f`), ["a b", 'c"\\d', "", "e f"]);
  fc.assert(
    fc.property(fc.array(fc.string()), (words) => {
      assertEquals(bashWords(words.map((word) => `${shellWord(word)} `).join("")), [...words, ""]);
    }),
    { seed: 1 },
  );
});

Deno.test("every command's flags are offered", async () => {
  for (const { name, parameters } of catalog) {
    const { values } = await at(`${name} -`);
    for (const { flag } of parameters) {
      assert(!flag || values.some((value) => value.endsWith(`-${flag}`)), name);
    }
  }
});
