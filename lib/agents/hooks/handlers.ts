// What idd does at each moment of an agent's session, whichever client reports it.
import type { Sighting } from "../../presence/agents.ts";
import { agentsOf } from "../../questions/offers.ts";
import type { Caller } from "../../project/caller.ts";
import { openProject, type Project, type ProjectLocation } from "../../project/project.ts";
import type { Bridge } from "../bridge/bridge.ts";
import { Dialogs } from "../bridge/dialogs.ts";
import type { HookClient, HookEvent, HookReply, ToolCall } from "./hooks.ts";
import { SESSION_MEMBER } from "../identity.ts";
import { AGENT_TITLES } from "../names.ts";
import { syncForShell } from "./shell_sync.ts";
import { recordSighting } from "../../presence/sightings.ts";
import { isClaudeUnattended, isCodexAttended } from "./unattended.ts";

export interface Hook {
  client: HookClient;
  session: string;
  /** Why a session starts. */
  source?: string;
  transcript?: string;
  subagent?: string;
  /** What the person has just sent. */
  prompt?: string;
  tool?: ToolCall;
  /** Its folder follows the agent into a worktree. */
  caller: Caller & ProjectLocation;
  joins: boolean;
}

async function arrive({ client, session, caller }: Hook, state: Sighting["state"]): Promise<Project> {
  const project = await openProject(caller);
  await recordSighting(project, caller, { session, tool: AGENT_TITLES[client] }, { state, hasHooks: true });
  return project;
}

const news = () => import("./news.ts");

async function bridgeOf(hook: Hook): Promise<Bridge> {
  const project = await openProject(hook.caller);
  return new (await import("../bridge/bridge.ts")).Bridge(project, hook);
}

/** Undefined unless the session has a dialog, so that most turns do not load the bridge. */
async function bridgeInUse(hook: Hook): Promise<Bridge | undefined> {
  const agents = agentsOf(await openProject(hook.caller), hook.caller);
  return new Dialogs(agents, hook.session).list().length === 0 ? undefined : bridgeOf(hook);
}

/** `edit` comes most often, so edit_hook.ts answers it without loading these. */
export const HOOK_HANDLERS: Readonly<
  Record<Exclude<HookEvent, "edit">, (hook: Hook) => Promise<HookReply | void>>
> = {
  async start(hook) {
    const { caller, session, source, joins } = hook;
    const { joinIfFresh, takeJoinNotice } = await import("../install/auto_join.ts");
    const joined = joins ? await joinIfFresh(caller) : undefined;
    const notice = takeJoinNotice(caller.cwd) ?? joined;
    // The report comes first, or a waker that starts beside this hook would show the same answers.
    const report = await (await news()).inboxReport(await openProject(caller), caller, session);
    await arrive(hook, source === "compact" ? "working" : "idle");
    return { notice, context: [notice, report].filter(Boolean).join("\n") };
  },

  async prompt(hook) {
    // The person should not wait for the remote, where a waker is watching it anyway.
    const options = { refreshes: hook.client === "gemini" };
    const project = await arrive(hook, "working");
    const reminder = await (await bridgeInUse(hook))?.prompted(hook.prompt ?? "");
    const answers = await (await news()).takeNews(project, hook.caller, hook.session, options);
    return { context: [answers, reminder].filter(Boolean).join("\n") || undefined };
  },

  async tool(hook) {
    if (/^mcp_+idd_/.test(hook.tool?.name ?? "")) {
      return { toolInput: { ...hook.tool!.input, [SESSION_MEMBER]: hook.session } };
    }
    await arrive(hook, "working");
  },

  async "tool-done"({ caller, session }) {
    const project = await openProject(caller);
    const synced = await syncForShell(project, caller);
    const answers = await (await news()).takeNews(project, caller, session, { refreshes: false });
    return { context: [synced, answers].filter(Boolean).join("\n") || undefined };
  },

  async asking(hook) {
    await arrive(hook, "working");
    return hook.tool && (await bridgeOf(hook)).asking(hook.tool);
  },

  showing: async (hook) => hook.tool && (await bridgeInUse(hook))?.showing(hook.tool),

  answered: async (hook) => hook.tool && (await bridgeInUse(hook))?.answered(hook.tool),

  async stop(hook) {
    const { client, caller, session, transcript } = hook;
    await (await bridgeInUse(hook))?.closeLeftovers({ turnHasEnded: true });
    const context = await (await news()).takeNews(await openProject(caller), caller, session);
    await arrive(hook, context === undefined ? "idle" : "working");
    if (context === undefined || client !== "codex" || !isCodexAttended(transcript)) return { context };
    // Codex shows a turn that a hook keeps going as "blocked", and a queued message as a message.
    const { queueInCodex } = await import("./waking.ts");
    return queueInCodex(session, context).catch(() => ({ context }));
  },

  async interrupt(hook) {
    await arrive(hook, "idle");
    await (await bridgeInUse(hook))?.closeLeftovers();
  },

  async wake({ client, session, caller }) {
    const { queueInCodex, wakeOnNews } = await import("./waking.ts");
    const waking = client === "codex"
      ? { deliver: (text: string) => queueInCodex(session, text) }
      : { interrupts: client === "claude" };
    // There Claude Code would wait for this hook before it exits.
    if (client === "claude" && isClaudeUnattended()) return;
    const task = { signal: caller.signal, now: caller.now, progress() {} };
    return { context: await wakeOnNews(await openProject(caller), task, session, waking) };
  },

  async end(hook) {
    const { session, caller } = hook;
    agentsOf(await openProject(caller), caller).see(session, { state: "gone" });
    await (await bridgeInUse(hook))?.closeLeftovers();
  },
};
