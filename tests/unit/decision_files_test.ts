import { assert, assertEquals } from "@std/assert";
import { filesOfLineage } from "../../lib/memory/decisions/inheritance.ts";
import { citationsIn, citationsOf } from "../../lib/memory/files/citations.ts";
import { rankByEvidence } from "../../lib/memory/files/evidence.ts";
import { pathsNamedIn } from "../../lib/memory/files/named_paths.ts";
import { covers } from "../../lib/memory/files/patterns.ts";
import { renameLines, Renames } from "../../lib/memory/files/renames.ts";
import { probablyMeant } from "../../lib/memory/files/unmatched_paths.ts";

Deno.test("a text names a path whatever surrounds it", () => {
  const pathByText = {
    "Render app/(store)/layout.tsx (and no other)": "app/(store)/layout.tsx",
    "(see (store)/page.tsx)": "(store)/page.tsx",
    "call load(src/a.ts)": "src/a.ts",
    "[id]/page.tsx is static": "[id]/page.tsx",
    "[app/[id]/page.tsx](../../app/x.tsx)": "app/[id]/page.tsx",
    "[the cart](../../src/cart.ts#L3)": "src/cart.ts",
    "Keep __init__.py empty": "__init__.py",
    "In _src/a.ts_": "src/a.ts",
    "In src\\tax\\rates.ts": "src/tax/rates.ts",
    "In src/tax\\_rates.ts": "src/tax_rates.ts",
    "In src/{cart,tax}.ts": "src/tax.ts",
    "Use `a` and `docs/Price list (old).md`": "docs/Price list (old).md",
    "请修改src/cart.ts文件。": "src/cart.ts",
    "请修改src/购物车.ts文件": "src/购物车.ts",
    "見よ、文書/設計.md": "文書/設計.md",
    "cart.tsとtax.tsを直す": "tax.ts",
    "แก้ไขsrc/cart.tsก่อน": "src/cart.ts",
    "src/cart.ts에서": "src/cart.ts",
  };
  const missed = Object.entries(pathByText).filter(([text, path]) => !pathsNamedIn(text).includes(path));
  assertEquals(missed, []);
});

Deno.test("a route's brackets mean themselves, and other brackets are a glob's", () => {
  const files = ["app/[sku]/a.c", "app/s/a.c", "app/[...all]/a.h", "app/(shop)/Makefile", "v[1]/a.x"];
  const covered = (pattern) => files.filter((path) => covers(pattern, { path }));
  assertEquals(covered("app/[sku]/**"), ["app/[sku]/a.c"]);
  assertEquals(covered("app/[sku]/a.c"), ["app/[sku]/a.c"]);
  assertEquals(covered("app/[...all]/*.[ch]"), ["app/[...all]/a.h"]);
  assertEquals(covered("app/[a-z]/*"), ["app/s/a.c"]);
  assertEquals(covered("app/(shop)/[Mm]akefile"), ["app/(shop)/Makefile"]);
  assertEquals(covered("v[1]/**"), ["v[1]/a.x"]);
});

Deno.test("a decision is cited by its number or its id, and not by a look-alike", () => {
  const cites = (text, id) => citationsOf(id).some((citation) => citationsIn(text).includes(citation));
  for (const text of ["ADR-12", "see adr 0012.", "ADR-011/012", "docs/0012-use-dns.md", "根据ADR-12的"]) {
    assert(cites(text, "0012-use-dns"), text);
  }
  for (const text of ["ADR-120", "ADR-1", "QUADR-12", "line 12", "ARCH-12", "0012-other-name"]) {
    assert(!cites(text, "0012-use-dns"), text);
  }
  assert(cites("fix(arch-006): x", "ARCH-006-no-barrels"));
  assert(cites("// idd 3fa9c1d2e4", "3fa9c1d2e4".padEnd(64, "0")));
  assert(cites("(DEC-20260302-3fa9c1e07b52)", "DEC-20260302-3fa9c1e07b52"));
  assert(cites("D-2026-01-31-carts-2.", "D-2026-01-31-carts-2"));
  assert(!cites("D-2026-01-31-carts-1", "D-2026-01-31-carts-2"));
  assert(!cites('class="d-7"', "D-7"));
});

Deno.test("a decision inherits files unless it has its own, and only a small commit's files are governed", () => {
  const old = { id: "old", text: "In a.ts", paths: ["src"] };
  const heir = filesOfLineage([{ id: "new", text: "" }, old]);
  assertEquals(heir, { paths: ["src"], namedPaths: ["a.ts"], implementation: undefined, formerIds: ["old"] });
  assertEquals(filesOfLineage([{ id: "new", text: "", paths: ["web"] }, old]).paths, ["web"]);

  const five = ["a", "b", "c", "d", "e"];
  const governed = (changed, paths = []) => filesOfLineage([{ id: "x", text: "", paths, changed }]).paths;
  assertEquals(governed([...five, "package-lock.json", "Cargo.lock", "dist/a.js"]), five);
  assertEquals(governed([...five, "f"]), undefined);
  assertEquals(governed(five, ["src"]), ["src"]);
});

Deno.test("what governs comes first, and at most five related decisions follow, none on weak evidence", () => {
  const evidence = (id, relation, weight) => ({
    decision: { id },
    target: "a",
    relation,
    weight,
    because: id,
  });
  const ids = (...all) => rankByEvidence(all).map(({ id }) => id);
  const related = [1, 2, 3, 4, 5, 6].map((weight) => evidence(`r${weight}`, "related", weight));
  assertEquals(ids(...related, evidence("g", "governs", 0.1)), ["g", "r6", "r5", "r4", "r3", "r2"]);
  assertEquals(ids(evidence("weak", "related", 0.1)), []);
  const guess = { ...evidence("guess", "related", 1), isGuess: true };
  assertEquals(ids(guess), ["guess"]);
  assertEquals(ids({ ...guess, decision: { id: "guess", paths: ["elsewhere"] } }), []);
});

Deno.test("a new file has former names in the folders that its folder came from, even if they form a loop", () => {
  const formerNames = (renames, path) =>
    new Renames(renameLines(renames)).formerNames({ path }).map((name) => name.path);
  assertEquals(formerNames([["b/", "a/", 1], ["p/b/", "b/", 1]], "p/b/new.ts"), ["b/new.ts", "a/new.ts"]);
  assertEquals(formerNames([["a/", "a/b/", 1]], "a/new.ts"), ["a/b/new.ts"]);
});

Deno.test("a bare or mistyped name suggests the file", () => {
  const files = ["src/cart.ts", "src/billing/tax.ts", "README.md"];
  for (
    const typed of ["cart.ts", "cart", "src/crat.ts", "src/Cart.ts", "src/cart.js", "lib/cart.ts", "crat.ts"]
  ) {
    assertEquals(probablyMeant(typed, files), ["src/cart.ts"], typed);
  }
  assertEquals(probablyMeant("src/biling", files), ["src/billing"]);
  assertEquals(probablyMeant("docs/guide.md", files), []);
});
