import { about, defineCommand, flag, Refusal, v } from "../../lib/api.ts";
import { checkedSetting, type CloneSettings, SETTING_NAMES } from "../../lib/project/clone_settings.ts";

/** Whoever has a webhook's whole address can post to it, so only asking for it by name shows it. */
function inList(name: string, value: string | undefined): string | null {
  return name === "notify-url" && value !== undefined ? `${new URL(value).origin}/…` : value ?? null;
}

export default defineCommand({
  name: "config",
  summary: "Show or change this clone's settings",
  description:
    "Settings are never synced. notify-url is where `ask` posts a notification: an ntfy topic or a chat's webhook; " +
    "IDD_NOTIFY_URL overrides it. notify-format (ntfy, slack or discord) is for an address that does not show " +
    "which it is. public-url is the address of a viewer behind a proxy, for the links in notifications. " +
    "The others are on or off: bridge records what agents ask through their own question tools, " +
    "bridge-context adds what the model wrote just before, bridge-plans " +
    "adds Claude Code's plans, and away sends to the viewer what Gemini CLI would ask in its terminal.",
  section: "setup",
  effect: "admin",
  needs: "repository",
  input: v.strictObject({
    key: about("The setting; without it, all are listed", v.optional(v.picklist(SETTING_NAMES))),
    value: about("Its new value", v.optional(v.string())),
    unset: flag("Remove the setting"),
  }),
  positionals: ["key", "value"],
  examples: [
    {
      about: "Hear of each question on your phone",
      argv: ["notify-url", "https://ntfy.example.com/my-topic"],
    },
    { about: "List the settings", argv: [] },
  ],
  async run({ key, value, unset }, { settings }): Promise<Record<string, string | null>> {
    if (unset && (key === undefined || value !== undefined)) {
      throw new Refusal("--unset takes a key and no value");
    }
    if (key === undefined) {
      const all = settings.read<CloneSettings>();
      return Object.fromEntries(SETTING_NAMES.map((name) => [name, inList(name, all[name])]));
    }
    if (value === undefined && !unset) return { [key]: settings.read<CloneSettings>()[key] ?? null };
    const stored = value === undefined ? undefined : checkedSetting(key, value);
    await settings.update<CloneSettings>((all) => ({ ...all, [key]: stored }));
    return { [key]: inList(key, stored) };
  },
  render(values, { key, value, unset }) {
    if (key !== undefined && value === undefined && !unset) return values[key] ?? "";
    return Object.entries(values).map(([name, value]) => `${name}: ${value ?? "not set"}`).join("\n");
  },
});
