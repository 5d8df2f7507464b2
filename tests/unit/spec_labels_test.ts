import { assert, assertEquals } from "@std/assert";
import { walk } from "@std/fs/walk";
import { ROOT } from "../support/sandbox.ts";

const LABEL = "[a-z-]+\\.[a-z-]+";

Deno.test("every rule of the files and the plumbing has a test, and every tested label a rule", async () => {
  const specs = ["files", "plumbing"].map((name) => Deno.readTextFileSync(`${ROOT}/specs/${name}.md`)).join(
    "\n",
  );
  const rules = [...specs.matchAll(/^- (?:\*\*(\S+)\*\*)?/gm)].map(([, label]) => label);
  assert(
    rules.length > 0 && rules.every((label) => new RegExp(`^${LABEL}$`).test(label ?? "")),
    "a rule has no label",
  );
  assertEquals(rules, [...new Set(rules)]);

  const tested = new Set<string>();
  const inPlumbing = new Set<string>();
  for await (const { path } of walk(`${ROOT}/tests`, { match: [/_test\.ts$/] })) {
    for (const [, name] of Deno.readTextFileSync(path).matchAll(/^Deno\.test\(\s*["'`](.*)/gm)) {
      for (const [, label] of name!.matchAll(new RegExp(`\\[(${LABEL})\\]`, "g"))) {
        tested.add(label!);
        if (/commands.plumbing/.test(path)) inPlumbing.add(label!);
      }
    }
  }
  assertEquals(rules.filter((label) => !tested.has(label!)), [], "rules with no test");
  assertEquals([...inPlumbing].filter((label) => !rules.includes(label)), [], "labels with no rule");
});
