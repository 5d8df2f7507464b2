// What idd does at each moment of an agent's session, whichever client reports it. hooks.ts maps each client's own
// events to the ones that are handled here.
//
// "News" is what the agent has not yet been told: answers and comments on its questions, standing notes and refused
// changes. The "bridge" copies the questions of a client's own question tool, its "dialogs", to the viewer.
import type { Sighting } from "../../presence/agents.ts";
import { recordSighting } from "../../presence/sightings.ts";
import { openProject, type Project } from "../../project/project.ts";
import { agentsOf } from "../../questions/offers.ts";
import type { Bridge } from "../bridge/bridge.ts";
import { Dialogs } from "../bridge/dialogs.ts";
import { SESSION_MEMBER } from "../identity.ts";
import { AGENT_TITLES } from "../names.ts";
import { queueInCodex } from "./codex_queue.ts";
import type { Hook, HookEvent, HookReply } from "./hooks.ts";
import { syncForShell } from "./shell_sync.ts";
import type { Turn } from "./turn.ts";
import { isClaudeUnattended, isCodexAttended } from "./unattended.ts";

type HookHandler = (hook: Hook) => Promise<HookReply | void>;

// All events are one command, and the agent waits for each of them, so an event loads only the code that it uses.
const loadAutoJoin = () => import("../install/auto_join.ts");
const loadBridge = () => import("../bridge/bridge.ts");
const loadBriefing = () => import("./briefing.ts");
const loadTurn = () => import("./turn.ts");
const loadWaking = () => import("./waking.ts");

/** Matches the names of idd's own MCP tools, as Claude Code and Gemini CLI spell them. */
const IDD_TOOL = /^mcp_+idd_/;

/** Joins the texts that are not empty, one to a line. Returns undefined if there are none. */
function joinLines(...texts: (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join("\n") || undefined;
}

/** Records what the agent is doing, and returns the project that it works in. */
async function recordState({ client, session, caller }: Hook, state: Sighting["state"]): Promise<Project> {
  const project = await openProject(caller);
  await recordSighting(project, caller, { session, tool: AGENT_TITLES[client] }, { state, hasHooks: true });
  return project;
}

async function openTurn(project: Project, hook: Hook): Promise<Turn> {
  const { Turn } = await loadTurn();
  return new Turn(project, hook);
}

async function openBridge(hook: Hook): Promise<Bridge> {
  const { Bridge } = await loadBridge();
  return new Bridge(await openProject(hook.caller), hook);
}

/** Returns undefined unless the session has a dialog, so that most turns do not load the bridge. */
async function openBridgeIfUsed(hook: Hook): Promise<Bridge | undefined> {
  const agents = agentsOf(await openProject(hook.caller), hook.caller);
  const hasDialogs = new Dialogs(agents, hook.session).list().length > 0;
  return hasDialogs ? openBridge(hook) : undefined;
}

/** `read` and `edit` are the most frequent events, so file_hook.ts handles them. dispatch.ts notes `compacting`. */
type HandledEvent = Exclude<HookEvent, "read" | "edit" | "compacting">;

export const HOOK_HANDLERS: Readonly<Record<HandledEvent, HookHandler>> = {
  /** The session starts, is resumed, or has been compacted or cleared. */
  async start(hook) {
    const { caller, session, source, joins } = hook;
    const { joinIfFresh, takeJoinNotice } = await loadAutoJoin();
    const { takeInboxReport } = await loadBriefing();
    const joinedNow = joins ? await joinIfFresh(caller) : undefined;
    const notice = takeJoinNotice(caller.cwd) ?? joinedNow;
    const project = await openProject(caller);
    if (source === "compact" || source === "clear") {
      await agentsOf(project, caller).inContextOf(session).reset();
    }
    // A compaction can come in the middle of a turn. Any other turn that has not ended was cut off with its client.
    if (source !== "compact") (await openTurn(project, hook)).end();
    // The report is taken before the agent counts as idle. Otherwise a `wake` hook could show the same answers.
    const report = await takeInboxReport(project, caller, session, source);
    await recordState(hook, source === "compact" ? "working" : "idle");
    return { notice, context: joinLines(notice, report) };
  },

  /** The person has sent a message, which starts a turn. */
  async prompt(hook) {
    const project = await recordState(hook, "working");
    await (await openTurn(project, hook)).begin();
    const bridge = await openBridgeIfUsed(hook);
    const reminder = await bridge?.prompted(hook.prompt ?? "");
    const { takeNews } = await loadBriefing();
    // A fetch would keep the person waiting. In a client that can be woken, a `wake` hook has been fetching anyway.
    const fetches = hook.client === "gemini" || hook.client === "copilot";
    const news = await takeNews(project, hook.caller, hook.session, { fetches });
    return { context: joinLines(news, reminder) };
  },

  /** One of idd's MCP tools is about to run, or in Gemini CLI a shell command. Either needs to learn the session. */
  async tool(hook) {
    const { tool, session } = hook;
    if (tool !== undefined && IDD_TOOL.test(tool.name)) {
      return { toolInput: { ...tool.input, [SESSION_MEMBER]: session } };
    }
    await recordState(hook, "working");
  },

  /** Such a tool has run. */
  async "tool-done"(hook) {
    const { client, caller, session, tool } = hook;
    const project = await openProject(caller);
    const syncOutcome = await syncForShell(project, caller);
    const { takeNews } = await loadBriefing();
    const news = await takeNews(project, caller, session, { fetches: false });
    // `opencode run` exits as its turn ends, so there the plugin has the changes checked after each shell command.
    const checksChanges = client === "opencode" && tool?.name === "bash";
    const decisions = checksChanges ? await (await openTurn(project, hook)).takeDecisions() : undefined;
    return { context: joinLines(syncOutcome, news, decisions) };
  },

  /** The client's own question tool is about to run. */
  async asking(hook) {
    await recordState(hook, "working");
    if (hook.tool === undefined) return;
    const bridge = await openBridge(hook);
    return bridge.asking(hook.tool);
  },

  /** The client is showing its dialog to the person. */
  async showing(hook) {
    if (hook.tool === undefined) return;
    const bridge = await openBridgeIfUsed(hook);
    return bridge?.showing(hook.tool);
  },

  /** The client's own question tool has returned. */
  async answered(hook) {
    if (hook.tool === undefined) return;
    const bridge = await openBridgeIfUsed(hook);
    return bridge?.answered(hook.tool);
  },

  /** The agent is about to end its turn. If there is news, or it has missed decisions, the turn goes on. */
  async stop(hook) {
    const { client, caller, session, transcript } = hook;
    const bridge = await openBridgeIfUsed(hook);
    await bridge?.closeLeftovers({ turnHasEnded: true });
    const { takeNews } = await loadBriefing();
    const project = await openProject(caller);
    const turn = await openTurn(project, hook);
    const news = await takeNews(project, caller, session, { fetches: true });
    const context = joinLines(news, await turn.takeDecisionsAtEnd());
    if (context === undefined) turn.end();
    await recordState(hook, context === undefined ? "idle" : "working");
    if (context !== undefined && client === "codex" && isCodexAttended(transcript)) {
      // Codex labels a turn that a hook keeps going as "blocked", so a queued message is tried first.
      return queueInCodex(session, context).catch(() => ({ context }));
    }
    return { context };
  },

  /** The person has interrupted the turn. */
  async interrupt(hook) {
    await recordState(hook, "idle");
    const bridge = await openBridgeIfUsed(hook);
    await bridge?.closeLeftovers();
  },

  /** Runs in the background after a turn, until there is news with which to wake the agent. */
  async wake(hook) {
    const { client, session, caller } = hook;
    // With nobody at the terminal, Claude Code would wait for this hook before it exits.
    if (client === "claude" && isClaudeUnattended()) return;
    const { wakeOnNews } = await loadWaking();
    const options = client === "codex"
      ? { deliver: (text: string) => queueInCodex(session, text) }
      : { interrupts: client === "claude" };
    const task = { signal: caller.signal, now: caller.now, progress() {} };
    const project = await openProject(caller);
    const context = await wakeOnNews(project, task, session, options);
    // The news starts a turn, for which the client may run no `prompt` hook.
    if (context !== undefined) await (await openTurn(project, hook)).begin();
    return { context };
  },

  /** The session has ended. */
  async end(hook) {
    const { session, caller } = hook;
    agentsOf(await openProject(caller), caller).see(session, { state: "gone" });
    const bridge = await openBridgeIfUsed(hook);
    await bridge?.closeLeftovers();
  },
};
