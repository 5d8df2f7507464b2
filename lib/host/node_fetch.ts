// HTTP requests on Node. Node 20's own `fetch` knows no proxies, and never settles if a server closes the connection
// at once, so idd brings a newer release of the library behind it.
import { EnvHttpProxyAgent, fetch } from "undici";
import type { ProxySettings } from "./types.ts";

/** One agent for each protocol, as a shared one would send HTTPS requests to `HTTP_PROXY` too. */
const agents = new Map<string, EnvHttpProxyAgent>();

function agentFor({ protocol }: URL, { httpProxy = "", httpsProxy = "", noProxy }: ProxySettings) {
  if (!agents.has(protocol)) {
    const proxies = protocol === "https:" ? { httpProxy: "", httpsProxy } : { httpProxy, httpsProxy: "" };
    // Most proxies allow tunnels only to port 443, so plain HTTP is forwarded instead.
    agents.set(protocol, new EnvHttpProxyAgent({ ...proxies, noProxy, proxyTunnel: false }));
  }
  return agents.get(protocol);
}

export async function fetchOnNode(url: URL, init: RequestInit, proxies: ProxySettings): Promise<Response> {
  // undici declares its own copies of the standard types.
  const response = await fetch(url, { ...init as object, dispatcher: agentFor(url, proxies) });
  return response as unknown as Response;
}
