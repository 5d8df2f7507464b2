import { assertEquals } from "@std/assert";
import fc from "fast-check";
import catalog from "../../commands/_catalog.ts";
import { Refusal } from "../../lib/errors.ts";
import { parseArguments, UnknownFlag } from "../../lib/registry/argv.ts";

const entry = (name: string) => catalog.find((entry) => entry.name === name)!;
const ODD = [
  "",
  "-",
  "--",
  "---",
  "-h",
  "-C",
  "-1",
  "-1x",
  "-=",
  "--=",
  "--_",
  ":",
  "007",
  "1e3",
  "true",
  "{",
  "--no-json",
  "--__proto__",
  "--constructor.prototype.x=1",
  "__proto__",
  "$(x)",
  "\n",
  "-\n",
];
const text = fc.oneof(
  fc.constantFrom(...ODD),
  fc.string({ unit: "grapheme" }).filter((word) => !word.includes("\uFFFD")),
);

Deno.test("any words are parsed into the command's own members, or refused", () => {
  for (const command of catalog) {
    const flags = [
      "--json",
      "--file",
      "--branch",
      ...command.parameters.flatMap(({ flag }) => flag ? [`--${flag}`, `--${flag}=`] : []),
    ];
    const word = fc.oneof(
      text,
      fc.constantFrom(...flags),
      fc.tuple(fc.constantFrom(...flags), text).map((parts) => parts.join("")),
    );
    fc.assert(
      fc.property(fc.array(word, { maxLength: 6 }), (words) => {
        try {
          const members = Object.keys(parseArguments(words, command).input);
          assertEquals(
            members.filter((name) => !command.parameters.some(({ member }) => member === name)),
            [],
          );
        } catch (error) {
          if (!(error instanceof Refusal || error instanceof UnknownFlag)) throw error;
        }
      }),
      { seed: 6, numRuns: 150 },
    );
  }
  assertEquals(Object.keys(Object.prototype), []);
});

Deno.test("text arrives exactly as it was given", () => {
  fc.assert(
    fc.property(text, text, (page, branch) => {
      assertEquals(parseArguments([`--branch=${branch}`, "--", page], entry("import")).input, {
        page,
        branch,
      });
      if (!page.startsWith("-")) assertEquals(parseArguments([page], entry("import")).input, { page });
    }),
    { seed: 7, numRuns: 500 },
  );
});
