// Reads a team server's Slack settings from the environment, and describes the Slack app that they belong to.
import { Refusal } from "../../../errors.ts";
import { mayAdopt, publicAddress } from "../../../project/addresses.ts";

export const BOT_TOKEN_VARIABLE = "IDD_SLACK_BOT_TOKEN";
export const APP_TOKEN_VARIABLE = "IDD_SLACK_APP_TOKEN";
const API_URL_VARIABLE = "IDD_SLACK_API_URL";
const DEFAULT_API_URL = "https://slack.com/api/";

export const SLASH_COMMAND = "/idd";

/** The app can write messages and take its one command. It can read no message, channel or profile. */
export const MANIFEST = {
  display_information: { name: "idd", description: "Answer your coding agents' questions" },
  features: {
    bot_user: { display_name: "idd" },
    // Slack takes a command in the app's own conversation only if people may write there.
    app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    slash_commands: [{
      command: SLASH_COMMAND,
      description: "Link your Slack account to the idd team server",
      usage_hint: "link <code> | unlink",
    }],
  },
  oauth_config: { scopes: { bot: ["chat:write", "commands"] } },
  settings: { interactivity: { is_enabled: true }, socket_mode_enabled: true, token_rotation_enabled: false },
};

export interface SlackSettings {
  /** Writes messages and opens dialogs. */
  botToken: string;
  /** Opens the socket on which clicks arrive. */
  appToken: string;
  apiUrl: string;
}

type ReadVariable = (name: string) => string | undefined;

/** The error leaves the value out, because it may be another secret. */
function tokenIn(env: ReadVariable, variable: string, prefix: string): string {
  const token = env(variable)?.trim() ?? "";
  if (token.startsWith(prefix) && /^[!-~]+$/.test(token)) return token;
  const problem = token === "" ? "is not set" : `is not a token that starts with ${prefix}`;
  throw new Refusal(`Slack needs two tokens, and ${variable} ${problem}`, {
    code: "invalid-input",
    hint: "`idd team slack` says where to get them.",
  });
}

/** Returns undefined if neither token is set. */
export function slackSettingsOf(env: ReadVariable): SlackSettings | undefined {
  if (!env(BOT_TOKEN_VARIABLE)?.trim() && !env(APP_TOKEN_VARIABLE)?.trim()) return undefined;
  const apiUrl = publicAddress(API_URL_VARIABLE, env(API_URL_VARIABLE)?.trim() || DEFAULT_API_URL).href;
  if (!mayAdopt(apiUrl)) {
    throw new Refusal(`${API_URL_VARIABLE} must start with https://, because the tokens are sent there`, {
      code: "invalid-input",
    });
  }
  return {
    botToken: tokenIn(env, BOT_TOKEN_VARIABLE, "xoxb-"),
    appToken: tokenIn(env, APP_TOKEN_VARIABLE, "xapp-"),
    apiUrl,
  };
}
