// How idd's tools differ for an agent that calls a server over HTTP. The server has none of the agent's files, and
// must show it none of its own. It also cannot see the agent's git branch, so the agent says which that is.
import type { Tool } from "@modelcontextprotocol/server";
import { Refusal } from "../errors.ts";
import { quoteKey } from "../model/format/problems.ts";
import type { CatalogEntry } from "../registry/types.ts";
import type { Toolset } from "./server.ts";
import { hintsOf, isFromInstalledPlugin } from "./tools.ts";

/** An agent starts with one of these, and its session then remembers the branch. */
const TOOLS_WITH_BRANCH = ["ask", "inbox"];
const BRANCH_SCHEMA = { type: "string", description: "Your git branch" };
const SESSION_SCHEMA = { type: "string", description: "The one that `ask` gave you" };
/** Matches a path that is absolute, on any system, or that goes up a folder. */
const NOT_FROM_TOP = /^\s*([\\/~]|[a-z]:[\\/])|(^\s*|[\\/])\.\.([\\/]|\s*$)/i;

function checkoutMembersOf(entry: CatalogEntry): readonly string[] {
  const { needsCheckout = [] } = hintsOf(entry);
  return needsCheckout === true ? [] : ["cwd", ...needsCheckout];
}

/** `listsSession` is for a client whose requests do not tell its agents apart, so that they must do that themselves. */
export function remoteToolset(listsSession: boolean): Toolset {
  return {
    // An installed plugin is the operator's own code, which could open any file that its input names.
    includes: (entry) => !isFromInstalledPlugin(entry) && hintsOf(entry).needsCheckout !== true,
    adapt(tool: Tool, entry) {
      const properties = { ...tool.inputSchema.properties };
      for (const member of checkoutMembersOf(entry)) delete properties[member];
      if (TOOLS_WITH_BRANCH.includes(entry.name)) properties.branch = BRANCH_SCHEMA;
      if (listsSession && takesSession(entry)) properties.session = SESSION_SCHEMA;
      return { ...tool, inputSchema: { ...tool.inputSchema, properties } };
    },
  };
}

function takesSession({ parameters }: CatalogEntry): boolean {
  return parameters.some(({ member }) => member === "session");
}

/** Refuses input that only makes sense beside the agent's checkout. */
export function refuseLocalInput(entry: CatalogEntry, input: Record<string, unknown>): void {
  const member = checkoutMembersOf(entry).find((name) => [input[name] ?? []].flat().length > 0);
  if (member !== undefined) {
    throw new Refusal(`${member} needs your checkout, which this server does not have`, {
      code: "invalid-input",
      hint: "Leave it out.",
    });
  }
  const path = [input.paths, input.except].flat().find((each) =>
    typeof each === "string" && NOT_FROM_TOP.test(each)
  );
  if (path !== undefined) {
    throw new Refusal(`the path ${quoteKey(path as string)} does not start from the repository's top`, {
      code: "invalid-input",
      hint: "Give it as git shows it, such as src/cart.ts.",
    });
  }
}
