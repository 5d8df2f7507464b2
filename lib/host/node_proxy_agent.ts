// The libraries that speak to proxies on Node. They are loaded only for a request that goes through a proxy.
import type { Agent } from "node:http";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { SocksProxyAgent } from "socks-proxy-agent";

/** Returns an agent for one request to `url`. The signal also closes a connection to a proxy that does not answer. */
export function proxyAgent(url: URL, proxy: URL, signal: AbortSignal | undefined): Agent {
  if (proxy.protocol.startsWith("socks")) return new SocksProxyAgent(proxy);
  // Most proxies allow tunnels only to port 443, so plain HTTP is forwarded instead.
  const ProxyAgent = url.protocol === "https:" ? HttpsProxyAgent : HttpProxyAgent;
  return new ProxyAgent(proxy.href, { signal });
}
