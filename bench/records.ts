// Generated records, sized like real ones: about 1 kB each as stored.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { formatJson } from "../lib/model/format/json.ts";
import { withoutX } from "../lib/model/records/options.ts";
import { newQuestion } from "../lib/model/records/questions.ts";
import type { Draft, Question } from "../lib/model/records/types.ts";
import { seededRandom } from "./random.ts";

const SYLLABLES = "ba ce di fo gu ha ke li mo nu pa re si to vu wa xe yi zo lan ter ing con pro".split(" ");
const VOCABULARY = 5000;
export const ANSWER_TIME = "2026-01-31T09:30:00.000Z";

function wordAt(rank: number): string {
  let word = "";
  for (let rest = rank + SYLLABLES.length; rest > 0; rest = Math.floor(rest / SYLLABLES.length)) {
    word += SYLLABLES[rest % SYLLABLES.length];
  }
  return word;
}

/** Two words that few questions hold, but some do at every size. */
export const SEARCH_WORDS: string[] = [wordAt(700), wordAt(900)];

/** Word frequencies fall off as they do in prose, and one body in twenty is not plain ASCII. */
export function generatedDraft(seed: number): Pick<Draft, "title" | "body" | "options"> {
  const random = seededRandom(seed);
  const words = (count: number) =>
    Array.from({ length: count }, () => wordAt(Math.floor(VOCABULARY ** random()))).join(" ");
  return {
    title: `Should ${words(7)} ${seed}?`,
    body: `${words(25)} \`${words(1)}\`.\n\n${words(25)}${seed % 20 === 0 ? " — “café” 設定" : ""}.`,
    options: ["A", "B", "C"].map((key) => ({ key, text: `${words(9)}.` })),
  };
}

/** Fills a questionnaire that has its page file. Every second question is open, until there are `open` of those. */
export function fillQuestionnaire(root: string, count: number, open: number, firstSeed = 0): Question[] {
  const { branchHash } = JSON.parse(Deno.readTextFileSync(join(root, "idd", "page.json")));
  const questions = Array.from(
    { length: count },
    (_, n) => newQuestion(branchHash, generatedDraft(firstSeed + n), new Date(1.7e12 + n * 60_000)),
  );
  const answers = questions.filter((_, n) => n % 2 === 0 || n >= 2 * open).map((
    { id },
  ) => [id, { choice: "A", note: "", time: ANSWER_TIME }]);
  host.writeFile(join(root, "idd", "questions.json"), formatJson(questions));
  host.writeFile(join(root, "idd", "answers.json"), formatJson(Object.fromEntries(answers)));
  return questions;
}

function generatedDecision(n: number): object {
  const { title, body, options } = generatedDraft(n);
  return {
    id: `DEC-${n + 1}`,
    title,
    status: "accepted",
    decision: options[0]!.text,
    rationale: body,
    options: options.map(({ text }, index) => ({
      option: text,
      outcome: index === 0 ? "chosen" : "rejected",
    })),
    decided_by: n % 4 === 0 ? "autonomous" : "user_requested",
    autonomy_tier: "key_decision",
    created_at: ANSWER_TIME,
  };
}

export function generatedLedger(count: number): object {
  return { decisions: Array.from({ length: count }, (_, n) => generatedDecision(n)) };
}

export function fillLedger(root: string, count: number): void {
  host.writeFile(join(root, "idd", "decisions.json"), formatJson(generatedLedger(count)));
}

/** The questions as a page for `import`. */
export function oldPage(questions: readonly Question[]): string {
  const entries = questions.map(({ title, body, options }) => ({
    sTitle: title,
    sBody: body.replace(/`(.*?)`/g, "<code>$1</code>").replace("\n\n", "<br>"),
    vaOpt: withoutX(options).map(({ key, text }) => ({ sKey: key, sText: text })),
  }));
  return `<script>const vaQuestion = ${formatJson(entries)}</script>`;
}
