// Backlog.md, the nearest tool, holding the same records as tasks. It is installed for the benchmark only.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { withoutX } from "../lib/model/records/options.ts";
import type { Draft } from "../lib/model/records/types.ts";
import { npm } from "../scripts/artifacts.ts";
import { execute } from "./measure.ts";

export const BACKLOG_VERSION = "1.52.0";

/** Gives the native binary, which is quicker than the package's Node launcher. */
export async function installBacklog(folder: string): Promise<string> {
  const platform = `${host.os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;
  const binary = join(
    folder,
    "node_modules",
    `backlog.md-${platform}`,
    host.os === "windows" ? "backlog.exe" : "backlog",
  );
  if (host.stat(binary) === undefined) {
    host.makeFolder(folder);
    host.writeFile(join(folder, "package.json"), "{}\n");
    await npm(["install", "--ignore-scripts", `backlog.md@${BACKLOG_VERSION}`], folder);
  }
  return binary;
}

export function createArguments({ title, body, options }: Draft): string[] {
  return [
    "task",
    "create",
    title,
    "-d",
    body,
    ...withoutX(options).flatMap(({ text }) => ["--ac", text]),
    "--plain",
  ];
}

function taskFile({ title, body, options }: Draft, number: number, isOpen: boolean): string {
  const criteria = withoutX(options).map(({ text }, index) => `- [ ] #${index + 1} ${text}`);
  return [
    ...[
      "---",
      `id: TASK-${number}`,
      `title: ${title}`,
      `status: ${isOpen ? "To Do" : "Done"}`,
      "assignee: []",
    ],
    ...[
      "created_date: '2027-01-31 09:30'",
      "labels: []",
      "dependencies: []",
      `ordinal: ${number * 1000}`,
      "---",
      "",
    ],
    ...[
      "## Description",
      "",
      "<!-- SECTION:DESCRIPTION:BEGIN -->",
      body,
      "<!-- SECTION:DESCRIPTION:END -->",
      "",
    ],
    ...["## Acceptance Criteria", "<!-- AC:BEGIN -->", ...criteria, "<!-- AC:END -->", ""],
  ].join("\n");
}

/** With its remote operations and its checks of other branches off, as is fastest. */
export function fillBacklog(backlog: string, cwd: string, drafts: readonly Draft[], open: number): void {
  host.makeFolder(cwd);
  execute(["git", "init"], cwd);
  const quiet = ["--check-branches", "false", "--include-remote", "false", "--auto-open-browser", "false"];
  execute([backlog, "init", "Bench", "--defaults", "--integration-mode", "none", ...quiet], cwd);
  drafts.forEach((draft, index) => {
    const name = `task-${index + 1} - ${draft.title.replace("?", "").replaceAll(" ", "-")}.md`;
    host.writeFile(
      join(cwd, "backlog", "tasks", name),
      taskFile(draft, index + 1, index % 2 === 1 && index < 2 * open),
    );
  });
  // Through a file, as it exits before a long list has gone down a pipe.
  execute(["sh", "-c", '"$0" task list --plain > ../listed.txt', backlog], cwd);
  const listed = Deno.readTextFileSync(join(cwd, "..", "listed.txt")).match(/TASK-\d+/g)?.length;
  if (listed !== drafts.length) throw new Error(`Backlog.md lists ${listed} of ${drafts.length} tasks`);
}
