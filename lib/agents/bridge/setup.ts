// The bridge's part of `idd setup`. A project commits its hooks, but they record nothing in a clone until a person has
// run setup there and has been told what will be recorded.
import type { CloneSettings } from "../../project/clone_settings.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { readSettings, updateSettings } from "../../storage/settings.ts";
import { HOOK_CLIENTS } from "../hooks/hooks.ts";
import { isAnyConnected } from "../install/checks.ts";

/** Both members are absent if no connected agent has hooks. */
export interface BridgeStatus {
  /** Whether questions from agents' own tools are recorded. */
  bridge?: boolean;
  /** Whether each of them includes what the model wrote just before it. */
  bridgeContext?: boolean;
}

/** Turns on the bridge's settings that have no value yet, so one that the user has turned off stays off. */
export async function setUpBridge(
  repository: Repository,
  cwd: string,
  noBridge: boolean,
): Promise<BridgeStatus> {
  if (!noBridge && !await isAnyConnected(cwd, HOOK_CLIENTS)) return {};
  const saved: CloneSettings = readSettings(repository).owners?.core ?? {};
  const bridge = noBridge ? "off" : saved.bridge ?? "on";
  // Setup mentions the context only while the bridge is on, so only then may it turn the context on.
  const context = saved["bridge-context"] ?? (bridge === "on" ? "on" : undefined);
  if (bridge !== saved.bridge || context !== saved["bridge-context"]) {
    await updateSettings(repository, (settings) => {
      const core = { ...settings.owners?.core, bridge, "bridge-context": context };
      return { ...settings, owners: { ...settings.owners, core } };
    });
  }
  return { bridge: bridge === "on", bridgeContext: bridge === "on" && context === "on" };
}
