import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { marked } from "marked";
import { inlineMarkdown, markdownText, oneLine } from "../../lib/api.ts";
import { markdown } from "../support/markdown.ts";

const { treeOf } = markdown;
const linesOf = (source) => [...markdown.linesOf(source)];
const headingsOf = (source) =>
  linesOf(source).flatMap(({ heading }) => heading ? `${heading.level} ${heading.title}` : []);
const quotedOf = (source) => linesOf(source).filter(({ quoted }) => quoted).map(({ number }) => number);
const everyNode = (nodes) => nodes.flatMap((node) => [node, ...everyNode(node.children ?? [])]);
const textOf = (nodes) =>
  everyNode(nodes).map((node) => typeof node === "string" ? node : node.text ?? "").join("");
const depthOf = (nodes) =>
  1 + nodes.reduce((most, node) => Math.max(most, node.children ? depthOf(node.children) : 0), 0);
const linksOf = (source) =>
  everyNode(treeOf(source)).filter(({ type }) => type === "link").map((
    { target, isSafe },
  ) => [target, isSafe]);

Deno.test("a heading is found in each of its forms, and nowhere else", () => {
  const cases = [
    ["  ## Indented", ["2 Indented"]],
    ["## Closed ##\r\n## C#", ["2 Closed", "2 C#"]],
    ["Title\n===\n\nPart\n---", ["1 Title", "2 Part"]],
    ["##\u00a0Pasted\n##\u3000状態", ["2 Pasted", "2 状態"]],
    ["- item\n  ### Under it", ["3 Under it"]],
    ["<details>\n## After a tag", ["2 After a tag"]],
    ["## Status\n\nAccepted\n---", ["2 Status"]],
    ["---\norder: 1\nname: x\n---", []],
    ["~~~\n# a\n~~~\n<!--\n```\n# b\n-->\n> # c\n\n    # d\n#e\n# f", ["1 f"]],
    [`${"- ".repeat(200)}deep\n\n# After`, ["1 After"]],
  ];
  assertEquals(cases.map(([source]) => [source, headingsOf(source)]), cases);
});

Deno.test("a fence quotes its lines at any depth, and one that is never closed quotes no more", () => {
  assertEquals(quotedOf("````md\n```\na\n```\n````\nb"), [1, 2, 3, 4, 5]);
  assertEquals(quotedOf("- ```\n  a\n  ```\n- b"), [2, 3]);
  assertEquals(quotedOf("- [ ] a\n      <!--\n      Verify: b\n      -->\n\n      Verify: c"), [2, 3, 4]);
  assertEquals(quotedOf("> ```\n> a\n> ```\n"), [1, 2, 3]);
  for (const [opener, closer] of [["````", "````"], ["<!-- a", "-->"], ["      ~~~", "~~~"]]) {
    const source = `a\n${opener}\n# b\n\`\`\`\n# c\n`;
    assertEquals(linesOf(source).flatMap(({ unclosed }) => unclosed ?? []), [closer]);
    assertEquals([quotedOf(source), headingsOf(source)], [[2], ["1 b", "1 c"]]);
  }
});

Deno.test("lines give outermost items and rows as they were written", () => {
  const lines = linesOf("1) **a**\n   - b\n2) c\n\nx | y\n--|--\n`1\\|2` |");
  assertEquals(lines.flatMap(({ item }) => item ?? []), ["**a**", "c"]);
  assertEquals(lines.filter(({ cells }) => cells).map(({ cells, isHeader }) => [cells, isHeader]), [
    [["x", "y"], true],
    [["`1|2`", ""], undefined],
  ]);
});

Deno.test("a tree has nested lists, boxes, fences and tables", () => {
  const paragraph = (...children) => ({ type: "paragraph", children });
  assertEquals(treeOf("3. [x] a\n   b\n   - *c*\n   ~~~ts x\n   d\n   ~~~"), [{
    type: "list",
    start: 3,
    children: [{
      type: "item",
      checked: true,
      children: [
        paragraph("a\nb"),
        {
          type: "list",
          children: [{ type: "item", children: [paragraph({ type: "emphasis", children: ["c"] })] }],
        },
        { type: "codeBlock", text: "d", info: "ts x" },
      ],
    }],
  }]);
  assertEquals(everyNode(treeOf("| a |\n|--:|\n| b |")).filter(({ type }) => type === "cell"), [
    { type: "cell", isHeader: true, align: "right", children: ["a"] },
    { type: "cell", isHeader: false, align: "right", children: ["b"] },
  ]);
});

Deno.test("HTML, globs and names stay text", () => {
  for (
    const text of [
      "<b onclick=x>a</b> <!-- c -->",
      "src/**/a/**/b",
      "C:\\dev\\__init__.py",
      "a/*.ts, b/*.js",
      "__init__ a_b_c 2 * 3 * 4",
    ]
  ) {
    assertEquals(treeOf(text), [{ type: "paragraph", children: [text] }]);
  }
});

Deno.test("only a link to http, https or mailto is safe", () => {
  assertEquals(
    linksOf("[a](HTTPS://a.test/x) <bo@a.test> (see http://a.test/b_(c)?d=1&e). ![i](http://a.test/i)"),
    [
      ["HTTPS://a.test/x", true],
      ["mailto:bo@a.test", true],
      ["http://a.test/b_(c)?d=1&e", true],
      ["http://a.test/i", true],
    ],
  );
  for (
    const target of [
      "javascript:a",
      "java&#115;cript:a",
      "data:text/html,a",
      "//a.test",
      "/api",
      "a.md",
      "http:a",
    ]
  ) {
    const links = linksOf(`[a](${target}) ![a](${target}) [a][b]\n\n[b]: ${target}`);
    assertEquals(links.map(([, isSafe]) => isSafe), [false, false], target);
  }
});

const PIECES = [..."\n\\|`*_[]()<>#-+=~!&: a", "```", "1.", "](", "<b>", "<!--", "[a]: b", "&amp;", "***"];
const scrambled = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 12 }).map((all) =>
  all.join("")
)
  .filter((text) => text.trim() !== "");

Deno.test("escaped text is drawn as it was written", () => {
  fc.assert(
    fc.property(scrambled, (text) => {
      assertEquals(treeOf(markdownText(text)), [{ type: "paragraph", children: [oneLine(text)] }]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("inline text adds no block, tag, link or cell, by another parser's reading", () => {
  const tags = (source) => marked.parse(source).match(/<(?!\/?(?:strong|em|code|del)>)[^>]*>/g);
  const page = (text) => {
    const line = inlineMarkdown(text, { links: false });
    return `${line}\n\n- ${line}\n\n| a | b |\n|-|-|\n| ${
      inlineMarkdown(text, { links: false, cell: true })
    } | <hr> |`;
  };
  fc.assert(fc.property(scrambled, (text) => assertEquals(tags(page(text)), tags(page("a")))), {
    seed: 1,
    numRuns: 2000,
  });
  assertEquals(inlineMarkdown("**a** `<b>` [c](d) <e>"), "**a** `<b>` [c](d) \\<e>");
  assertEquals(inlineMarkdown("[a](`)<b>`"), "[a](\\`)\\<b>\\`");
});

// At this size a quadratic step would take minutes.
Deno.test("hostile text gives a shallow tree of its own size, and hides nothing after it", () => {
  const wideTable = `${"|a".repeat(250)}\n${"|-".repeat(250)}\n${"a\n".repeat(250)}\n`;
  const floods = [
    "[",
    "[a](",
    "> ",
    "> # a\nb\n",
    "- ",
    "*a _b ",
    "`a``",
    "a <!--",
    "![[]()",
    "http://(",
    "\\a*",
    "a[",
    "[a]: http://a\n",
    wideTable,
  ]
    .map((piece) => piece.repeat(100_000 / piece.length));
  for (const flood of [...floods, `${"*a ".repeat(20_000)}${"a* ".repeat(20_000)}`]) {
    const source = `${flood}\n\n# End`;
    const tree = treeOf(source);
    assert(depthOf(tree) < 80 && everyNode(tree).length < 3 * source.length, flood.slice(0, 20));
    assertEquals([textOf(tree.slice(-1)), headingsOf(source)], ["End", ["1 End"]]);
  }
});
