import { assert, assertEquals } from "@std/assert";
import { problemsOf, v } from "../../../lib/api.ts";
import { AssessmentSchema, keysOf, SKIP_CONDITIONS } from "../../../plugins/route/assessment.ts";
import { choiceQuestion } from "../../../plugins/route/questions.ts";
import { type Choice, nextSteps, route, type SddBias } from "../../../plugins/route/rules.ts";
import { assessment } from "../../support/assessments.ts";

const work = (...args: Parameters<typeof assessment>) => v.parse(AssessmentSchema, assessment(...args));
const verdictOf = (members: object, score = 2, choice?: Choice, bias: SddBias = "default") =>
  route(work(members, score), choice, () => bias)?.verdict;

const PROSE = { disqualifiers: ["narrative"] };
const CONTRACT = { publishedApi: true, spectraSignals: ["architectural"] };
const GATE = { interdependentFiles: 5 };
const RISK = { planSignals: ["risk-boundary"] };

Deno.test("the first step that hits decides, whatever the later ones say", () => {
  const steps = [
    [{ type: "meeting" }, "meeting"],
    [PROSE, "Simple"],
    [assessment({}, 6).vagueness, "Plan via Layer V"],
    [CONTRACT, "Spectra"],
    [GATE, "Plan via hard-gate"],
    [RISK, "Plan"],
  ] as const;
  for (let hits = 0; hits < 2 ** steps.length; hits++) {
    const hit = steps.filter((_, index) => hits & (1 << index));
    const members = Object.assign({}, ...hit.map(([given]) => "v1" in given ? { vagueness: given } : given));
    const { verdict, step } = route(work(members), "escalate", () => "default")!;
    assertEquals([verdict, step], hit[0] ? [hit[0][1], steps.indexOf(hit[0]) + 1] : ["Simple", 7]);
  }
});

Deno.test("Layer V fires from 4 on either axis, and only proceeding lets the later steps decide", () => {
  const fires = (v1: number, v4: number) => route(work({}, v1, v4), undefined, () => "default") === undefined;
  assertEquals([fires(3, 3), fires(1, 3), fires(4, 1), fires(1, 4)], [false, false, true, true]);
  assertEquals([CONTRACT, GATE, RISK, {}].map((members) => verdictOf(members, 6, "proceed")), [
    "Spectra",
    "Plan via hard-gate",
    "Plan",
    "Simple",
  ]);
  assertEquals([verdictOf(RISK, 5, "clarify"), verdictOf(PROSE, 6)], [undefined, "Simple"]);
});

Deno.test("the hard gate needs five files or two users, and the bias acts nowhere else", () => {
  const cases = [
    { interdependentFiles: 4, sharedAbstractionUsers: 1 },
    GATE,
    { sharedAbstractionUsers: 2 },
    RISK,
  ];
  const biased = "Spectra via hard-gate (sdd_bias)";
  assertEquals(cases.map((members) => verdictOf(members, 2, undefined, "high")), [
    "Simple",
    biased,
    biased,
    "Plan",
  ]);
});

Deno.test("Spectra needs both a published contract and a confirming signal", () => {
  assertEquals([{ publishedApi: true }, { spectraSignals: ["architectural"] }].map((m) => verdictOf(m)), [
    "Simple",
    "Simple",
  ]);
});

Deno.test("work that is easy to misjudge lands in its tier", () => {
  const refactor = { planSignals: ["cross-file-refactor"] };
  const spec = (...spectraSignals: string[]) => ({ publishedApi: true, spectraSignals });
  const cases: [string, object, string][] = [
    ["a statistical contrast and a rewritten abstract", {
      disqualifiers: ["narrative", "ad-hoc-analysis"],
      planSignals: ["five-steps"],
    }, "Simple"],
    ["one more tool on a public server", CONTRACT, "Spectra"],
    ["a parser fix with two strategies and a round trip at stake", {
      planSignals: ["sequence-dependency", "risk-boundary", "multiple-approaches"],
    }, "Plan"],
    ["a misspelt name at five call sites", { disqualifiers: ["independent-files"], ...GATE }, "Simple"],
    ["a private parameter on a utility of four modules", { sharedAbstractionUsers: 4 }, "Plan via hard-gate"],
    ["that parameter, documented", { sharedAbstractionUsers: 4, ...spec("normative-change") }, "Spectra"],
    ["a checklist marker that other tools read", spec("normative-change", "multiple-specs"), "Spectra"],
    ["one visitor in the place of five walkers", {
      spectraSignals: ["architectural"],
      planSignals: ["sequence-dependency", "multiple-approaches"],
    }, "Plan"],
    ["a one-file bug with a known cause", { interdependentFiles: 1 }, "Simple"],
    ["an inner restructuring of five files", { ...GATE, ...refactor }, "Plan via hard-gate"],
    ["a new name for a private helper", refactor, "Plan"],
    ["a new hook for plugins", CONTRACT, "Spectra"],
    ["a reworded MUST", spec("normative-change"), "Spectra"],
    ["stricter validation that every caller passes", RISK, "Plan"],
    ["looser validation that callers will lean on", spec("normative-change"), "Spectra"],
  ];
  for (const [name, members, verdict] of cases) {
    // Requests that came out of a review score up to 3, and Layer V leaves their verdicts alone.
    for (const [v1, v4] of [[1, 3], [2, 3]]) {
      assertEquals(route(work(members, v1, v4), undefined, () => "default")?.verdict, verdict, name);
    }
  }
});

Deno.test("the discussion is skipped only when all four conditions hold", () => {
  const all = keysOf(SKIP_CONDITIONS);
  const first = (skipDiscussion: string[]) => nextSteps("Spectra", work({ skipDiscussion }))[0];
  assertEquals(first(all), "spectra-propose");
  for (const index of all.keys()) assertEquals(first(all.with(index, all.at(index - 1)!)), "spectra-discuss");
});

Deno.test("the question offers the score's default first", () => {
  const offered = (score: number) =>
    choiceQuestion(work({}, 1, score)).options.map(({ text }) => text.split(" ")[0]);
  assertEquals([4, 5, 6].map(offered), [
    ["Proceed", "Clarify", "Plan"],
    ["Clarify", "Proceed", "Plan"],
    ["Plan", "Proceed", "Clarify"],
  ]);
});

Deno.test("the question changes with the title, a score or a reason, and with nothing else", () => {
  const content = (...args: Parameters<typeof work>) => choiceQuestion(work(...args)).key;
  const same = { ...CONTRACT, ...RISK, title: " The menu\r\nfeels off", interpretations: ["The order"] };
  assertEquals(content(same, 5), content({}, 5));
  const reworded = { vagueness: { ...assessment().vagueness, v1: { score: 5, reason: "Other" } } };
  for (const other of [content({ title: "Other" }, 5), content({}, 5, 3), content(reworded)]) {
    assert(other !== content({}, 5));
  }
});

Deno.test("an assessment's faults are all named, and only a meeting goes unscored", () => {
  const faulty = (value: object) =>
    problemsOf(AssessmentSchema, value).map((line) => line.split(" ")[0]).sort();
  assertEquals(faulty({ title: "Roadmap", type: " Meeting" }), []);
  assertEquals(
    faulty({ title: " ", type: "bug", planSignals: ["big"], interdependentFiles: -1, a: 1, b: 2 }),
    ["a", "b", "interdependentFiles", "planSignals[0]", "title", "vagueness"],
  );
  assertEquals(faulty(assessment({ interpretations: ["a", "b", "c", "d"] }, 0, 3.5)), [
    "interpretations",
    "vagueness.v1.score",
    "vagueness.v4.score",
  ]);
  assertEquals(faulty(assessment({ interpretations: ["a", " a"] }, 7)), [
    "interpretations",
    "vagueness.v1.score",
  ]);
});
