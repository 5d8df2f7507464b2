// Decides which items of the inbox are offered to which agent. An answer belongs to the agent that asked, and goes
// to another only once that agent is gone.
import type { Author, Verdict } from "../records/types.ts";

/** The agent that an offer is for, and what its clone knows of other agents and of branches. */
export interface Recipient {
  session: string;
  /** Its code branch. */
  branch: string | undefined;
  isAlive(session: string): boolean;
  branchExists(name: string): boolean;
}

interface Offerable {
  kind: string;
  owner: string | null;
  askedBy?: Author;
  /** Set on a thought that says why a question was dismissed, which belongs to the asker as an answer does. */
  dismisses?: string;
}

/**
 * Returns the names of an author's session. If an agent chose a name, its hooks still know it by its client's name.
 */
function namesOf({ session, clientSession }: Author = {}): string[] {
  return [session, clientSession].filter((name) => name !== undefined);
}

export function isAskedBy(askedBy: Author | undefined, session: string): boolean {
  return namesOf(askedBy).includes(session);
}

/** Whether the claim is the session's, under either of the asker's names. */
export function isHeldBy({ owner, askedBy }: Omit<Offerable, "kind">, session: string): boolean {
  return owner === session || (owner !== null && isAskedBy(askedBy, owner) && isAskedBy(askedBy, session));
}

/**
 * Whether an agent may take an item. It is offered the answers to its own questions, and every thought. It is
 * offered another agent's answer only if that agent is gone, and asked on the same code branch or on a deleted one.
 */
export function isOffered(item: Offerable, recipient: Recipient): boolean {
  const { kind, owner, askedBy, dismisses } = item;
  const branch = askedBy?.branch;
  if (owner !== null) return isHeldBy(item, recipient.session);
  if ((kind === "thought" && dismisses === undefined) || isAskedBy(askedBy, recipient.session)) return true;
  if (namesOf(askedBy).some((name) => recipient.isAlive(name))) return false;
  // An agent with a token works in a sandbox, so a branch that this clone lacks need not have been deleted.
  if (askedBy?.issuer === "token") return branch === recipient.branch;
  return branch === undefined || branch === recipient.branch || !recipient.branchExists(branch);
}

/**
 * Whether to point the item out to an agent that has not asked for work. What another agent left on another branch is
 * not, unless it corrects an answer that was acted on, whose code may have been merged since.
 */
export function isSuggested(item: Offerable & { formerAnswer?: object }, recipient: Recipient): boolean {
  if (item.formerAnswer !== undefined) return isOffered(item, recipient);
  return isOffered(item, { ...recipient, branchExists: () => true });
}

/**
 * Returns a key for one outcome of a question, or for one comment on it. An agent is shown each key once, so it also
 * learns of a later outcome, such as a correction.
 */
export function outcomeKey(
  { id, state, answer, comment }: { id: string; state?: string; answer?: Verdict; comment?: { id: string } },
): string {
  if (comment !== undefined) return `comment ${comment.id}`;
  return JSON.stringify([id, state === "conflict", answer?.choice, answer?.note, answer?.value]);
}

/**
 * Names an agent for people, such as "Claude Code on fix/login". A session's name is used only if somebody chose it.
 */
export function agentName({ tool, session, branch }: Author = {}): string {
  const chosen = session === undefined || /[0-9a-f]{8}/.test(session) ? undefined : session;
  return `${tool ?? chosen ?? "An agent"}${branch === undefined ? "" : ` on ${branch}`}`;
}
