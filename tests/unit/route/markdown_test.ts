import { assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { marked } from "marked";
import { Refusal, v } from "../../../lib/api.ts";
import { AssessmentSchema } from "../../../plugins/route/assessment.ts";
import { diagnose } from "../../../plugins/route/diagnosis.ts";
import { renderDiagnosis } from "../../../plugins/route/render_diagnosis.ts";
import { parseVerdict } from "../../../plugins/route/parse_verdict.ts";
import { route, TIER_BY_VERDICT } from "../../../plugins/route/rules.ts";
import { markdown } from "../../support/markdown.ts";

const read = (source: string) => parseVerdict(source, markdown);
const under = (line: string) => read(`### Complexity\n${line}\n`);

Deno.test("a verdict is read with its suffix, under its alias, and however it is dressed", () => {
  for (const [verdict, tier] of Object.entries(TIER_BY_VERDICT)) {
    for (const line of [verdict, `**${verdict}**`, `\n\`${verdict.toUpperCase()}\` `, `- ${verdict}.`]) {
      assertEquals([under(line).verdict, under(line).tier, under(line).parked], [verdict, tier, false], line);
    }
  }
  assertEquals(under("SDD-warranted"), { verdict: "Spectra", tier: "Spectra", parked: false });
  assertEquals(under("Plan via review"), {
    verdict: "Plan via review",
    tier: "Plan",
    parked: false,
    via: "review",
  });
  assertEquals(under("Plan (hard gate)").tier, "Plan");
  assertEquals(read("## Diagnosis\r\n### complexity: Plan").tier, "Plan");
});

Deno.test("a parked verdict keeps its qualifier and has no tier", () => {
  const cases = [
    ["Simple when triggered", "when triggered"],
    ["Spectra when triggered (parking lot)", "when triggered (parking lot)"],
    ["Plan (deferred pending #4)", "(deferred pending #4)"],
    ["Plan via Layer V (deferred pending #4)", "(deferred pending #4)"],
  ];
  for (const [line, qualifier] of cases) {
    const { via: _, ...parsed } = under(line!);
    assertEquals(parsed, { verdict: line, tier: null, parked: true, qualifier });
  }
  assertEquals(under("SDD-warranted when triggered").verdict, "Spectra when triggered");
});

Deno.test("in a thread the last diagnosis counts, and quoted or hidden ones do not", () => {
  const diagnosis = (verdict: string) => `## Diagnosis\n\n### Complexity\n${verdict}\n`;
  const thread = [
    diagnosis("Simple"),
    diagnosis("Plan"),
    `\`\`\`\`md\n\`\`\`\n${diagnosis("Spectra")}\`\`\`\``,
    `<!--\n${diagnosis("Spectra")}-->`,
    diagnosis("Spectra").replace(/^/gm, "> "),
    "## Review\n### Complexity\nSpectra",
  ].join("\n");
  assertEquals(read(thread).verdict, "Plan");
  assertThrows(() => read(`${thread}\n## Diagnosis\nNot yet`), Refusal, "the last diagnosis");
  assertThrows(
    () => read(`${diagnosis("Simple")}~~~\n${diagnosis("Plan")}`),
    Refusal,
    "never closed",
  );
});

Deno.test("anything else is unknown", () => {
  for (const line of ["", "Planning", "Simple / Plan / Spectra", "Plan or Spectra", "### Next\nPlan"]) {
    assertThrows(() => under(line), Refusal, "UNKNOWN");
  }
});

Deno.test("no text can add a heading or change the verdict that is read back", () => {
  const pieces = [
    "\n",
    "\r",
    "\u2028",
    "### Complexity",
    "## Diagnosis",
    "Spectra",
    "```",
    "<!--",
    "===",
    "<h1>",
    " ",
    "\\",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => `${parts.join("")}x`);
  const shapes = [{}, { type: "meeting" }, { sharedAbstractionUsers: 3 }, { planSignals: ["five-steps"] }];
  const printed = (words: string, shape: object, choice: "proceed" | "escalate" | "clarify") => {
    const axis = { score: 5, reason: words };
    const work = v.parse(AssessmentSchema, {
      ...{ title: words, type: "bug", vagueness: { v1: axis, v4: axis }, hardGateReason: words },
      ...{ interpretations: [words], ...shape },
    });
    const asked = {
      choice,
      chosenBy: "person",
      note: words,
      clarification: { question: words, answer: words },
    } as const;
    const diagnosis = diagnose(work, route(work, choice, () => "high"), asked);
    return { verdict: diagnosis.verdict, markdown: renderDiagnosis(diagnosis) };
  };
  const tags = (markdown: string) => (marked.parse(markdown) as string).match(/<[^>]*>/g);
  const choices = fc.constantFrom("proceed", "escalate", "clarify");
  fc.assert(
    fc.property(text, fc.constantFrom(...shapes), choices, (words, shape, choice) => {
      const { verdict, markdown } = printed(words, shape, choice);
      assertEquals(tags(markdown), tags(printed("x", shape, choice).markdown));
      if (verdict === null) assertThrows(() => read(markdown), Refusal);
      else assertEquals(read(markdown).verdict, verdict);
    }),
    { seed: 1, numRuns: 200 },
  );
});
