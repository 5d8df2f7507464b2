// Runs one tool call of an agent that has a token: works out which of the token's agents it is, notes that it is
// alive, and takes the call through the entry point, in the token's repository.
import type { CallToolResult } from "@modelcontextprotocol/server";
import * as v from "valibot";
import { Refusal } from "../../../errors.ts";
import { withSignal } from "../../../host/signals.ts";
import { callTool, type ToolCall } from "../../../mcp/call.ts";
import { hidesText, maxWaitMs, type Sender, titleOf } from "../../../mcp/clients.ts";
import { refuseLocalInput } from "../../../mcp/remote_tools.ts";
import { problemsOf } from "../../../model/format/problems.ts";
import { inboxItems } from "../../../model/operations/inbox.ts";
import { SessionId } from "../../../model/records/fields.ts";
import { digestOf } from "../../../model/records/ids.ts";
import { refuseCredentials } from "../../../model/text/credentials.ts";
import type { CallingAgents } from "../../../presence/calling_agents.ts";
import { lookUp } from "../../../project/find.ts";
import type { Project } from "../../../project/project.ts";
import { listInbox } from "../../../questions/inbox/inbox.ts";
import { IdPrefix } from "../../../questions/inputs.ts";
import type { CatalogEntry } from "../../../registry/types.ts";
import type { AgentVisit } from "./agent_visit.ts";

const VALID_BRANCH = /^[^\s\p{Cc}~^:?*[\\]{1,200}$/u;

export interface AgentCall extends Pick<ToolCall, "registry" | "signal" | "progress"> {
  entry: CatalogEntry;
  sender: Sender;
  /** The session that the request's connection stands for, if the protocol has connections. */
  connectionSession: string | undefined;
  /** Aborts when the client cancels the call. `signal` does when its connection breaks. */
  cancelled: AbortSignal;
  report(bug: unknown): void;
}

/** Which of a token's agents makes a call. */
interface Identity {
  session: string;
  /** "made" is a session that the agent has yet to be told. "shared" is that of all who name none on one branch. */
  origin: "known" | "made" | "shared";
}

function checkBranch(branch: string | undefined): void {
  if (branch === undefined) return;
  refuseCredentials(branch, "branch");
  if (VALID_BRANCH.test(branch)) return;
  throw new Refusal("branch is not the name of a git branch", {
    code: "invalid-input",
    hint: "Give what `git branch --show-current` prints.",
  });
}

/** Returns the token's session that an item belongs to: the one that has taken it, or else its asker, unless it is gone. */
async function holderOf(agent: AgentVisit, id: unknown): Promise<string | undefined> {
  if (!v.is(IdPrefix, id)) return undefined;
  const found = await lookUp(await agent.open(), id, "item");
  if (found === undefined) return undefined;
  const owner = inboxItems(found.records, undefined).find((item) => item.id === found.id)?.owner;
  if (owner) return agent.session(owner) === owner ? owner : undefined;
  const { id: tokenId, session } = found.records.activity.get(found.id)?.askedBy ?? {};
  if (tokenId !== agent.token.id || session === undefined) return undefined;
  return agent.clone.reportedAgents!.calling.isGone(session) ? undefined : session;
}

async function identify(
  agent: AgentVisit,
  { entry, sender, connectionSession }: AgentCall,
  input: Record<string, unknown>,
  branch: string | undefined,
): Promise<Identity> {
  const [problem] = input.session === undefined ? [] : problemsOf(SessionId, input.session);
  if (problem !== undefined) throw new Refusal(`session ${problem}`, { code: "invalid-input" });
  const named = [input.session, connectionSession, sender.meta.threadId].find((id) => v.is(SessionId, id));
  const known = named ?? await holderOf(agent, input.id);
  if (known !== undefined) return { session: agent.session(known), origin: "known" };
  // These names follow from the call, so that it gets the same one if it is sent again.
  if (entry.name === "ask") {
    const name = digestOf(branch, input.title, input.body, input.questions).slice(0, 12);
    return { session: agent.session(name), origin: "made" };
  }
  return { session: agent.session(`any-${digestOf(branch).slice(0, 8)}`), origin: "shared" };
}

/** Returns a note for an agent that has just started, if one that worked on its branch before has left it answers. */
async function noteOnInheritedAnswers(project: Project, session: string): Promise<string | undefined> {
  const items = await listInbox(project, { now: () => new Date() }, session);
  const hasInherited = items.some(({ owner, leftFor, askedBy }) =>
    owner === null && !leftFor && askedBy?.branch === project.codeBranch && askedBy?.session !== session
  );
  if (!hasInherited) return undefined;
  return "an earlier agent on this branch asked something that has been answered; call `inbox` with `take`";
}

export async function callAsAgent(agent: AgentVisit, call: AgentCall): Promise<CallToolResult> {
  const { entry, sender, registry, progress, report } = call;
  const calling: CallingAgents = agent.clone.reportedAgents!.calling;
  const deadline = Date.now() + maxWaitMs(sender);
  let noteCallEnded = (_wasCut: boolean) => {};

  const prepare: ToolCall["prepare"] = async ({ cwd, branch: givenBranch }, addNote, input) => {
    refuseLocalInput(entry, { ...input, cwd });
    checkBranch(givenBranch);
    const { session, origin } = await identify(agent, call, input, givenBranch);
    // The command finds the session in its context, with the token's name before it.
    delete input.session;
    const knownBranch = calling.get(session)?.branch;
    const branch = givenBranch ?? knownBranch;
    const isArrival = branch !== undefined && (branch !== knownBranch || origin === "shared");
    if (isArrival) calling.noteArrival(branch);
    const tool = titleOf(sender);
    // The Agents view lists a session that has a client's name, and a shared one is of interest only once it takes work.
    const listedTool = origin === "shared" && !input.take ? undefined : tool;
    noteCallEnded = calling.noteCall({ session, tool: listedTool, branch, user: agent.token.name });

    const project = await agent.open(branch);
    if (origin === "made") addNote(`pass \`session\`: "${session}" in your later calls`);
    const inherited = isArrival && entry.name !== "inbox" && await noteOnInheritedAnswers(project, session);
    if (inherited) addNote(inherited);
    const client = { tool, session };
    return { ...agent.access, project, cwd: agent.clone.key, client, session, deadline, keepsInSync: true };
  };

  try {
    return await agent.run((allowed) =>
      withSignal({ parents: [allowed, call.signal, call.cancelled] }, (signal) => {
        const options = { registry, signal, progress, prepare, report, hidesText: hidesText(sender) };
        return callTool(entry, sender.args, options);
      })
    );
  } finally {
    noteCallEnded(call.signal.aborted && !call.cancelled.aborted);
  }
}
