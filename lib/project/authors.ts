// Turns an actor into an author, which is what a record stores about who made it.
import { author } from "../model/records/activity.ts";
import type { Author } from "../model/records/types.ts";
import { refuseCredentials } from "../model/text/credentials.ts";
import { gitUser } from "../storage/git/identity.ts";
import { type Actor, isLocal } from "./actor.ts";
import type { Caller } from "./caller.ts";
import type { Project } from "./project.ts";

type AuthorsProject = Pick<Project, "store" | "codeBranch">;

/** The members of an author that say who it is. A remote actor never takes the name of the server's git user. */
async function identityOf(actor: Actor, { store }: AuthorsProject): Promise<Author> {
  if (!isLocal(actor)) return { user: actor.name, id: actor.id, issuer: actor.issuer };
  return { user: store.repository && await gitUser(store.repository) };
}

/** The author of a question or an agent's comment. `session` is the name that the agent goes by. */
export async function authorOf(
  project: AuthorsProject,
  { actor, client }: Pick<Caller, "actor" | "client">,
  session?: string,
): Promise<Author> {
  const stored = author({
    session,
    clientSession: client?.session === session ? undefined : client?.session,
    tool: client?.tool,
    ...await identityOf(actor, project),
    // The branch that a server has checked out says nothing about a visitor's work. An agent names its own.
    branch: isLocal(actor) || actor.kind === "agent" ? project.codeBranch : undefined,
  });
  refuseCredentials(stored);
  return stored;
}

/** The author of what a person does, which names no agent or session. */
export function personOf(project: AuthorsProject, { actor }: Pick<Caller, "actor">): Promise<Author> {
  return authorOf(project, { actor });
}

/** The `reportedBy` of an answer that the caller gives. It is undefined for a person, whose answer is their own. */
export function reporterOf({ actor, client }: Pick<Caller, "actor" | "client">): Author | undefined {
  if (actor.kind === "person") return undefined;
  const tool = actor.name ?? "an agent";
  // A client that another one started can inherit that one's session, which is not the reporter's.
  return client?.tool === tool ? { tool, session: client.session } : { tool };
}
