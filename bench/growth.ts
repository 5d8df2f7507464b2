// How the cost of each command grows with the number of questions.
import { execute, inScratchFolder, medians, printTable } from "./measure.ts";
import { ANSWER_TIME, SEARCH_WORDS } from "./records.ts";
import { Site } from "./site.ts";

interface Case {
  args(site: Site, run: number): string[];
  /** Commands that must come first, and are not timed: idd's, unless they start with `git`. */
  before?(site: Site, run: number): string[][];
}

const idAt = (site: Site, index: number): string => site.questions[index]!.id;
const claim = (site: Site, run: number): string[] => ["answer", idAt(site, run), "bench"];

/** Those that commit come first, while the worktree is clean. */
const CASES: Record<string, Case> = {
  "ask": { args: (site) => ["ask", "--file", site.nextDraft()] },
  "reply": { args: (site) => ["reply", site.nextOpen(), "B"] },
  "inbox": { args: () => ["inbox"] },
  "inbox --take": { args: () => ["inbox", "--take", "--session", "bench"] },
  "done": { args: (site, run) => ["done", idAt(site, 2 * run)] },
  "withdraw": { args: (site) => ["withdraw", site.nextOpen()] },
  "think": { args: (_, run) => ["think", `Thought ${run}`] },
  "sync": { args: () => ["sync"] },
  "doctor": { args: () => ["doctor"] },
  "setup": { args: () => ["setup"] },
  "decision add": { args: (site, run) => ["decision", "add", "--from", idAt(site, 2 * run)] },
  "decision list": { args: () => ["decision", "list"] },
  "count": { args: () => ["count"] },
  "wait": { args: (site) => ["wait", idAt(site, 0)] },
  "thoughts --nosync": { args: () => ["thoughts", "--nosync"] },
  "show": { args: (site) => ["show", idAt(site, 1).slice(0, 10)] },
  "list": { args: () => ["list"] },
  "search": { args: () => ["search", ...SEARCH_WORDS] },
  "check": { args: () => ["check"] },
  "build": { args: () => ["build"] },
  "add": { args: (site) => ["add", "--file", site.nextDraft()] },
  "answer": { args: (site) => ["answer", site.nextOpen(), "--file", site.answerFile] },
  "clear-pending": {
    before: (site, run) => [["answer", idAt(site, 2 * run + 1), "--file", site.answerFile]],
    args: (site, run) => ["clear-pending", idAt(site, 2 * run + 1), ANSWER_TIME],
  },
  "archive": { args: (site) => ["archive", site.nextOpen(), idAt(site, 0)] },
  "status": { args: () => ["status", "bench", "working"] },
  "claim": { args: (site, run) => ["claim", ...claim(site, run)] },
  "release": { args: (site, run) => ["release", ...claim(site, run)] },
  "reconcile": {
    before: (site, run) => [
      ["git", "switch", "-c", `feature${run}`],
      ["setup", "--per-branch"],
      ["ask", "--file", site.nextDraft()],
      ["git", "switch", "main"],
    ],
    args: (_, run) => ["reconcile", `feature${run}`],
  },
};

export async function growth(idd: readonly string[], sizes: readonly number[]): Promise<void> {
  const rows = Object.keys(CASES).map((name): (string | number)[] => [name]);
  for (const size of sizes) {
    await inScratchFolder((folder) => {
      const site = new Site(folder, idd, size);
      Object.values(CASES).forEach(({ args, before }, index) => {
        const job = {
          cwd: site.cwd,
          before: (run: number) =>
            before?.(site, run).forEach((words) =>
              execute(words[0] === "git" ? words : [...idd, ...words], site.cwd)
            ),
          command: (run: number) => [...idd, ...args(site, run)],
        };
        rows[index]!.push(medians([job], size > 10_000 ? 1 : size > 1000 ? 3 : 7)[0]!);
      });
    });
  }
  printTable("Each command, ms, with a local remote", [
    "Command",
    ...sizes.map((size) => size.toLocaleString("en")),
  ], rows);
}
