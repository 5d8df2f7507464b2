// The plugins never pass off an answer that an agent reported as a person's.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { v } from "../../lib/api.ts";
import { listingsOf } from "../../plugins/discuss/jdi/listings.ts";
import { resultOf } from "../../plugins/discuss/verify/manual_items.ts";
import { AssessmentSchema } from "../../plugins/route/assessment.ts";
import { diagnose } from "../../plugins/route/diagnosis.ts";
import { renderDiagnosis } from "../../plugins/route/render_diagnosis.ts";
import { route } from "../../plugins/route/rules.ts";

const reportedBy = { tool: "Codex" };
const ANSWERED = { id: "a".repeat(64), state: "answered", answer: { choice: "A", text: "Yes", note: "" } };

Deno.test("a diagnosis marks a reported choice", () => {
  const axis = { score: 5, reason: "Unclear" };
  const work = v.parse(AssessmentSchema, {
    title: "Make it better",
    type: "bug",
    vagueness: { v1: axis, v4: axis },
    interpretations: ["Faster"],
  });
  const consultation = { choice: "proceed", chosenBy: "person", chosenIn: ANSWERED.id, reportedBy };
  const diagnosis = diagnose(work, route(work, "proceed", () => "high"), consultation);
  assertStringIncludes(renderDiagnosis(diagnosis), "unconfirmed: reported by Codex");
});

Deno.test("a phase's decision is marked if its answer was reported", async () => {
  const checkout = {
    kind: () => undefined,
    list: () => [],
    readText: (path) => path === ".jdi/DECISIONS.md" ? "D-1: Postgres\n" : undefined,
  };
  const [listing] = await listingsOf(checkout, () => {}, () => ({ question: { ...ANSWERED, reportedBy } }));
  assertEquals(listing.page().facts.Unconfirmed, "reported by Codex");
});

Deno.test("a reported answer does not confirm an item of a Definition of Done", () => {
  assertEquals(resultOf(ANSWERED).status, "CONFIRMED");
  assertEquals(resultOf({ ...ANSWERED, reportedBy }).status, "MANUAL_REQUIRED");
});
