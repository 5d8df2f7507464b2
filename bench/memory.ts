// What memory finds, and what it costs with 10,000 decisions in a large repository.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { checkOutCode, spread } from "./large_repository.ts";
import { execute, inScratchFolder, type Job, medians, printTable } from "./measure.ts";
import { type QuestionSet, readSet, recall } from "./recall/measure.ts";
import { OTHERS } from "./recall/others.ts";
import { generatedDraft, generatedLedger } from "./records.ts";
import { Site } from "./site.ts";

const RUNS = 21;

function printRecall(name: string, { asked, repeats }: QuestionSet): void {
  const originals = new Set(repeats.map(({ of }) => asked[of]!));
  const few = new Set([...originals, ...asked.filter((each) => !originals.has(each))].slice(0, 120));
  const rows = [asked.filter((each) => few.has(each)), asked].map((decisions) => {
    const { digest, similar } = recall(
      decisions,
      repeats.map((each) => ({ ...each, of: decisions.indexOf(asked[each.of]!) })),
    );
    return [repeats.length, decisions.length, digest, similar];
  });
  printTable(`Originals found in ${name}`, [
    "repeats",
    "decisions",
    "in the digest",
    "in `similar`",
  ], rows);
}

/** `path` names a JSON file with `asked` and `repeats`, to be used in place of the project's own sets. */
export function memoryRecall(path?: string): void {
  if (path !== undefined) return printRecall(path, JSON.parse(Deno.readTextFileSync(path)));
  const tuned = readSet("");
  printRecall("the untuned set", readSet("untuned_"));
  printRecall("the tuned set", { ...tuned, asked: [...tuned.asked, ...OTHERS] });
}

/** Half of the decisions are questions. The others are ledger entries, each for three files that lie together. */
export function largeSite(folder: string, idd: readonly string[], size: number, repository?: string) {
  const site = new Site(folder, idd, size / 2);
  const { cwd, data } = site;
  const { files, description } = checkOutCode(site, repository);
  const governed = spread(files, 3 * size / 2);
  const lastRename = ["git", "log", "-1", "-M", "--diff-filter=R", "--name-status", "-z", "--format="];
  const [, former, renamed] = execute(lastRename, cwd).split("\0");
  governed[0] = former ?? files[0]!;
  const { decisions } = generatedLedger(size / 2) as { decisions: object[] };
  const ledger = decisions.map((decision, n) => ({ ...decision, paths: governed.slice(3 * n, 3 * n + 3) }));
  execute(["git", "pull"], data);
  host.writeFile(join(data, "idd", "decisions.json"), JSON.stringify({ decisions: ledger }));
  for (const args of [["add", "--all"], ["commit", "-m", "Ledger"], ["push"]]) {
    execute(["git", ...args], data);
  }
  execute([...idd, "sync"], cwd, { IDD_GIT_TIMEOUT: "120" });
  execute([...idd, "setup", "--local"], cwd, { IDD_GIT_TIMEOUT: "120" });
  return { site, files, renamed: renamed ?? files[0]!, description };
}

/** The folder whose number of files is nearest to this one. */
function folderOf(files: readonly string[], count: number): [folder: string, files: number] {
  const sizes = new Map<string, number>();
  for (const file of files) {
    for (const { index } of file.matchAll(/\//g)) {
      sizes.set(file.slice(0, index), (sizes.get(file.slice(0, index)) ?? 0) + 1);
    }
  }
  return [...sizes].sort((a, b) => Math.abs(a[1] - count) - Math.abs(b[1] - count))[0]!;
}

export function memorySpeed(idd: readonly string[], size: number, repository?: string): Promise<void> {
  return inScratchFolder((folder) => {
    const { site, files, renamed, description } = largeSite(folder, idd, size, repository);
    const { cwd } = site;
    const [part, partSize] = folderOf(files, 500);
    const started = performance.now();
    execute([...idd, "why", renamed], cwd);
    const first = performance.now() - started;
    const job = (...args: string[]): Job => ({ cwd, command: () => [...idd, ...args] });
    const withInput = (command: readonly string[]): Job => {
      const input = site.file("edit.json", {
        session_id: "bench",
        tool_name: "Edit",
        tool_input: { file_path: join(part, "new.txt") },
      });
      return { cwd, command: () => ["sh", "-c", 'exec "$@" < "$0"', input, ...command] };
    };
    const reads: Record<string, Job> = {
      "the runtime's start": withInput([idd[0]!, site.file("empty.cjs", "")]),
      "the edit hook, with no decision": withInput([...idd, "agent-hook", "edit"]),
      "why <renamed file>": job("why", renamed),
      [`why <folder of ${partSize} files>`]: job("why", part),
      "why --diff, 100 commits": job("why", "--diff", "HEAD~100"),
      "why --diff, the same without uncommitted changes": job("why", "--diff", "HEAD~100..."),
      "git diff --name-only, for comparison": {
        cwd,
        command: () => ["git", "diff", "--name-only", "HEAD~100"],
      },
      "why, for everything": job("why"),
    };
    const asking = (
      run: number,
      ...flags: string[]
    ) => [
      ...idd,
      "ask",
      "--file",
      site.file("asked.json", generatedDraft(size + 2 * run + flags.length)),
      ...flags,
    ];
    const writes: Record<string, Job> = {
      "ask": { cwd, command: (run) => asking(run) },
      "ask, held with its digest": { cwd, command: (run) => asking(run, "--unless-decided"), exitCode: 3 },
      "show, for comparison": job("show", site.questions[0]!.id),
    };
    const rows = [reads, writes].flatMap((jobs) =>
      medians(Object.values(jobs), RUNS).map((time, at) => [Object.keys(jobs)[at]!, time])
    );
    printTable(`Memory, on Node, with ${size} decisions in ${description}`, ["", "ms"], [
      ["the first why, which indexes records and history", first],
      ...rows,
    ]);
  });
}
