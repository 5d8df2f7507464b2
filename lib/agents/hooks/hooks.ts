// Lists the hooks of each client: which of its events call `idd agent-hook`, and the JSON that it expects back.
// Setup installs them from this list. To add a hook, add an event here, a definition for each client that has it, and
// a handler in handlers.ts.
import type { Caller } from "../../project/caller.ts";
import type { ProjectLocation } from "../../project/project.ts";

export const HOOK_CLIENTS = ["claude", "codex", "gemini", "opencode", "copilot"] as const;
export type HookClient = typeof HOOK_CLIENTS[number];

/** idd's own names for the events, which are the argument of `idd agent-hook`. */
export const HOOK_EVENTS = [
  "start",
  "prompt",
  "tool",
  "tool-done",
  "read",
  "edit",
  "asking",
  "showing",
  "answered",
  "compacting",
  "stop",
  "interrupt",
  "wake",
  "end",
] as const;
export type HookEvent = typeof HOOK_EVENTS[number];

/** The call of a tool that a hook is about. */
export interface ToolCall {
  name: string;
  /** The client's id for the call. Some hooks are not given it. */
  id?: string;
  input: object;
  /** The tool's result, in a hook that runs after the tool. */
  response?: unknown;
  /** What the model wrote just before the call. Only OpenCode's plugin passes it; other clients have a transcript. */
  precedingText?: string;
}

/** One run of a hook. */
export interface Hook {
  client: HookClient;
  session: string;
  /** At `start`, why the session starts, such as "startup", "resume" or "compact". */
  source?: string;
  /** The path of the client's transcript of the session. */
  transcript?: string;
  /** The id of the subagent that caused the hook, if one did. It has not seen what its parent was shown. */
  subagent?: string;
  /** At `prompt`, what the person has just sent. */
  prompt?: string;
  tool?: ToolCall;
  /** Its `cwd` is the folder that the agent works in now, which may be another worktree than it started in. */
  caller: Caller & ProjectLocation;
  /** Whether a fresh clone may join its remote's questionnaire at `start`. */
  joins: boolean;
}

/** The text with which the `stop` hook keeps a turn going for decisions starts with this. */
export const TURN_END_OPENING = "idd has decisions for files that changed in this turn,";

/** What a hook's handler returns, in the same form for every client. */
export interface HookReply {
  /** Text for the model. At `stop` it keeps the turn going. */
  context?: string;
  /** A message for the user. */
  notice?: string;
  /** Replaces the tool's arguments. At `showing` it holds the answers. */
  toolInput?: object;
  /** Stops the tool from running. The model reads this text as the tool's result. */
  refusal?: string;
}

export interface HookDefinition {
  /** The client's name for the event. */
  clientEvent: string;
  event: HookEvent;
  /** A pattern for the tools, or the reasons for starting, that the hook applies to. */
  matcher?: string;
  /** The members that are written beside the hook's command, such as its time limit. */
  settings: object;
  /** What follows the command in the shell, in place of the usual `|| true`. */
  shellSuffix?: string;
}

/** Twenty seconds, in each client's unit. A hook may wait a few seconds for the remote, and longer when it joins. */
const TIMEOUT_IN_S = { timeout: 20 };
const TIMEOUT_IN_MS = { timeout: 20_000 };
const GEMINI_IDD_OR_SHELL = "^(mcp_idd_.*|run_shell_command)$";
/** The time limit of hooks that wait for a person. */
const WEEK_IN_S = 7 * 24 * 3600;
/** Gemini CLI shows this while the hook runs, and Esc does not end a hook. */
const GEMINI_WAITING_LABEL = "idd (to end this wait, run: idd config away off)";
const CLAUDE_QUESTION_TOOLS = "AskUserQuestion|ExitPlanMode";

/** Claude Code wakes when this hook exits 2, and shows the model its standard error. The labels replace "error". */
const CLAUDE_WAKE = {
  event: "wake",
  settings: {
    timeout: WEEK_IN_S,
    asyncRewake: true,
    rewakeMessage: "From idd:",
    rewakeSummary: "A person has answered",
  },
  shellSuffix: ">&2 && exit 2 || true",
} as const;

/** OpenCode is not listed, because it has a plugin in place of hooks: see templates/opencode_plugin.ts. */
export const CLIENT_HOOKS: Readonly<Record<Exclude<HookClient, "opencode">, readonly HookDefinition[]>> = {
  claude: [
    { clientEvent: "SessionStart", event: "start", settings: TIMEOUT_IN_S },
    { clientEvent: "SessionStart", matcher: "resume", ...CLAUDE_WAKE },
    { clientEvent: "UserPromptSubmit", event: "prompt", settings: TIMEOUT_IN_S },
    // The MCP server does not learn of the new session after `/clear`, so this hook adds it to each call.
    { clientEvent: "PreToolUse", matcher: "mcp__idd__.*", event: "tool", settings: TIMEOUT_IN_S },
    { clientEvent: "PostToolUse", matcher: "Read|Bash", event: "read", settings: TIMEOUT_IN_S },
    { clientEvent: "PreToolUse", matcher: "Edit|Write|NotebookEdit", event: "edit", settings: TIMEOUT_IN_S },
    { clientEvent: "PreToolUse", matcher: CLAUDE_QUESTION_TOOLS, event: "asking", settings: TIMEOUT_IN_S },
    {
      clientEvent: "PermissionRequest",
      matcher: CLAUDE_QUESTION_TOOLS,
      event: "showing",
      settings: { timeout: WEEK_IN_S },
    },
    { clientEvent: "PostToolUse", matcher: CLAUDE_QUESTION_TOOLS, event: "answered", settings: TIMEOUT_IN_S },
    { clientEvent: "Stop", event: "stop", settings: TIMEOUT_IN_S },
    { clientEvent: "Stop", ...CLAUDE_WAKE },
    { clientEvent: "SessionEnd", event: "end", settings: { timeout: 3 } },
  ],
  codex: [
    { clientEvent: "SessionStart", event: "start", settings: TIMEOUT_IN_S },
    { clientEvent: "UserPromptSubmit", event: "prompt", settings: TIMEOUT_IN_S },
    // Codex reads files through its shell.
    { clientEvent: "PostToolUse", matcher: "^Bash$", event: "read", settings: TIMEOUT_IN_S },
    { clientEvent: "PreToolUse", matcher: "apply_patch", event: "edit", settings: TIMEOUT_IN_S },
    {
      clientEvent: "PreToolUse",
      matcher: "^request_user_input(_async)?$",
      event: "asking",
      settings: { timeout: WEEK_IN_S },
    },
    {
      clientEvent: "PostToolUse",
      matcher: "^request_user_input_async$",
      event: "showing",
      settings: { timeout: WEEK_IN_S, async: true },
    },
    {
      clientEvent: "PostToolUse",
      matcher: "^request_user_input$",
      event: "answered",
      settings: TIMEOUT_IN_S,
    },
    { clientEvent: "Stop", event: "stop", settings: TIMEOUT_IN_S },
    // This wakes a thread that has asked only from its shell, which the MCP server does not know of.
    { clientEvent: "Stop", event: "wake", settings: { timeout: WEEK_IN_S, async: true } },
    // Codex gives these two hooks at most three seconds.
    { clientEvent: "Interrupt", event: "interrupt", settings: { timeout: 3 } },
    { clientEvent: "SessionEnd", event: "end", settings: { timeout: 3 } },
  ],
  gemini: [
    { clientEvent: "SessionStart", event: "start", settings: TIMEOUT_IN_MS },
    { clientEvent: "BeforeAgent", event: "prompt", settings: TIMEOUT_IN_MS },
    { clientEvent: "BeforeTool", matcher: GEMINI_IDD_OR_SHELL, event: "tool", settings: TIMEOUT_IN_MS },
    // Gemini CLI labels an answer that `stop` delivers as "blocked", so answers come with a tool's result if possible.
    { clientEvent: "AfterTool", matcher: GEMINI_IDD_OR_SHELL, event: "tool-done", settings: TIMEOUT_IN_MS },
    {
      clientEvent: "AfterTool",
      matcher: "^(read_file|run_shell_command)$",
      event: "read",
      settings: TIMEOUT_IN_MS,
    },
    // Gemini CLI drops the text that a hook adds before a tool runs.
    { clientEvent: "AfterTool", matcher: "^(replace|write_file)$", event: "edit", settings: TIMEOUT_IN_MS },
    {
      clientEvent: "BeforeTool",
      matcher: "^ask_user$",
      event: "asking",
      settings: { timeout: WEEK_IN_S * 1000, name: GEMINI_WAITING_LABEL },
    },
    { clientEvent: "AfterTool", matcher: "^ask_user$", event: "answered", settings: TIMEOUT_IN_MS },
    { clientEvent: "AfterAgent", event: "stop", settings: TIMEOUT_IN_MS },
    { clientEvent: "SessionEnd", event: "end", settings: TIMEOUT_IN_MS },
  ],
  // Under these names for its events, Copilot CLI sends the same input as the other clients. It cannot be woken.
  copilot: [
    { clientEvent: "SessionStart", event: "start", settings: TIMEOUT_IN_S },
    { clientEvent: "UserPromptSubmit", event: "prompt", settings: TIMEOUT_IN_S },
    { clientEvent: "PostToolUse", matcher: "Read|Bash", event: "read", settings: TIMEOUT_IN_S },
    { clientEvent: "PreToolUse", matcher: "Edit|Write", event: "edit", settings: TIMEOUT_IN_S },
    { clientEvent: "PreCompact", event: "compacting", settings: TIMEOUT_IN_S },
    { clientEvent: "Stop", event: "stop", settings: TIMEOUT_IN_S },
    { clientEvent: "SessionEnd", event: "end", settings: TIMEOUT_IN_S },
  ],
};

/** Converts a hook's reply to the JSON that the client expects on standard output. */
export function hookOutput(client: HookClient, event: HookEvent, reply: HookReply): object {
  const { context, notice, toolInput, refusal } = reply;
  if (context === undefined && toolInput === undefined && refusal === undefined) return {};
  // OpenCode's plugin reads the reply as it is, and `wake` prints its context as plain text.
  if (client === "opencode" || event === "wake") return reply;
  // Blocking the stop is the only way to keep a turn going in every client but Claude Code.
  if (event === "stop" && client !== "claude") return { decision: "block", reason: context };
  if (client === "copilot") return { additionalContext: context };
  const hookEventName = CLIENT_HOOKS[client].find((hook) => hook.event === event)?.clientEvent;
  if (event === "showing") {
    const decision = toolInput
      ? { behavior: "allow", updatedInput: toolInput }
      : { behavior: "deny", message: refusal };
    return { hookSpecificOutput: { hookEventName, decision } };
  }
  if (refusal !== undefined) {
    if (client === "gemini") return { decision: "deny", reason: refusal };
    return {
      hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: refusal },
    };
  }
  const toolInputMember = client === "gemini" ? "tool_input" : "updatedInput";
  return {
    systemMessage: notice,
    hookSpecificOutput: { hookEventName, additionalContext: context, [toolInputMember]: toolInput },
  };
}
