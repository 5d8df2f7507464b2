// Passes a hook to its handler, and loads only the code that this needs.
import { handleFileHook } from "./file_hook.ts";
import type { Hook, HookEvent, HookReply } from "./hooks.ts";

const loadHandlers = () => import("./handlers.ts");
const loadContextLoss = () => import("./context_loss.ts");

/** The events at which Gemini CLI and Copilot CLI pass a hook's text on to the model. */
const EVENTS_WITH_CONTEXT: readonly HookEvent[] = ["prompt", "tool-done", "read", "edit"];

async function handle(hook: Hook, event: HookEvent): Promise<HookReply> {
  if (event === "compacting") {
    const { deferReport } = await loadContextLoss();
    deferReport(hook, "compact");
    return {};
  }
  if (event === "read" || event === "edit") return handleFileHook(hook, event);
  const { HOOK_HANDLERS } = await loadHandlers();
  return await HOOK_HANDLERS[event](hook) ?? {};
}

/** Handles the event, after the `start` that is owed if the context has been compacted or cleared. */
async function handleAfterOwedStart(hook: Hook, event: HookEvent): Promise<HookReply> {
  const { deferReport, takeContextLoss } = await loadContextLoss();
  if (event === "start" && hook.source === "clear") {
    deferReport(hook, "clear");
    return {};
  }
  const source = EVENTS_WITH_CONTEXT.includes(event) ? await takeContextLoss(hook) : undefined;
  if (source === undefined) return handle(hook, event);
  const start = await handle({ ...hook, source, joins: false }, "start");
  const reply = await handle(hook, event);
  return { ...reply, context: [start.context, reply.context].filter(Boolean).join("\n") };
}

/** `clientEvent` is the client's own name for the event, if it gave one. */
export async function dispatchHook(hook: Hook, event: HookEvent, clientEvent?: string): Promise<HookReply> {
  if (hook.client === "copilot") return await handleAfterOwedStart(hook, event);
  if (hook.client !== "gemini") return await handle(hook, event);
  // Release 0.2.0 installed this hook, whose text Gemini CLI drops. The decisions are left for the end of the turn.
  if (event === "edit" && clientEvent === "BeforeTool") return {};
  return await handleAfterOwedStart(hook, event);
}
