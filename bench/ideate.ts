// `ideate record` against `idd --version`, and its growth to the limit of a document.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { execute, inScratchFolder, type Job, medians, type Row } from "./measure.ts";

const RUNS = 61;
const PROSE = "The cache is read on every request, and nothing clears it when a price changes. ";
const NEAR_MISSES = "a@b. 10.1.2. 2001:db8: aa:bb:cc:dd /home ghp_x eyJ ://a: sk- <a ](| ";
const ADRS = 200;

/** About `4 * entries * length` bytes. */
function documentOf(entries: number, length: number, seed: string): object {
  const text = seed.repeat(Math.ceil(length / seed.length)).slice(0, length);
  const list = <T>(entry: (index: number) => T) =>
    Array.from({ length: entries }, (_, index) => entry(index));
  return {
    schema_version: 1,
    prompt_version: "1.0.0",
    idea: text,
    legs: [
      {
        kind: "research",
        claims: list(() => ({ claim: text, primary_source: "src/cache.ts", status: "verified" })),
      },
      {
        kind: "record-grill",
        hits: list((index) => ({ record: `adr-${index + 1}`, relation: "covered", note: text })),
      },
      { kind: "adversarial-review", kill_attempts: list(() => ({ attempt: text, outcome: "partial" })) },
    ],
    verdict: "survives",
    rejected_alternatives: list(() => ({ alternative: "No cache", why_rejected: text })),
  };
}

export function benchIdeate(idd: readonly string[]): Promise<Row[]> {
  return inScratchFolder((cwd) => {
    const adrs = join(cwd, ".abcd/development/decisions/adrs");
    execute(["git", "init"], cwd);
    execute([...idd, "ideate", "init"], cwd);
    host.makeFolder(adrs);
    for (let number = 1; number <= ADRS; number++) host.writeFile(join(adrs, `${number}-choice.md`), "");

    const documents = Object.entries({
      "ordinary (6 KB)": documentOf(6, 240, PROSE),
      "100 KB": documentOf(20, 1200, PROSE),
      "500 KB": documentOf(100, 1200, PROSE),
      "1 MB": documentOf(200, 1200, PROSE),
      "1 MB of near misses for the redactor": documentOf(200, 1200, NEAR_MISSES),
    });
    const jobs = documents.map(([, document], index): Job => {
      const file = join(cwd, `verdict${index}.json`);
      host.writeFile(file, JSON.stringify(document));
      return {
        cwd,
        command: (run) => [...idd, "ideate", "record", `idea-${index}-${run}`, "--verdict-json", file],
      };
    });
    // The large documents run apart, so that their writes do not hold up the small one's.
    const [version, ordinary] = medians([{ cwd, command: () => [...idd, "--version"] }, jobs[0]!], RUNS);
    const times = [ordinary!, ...medians(jobs.slice(1), 5)];
    return [
      { name: "idd --version", value: version!, unit: "ms" },
      ...documents.map(([name], index) => ({
        name: `ideate record, ${name}`,
        value: times[index]!,
        unit: "ms",
      })),
      { name: "ideate record, ordinary, against idd --version", value: ordinary! / version!, unit: "x" },
    ];
  });
}
