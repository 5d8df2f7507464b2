// The entry point of `idd setup --agent` and `--undo`: plans the edits to agents' files, writes them, and reports.
import { host } from "../../host/mod.ts";
import { dirname } from "../../host/path.ts";
import { sameJson } from "../../model/format/json.ts";
import { readState, writeState } from "../../storage/files.ts";
import { AGENT_TITLES, type AgentName } from "../names.ts";
import { CLIENTS } from "./clients/mod.ts";
import type { PlannedFile } from "./pending_edits.ts";
import { isChanged, type Plan, planConnecting, planDisconnecting } from "./plan.ts";
import { projectScope } from "./project_scope.ts";
import type { AgentFile, AgentsResult } from "./report.ts";
import { type AllowedTool, pathWithin, type WritableScope } from "./scope.ts";
import type { UndoPatches } from "./undo_patches.ts";
import { userScope } from "./user_scope.ts";

export interface AgentsRequest {
  names: readonly AgentName[];
  tools: readonly AllowedTool[];
  /** Install in the home folder, not in the checkout. */
  user: boolean;
  undo: boolean;
  dryRun: boolean;
}

function readUndoPatches(scope: WritableScope): UndoPatches {
  return readState<UndoPatches>(scope.patchesPath) ?? {};
}

function saveUndoPatches(scope: WritableScope, patches: UndoPatches): void {
  if (Object.keys(patches).length === 0) host.remove(scope.patchesPath);
  else if (!sameJson(patches, readUndoPatches(scope))) {
    writeState(scope.patchesPath, patches, { mode: 0o600 });
  }
}

function makePlan(scope: WritableScope, { names, undo }: AgentsRequest): Plan {
  const plan = undo ? planDisconnecting : planConnecting;
  return plan(scope, names, readUndoPatches(scope));
}

/** Removes the folders above a deleted file, up to the root, for as long as they are empty. */
function removeEmptyParents(root: string, path: string): void {
  let folder = dirname(path);
  while (pathWithin(root, folder) && host.listFolder(folder).length === 0) {
    host.remove(folder);
    folder = dirname(folder);
  }
}

/** Plans again before writing, because a running agent may have saved its settings meanwhile. Returns that plan. */
async function writeFiles(scope: WritableScope, request: AgentsRequest): Promise<Plan> {
  let plan!: Plan;
  await scope.write(() => {
    plan = makePlan(scope, request);
    // Patches are saved before connecting and dropped after disconnecting, so a crash never loses one.
    if (!request.undo) saveUndoPatches(scope, plan.patches);
    return plan.files.filter(isChanged);
  });
  if (request.undo) saveUndoPatches(scope, plan.patches);
  for (const file of plan.files) {
    if (actionOf(file) === "removed") removeEmptyParents(scope.root, file.path);
  }
  return plan;
}

function actionOf({ before, after }: PlannedFile): AgentFile["action"] {
  if (before === after) return "unchanged";
  if (before === undefined) return "created";
  return after === undefined ? "removed" : "changed";
}

/** Tells the user which tools each client may now call without a prompt. */
function permissionNotes({ names, tools }: AgentsRequest): string[] {
  const descriptions = {
    "listed-tools": `these tools of idd's: ${tools.map(({ name }) => name).join(", ")}`,
    "whole-server": "all of idd's tools, including those of plugins",
  };
  return Object.entries(descriptions).flatMap(([preapproves, description]) => {
    const titles = names.filter((name) => CLIENTS[name].preapproves === preapproves).map((name) =>
      AGENT_TITLES[name]
    );
    return titles.length === 0 ? [] : [`With no prompt, ${titles.join(" and ")} may call ${description}.`];
  });
}

function connectionNotes(
  scope: WritableScope,
  request: AgentsRequest,
  plan: Plan,
  ignored: string[],
): string[] {
  const notes = [...permissionNotes(request), ...plan.warnings];
  if (scope.launch.warning !== undefined) notes.push(scope.launch.warning);
  for (const path of ignored) {
    notes.push(`git ignores ${path}, so new worktrees will lack it unless you \`git add -f\` it.`);
  }
  for (const name of request.names) {
    const { approvalNote } = CLIENTS[name];
    if (approvalNote !== undefined && !request.user) notes.push(`${AGENT_TITLES[name]} ${approvalNote}.`);
  }
  return notes;
}

async function describeResult(
  scope: WritableScope,
  request: AgentsRequest,
  plan: Plan,
): Promise<AgentsResult> {
  const { names, user, undo, dryRun } = request;
  const files = plan.files.map((file) => ({
    path: scope.displayPath(file.path),
    action: actionOf(file),
    holds: [...new Set(file.entries.map(({ kind }) => kind))],
  }));
  files.sort((a, b) => a.path < b.path ? -1 : 1);
  const projectPaths = user || undo ? [] : files.map(({ path }) => path);
  const ignored = projectPaths.length === 0 ? [] : await scope.findIgnored(projectPaths);
  const commit = projectPaths.filter((path) => !ignored.includes(path));
  const notes = undo ? [] : connectionNotes(scope, request, plan, ignored);
  return { names: [...names], user, undo, dryRun, root: scope.root, files, commit, notes };
}

/**
 * Checks that every file can be edited, and throws a `Refusal` if not. Returns a function that writes the files, so
 * that setup can find these problems before it creates a questionnaire.
 */
export async function prepareAgents(
  cwd: string,
  request: AgentsRequest,
): Promise<() => Promise<AgentsResult>> {
  const scope = request.user ? userScope(cwd, request.tools) : await projectScope(cwd, request.tools);
  const plan = makePlan(scope, request);
  const changes = plan.files.filter(isChanged);
  await scope.checkChanges(changes);
  return async () => {
    const needsWriting = !request.dryRun && changes.length > 0;
    return describeResult(scope, request, needsWriting ? await writeFiles(scope, request) : plan);
  };
}
