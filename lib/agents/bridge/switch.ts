// The hooks are committed, but only a person who runs `setup` in a clone turns its bridge on.
import type { CloneSettings } from "../../service/clone_settings.ts";
import type { Repository } from "../../storage/git/repository.ts";
import { readSettings, updateSettings } from "../../storage/settings.ts";
import { HOOK_CLIENTS } from "../hooks.ts";
import { isAnyConnected } from "../install/checks.ts";

/** Gives whether it is on; undefined where no agent could use it. Once turned off, it stays off. */
export async function switchBridge(
  repository: Repository,
  cwd: string,
  off: boolean,
): Promise<boolean | undefined> {
  if (!off && !await isAnyConnected(cwd, HOOK_CLIENTS)) return undefined;
  const { bridge: before }: CloneSettings = readSettings(repository).owners?.core ?? {};
  const bridge = off ? "off" : before ?? "on";
  if (bridge !== before) {
    await updateSettings(
      repository,
      (all) => ({ ...all, owners: { ...all.owners, core: { ...all.owners?.core, bridge } } }),
    );
  }
  return bridge === "on";
}
