// What `setup --agent` did, as a value and as text.
import type { AgentName } from "./names.ts";
import { shellWord } from "../model/text.ts";

export interface AgentFile {
  /** From the checkout's top, or from `~`. */
  path: string;
  action: "created" | "changed" | "removed" | "unchanged";
  /** Which of idd's parts: "MCP server", "hooks", "permission", "skill", "instructions". */
  holds: string[];
}

export interface AgentsResult {
  names: AgentName[];
  user: boolean;
  undo: boolean;
  dryRun: boolean;
  /** The checkout's top, or the home folder. */
  root: string;
  files: AgentFile[];
  /** What to commit, so that new worktrees and clones are connected too. */
  commit: string[];
  notes: string[];
}

const INTENDED = { created: "create", changed: "change", removed: "remove", unchanged: "keep" };

export function agentsText({ names, undo, dryRun, root, files, commit, notes }: AgentsResult): string {
  const agents = names.join(", ");
  const width = Math.max(...files.map(({ path }) => path.length));
  if (files.length === 0) return `Nothing to undo for ${agents} in ${root}.`;
  const verb = dryRun ? `Would ${undo ? "disconnect" : "connect"}` : undo ? "Disconnected" : "Connected";
  const advice = dryRun
    ? [
      `Nothing was changed.${
        undo ? "" : " A real run also sets up the repository's questionnaire, if there is none."
      }`,
    ]
    : undo
    ? ["The questionnaire is kept."]
    : commit.length === 0
    ? []
    : [
      "Commit these, so that new worktrees and clones are connected too. At the checkout's top:",
      `  git add ${commit.map(shellWord).join(" ")}`,
    ];
  return [
    `${verb} ${agents} in ${root}:`,
    ...files.map(({ path, action, holds }) =>
      `  ${(dryRun ? INTENDED[action] : action).padEnd(9)}  ${path.padEnd(width)}  ${holds.join(", ")}`
    ),
    ...notes,
    ...advice,
  ].join("\n");
}
