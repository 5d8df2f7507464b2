// Reads agents' installed configuration: which clients are connected, and what `idd doctor` should report about them.
import { Refusal } from "../../errors.ts";
import { type Findings, listed } from "../../plumbing/doctor/findings.ts";
import { AGENT_TITLES, type AgentName } from "../names.ts";
import { CLIENTS } from "./clients/mod.ts";
import { connectedAgents, isChanged, planConnecting } from "./plan.ts";
import { projectScope } from "./project_scope.ts";
import type { AllowedTool, WritableScope } from "./scope.ts";
import { userScope } from "./user_scope.ts";

/** Returns undefined where the scope does not exist: outside a checkout, or with no home folder. */
async function tryScope(
  open: () => WritableScope | Promise<WritableScope>,
): Promise<WritableScope | undefined> {
  try {
    return await open();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Whether a file that git tracks makes some client start idd. */
export async function isConnectedInGit(cwd: string): Promise<boolean> {
  const scope = await projectScope(cwd, []);
  return [...connectedAgents(scope).values()].some((path) => scope.isTracked(path));
}

/** Whether one of these clients is connected, by the project's files or by the user's. */
export async function isAnyConnected(cwd: string, names: readonly AgentName[]): Promise<boolean> {
  for (const openScope of [projectScope, userScope]) {
    const scope = await tryScope(() => openScope(cwd, []));
    const connected = scope && connectedAgents(scope);
    if (names.some((name) => connected?.has(name))) return true;
  }
  return false;
}

/** Reports a client's files that cannot be read, or that differ from what setup would write today. */
function checkUpToDate(scope: WritableScope, name: AgentName, findings: Findings): void {
  const setupCommand = `idd setup --agent ${name}${scope.isUserLevel ? " --user" : ""}`;
  try {
    // The user may have reworded or deleted the optional entries on purpose.
    const outdated = planConnecting(scope, [name], {}).files
      .filter((file) => isChanged(file) && file.entries.some((entry) => !entry.isOptional))
      .map((file) => scope.displayPath(file.path));
    if (outdated.length === 0) return;
    const heading = `${
      AGENT_TITLES[name]
    } may prompt for idd's tools or miss answers and decisions, as these are out of date`;
    findings.note("agent-files", listed(heading, outdated), `Run \`${setupCommand}\`.`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    findings.problem("agent-files", error.message, `Correct that, then run \`${setupCommand}\`.`);
  }
}

function checkCommitted(
  project: WritableScope,
  serverFiles: Map<AgentName, string>,
  findings: Findings,
): void {
  const uncommitted = new Map([...serverFiles].filter(([, path]) => !project.isTracked(path)));
  if (uncommitted.size === 0) return;
  const heading = "agents lack idd in other worktrees and clones, as these are not committed";
  const paths = [...uncommitted.values()].map(project.displayPath);
  const fix = `Commit the files that \`idd setup --agent ${[...uncommitted.keys()].join(",")}\` lists.`;
  findings.note("agent-uncommitted", listed(heading, paths), fix);
}

function checkSubfolder(project: WritableScope, name: AgentName, cwd: string, findings: Findings): void {
  const { subfolderNote } = CLIENTS[name];
  if (subfolderNote === undefined || cwd === project.root) return;
  const problem = `${AGENT_TITLES[name]} ${subfolderNote} when it is started in this subfolder`;
  const fix = `Start it in ${project.root}, or run \`idd setup --agent ${name} --user\`.`;
  findings.note("agent-subfolder", problem, fix);
}

/** Adds to `findings` whatever would keep an agent that is started in `cwd` from working with idd. */
export async function examineAgents(
  cwd: string,
  tools: readonly AllowedTool[],
  findings: Findings,
): Promise<void> {
  const user = await tryScope(() => userScope(cwd, tools));
  const connectedForUser = user === undefined ? [] : [...connectedAgents(user).keys()];
  for (const name of connectedForUser) checkUpToDate(user!, name, findings);

  const project = await tryScope(() => projectScope(cwd, tools));
  if (project === undefined) return;
  const connectedForProject = connectedAgents(project);
  if (connectedForProject.size > 0 && project.launch.warning !== undefined) {
    const fix = "Put it there, or install it in this project.";
    findings.note("agent-launch", "agents start `idd`, which is not on PATH", fix);
  }
  // The user's own configuration works in every worktree and subfolder, so it makes up for the project's.
  const onlyInProject = new Map(
    [...connectedForProject].filter(([name]) => !connectedForUser.includes(name)),
  );
  checkCommitted(project, onlyInProject, findings);
  for (const name of connectedForProject.keys()) {
    checkUpToDate(project, name, findings);
    if (onlyInProject.has(name)) checkSubfolder(project, name, cwd, findings);
  }
}
