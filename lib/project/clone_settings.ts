// The settings that `idd config` reads and writes. They belong to one clone, and are never synced.
import { Refusal } from "../errors.ts";
import { readSettings } from "../storage/settings.ts";
import { notificationAddress, publicAddress } from "./addresses.ts";
import type { Project } from "./project.ts";

/** The settings whose value is `on` or `off`. */
const SWITCHES = ["bridge", "bridge-context", "bridge-plans", "away"] as const;
export type SwitchName = typeof SWITCHES[number];

export const SETTING_NAMES = ["notify-url", "notify-format", "public-url", ...SWITCHES] as const;
export type SettingName = typeof SETTING_NAMES[number];
export type CloneSettings = Partial<Record<SettingName, string>>;

/** The values of `notify-format`. */
export const WEBHOOK_FORMATS = ["ntfy", "slack", "discord"] as const;
export type WebhookFormatName = typeof WEBHOOK_FORMATS[number];

/** Reads the settings of the project's clone. A plain folder has none. */
export function settingsOf({ checkout }: Project): CloneSettings {
  return (checkout && readSettings(checkout).owners?.core) ?? {};
}

/** Returns a setting's value as it is stored, or refuses a value that the setting cannot take. */
export function parseSetting(name: SettingName, value: string): string {
  if (name === "public-url") return publicAddress(name, value).href;
  if (name === "notify-url") return notificationAddress(name, value).href;
  const choices = name === "notify-format" ? WEBHOOK_FORMATS : ["on", "off"];
  const chosen = choices.find((choice) => choice === value.trim().toLowerCase());
  if (chosen !== undefined) return chosen;
  throw new Refusal(`${name} must be one of ${choices.join(", ")}`, { code: "invalid-input" });
}
