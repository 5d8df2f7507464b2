// An agent that cannot push reaches a team server in place of a git remote. `IDD_URL` names the server, and
// `IDD_TOKEN` holds the agent's token. This is the only file that reads them. No message repeats either value.
import { Refusal } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { isLoopbackName } from "../../host/network.ts";

export interface ServerAccess {
  /** The server's URL, ending in a slash. */
  address: string;
  token: string;
}

const readVariable = (name: string): string => host.env(name)?.trim() ?? "";

/** `IDD_TOKEN` alone does not count, because the configuration of a remote MCP server uses it too. */
export function isServerNamed(): boolean {
  return readVariable("IDD_URL") !== "";
}

/** Returns a name for the folder that holds this server's records. Another token may open another repository. */
export function serverFolderName(): string {
  return host.sha256(JSON.stringify([readVariable("IDD_URL"), readVariable("IDD_TOKEN")])).slice(0, 16);
}

function invalid(message: string, hint: string): Refusal {
  return new Refusal(message, { code: "bad-variable", hint });
}

function parseAddress(text: string): string {
  const hint = "Set it to the address that `idd team token` printed.";
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") {
    throw invalid("IDD_URL must be an address that starts with https://", hint);
  }
  if (url.protocol === "http:" && !isLoopbackName(url.hostname)) {
    throw invalid(
      "IDD_URL starts with http://, so the token would cross the network in the clear",
      "Serve the team server over HTTPS, and set IDD_URL to that address.",
    );
  }
  if (url.search || url.hash || url.username || url.password) {
    throw invalid("IDD_URL must have no query, fragment or password", hint);
  }
  // The address of the server's MCP endpoint is easily pasted in its place.
  return url.origin + url.pathname.replace(/(\/mcp)?\/?$/, "/");
}

/** Returns the server and the token, or refuses if the token could not be sent there safely. */
export function serverAccess(): ServerAccess {
  const address = parseAddress(readVariable("IDD_URL"));
  const token = readVariable("IDD_TOKEN");
  const hint = "Set it to the token that `idd team token` printed, or unset IDD_URL.";
  if (token === "") throw invalid("IDD_URL is set, but IDD_TOKEN is not", hint);
  if (!/^\w+$/.test(token)) throw invalid("IDD_TOKEN does not have the form of a token", hint);
  return { address, token };
}
