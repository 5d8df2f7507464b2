// Names the person or agent who wrote something.
import { agentName } from "../../lib/model/operations/offers.ts";
import type { Author } from "../../lib/model/records/types.ts";

/** Returns a person's name, or an agent's followed by the user whom it works for. */
export function authorName({ session, tool, user }: Author = {}): string | undefined {
  if (session === undefined) return user;
  const agent = agentName({ session, tool });
  return user ? `${agent} (${user})` : agent;
}
