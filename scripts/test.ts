// `npm test`: builds the package and the binary, and runs every suite. Arguments go to `deno test`.
import { findChromium } from "../tests/support/browser.ts";
import { buildArtifacts } from "./artifacts.ts";

interface Suite {
  name: string;
  paths: string[];
  env?: Record<string, string>;
}

/** These mostly sleep, so they run beside the others. */
const SLOW: Suite = { name: "real time limits", paths: ["tests/slow"] };
/** The tests that run on the binary too. It differs from the package only in lib/host and in how code is loaded. */
const ON_BINARY = [
  "agents/hooks_test.ts",
  "agents/mcp_test.ts",
  "cli",
  "loop_test.ts",
  "memory/why_test.ts",
  "plugins/broken_test.ts",
  "plugins/install_test.ts",
  "plumbing/limits_test.ts",
  "remote/outage_test.ts",
  "stored_test.ts",
  "transcript_test.ts",
  "viewer/serve_test.ts",
  "viewer/team_test.ts",
  "workflow/sandboxed_test.ts",
  "workflow/waiting_test.ts",
].map((path) => `tests/commands/${path}`);
const SUITES: Suite[] = [
  { name: "rules and packaging", paths: ["tests/unit", "tests/package"] },
  { name: "commands, on the Node package", paths: ["tests/commands"] },
  { name: "commands, on the binary", paths: ON_BINARY, env: { IDD_UNDER_TEST: "binary" } },
  { name: "Chromium, and a short soak", paths: ["tests/browser", "tests/soak"] },
];

try {
  findChromium();
} catch (error) {
  console.error((error as Error).message);
  Deno.exit(1);
}

const { node } = await buildArtifacts();
const total = { passed: 0, failed: 0, skipped: 0 };

/** Runs a suite and adds its counts to `total`. It prints the whole report only if the suite fails. */
async function runSuite({ name, paths, env }: Suite): Promise<void> {
  const started = Date.now();
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "-A", "--no-check", "--parallel", "--quiet", ...Deno.args, ...paths],
    env: { ...env, IDD_NODE_BIN: node, NO_COLOR: "1", DENO_JOBS: String(navigator.hardwareConcurrency + 1) },
  }).output();
  const report = new TextDecoder().decode(stdout);
  const summary = report.split("\n").findLast((line) => /^(ok|FAILED) \| /.test(line)) ?? "";
  const count = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(summary)?.[1] ?? 0);
  total.passed += count("passed");
  total.failed += success ? 0 : count("failed") || 1;
  total.skipped += count("ignored");
  const notable = success
    ? report.split("\n").filter((line) => / \.\.\. ignored/.test(line))
    : [report, new TextDecoder().decode(stderr)];
  const seconds = Math.round((Date.now() - started) / 1000);
  const counts = summary.replace(/ \([\dms]+\)$/, "");
  console.log([...notable, `${name}: ${counts} (${seconds} s)`].join("\n"));
}

const slow = runSuite(SLOW);
for (const suite of SUITES) await runSuite(suite);
await slow;
console.log(`${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`);
Deno.exit(total.failed === 0 ? 0 : 1);
