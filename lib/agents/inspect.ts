// Which agents a checkout's files connect, and whether those files are as setup would write them today.
import { Refusal } from "../errors.ts";
import { type Findings, listed } from "../plumbing/doctor/findings.ts";
import { AGENTS, type Tool } from "./agents.ts";
import { AGENT_TITLES, type AgentName } from "./names.ts";
import { connectedAgents, planConnecting } from "./plan.ts";
import { personalScope, projectScope, type WritableScope } from "./scopes.ts";

/** Whether a file that git tracks makes an agent start idd. */
export async function isConnectedInGit(cwd: string): Promise<boolean> {
  const scope = await projectScope(cwd, []);
  return [...connectedAgents(scope).values()].some((path) => scope.isTracked(path));
}

function examineFiles(scope: WritableScope, name: AgentName, findings: Findings): void {
  const setup = `idd setup --agent ${name}${scope.isPersonal ? " --user" : ""}`;
  try {
    // Instructions are advice, and may well have been reworded or deleted.
    const stale = planConnecting(scope, [name], {}).files
      .filter(({ before, after, parts }) => before !== after && parts.some(({ isAdvice }) => !isAdvice));
    if (stale.length === 0) return;
    const heading = `${
      AGENT_TITLES[name]
    } may prompt for idd's tools or miss answers, as these are out of date`;
    findings.note(
      "agent-files",
      listed(heading, stale.map(({ path }) => scope.shown(path))),
      `Run \`${setup}\`.`,
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    findings.problem("agent-files", error.message, `Correct that, then run \`${setup}\`.`);
  }
}

/** Adds what would keep an agent that is started in `cwd` from working with idd. */
export async function examineAgents(cwd: string, tools: readonly Tool[], findings: Findings): Promise<void> {
  const unlessRefused = (error: unknown) => error instanceof Refusal ? undefined : Promise.reject(error);
  const project = await projectScope(cwd, tools).catch(unlessRefused);
  const personal = await Promise.resolve().then(() => personalScope(cwd, tools)).catch(unlessRefused);
  const forUser = personal ? connectedAgents(personal) : new Map<AgentName, string>();
  for (const name of forUser.keys()) examineFiles(personal!, name, findings);
  if (project === undefined) return;

  const forProject = connectedAgents(project);
  if (forProject.size > 0 && project.launch.warning !== undefined) {
    findings.note(
      "agent-launch",
      "agents start `idd`, which is not on PATH",
      "Put it there, or install it in this project.",
    );
  }
  const untracked = [...forProject].filter(([name, path]) => !forUser.has(name) && !project.isTracked(path));
  if (untracked.length > 0) {
    const heading = "agents lack idd in other worktrees and clones, as these are not committed";
    const fix = `Commit the files that \`idd setup --agent ${untracked.map(([name]) => name)}\` lists.`;
    findings.note(
      "agent-uncommitted",
      listed(heading, untracked.map(([, path]) => project.shown(path))),
      fix,
    );
  }
  for (const name of forProject.keys()) {
    examineFiles(project, name, findings);
    const { inSubfolder } = AGENTS[name];
    const title = AGENT_TITLES[name];
    if (inSubfolder !== undefined && cwd !== project.root && !forUser.has(name)) {
      const fix = `Start it in ${project.root}, or run \`idd setup --agent ${name} --user\`.`;
      findings.note("agent-subfolder", `${title} ${inSubfolder} when it is started in this subfolder`, fix);
    }
  }
}
