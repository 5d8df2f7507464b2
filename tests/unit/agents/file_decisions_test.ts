import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { changedSince, takeBaseline } from "../../../lib/agents/hooks/changed_files.ts";
import { fileDecisionsText } from "../../../lib/agents/hooks/file_decisions_text.ts";
import { readPaths } from "../../../lib/agents/hooks/tool_paths.ts";
import { byteLength } from "../../../lib/host/bytes.ts";
import { DIGEST_ADVICE, digestFrom, digestText } from "../../../lib/memory/search/digest.ts";
import { findRepository } from "../../../lib/storage/git/repository.ts";
import { sandbox } from "../../support/sandbox.ts";

const textUpTo = (length) =>
  fc.tuple(fc.constantFrom("a", "設", "😀", '"'), fc.integer({ min: 1, max: length }))
    .map(([character, count]) => character.repeat(count));

const decisions = fc.record({
  kind: fc.constant("question"),
  id: fc.oneof(fc.constant("f".repeat(64)), fc.constant("0012-".repeat(30))),
  state: fc.constantFrom("decided", "unconfirmed", "assumed"),
  title: textUpTo(300),
  answer: textUpTo(400),
  note: textUpTo(700),
  by: textUpTo(100),
  governs: fc.array(textUpTo(100), { minLength: 1, maxLength: 5 }),
});

Deno.test("a hook's three decisions stay within 1 KB in any script", () => {
  const property = fc.property(fc.array(decisions, { minLength: 3, maxLength: 3 }), (three) => {
    const text = fileDecisionsText(three, { occasion: "turn-end", otherCount: 12, isFirst: true });
    assert(text.isWellFormed() && byteLength(text) <= 1000, `${byteLength(text)} bytes`);
    assertEquals(text.match(/^- /gm).length, 3);
  });
  fc.assert(property, { seed: 23, numRuns: 200 });
});

Deno.test("a digest stays within 4 KiB in any script, as JSON and as text", () => {
  const property = fc.property(fc.array(decisions, { minLength: 60, maxLength: 60 }), (many) => {
    const { digest } = digestFrom(many);
    const json = JSON.stringify({ next: DIGEST_ADVICE, state: "unasked", ...digest });
    for (const shown of [json, `${digestText(digest)}\n${DIGEST_ADVICE}`]) {
      assert(shown.isWellFormed() && byteLength(shown) <= 4096, `${byteLength(shown)} bytes`);
    }
    assert(digest.earlier.length > 0 && digest.more.length > 0);
  });
  fc.assert(property, { seed: 23, numRuns: 30, endOnFailure: true });
});

Deno.test("a shell command reads the files that it prints", async () => {
  await using box = sandbox();
  for (const path of ["a.ts", "src/b c.ts", "src/[id].ts"]) box.write(path, "");
  const filesByCommand = {
    "sed -n '1,80p' a.ts && cat missing.ts src": ["a.ts"],
    'cd src; nl -ba "b c.ts" | head -5': ["src/b c.ts"],
    "/bin/cat src/b\\ c.ts 'src/[id].ts'>out": ["src/b c.ts", "src/[id].ts"],
    "git add a.ts; echo 'x; cat a.ts'": [],
    [`grep ${"x".repeat(300)} a.ts`]: ["a.ts"],
  };
  for (const [command, files] of Object.entries(filesByCommand)) {
    assertEquals(readPaths({ command }, box.path), files.map((file) => `${box.path}/${file}`), command);
  }
});

Deno.test("a turn's changes are its own edits and commits, and not what git brings", async () => {
  await using box = sandbox();
  const clone = await box.repository();
  const shell = async (script) => {
    const { code, stderr } = await clone.spawn(["sh", "-ec", script]).result;
    assertEquals(code, 0, `${script}: ${stderr}`);
  };
  await shell(`for name in a b c gone older; do echo 1 > $name; done; git add .; git commit -qm Start
    git switch -qc other; echo 2 > a; echo 2 > new; git add .; git commit -qm Other; git switch -q main
    git switch -qc rival; echo 3 > a; git commit -qam Rival; git switch -q main; git tag start`);
  const changedByScript = {
    "echo 2 > b; mkdir d; echo 2 > 'd/é f'; rm gone; mv c moved": ["b", "c", "d/é f", "gone", "moved"],
    "git switch -qc work; echo 2 > b; git commit -qm Work b; git switch -q main": ["b"],
    "echo more >> older": ["older"],
    "git switch -q other": [],
    "git merge -q --no-ff -m Merge other; echo 2 > c": ["c"],
    "git merge -q --squash other": [],
    "git merge -q other; git merge -q rival || true": [],
    "git rebase -q --autostash other": [],
    "git merge -q other; git reset -q start": [],
    "git merge -q other; git reset -q --soft start; echo 4 > a": ["a"],
  };
  const checkout = findRepository(clone.path);
  for (const [script, expected] of Object.entries(changedByScript)) {
    await shell("git checkout -qfB main start; git clean -qfd; echo uncommitted > older");
    const baseline = await takeBaseline(checkout);
    await shell(script);
    assertEquals((await changedSince(checkout, baseline)).sort(), expected, script);
  }
});
