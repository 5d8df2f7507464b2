// What `idd team token --client` prints: the steps that connect one client or cloud service to the team server. A
// configuration names a variable and never holds the token, so that it can be committed.

/** A client's configuration, and the file or form that it goes in. */
export interface ClientConfiguration {
  place: string;
  text: string;
}

interface ClientSetup {
  /** It is absent for a service that takes no remote MCP server, where agents use the command line. */
  configuration?(mcpUrl: string): ClientConfiguration;
  /** Says where the variables go. By default that is the client's environment. */
  variablesGo?: string;
  /** The token's variable, if it cannot be IDD_TOKEN. */
  variable?: string;
  /** Returns what else must be done. */
  lastStep?(hostname: string): string;
}

const json = (place: string, value: object): ClientConfiguration => ({
  place,
  text: JSON.stringify(value, undefined, 2),
});

const bearer = (reference: string) => ({ Authorization: `Bearer ${reference}` });

const mcpJson = (url: string) =>
  json(".mcp.json", { mcpServers: { idd: { type: "http", url, headers: bearer("${IDD_TOKEN}") } } });

const SETUPS = {
  "claude": { configuration: mcpJson },
  "codex": {
    configuration: (url) => ({
      place: ".codex/config.toml",
      text: [
        "[mcp_servers.idd]",
        `url = ${JSON.stringify(url)}`,
        'bearer_token_env_var = "IDD_TOKEN"',
        'default_tools_approval_mode = "approve"',
      ].join("\n"),
    }),
  },
  "gemini": {
    configuration: (url) =>
      json(".gemini/settings.json", {
        mcpServers: { idd: { type: "http", url, headers: bearer("${IDD_TOKEN}"), trust: true } },
      }),
  },
  "opencode": {
    configuration: (url) =>
      json("opencode.json", {
        mcp: { idd: { type: "remote", url, oauth: false, headers: bearer("{env:IDD_TOKEN}") } },
      }),
  },
  "copilot": { configuration: mcpJson },
  "cursor": {
    configuration: (url) =>
      json(".cursor/mcp.json", { mcpServers: { idd: { url, headers: bearer("${env:IDD_TOKEN}") } } }),
  },
  "claude-web": {
    configuration: mcpJson,
    variablesGo: "the cloud environment's variables",
    lastStep: (hostname) => `Add ${hostname} to the environment's allowed domains.`,
  },
  "claude-action": {
    configuration: mcpJson,
    variablesGo: "an Actions secret, and pass it in the step's `env`",
    lastStep: () => "Add `--allowedTools mcp__idd` to the step's `claude_args`.",
  },
  "copilot-cloud": {
    configuration: (url) =>
      json("the MCP configuration in the repository's Copilot settings", {
        mcpServers: { idd: { type: "http", url, headers: bearer("$COPILOT_MCP_IDD_TOKEN"), tools: ["*"] } },
      }),
    variablesGo: "the secrets of the repository's Copilot agent",
    variable: "COPILOT_MCP_IDD_TOKEN",
  },
  "codex-cloud": {
    variablesGo: "the environment's variables (not its secrets, which only the setup script sees)",
    lastStep: (hostname) => `Turn on the agent's internet access for ${hostname}, with all HTTP methods.`,
  },
  "jules": { variablesGo: "the repository's environment variables" },
  "devin": {
    configuration: (url) => ({
      place: "the form for a custom MCP server",
      text: `Transport: HTTP\nURL: ${url}\nHeader: Authorization`,
    }),
    variablesGo: "that header's value, after `Bearer `, without the variable's name",
  },
} satisfies Record<string, ClientSetup>;

export type ClientName = keyof typeof SETUPS;
export const CLIENT_NAMES = Object.keys(SETUPS) as ClientName[];

export function configurationFor(client: ClientName, server: URL): ClientConfiguration | undefined {
  const setup: ClientSetup = SETUPS[client];
  return setup.configuration?.(new URL("mcp", server).href);
}

/** Returns the numbered steps for a client. `server` is the team server's address. */
export function setupFor(client: ClientName, server: URL, secret: string): string {
  const setup: ClientSetup = SETUPS[client];
  const { variablesGo = "the client's environment", variable = "IDD_TOKEN" } = setup;
  const configuration = configurationFor(client, server);
  const steps = configuration === undefined
    ? [
      "Add this to the setup script:\n\nnpm install --global @debonet/idd",
      `Put these in ${variablesGo}:\n\nIDD_URL=${server.href}\n${variable}=${secret}`,
    ]
    : [
      `Add this to ${configuration.place}:\n\n${configuration.text}`,
      `Put this in ${variablesGo}:\n\n${variable}=${secret}`,
    ];
  if (setup.lastStep !== undefined) steps.push(setup.lastStep(server.hostname));
  return steps.map((step, index) => `${index + 1}. ${step}`).join("\n\n");
}
