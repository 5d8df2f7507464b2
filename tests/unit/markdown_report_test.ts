import { assertEquals } from "@std/assert";
import { allDecisionsMarkdown, branchMarkdown } from "../../lib/memory/decisions/markdown_report.ts";
import { treeOf } from "../../lib/model/markdown/tree.ts";

/** The types of a document's nodes in order, apart from text and what a user may keep: code and emphasis. */
function structureOf(nodes) {
  return nodes.filter((node) => typeof node !== "string").flatMap((node) => [
    ...["code", "strong", "emphasis", "strike"].includes(node.type) ? [] : [node.type],
    ...structureOf(node.children ?? []),
  ]);
}

Deno.test("no user's text changes the structure of a Markdown report, opens HTML or mentions anybody", () => {
  const documentsWith = (text) => {
    const texts = { id: text, title: text, answer: text, note: text, reason: text, by: text, branch: text };
    const places = { paths: [text], governs: [text], folder: text, section: "touched" };
    const proposals = [{ id: "1", action: "retire", by: text, note: text, time: "" }];
    const decision = { kind: "decision", state: "decided", ...texts, ...places, proposals };
    return [branchMarkdown([decision]), allDecisionsMarkdown([decision])].join("\n\n");
  };
  const expected = structureOf(treeOf(documentsWith("plain")));
  const hostile = [
    "# a",
    "a\n\n## b",
    "- a",
    "1. a",
    "> a",
    "```",
    "---",
    "[a](b)",
    "![a](b)",
    "<img src=x>",
    "@ana",
    "a` <b>",
  ];
  for (const text of hostile) {
    const markdown = documentsWith(text);
    const outsideCode = markdown.replace(/(?<![\\`])(`+)(?!`).*?[^`]\1(?!`)/g, "");
    assertEquals(
      { text, structure: structureOf(treeOf(markdown)), marks: outsideCode.match(/(?<!\\)<|@\w/g) },
      { text, structure: expected, marks: null },
    );
  }
});
