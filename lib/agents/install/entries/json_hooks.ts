// Adds and removes the hooks that call `idd agent-hook` in a client's JSON settings. All clients with hooks
// share one layout: { hooks: { <client's event>: [ { matcher, hooks: [ { type, command, … } ] } ] } }.
import type { JSONPath } from "jsonc-parser";
import { isObject } from "../../../model/format/json.ts";
import { shellWord } from "../../../model/text/text.ts";
import { CLIENT_HOOKS, type HookDefinition } from "../../hooks/hooks.ts";
import { editJson, valueAt, withoutValue, withValue } from "../editing/jsonc.ts";
import { joinFlags } from "../launch.ts";
import type { InstallTarget } from "../scope.ts";
import type { ConfigEntry } from "./entry.ts";

type JsonHooksClient = keyof typeof CLIENT_HOOKS;

/** Matches a command that setup wrote, however it starts idd, and captures idd's name for the event. */
const IDD_COMMAND = / agent-hook ([a-z-]+)(?: [a-z-]+)*(?: >&2 && exit 2)? \|\| true$/;

/** Exit code 2 blocks an agent, and an idd that is too old to know the command exits with it. */
const IGNORE_FAILURE = "|| true";

/** One of idd's hooks, as found in a settings file. */
interface InstalledHook {
  clientEvent: string;
  event: string;
  path: JSONPath;
  /** The path of the group that holds the hook and its matcher. */
  groupPath: JSONPath;
  isAloneInGroup: boolean;
}

function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function findInstalledHooks(json: string): InstalledHook[] {
  const groupsByEvent = valueAt(json, ["hooks"]);
  if (!isObject(groupsByEvent)) return [];
  const installed: InstalledHook[] = [];
  for (const [clientEvent, groups] of Object.entries(groupsByEvent)) {
    for (const [groupIndex, group] of asList(groups).entries()) {
      const groupPath = ["hooks", clientEvent, groupIndex];
      const hooks = isObject(group) ? asList(group.hooks) : [];
      for (const [index, hook] of hooks.entries()) {
        const event = isObject(hook) ? IDD_COMMAND.exec(String(hook.command))?.[1] : undefined;
        if (event === undefined) continue;
        const path = [...groupPath, "hooks", index];
        installed.push({ clientEvent, event, path, groupPath, isAloneInGroup: hooks.length === 1 });
      }
    }
  }
  return installed;
}

function hookCommand(hook: HookDefinition, client: JsonHooksClient, target: InstallTarget): string {
  const words = [...target.launch.command, "agent-hook", hook.event];
  if (client !== "claude") words.push("--client", client);
  if (hook.event === "start") words.push(...joinFlags(target.isUserLevel));
  return `${words.map(shellWord).join(" ")} ${hook.shellSuffix ?? IGNORE_FAILURE}`;
}

/** For a hook that is already installed only the command is updated, so the user's other changes to it are kept. */
function withHook(json: string, hook: HookDefinition, command: string): string {
  const { clientEvent, event, matcher, settings } = hook;
  const installed = findInstalledHooks(json).find((each) =>
    each.clientEvent === clientEvent && each.event === event
  );
  if (installed !== undefined) return withValue(json, [...installed.path, "command"], command);
  const hooks = [{ type: "command", command, ...settings }];
  const group = matcher === undefined ? { hooks } : { matcher, hooks };
  const groupCount = asList(valueAt(json, ["hooks", clientEvent])).length;
  return withValue(json, ["hooks", clientEvent, groupCount], group);
}

/** Each removal shifts the paths of the other hooks, so they are looked up again every time. */
function withoutHooks(json: string, isUnwanted: (hook: InstalledHook) => boolean): string {
  const last = findInstalledHooks(json).findLast(isUnwanted);
  if (last === undefined) return json;
  return withoutHooks(withoutValue(json, last.isAloneInGroup ? last.groupPath : last.path), isUnwanted);
}

/** Whether an earlier release installed the hook for one of the client's events, and it now belongs to another. */
function hasMoved({ clientEvent, event }: InstalledHook, client: JsonHooksClient): boolean {
  const definitions = CLIENT_HOOKS[client].filter((hook) => hook.event === event);
  return definitions.length > 0 && !definitions.some((hook) => hook.clientEvent === clientEvent);
}

export function jsonHooksEntry(path: string, client: JsonHooksClient, target: InstallTarget): ConfigEntry {
  const withHooks = (json: string) =>
    CLIENT_HOOKS[client].reduce(
      (edited, hook) => withHook(edited, hook, hookCommand(hook, client, target)),
      withoutHooks(json, (hook) => hasMoved(hook, client)),
    );
  return {
    path,
    kind: "hooks",
    add: (text) => editJson(text, withHooks),
    remove: (text) => editJson(text, (json) => withoutHooks(json, () => true)),
  };
}
