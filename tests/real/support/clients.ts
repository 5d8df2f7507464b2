// How each coding agent's client is pointed at a scripted model, started, and made to call a tool.
import type { Folder } from "../../support/sandbox.ts";
import type { Provider, Reply } from "./model.ts";
import type { ProgramName } from "./programs.ts";
import { anthropic, google, openAi } from "./providers.ts";

export const PLACES = ["top", "subfolder", "worktree"] as const;
export type Place = typeof PLACES[number];

export interface Client {
  name: ProgramName;
  /** What idd calls it. */
  title: string;
  provider: Provider;
  /** Writes what a user who has signed in and trusted `checkouts` would have. Gives the client's variables. */
  prepare(home: Folder, modelUrl: string, checkouts: string[]): Record<string, string>;
  unattended(prompt: string): string[];
  interactive: string[];
  /** On the screen once it takes a prompt. */
  ready: RegExp;
  /** The call that loads idd's tools, where the client defers them. */
  loadTools?: Reply;
  callTool(name: string, input: object): Reply;
  /** What a call gives while the server is starting, where the first turn does not wait for that. */
  toolIsMissing?: RegExp;
  runShell(command: string): Reply;
  /** Started in a subfolder, it does not read the project's settings. */
  needsTop?: boolean;
  /** An answer that comes during a turn reaches it with the next tool's result. */
  hearsDuringTurn?: boolean;
  /** An answer that comes while it is idle reaches it with the next prompt. */
  cannotBeWoken?: boolean;
  /** The places in which the common scenarios run, if not in all. */
  places?: { unattended: Place[]; interactive: Place[] };
  /** Ends what the client leaves running. */
  cleanUp?: string[];
}

const KEY = "made-up-key-for-a-scripted-model";

export const claude: Client = {
  name: "claude",
  title: "Claude Code",
  provider: anthropic,
  prepare(home, modelUrl, checkouts) {
    home.write(".claude.json", {
      ...home.has(".claude.json") && home.readJson(".claude.json"),
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
      projects: Object.fromEntries(checkouts.map((path) => [path, { hasTrustDialogAccepted: true }])),
    });
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: KEY,
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    };
  },
  unattended: (prompt) => ["-p", prompt, "--permission-mode", "default", "--allowedTools", "Bash"],
  interactive: ["--permission-mode", "default", "--allowedTools", "Bash"],
  ready: /for shortcuts/,
  needsTop: true,
  loadTools: {
    tool: "ToolSearch",
    input: {
      query: `select:${
        ["ask", "show", "inbox", "done", "withdraw", "search"].map((name) => `mcp__idd__${name}`)
      }`,
    },
  },
  callTool: (name, input) => ({ tool: `mcp__idd__${name}`, input }),
  runShell: (command) => ({ tool: "Bash", input: { command } }),
};

export const codex: Client = {
  name: "codex",
  title: "Codex",
  provider: openAi,
  prepare(home, modelUrl, checkouts) {
    const lines = [
      'model_provider = "scripted"\ncheck_for_update_on_startup = false\nsandbox_mode = "workspace-write"',
      "[analytics]\nenabled = false",
      `[model_providers.scripted]\nname = "Scripted"\nbase_url = "${modelUrl}/v1"`,
      'env_key = "SCRIPTED_KEY"\nwire_api = "responses"',
      ...checkouts.map((path) => `[projects."${path}"]\ntrust_level = "trusted"`),
    ];
    home.write(".codex/config.toml", `${lines.join("\n")}\n`);
    return { SCRIPTED_KEY: KEY };
  },
  unattended: (prompt) => ["exec", prompt],
  interactive: [],
  ready: /for shortcuts|context left|Ask Codex/,
  // The first line is what the server's instructions ask for.
  callTool: (name, input) => ({
    tool: "exec",
    input: {
      script: `// @exec: {"yield_time_ms": 3600000}\ntext(await tools.mcp__idd__${name}(${
        JSON.stringify(input)
      }))`,
    },
  }),
  runShell: (cmd) => ({
    tool: "exec",
    input: { script: `text((await tools.exec_command(${JSON.stringify({ cmd, login: false })})).output)` },
  }),
  toolIsMissing: /tools\.mcp__idd__\w+ is not a function/,
  cleanUp: ["app-server", "daemon", "stop"],
};

export const gemini: Client = {
  name: "gemini",
  title: "Gemini CLI",
  provider: google,
  prepare(home, modelUrl, checkouts) {
    home.write(".gemini/settings.json", {
      ...home.has(".gemini/settings.json") && home.readJson(".gemini/settings.json"),
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-pro" },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    });
    home.write(
      ".gemini/trustedFolders.json",
      Object.fromEntries(checkouts.map((path) => [path, "TRUST_FOLDER"])),
    );
    home.write(
      ".gemini/policies/shell.toml",
      '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 100\n',
    );
    return { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: KEY };
  },
  unattended: (prompt) => ["-p", prompt],
  interactive: [],
  ready: /Type your message/,
  cannotBeWoken: true,
  hearsDuringTurn: true,
  needsTop: true,
  callTool: (name, input) => ({ tool: `mcp_idd_${name}`, input: { ...input, wait_for_previous: true } }),
  runShell: (command) => ({ tool: "run_shell_command", input: { command } }),
};

export const opencode: Client = {
  name: "opencode",
  title: "OpenCode",
  provider: anthropic,
  prepare(home, modelUrl) {
    home.write(".config/opencode/config.json", {
      model: "anthropic/claude-sonnet-4-5",
      provider: { anthropic: { options: { baseURL: `${modelUrl}/v1`, apiKey: KEY } } },
    });
    const features = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE"];
    return Object.fromEntries(features.map((feature) => [`OPENCODE_DISABLE_${feature}`, "1"]));
  },
  unattended: (prompt) => ["run", prompt],
  interactive: [],
  ready: /Ask anything/,
  hearsDuringTurn: true,
  callTool: (name, input) => ({ tool: `idd_${name}`, input }),
  runShell: (command) => ({ tool: "bash", input: { command, description: "Run idd" } }),
};

export const copilot: Client = {
  name: "copilot",
  title: "Copilot CLI",
  provider: anthropic,
  prepare(home, modelUrl, checkouts) {
    home.write(".copilot/config.json", { trustedFolders: checkouts });
    return {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: modelUrl,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "claude-sonnet-4.5",
    };
  },
  unattended: (prompt) => ["-p", prompt, "--allow-tool", "idd", "--allow-tool", "shell"],
  interactive: ["--allow-tool", "idd", "--allow-tool", "shell", "--allow-tool", "write"],
  ready: /\/ commands/,
  cannotBeWoken: true,
  // It unpacks itself into each new home folder, which is slow. Its other tests run at the top.
  places: { unattended: ["subfolder"], interactive: ["worktree"] },
  callTool: (name, input) => ({ tool: `idd-${name}`, input }),
  runShell: (command) => ({ tool: "bash", input: { command, description: "Run idd" } }),
};
