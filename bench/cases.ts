// One timed use of every command. They run in this order, so each may rely on what earlier ones left.
import { EXAMPLE_VERDICT as VERDICT } from "../plugins/ideate/guide.ts";
import { ANSWER_TIME, generatedLedger, oldPage, SEARCH_WORDS } from "./records.ts";
import type { Site } from "./site.ts";

export interface Case {
  args(site: Site, run: number): string[];
  /** Commands that must come first, and are not timed: idd's, unless they start with `git`. */
  before?(site: Site, run: number): string[][];
  stdin?: object;
  exitCode?: number;
  /** Past this many records, the input would be over its limit. */
  most?: number;
}

/** The viewer, MCP and the team server have parts of their own. `demo` is `setup`, `serve` and `ask`. */
export const SERVERS: readonly string[] = ["serve", "mcp", "demo", "team"];

const BRANCH_HASH = "0".repeat(64);
const fixed = (...args: string[]): Case => ({ args: () => args });
const idAt = (site: Site, index: number): string => site.questions[index]!.id;
const claim = (site: Site, run: number): string[] => ["answer", idAt(site, run), "bench"];
const init = (site: Site, name: string): string[] => ["-C", site.folder(name), "init", "Bench", BRANCH_HASH];

const vagueWork = (run: number) => ({
  title: `Make it better ${run}`,
  type: "feature",
  vagueness: { v1: { score: 5, reason: "It names nothing." }, v4: { score: 5, reason: "It has no test." } },
});
const grayAreas = (run: number) => ({
  grayAreas: [{
    title: `Which limit holds in step ${run}?`,
    body: "Either works.",
    options: ["Ten", "None"],
  }],
});
const MANUAL_ITEM = "## Definition of Done\n### Auto-verifiable\n- [ ] It runs\n  **Verify:** `true`\n" +
  "### Manual\n- [ ] It looks right\n  **Verify:** human confirmation required\n";

const askOnBranch = (site: Site, branch: string): string[][] => [
  ["git", "switch", "-c", branch],
  ["git", "commit", "--allow-empty", "-m", branch],
  ["setup", "--per-branch"],
  ["ask", "--file", site.nextDraft()],
  ["git", "switch", "main"],
];

/** On a questionnaire of each size. */
export const ON_QUESTIONS: Record<string, Case> = {
  "ask": { args: (site) => ["ask", "--file", site.nextDraft()] },
  "reply": { args: (site) => ["reply", site.nextOpen(), "B"] },
  "inbox": fixed("inbox"),
  "inbox --take": fixed("inbox", "--take", "--session", "bench"),
  "agent-hook": { ...fixed("agent-hook", "start"), stdin: { session_id: "bench" } },
  "done": { args: (site, run) => ["done", idAt(site, 2 * run)] },
  "withdraw": { args: (site) => ["withdraw", site.nextOpen()] },
  "comment": { args: (site) => ["comment", site.nextOpen(), "Which form?"] },
  "think": { args: (_, run) => ["think", `Thought ${run}`] },
  "people": fixed("people"),
  "stats": fixed("stats"),
  "why": fixed("why", "README.md"),
  "scope": { args: (site, run) => ["scope", idAt(site, 2 * run), "README.md"] },
  "retire": { args: (site, run) => ["retire", idAt(site, 2 * run + 40)] },
  "review": fixed("review"),
  "sync": fixed("sync"),
  "refused": fixed("refused"),
  "doctor": fixed("doctor"),
  "displaced": fixed("displaced"),
  "setup": fixed("setup"),
  "decision add --from": { args: (site, run) => ["decision", "add", "--from", idAt(site, 2 * run)] },
  "route": { args: (site, run) => ["route", "--file", site.file("work.json", vagueWork(run))], exitCode: 3 },
  "may": { args: (_, run) => ["may", "spend", "--about", `${run} euros`, "--ask"], exitCode: 3 },
  "phase add": { args: (_, run) => ["phase", "add", `step-${run}`, "--goal", "Go one step further"] },
  "discuss": {
    before: (_, run) => [["discuss", `step-${run}`]],
    args: (site, run) => ["discuss", `step-${run}`, "--file", site.file("areas.json", grayAreas(run))],
    exitCode: 3,
  },
  "dod verify": {
    args(site, run) {
      site.file(`clone/.jdi/phases/step-${run}/CONTEXT.md`, MANUAL_ITEM);
      return ["dod", "verify", `step-${run}`];
    },
    exitCode: 3,
  },
  "peer add": {
    before: (site) => [["git", "init", site.folder("peer")], ["-C", site.folder("peer"), "setup", "--local"]],
    args: (site, run) => ["peer", "add", `peer${run}`, site.folder("peer")],
  },
  "peer send": { args: (_, run) => ["peer", "send", "peer0", `Request ${run}`] },
  "peer retry": fixed("peer", "retry"),
  "peer list": fixed("peer", "list"),
  "count": fixed("count"),
  "wait": { args: (site) => ["wait", idAt(site, 0)] },
  "show": { args: (site) => ["show", idAt(site, 1).slice(0, 10)] },
  "list": fixed("list"),
  "search": fixed("search", ...SEARCH_WORDS),
  "check": fixed("check"),
  "build": fixed("build"),
  "add": { args: (site) => ["add", "--file", site.nextDraft()] },
  "answer": { args: (site) => ["answer", site.nextOpen(), "--file", site.answerFile] },
  "clear-pending": {
    before: (site, run) => [["answer", idAt(site, 2 * run + 1), "--file", site.answerFile]],
    args: (site, run) => ["clear-pending", idAt(site, 2 * run + 1), ANSWER_TIME],
  },
  "archive": { args: (site) => ["archive", site.nextOpen(), idAt(site, 0)] },
  "import": {
    before: (site, run) => [init(site, `imported${run}`)],
    args: (site, run) => [
      ...["-C", site.folder(`imported${run}`)],
      ...["import", site.file("page.html", oldPage(site.questions))],
    ],
    most: 10_000,
  },
  "reconcile": {
    before: (site, run) => askOnBranch(site, `feature${run}`),
    args: (_, run) => ["reconcile", `feature${run}`],
  },
  "merge-hook reviewed": {
    before: (_, run) => run === 0 ? [["git", "merge", "--no-ff", "--no-commit", "feature0"]] : [],
    args: () => ["merge-hook", "reviewed"],
  },
  "merge-hook pre-merge-commit": fixed("merge-hook", "pre-merge-commit"),
  "merge-hook pre-commit": fixed("merge-hook", "pre-commit"),
  "merge-hook post-merge": {
    before: (_, run) => run === 0 ? [["git", "commit", "--no-edit"]] : [],
    args: () => ["merge-hook", "post-merge", "0"],
  },

  "purge": { args: (site) => ["purge", site.nextOpen(), "--yes"] },

  // These read no question.
  "thoughts": fixed("thoughts", "--nosync"),
  "status": fixed("status", "bench", "working"),
  "claim": { args: (site, run) => ["claim", ...claim(site, run)] },
  "release": { args: (site, run) => ["release", ...claim(site, run)] },
  "init": { args: (site, run) => init(site, `new${run}`) },
  "guide": fixed("guide"),
  "branch-hash": fixed("branch-hash", "4711", "refs/heads/main"),
  "viewer-url": fixed("viewer-url", "acme/shop", "main"),
  "config": fixed("config"),
  "completions": fixed("completions", "bash"),
  "autonomy": fixed("autonomy"),
  "peer remove": { args: (_, run) => ["peer", "remove", `peer${run}`] },
  "dod list": fixed("dod", "list", "step-0"),
  "ideate init": fixed("ideate", "init"),
  "ideate guide": fixed("ideate", "guide"),
  "ideate record": {
    args: (site, run) => ["ideate", "record", `idea-${run}`, "--file", site.file("verdict.json", VERDICT)],
  },
  "ideate list": fixed("ideate", "list"),
  "plugin new": { args: (_, run) => ["plugin", "new", `extra${run}`] },
  "plugin check": { args: (_, run) => ["plugin", "check", `extra${run}`, "--yes"] },
  "plugin add": { args: (_, run) => ["plugin", "add", `extra${run}`, "--yes"] },
  "plugin list": fixed("plugin", "list"),
  "plugin remove": {
    before: (_, run) => [["plugin", "add", `extra${run}`, "--yes"]],
    args: (_, run) => ["plugin", "remove", `extra${run}`],
  },
  "merge-hook install": fixed("merge-hook", "install"),
  "merge-hook check": fixed("merge-hook", "check"),
};

/** On a ledger of each size. Every fourth decision is an agent's own. */
export const ON_DECISIONS: Record<string, Case> = {
  "decision add": {
    args: (_, run) => ["decision", "add", "--title", `Keep ${run}`, "--rationale", "It works"],
  },
  "decision list": fixed("decision", "list"),
  "decision show": fixed("decision", "show", "DEC-7"),
  "decision ratify": { args: (_, run) => ["decision", "ratify", `DEC-${4 * run + 1}`] },
  "decision supersede": { args: (_, run) => ["decision", "supersede", `DEC-${4 * run + 2}`, "DEC-99"] },
  "decision export": fixed("decision", "export"),
  "decision import": {
    before: (site, run) => [init(site, `imported${run}`)],
    args: (site, run) => [
      ...["-C", site.folder(`imported${run}`), "decision", "import"],
      site.file("ledger.json", generatedLedger(site.size)),
    ],
    most: 10_000,
  },
};
