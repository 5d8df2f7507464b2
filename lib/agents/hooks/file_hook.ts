// Handles the `read` and `edit` hooks, which show an agent the decisions that govern a file. They run at nearly every
// step, and mostly have nothing to say: the file has no decisions, or the agent has seen them. This file finds that out
// cheaply. The code that looks up and words the decisions, in file_decisions.ts, is loaded only when it is needed.
import { dirname, relative } from "../../host/path.ts";
import { filterMatches } from "../../memory/files/edit_filter.ts";
import { resolveLinks } from "../../memory/files/governed_paths.ts";
import { cloneFolder, findRepository, type Repository } from "../../storage/git/repository.ts";
import { agentFolder } from "../../presence/agent_folder.ts";
import { ShownRecord } from "../../presence/shown.ts";
import type { Hook, HookReply } from "./hooks.ts";
import type { CheckoutPaths, Occasion } from "./file_occasions.ts";
import { editedPaths, readPaths } from "./tool_paths.ts";

const loadFileDecisions = () => import("./file_decisions.ts");

/** An agent can use files outside the checkout that it runs in. Files that are in no checkout are left out. */
function groupByCheckout(absolutePaths: readonly string[]): CheckoutPaths[] {
  const groups = new Map<string, CheckoutPaths>();
  for (const path of absolutePaths) {
    const realPath = resolveLinks(path);
    const checkout = findRepository(dirname(realPath));
    if (checkout?.top === undefined) continue;
    const group = groups.get(checkout.top) ?? { checkout, paths: [] };
    group.paths.push(relative(checkout.top, realPath).replaceAll("\\", "/"));
    groups.set(checkout.top, group);
  }
  return [...groups.values()];
}

/** Returns the record of what the hook's agent, or its subagent, has in its context. */
function contextOf({ session, subagent, caller }: Hook, checkout: Repository): ShownRecord {
  return ShownRecord.inContext(agentFolder(cloneFolder(checkout), session), caller.now, subagent);
}

/** Returns a text with the files' decisions that the agent has not seen, and records that it now has. */
export async function takeFileDecisions(
  hook: Hook,
  { checkout, paths }: CheckoutPaths,
  occasion: Occasion,
): Promise<string | undefined> {
  const matches = filterMatches(checkout, paths);
  if (matches.length === 0) return undefined;
  const shown = contextOf(hook, checkout);
  const unchecked = matches.filter(({ stamp }) => stamp === undefined || !shown.has(stamp));
  if (unchecked.length === 0) return undefined;
  const { takeUnseenDecisions } = await loadFileDecisions();
  return takeUnseenDecisions(hook, shown, { checkout, paths: unchecked.map(({ path }) => path) }, occasion);
}

export async function handleFileHook(hook: Hook, event: "read" | "edit"): Promise<HookReply> {
  const input = hook.tool?.input as Record<string, unknown> | undefined ?? {};
  const paths = event === "read" ? readPaths(input, hook.caller.cwd) : editedPaths(input, hook.caller.cwd);
  for (const files of groupByCheckout(paths)) {
    const context = await takeFileDecisions(hook, files, event);
    // One list is all that a hook has room for. Another checkout's decisions are shown when it is next used.
    if (context !== undefined) return { context };
  }
  return {};
}
