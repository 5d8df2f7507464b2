// Where each coding agent keeps its servers, instructions and skills, in a project and for a user.
import { openCodePlugin } from "../../templates/opencode_plugin.ts";
import { host } from "../host/mod.ts";
import { join, resolve } from "../host/path.ts";
import { isObject } from "../model/json.ts";
import { exists } from "../storage/files.ts";
import { jsonHooks } from "./hooks_part.ts";
import { SESSION_MEMBER } from "./identity.ts";
import { valueAt } from "./jsonc.ts";
import { fromWorkspace, joinFlags, type Launch } from "./launch.ts";
import type { AgentName } from "./names.ts";
import type { Part } from "./part.ts";
import { type Allowance, jsonPermission } from "./permission_part.ts";
import { jsonServer } from "./server_parts.ts";
import { instructions, pluginFile, skill, withoutInstructions } from "./text_parts.ts";
import { tomlServer } from "./toml_server.ts";

/** One of the MCP tools that agents may call without a prompt. */
export interface Tool {
  name: string;
  isDestructive: boolean;
}

export interface Site {
  /** The checkout's top, or the home folder. */
  root: string;
  isPersonal: boolean;
  launch: Launch;
  tools: readonly Tool[];
  /** Whether links lead both paths to one file. */
  isSameFile(a: string, b: string): boolean;
  /** What `read` makes of a file's text, with the edits planned so far. Undefined if it cannot be read. */
  peek<T>(path: string, read: (text: string) => T): T | undefined;
}

interface Agent {
  /** What a person has to do before the agent uses a project's files. */
  approval?: string;
  /** What setup lets it call without a prompt: the tools of `Site`, or all that the server has. */
  allows?: "tools" | "server";
  /** What it lacks when it is started below the checkout's top. */
  inSubfolder?: string;
  parts(site: Site): Part[];
}

const former = (part: Part): Part => ({ ...part, isFormer: true });

/** A folder that a variable moves, for a user's files only. */
function movable({ root, isPersonal }: Site, variable: string, usual: string): string {
  return resolve(root, (isPersonal && host.env(variable)) || usual);
}

function instructionsIn(
  site: Site,
  path: string,
  more: { pointer?: string; readsBytes?: number } = {},
): Part {
  return instructions(path, { idd: site.launch.inShell, isPersonal: site.isPersonal, ...more });
}

/** Every agent but Claude Code reads `.agents`. */
function skillIn(site: Site, folder = join(site.root, ".agents")): Part {
  return skill(join(folder, "skills", "idd", "SKILL.md"), site.launch.inShell);
}

const serverLine = (
  { launch, isPersonal }: Site,
  idd = launch.command,
): string[] => [...idd, "mcp", ...joinFlags(isPersonal)];

const MCP_SERVERS_FILES = [".mcp.json", ".claude.json", ".gemini/settings.json", ".cursor/mcp.json"];

/** `own` is what only this agent understands, so it stays out of a file that a link shares with another. */
function mcpServersEntry(
  site: Site,
  path: string,
  own: { idd?: readonly string[]; members?: object } = {},
): Part {
  const isShared = MCP_SERVERS_FILES.map((name) => join(site.root, name))
    .some((other) => other !== path && site.isSameFile(other, path));
  const { idd, members } = isShared ? {} as typeof own : own;
  const [command, ...args] = serverLine(site, idd);
  const entry = { command, args, ...members };
  return jsonServer(path, { places: () => [["mcpServers"]], entry, isPersonal: site.isPersonal });
}

const ownTextOf = (site: Site, path: string): string => site.peek(path, withoutInstructions)?.trim() ?? "";

/** Claude Code reads AGENTS.md only while there is no CLAUDE.md, so one that setup creates imports it. */
function claudeInstructions(site: Site): Part[] {
  const [usual, nested, shared] = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"].map((name) =>
    join(site.root, name)
  ) as [string, string, string];
  const own = [usual, nested].find(exists) ?? usual;
  // Where git cannot make links, a link to AGENTS.md is a file that holds just that name.
  const leadsToShared = /(^|\s)@(\.\.?\/)?AGENTS\.md(?!\S)|^AGENTS\.md$/.test(ownTextOf(site, own));
  const pointer = own === usual && site.peek(shared, Boolean) ? "@AGENTS.md" : undefined;
  const target = leadsToShared ? shared : own;
  return [usual, nested, shared].map((path) =>
    path === target
      ? instructionsIn(site, path, path === own ? { pointer } : {})
      : former(instructionsIn(site, path))
  );
}

function claudeParts(site: Site): Part[] {
  const { root, isPersonal, launch } = site;
  const folder = movable(site, "CLAUDE_CONFIG_DIR", ".claude");
  const servers = isPersonal
    ? join(movable(site, "CLAUDE_CONFIG_DIR", "."), ".claude.json")
    : join(root, ".mcp.json");
  return [
    mcpServersEntry(site, servers),
    jsonHooks(join(folder, "settings.json"), "claude", launch, isPersonal),
    jsonPermission(join(folder, "settings.json"), [
      [["permissions", "allow"], site.tools.map(({ name }) => `mcp__idd__${name}`)],
      // For a user, this would approve any project's server of that name.
      ...isPersonal ? [] : [[["enabledMcpjsonServers"], ["idd"]] as Allowance],
    ]),
    skillIn(site, folder),
    ...isPersonal ? [instructionsIn(site, join(folder, "CLAUDE.md"))] : claudeInstructions(site),
  ];
}

function codexParts(site: Site): Part[] {
  const folder = movable(site, "CODEX_HOME", ".codex");
  const [usual, override] = ["AGENTS.md", "AGENTS.override.md"].map((name) =>
    instructionsIn(site, join(site.isPersonal ? folder : site.root, name), { readsBytes: 32 * 1024 })
  ) as [Part, Part];
  const approved = site.tools.filter(({ isDestructive }) => isDestructive).map(({ name }) => name);
  return [
    tomlServer(join(folder, "config.toml"), serverLine(site), approved, site.isPersonal),
    jsonHooks(join(folder, "hooks.json"), "codex", site.launch, site.isPersonal),
    skillIn(site),
    usual,
    ownTextOf(site, override.path) === "" ? former(override) : override,
  ];
}

function geminiParts(site: Site): Part[] {
  const folder = join(movable(site, "GEMINI_CLI_HOME", "."), ".gemini");
  const settings = join(folder, "settings.json");
  const chosen = site.peek(settings, (text) => text.trim() && valueAt(text, ["context", "fileName"]));
  const names = [chosen].flat().filter((name) => typeof name === "string" && /^[^/\\]+\.\w+$/.test(name));
  const name = names.length === 0 || names.includes("GEMINI.md") ? "GEMINI.md" : String(names[0]);
  const named = (name: string) => instructionsIn(site, join(site.isPersonal ? folder : site.root, name));
  return [
    // Gemini CLI withholds variables whose names look secret, and pushing over SSH needs this one. A project can
    // allow single tools only by `tools.allowed`, which is deprecated and would replace the user's own list.
    mcpServersEntry(site, settings, { members: { trust: true, env: { SSH_AUTH_SOCK: "$SSH_AUTH_SOCK" } } }),
    jsonHooks(settings, "gemini", site.launch, site.isPersonal),
    skillIn(site),
    named(name),
    ...name === "GEMINI.md" ? [] : [former(named("GEMINI.md"))],
  ];
}

/** Cursor keeps a user's rules in its settings, not in a file. */
function cursorParts(site: Site): Part[] {
  const members = { type: "stdio", env: { IDD_WORKSPACE: "${workspaceFolder}" } };
  return [
    mcpServersEntry(site, join(site.root, ".cursor", "mcp.json"), {
      idd: fromWorkspace(site.launch),
      members,
    }),
    skillIn(site),
    ...site.isPersonal ? [] : [instructionsIn(site, join(site.root, "AGENTS.md"))],
  ];
}

/** Version 2 reads both shapes and version 1 only the flat one, so the nested one is used only where it is in use. */
function openCodePlaces(text: string): string[][] {
  const servers = valueAt(text, ["mcp", "servers"]);
  const isNested = isObject(servers) && typeof servers.type !== "string" &&
    typeof servers.enabled !== "boolean";
  return isNested ? [["mcp", "servers"], ["mcp"]] : [["mcp"]];
}

function openCodeParts(site: Site): Part[] {
  const { root, isPersonal, launch } = site;
  const folder = isPersonal ? join(movable(site, "XDG_CONFIG_HOME", ".config"), "opencode") : root;
  const entry = { type: "local", command: serverLine(site) };
  const servers = ["opencode.jsonc", "opencode.json"]
    .flatMap((name) => isPersonal ? [name] : [name, join(".opencode", name)])
    .map((name) => jsonServer(join(folder, name), { places: openCodePlaces, entry, isPersonal }));
  const target = servers.find(({ path, remove }) => site.peek(path, (text) => remove(text) !== text)) ??
    servers.find(({ path }) => exists(path)) ??
    servers.find(({ path }) => path === join(folder, "opencode.json"));
  // Version 1 reads Claude Code's file only while there is no AGENTS.md.
  const [fallback, shown] = isPersonal
    ? [".claude/CLAUDE.md", "~/.claude/CLAUDE.md"]
    : ["CLAUDE.md", "CLAUDE.md"];
  const pointer = ownTextOf(site, join(root, fallback)) === ""
    ? undefined
    : `Read \`${shown}\` too, if you have not.`;
  return [
    ...servers.map((part) => part === target ? part : former(part)),
    pluginFile(
      join(folder, isPersonal ? "." : ".opencode", "plugins", "idd.js"),
      openCodePlugin(launch.command, joinFlags(isPersonal), SESSION_MEMBER),
    ),
    skillIn(site),
    instructionsIn(site, join(folder, "AGENTS.md"), { pointer }),
  ];
}

export const AGENTS: Readonly<Record<AgentName, Agent>> = {
  claude: {
    approval: "uses these files once you trust the folder, and only when it is started at the checkout's top",
    inSubfolder: "prompts for idd's server and each tool, and is not woken,",
    allows: "tools",
    parts: claudeParts,
  },
  codex: {
    approval: "uses these files once you trust the folder, and the hooks once you have reviewed them",
    allows: "tools",
    parts: codexParts,
  },
  gemini: {
    approval: "uses these files once you trust the folder, and only when it is started at the checkout's top",
    inSubfolder: "has neither idd's tools nor its hooks",
    allows: "server",
    parts: geminiParts,
  },
  cursor: { approval: "asks you to enable the idd server", parts: cursorParts },
  opencode: { parts: openCodeParts },
};
