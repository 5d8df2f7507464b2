import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { outcomeRow } from "../../lib/model/records/decision_text.ts";
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { digestFrom, digestText } from "../../lib/memory/search/digest.ts";
import { listingEntry } from "../../lib/memory/decisions/listing_entry.ts";
import { questionEntries } from "../../lib/memory/decisions/question_entries.ts";
import { decisionTable } from "../../lib/memory/decisions/markdown_table.ts";
import { decisionText } from "../../lib/memory/decisions/render.ts";
import { newQuestion } from "../../lib/model/records/questions.ts";
import { reportQuestion } from "../../lib/model/records/report.ts";
import { fileDecisionsText } from "../../lib/agents/hooks/file_decisions_text.ts";
import { newsText } from "../../lib/agents/hooks/news_text.ts";
import { inboxItems } from "../../lib/model/operations/inbox.ts";
import { submitReply } from "../../lib/model/operations/replying.ts";
import { outcomeLines } from "../../lib/questions/text/outcome.ts";
import { summaryLine } from "../../lib/questions/text/summary.ts";
import { BRANCH_HASH, draft, TIME } from "../support/sandbox.ts";

const question = newQuestion(BRANCH_HASH, draft("Save when?"), new Date(TIME));

/** Every text that tells of an answer, by where it is shown. */
function textsOf(choice, note, author) {
  const reply = { item: question.id, answer: { choice, note, time: TIME }, change: false, saw: [] };
  const reported = author.tool === undefined ? undefined : true;
  const records = submitReply({ ...NO_RECORDS, questions: [question] }, { ...reply, reported }, author);
  const report = reportQuestion(records, question.id);
  const decision = questionEntries(records)[0].describe().entry.decision;
  const listing = {
    kind: "decision",
    id: "D-1",
    title: "Saving",
    text: "",
    stands: { decision: "On Enter" },
  };
  return {
    why: decisionText(decision),
    digest: digestText(digestFrom([decision]).digest),
    hook: fileDecisionsText([{ ...decision, governs: ["form.js"] }], {
      occasion: "read",
      otherCount: 0,
      isFirst: true,
    }),
    table: decisionTable([decision]),
    list: summaryLine(report),
    show: outcomeLines(report).join("\n"),
    news: newsText(inboxItems(records, undefined)),
    ...choice === "B" && { ledger: decisionText(listingEntry(listing, report).describe().entry.decision) },
  };
}

Deno.test("a choice is shown with its whole note or not at all, and with who gave it", () => {
  const authors = fc.constantFrom({ user: "Ana" }, { tool: "Claude Code" });
  const lengths = fc.oneof(fc.nat(100), fc.nat(1000));
  const property = fc.property(fc.constantFrom("B", "X"), lengths, authors, (choice, length, author) => {
    const note = `Sure ${"and ".repeat(length)}but never`;
    for (const [place, text] of Object.entries(textsOf(choice, note, author))) {
      const showsPart = text.includes("On Enter") || text.includes("Sure");
      assertEquals(text.includes(note), showsPart, place);
      assert(showsPart || length > 20, `${place} leaves out a short note`);
      assert(!text.includes("Why:"), place);
      assert(text.includes(author.user ?? "reported by Claude Code"), place);
      assertEquals(/unconfirmed/i.test(text), author.user === undefined, place);
    }
  });
  fc.assert(property, { seed: 20, numRuns: 60 });
});

Deno.test("a row, which may be cut off, has the note before the choice", () => {
  assertEquals(outcomeRow({ answer: "B: Trust it", note: "no,\nnever" }), "Note: no, never · B: Trust it");
});
