// What `idd setup` prints: where questions are kept, which agents were connected, whether the bridge is on, and what to
// do next. The bridge records what agents ask through their clients' own question tools.
import type { SetupResult } from "../../setup/setup.ts";
import type { BridgeStatus } from "../bridge/setup.ts";
import { AGENT_NAMES } from "../names.ts";
import { type AgentsResult, agentsText } from "./report.ts";

/** The result of `idd setup`. It has no `action` if only agents' files were dealt with, and not the questionnaire. */
export type SetupOutcome = (SetupResult | { action?: undefined }) & { agents?: AgentsResult } & BridgeStatus;

const ACTION_VERBS = { created: "Created", joined: "Joined", unchanged: "Kept" };

function questionnaireLines(result: SetupResult): string[] {
  const { action, branch, remote, url, published, unpublishedBecause, server } = result;
  const lines = [`${ACTION_VERBS[action]} the questionnaire ${branch}.`];
  if (remote === null) {
    lines.push("Questions stay in this clone. To share them, run `idd setup --remote <name|url>`.");
  } else {
    lines.push(`Questions are published to ${remote} (${url}), where all who can read it will see them.`);
    if (!published) lines.push(`Not published yet: ${unpublishedBecause}`);
  }
  if (server !== undefined) {
    const contact = server.adopted
      ? "This clone tells it of each push, and hears of answers from it."
      : "It has no HTTPS, so this clone does not contact it, and polls instead.";
    lines.push(`The team server is ${server.url}. ${contact}`);
  }
  return lines;
}

function bridgeLines({ bridge, bridgeContext, remote }: SetupResult & BridgeStatus): string[] {
  if (bridge === undefined) return [];
  if (!bridge) {
    return [
      "The bridge is off: agents' own question tools are not recorded. `idd config bridge on` starts it.",
    ];
  }
  const where = remote === null ? "in this clone" : `on ${remote}`;
  const lines = [
    `The bridge is on: what an agent asks through its own question tool is recorded ${where}, with the answer,`,
    "even one given in the terminal. `idd config bridge off` stops that.",
  ];
  if (bridgeContext) {
    lines.push(
      "Each such question also quotes what the model wrote just before it, up to 2,000 characters.",
      "`idd config bridge-context off` stops that.",
    );
  }
  return lines;
}

function nextStepLines({ action, agents }: SetupOutcome, perBranch: boolean): string[] {
  if (agents !== undefined) {
    if (agents.undo || agents.dryRun) return [];
    return ["Next: restart your agents, and answer them with `idd serve` or `idd reply`."];
  }
  // In these cases idd was set up before, so the user knows what comes next.
  if (action === "unchanged" || perBranch) return [];
  return [
    `Next: connect your agents with \`idd setup --agent ${AGENT_NAMES.join(",")}\` (any of them),`,
    "and answer them with `idd serve` or `idd reply`.",
  ];
}

/** The whole text. `perBranch` is the command's flag of that name. */
export function setupText(outcome: SetupOutcome, { perBranch }: { perBranch: boolean }): string {
  const lines: string[] = [];
  if (outcome.action !== undefined) lines.push(...questionnaireLines(outcome));
  if (outcome.agents !== undefined) lines.push(agentsText(outcome.agents));
  if (outcome.action !== undefined) lines.push(...bridgeLines(outcome));
  lines.push(...nextStepLines(outcome, perBranch));
  return lines.join("\n");
}
