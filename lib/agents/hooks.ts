// The hooks of each client: which of its events call `idd agent-hook`, and the JSON that it expects back.
// A new hook is an event here, a row for each client that has it, and a handler in hook_events.ts.

export const HOOK_CLIENTS = ["claude", "codex", "gemini", "opencode"] as const;
export type HookClient = typeof HOOK_CLIENTS[number];

export const HOOK_EVENTS = [
  "start",
  "prompt",
  "tool",
  "tool-done",
  "edit",
  "asking",
  "showing",
  "answered",
  "stop",
  "interrupt",
  "wake",
  "end",
] as const;
export type HookEvent = typeof HOOK_EVENTS[number];

export interface ToolCall {
  name: string;
  /** The client's id of the call, which not every hook is told. */
  id?: string;
  input: object;
  /** Once it has returned. */
  response?: unknown;
}

export interface HookReply {
  /** For the model. At `stop` it keeps the turn going. */
  context?: string;
  /** For the person. */
  notice?: string;
  /** In place of the tool's arguments. At `showing` it holds the answers. */
  toolInput?: object;
  /** The tool is not to run, and the model reads this as its result. */
  refusal?: string;
}

export interface HookRow {
  /** The client's name for the event. */
  on: string;
  event: HookEvent;
  matcher?: string;
  /** The hook's members beside its command. */
  settings: object;
  /** What follows the command in the shell, in place of the usual `|| true`. */
  ending?: string;
}

/** The hooks give the remote a few seconds, and joining takes several exchanges. */
const SECONDS = { timeout: 20 };
const MILLISECONDS = { timeout: 20_000 };
const GEMINI_TOOLS = "^(mcp_idd_.*|run_shell_command)$";
const WEEK = 7 * 24 * 3600;
/** Gemini CLI shows this while the hook runs, and Esc does not end a hook. */
const GEMINI_WAITING = "idd (to end this wait, run: idd config away off)";
const CLAUDE_QUESTIONS = "AskUserQuestion|ExitPlanMode";

/** Claude Code wakes on exit 2 and shows the model standard error. Left alone, it would call both an error. */
const CLAUDE_WAKE = {
  event: "wake",
  settings: {
    timeout: WEEK,
    asyncRewake: true,
    rewakeMessage: "From idd:",
    rewakeSummary: "A person has answered",
  },
  ending: ">&2 && exit 2 || true",
} as const;

/** OpenCode has a plugin in their place: templates/opencode_plugin.ts. */
export const HOOK_ROWS: Readonly<Record<Exclude<HookClient, "opencode">, readonly HookRow[]>> = {
  claude: [
    { on: "SessionStart", event: "start", settings: SECONDS },
    { on: "SessionStart", matcher: "resume", ...CLAUDE_WAKE },
    { on: "UserPromptSubmit", event: "prompt", settings: SECONDS },
    // The server keeps the session that it started with, which `/clear` replaces.
    { on: "PreToolUse", matcher: "mcp__idd__.*", event: "tool", settings: SECONDS },
    { on: "PreToolUse", matcher: "Edit|Write|NotebookEdit", event: "edit", settings: SECONDS },
    { on: "PreToolUse", matcher: CLAUDE_QUESTIONS, event: "asking", settings: SECONDS },
    { on: "PermissionRequest", matcher: CLAUDE_QUESTIONS, event: "showing", settings: { timeout: WEEK } },
    { on: "PostToolUse", matcher: CLAUDE_QUESTIONS, event: "answered", settings: SECONDS },
    { on: "Stop", event: "stop", settings: SECONDS },
    { on: "Stop", ...CLAUDE_WAKE },
    { on: "SessionEnd", event: "end", settings: { timeout: 3 } },
  ],
  codex: [
    { on: "SessionStart", event: "start", settings: SECONDS },
    { on: "UserPromptSubmit", event: "prompt", settings: SECONDS },
    { on: "PreToolUse", matcher: "apply_patch", event: "edit", settings: SECONDS },
    {
      on: "PreToolUse",
      matcher: "^request_user_input(_async)?$",
      event: "asking",
      settings: { timeout: WEEK },
    },
    {
      on: "PostToolUse",
      matcher: "^request_user_input_async$",
      event: "showing",
      settings: { timeout: WEEK, async: true },
    },
    { on: "PostToolUse", matcher: "^request_user_input$", event: "answered", settings: SECONDS },
    { on: "Stop", event: "stop", settings: SECONDS },
    // For a thread that has asked only from its shell, and so is not known to the server.
    { on: "Stop", event: "wake", settings: { timeout: WEEK, async: true } },
    // Codex allows these two no longer.
    { on: "Interrupt", event: "interrupt", settings: { timeout: 3 } },
    { on: "SessionEnd", event: "end", settings: { timeout: 3 } },
  ],
  gemini: [
    { on: "SessionStart", event: "start", settings: MILLISECONDS },
    { on: "BeforeAgent", event: "prompt", settings: MILLISECONDS },
    { on: "BeforeTool", matcher: GEMINI_TOOLS, event: "tool", settings: MILLISECONDS },
    // Gemini CLI calls what `stop` delivers "blocked", so an answer comes with a tool's result where it can.
    { on: "AfterTool", matcher: GEMINI_TOOLS, event: "tool-done", settings: MILLISECONDS },
    { on: "BeforeTool", matcher: "^(replace|write_file)$", event: "edit", settings: MILLISECONDS },
    {
      on: "BeforeTool",
      matcher: "^ask_user$",
      event: "asking",
      settings: { timeout: WEEK * 1000, name: GEMINI_WAITING },
    },
    { on: "AfterTool", matcher: "^ask_user$", event: "answered", settings: MILLISECONDS },
    { on: "AfterAgent", event: "stop", settings: MILLISECONDS },
    { on: "SessionEnd", event: "end", settings: MILLISECONDS },
  ],
};

/** A reply as the client reads it. OpenCode's plugin reads it as it is. */
export function hookOutput(client: HookClient, event: HookEvent, reply: HookReply): object {
  const { context, notice, toolInput, refusal } = reply;
  if ((context ?? toolInput ?? refusal) === undefined) return {};
  if (client === "opencode" || event === "wake") return reply;
  // These two have no other way to keep a turn going.
  if (event === "stop" && client !== "claude") return { decision: "block", reason: context };
  const hookEventName = HOOK_ROWS[client].find((row) => row.event === event)?.on;
  if (event === "showing") {
    const decision = toolInput
      ? { behavior: "allow", updatedInput: toolInput }
      : { behavior: "deny", message: refusal };
    return { hookSpecificOutput: { hookEventName, decision } };
  }
  if (refusal !== undefined) {
    return client === "gemini" ? { decision: "deny", reason: refusal } : {
      hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: refusal },
    };
  }
  const input = { [client === "gemini" ? "tool_input" : "updatedInput"]: toolInput };
  return {
    systemMessage: notice,
    hookSpecificOutput: { hookEventName, additionalContext: context, ...input },
  };
}
