import { gitUser } from "../storage/git/identity.ts";
import type { Sighting } from "./agents.ts";
import { agentsOf } from "../questions/offers.ts";
import type { Caller, Client } from "../project/caller.ts";
import type { Project } from "../project/project.ts";

/** Records that an agent is here now. */
export async function recordSighting(
  project: Project,
  caller: Pick<Caller, "now">,
  { session, tool }: Client,
  sighting: Pick<Sighting, "state" | "hasHooks">,
): Promise<void> {
  const agents = agentsOf(project, caller);
  const { checkout, codeBranch } = project;
  const known = agents.get(session);
  // Asking git costs a process, so it is asked only when the agent is new.
  const user = known === undefined ? checkout && await gitUser(checkout) : known.user;
  agents.see(session, { ...sighting, tool, user, branch: codeBranch, checkout: checkout?.top });
}
