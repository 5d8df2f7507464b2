import { about, defineCommand, flag, Refusal, v } from "../../lib/api.ts";
import { type CloneSettings, parseSetting, SETTING_NAMES } from "../../lib/project/clone_settings.ts";

/** Returns a setting's value for a list. Anyone who has a webhook's full address can post to it, so it is cut short. */
function displayValue(name: string, value: string | undefined): string | null {
  if (value === undefined) return null;
  return name === "notify-url" ? `${new URL(value).origin}/…` : value;
}

export default defineCommand({
  name: "config",
  summary: "Show or change this clone's settings",
  description:
    "Settings are never synced. notify-url is the ntfy topic or chat webhook to which `ask` posts a notification, " +
    "and IDD_NOTIFY_URL overrides it. Set notify-format (ntfy, slack or discord) if the address does not show " +
    "which service it is. public-url is the address of a viewer behind a proxy, and is used in notifications' links. " +
    "The other settings are on or off. bridge records what agents ask through their own question tools. " +
    "bridge-context adds what the model wrote just before, and bridge-plans adds Claude Code's plans. " +
    "away sends Gemini CLI's questions to the viewer instead of its terminal.",
  section: "upkeep",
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
      about: "Get a notification on your phone for each question",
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
      return Object.fromEntries(SETTING_NAMES.map((name) => [name, displayValue(name, all[name])]));
    }
    if (value === undefined && !unset) return { [key]: settings.read<CloneSettings>()[key] ?? null };
    const stored = value === undefined ? undefined : parseSetting(key, value);
    await settings.update<CloneSettings>((all) => ({ ...all, [key]: stored }));
    return { [key]: displayValue(key, stored) };
  },
  render(values, { key, value, unset }) {
    if (key !== undefined && value === undefined && !unset) return values[key] ?? "";
    return Object.entries(values).map(([name, value]) => `${name}: ${value ?? "not set"}`).join("\n");
  },
});
