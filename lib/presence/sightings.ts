// Records a sighting of an agent, together with where it works. Hooks and MCP calls both do this.
import type { Caller, Client } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { gitUser } from "../storage/git/identity.ts";
import { agentsBeside, type Sighting } from "./agents.ts";

/** Records that the client's session is active in the project now. */
export async function recordSighting(
  { store, checkout, codeBranch }: Project,
  { now }: Pick<Caller, "now">,
  { session, tool }: Client,
  sighting: Pick<Sighting, "state" | "hasHooks">,
): Promise<void> {
  const agents = agentsBeside(store, now);
  const known = agents.get(session);
  let user = known?.user;
  // Asking git costs a process, so it is asked only when the agent is new.
  if (known === undefined && checkout !== undefined) user = await gitUser(checkout);
  agents.see(session, { ...sighting, tool, user, branch: codeBranch, checkout: checkout?.top });
}
