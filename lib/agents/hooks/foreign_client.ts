// Recognises a hook that is run by another client than it was installed for. Copilot CLI and Cursor both run the hooks
// in Claude Code's settings, but not as Claude Code does. Copilot CLI drops their text, which would then count as
// shown, and it waits for the `wake` hook, which can run for a week. So such a hook does nothing at all.
import { host } from "../../host/mod.ts";
import type { HookClient } from "./hooks.ts";

/**
 * `input` is the hook's JSON. Both signs are given only to hooks, and not to the agent's shell, so they are absent
 * when Claude Code itself has been started from one of these clients.
 */
export function isRunByForeignClient(installedFor: HookClient, input: unknown): boolean {
  if (installedFor !== "claude") return false;
  const isCopilot = Boolean(host.env("COPILOT_PROJECT_DIR"));
  const isCursor = typeof input === "object" && input !== null && "cursor_version" in input;
  return isCopilot || isCursor;
}
