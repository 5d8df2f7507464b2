// The result of `idd setup --agent`, as `--json` prints it and as text.
import { shellWord } from "../../model/text/text.ts";
import type { AgentName } from "../names.ts";

export interface AgentFile {
  /** The path from the top of the checkout, or from `~`. */
  path: string;
  action: "created" | "changed" | "removed" | "unchanged";
  /** What idd keeps in the file: "MCP server", "hooks", "permission", "skill" or "instructions". */
  holds: string[];
}

export interface AgentsResult {
  names: AgentName[];
  user: boolean;
  undo: boolean;
  dryRun: boolean;
  /** The top of the checkout, or the home folder. */
  root: string;
  files: AgentFile[];
  /** The files to commit, so that new worktrees and clones are connected too. */
  commit: string[];
  notes: string[];
}

const DRY_RUN_ACTIONS = { created: "create", changed: "change", removed: "remove", unchanged: "keep" };

function headingVerb({ undo, dryRun }: AgentsResult): string {
  if (dryRun) return undo ? "Would disconnect" : "Would connect";
  return undo ? "Disconnected" : "Connected";
}

function fileTable({ files, dryRun }: AgentsResult): string[] {
  const pathWidth = Math.max(...files.map(({ path }) => path.length));
  return files.map(({ path, action, holds }) => {
    const verb = dryRun ? DRY_RUN_ACTIONS[action] : action;
    return `  ${verb.padEnd("unchanged".length)}  ${path.padEnd(pathWidth)}  ${holds.join(", ")}`;
  });
}

function closingLines({ undo, dryRun, commit }: AgentsResult): string[] {
  if (dryRun && undo) return ["Nothing was changed."];
  if (dryRun) {
    return ["Nothing was changed. A real run also sets up the repository's questionnaire, if there is none."];
  }
  if (undo) return ["The questionnaire is kept."];
  if (commit.length === 0) return [];
  return [
    "Commit these, so that new worktrees and clones are connected too. At the checkout's top:",
    `  git add ${commit.map(shellWord).join(" ")}`,
  ];
}

export function agentsText(result: AgentsResult): string {
  const subject = `${result.names.join(", ")} in ${result.root}`;
  if (result.files.length === 0) return `Nothing to undo for ${subject}.`;
  const heading = `${headingVerb(result)} ${subject}:`;
  return [heading, ...fileTable(result), ...result.notes, ...closingLines(result)].join("\n");
}
