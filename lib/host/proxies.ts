// Decides which proxy carries a request, from the variables `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`.
import { Failure } from "../errors.ts";
import type { ProxySettings } from "./types.ts";

/** A proxy cannot reach this machine's loopback, where idd's own viewer listens. */
const NEVER_PROXIED = ["localhost", "127.0.0.1", "::1", "[::1]"];
const PROXY_PROTOCOLS = ["http:", "https:", "socks5:", "socks5h:"];

type ReadVariable = (name: string) => string | undefined;

/** Reads the variables as git and curl do: lower case comes first, and a proxy without a scheme is reached by HTTP. */
export function readProxySettings(env: ReadVariable): ProxySettings {
  const read = (name: string) => env(name)?.trim() || env(name.toUpperCase())?.trim() || undefined;
  const withScheme = (proxy?: string) =>
    proxy === undefined || proxy.includes("://") ? proxy : `http://${proxy}`;
  const exemptHosts = read("no_proxy")?.split(/[,\s]+/) ?? [];
  if (exemptHosts.includes("*")) return { exemptHosts: [] };
  return {
    httpProxy: withScheme(read("http_proxy")),
    httpsProxy: withScheme(read("https_proxy")),
    exemptHosts: [...exemptHosts, ...NEVER_PROXIED],
  };
}

/** An entry of `NO_PROXY` covers a host and its subdomains. It may start with `.` or `*.`, and end in a port. */
function isCoveredBy(entry: string, url: URL): boolean {
  const exempt = entry.toLowerCase().replace(/^\*?\./, "");
  const defaultPort = url.protocol === "https:" ? "443" : "80";
  const withoutBrackets = url.hostname.replace(/^\[|\]$/g, "");
  const names = [url.hostname, withoutBrackets, `${url.hostname}:${url.port || defaultPort}`];
  return exempt !== "" && names.some((name) => name === exempt || name.endsWith(`.${exempt}`));
}

export function isProxyUrl(text: string): boolean {
  try {
    const { protocol, hostname, username, password } = new URL(text);
    // This throws for a `%` that starts no escape, as it would later when the proxy asks for the password.
    decodeURIComponent(`${username}:${password}`);
    return PROXY_PROTOCOLS.includes(protocol) && hostname !== "";
  } catch {
    return false;
  }
}

/**
 * Returns the proxy for a request, or undefined if the host is reached directly. A malformed proxy fails only the
 * requests that it would carry. The error leaves the value out, because it may hold a password.
 */
export function proxyFor(url: URL, settings: ProxySettings): URL | undefined {
  const isHttps = url.protocol === "https:";
  const proxy = isHttps ? settings.httpsProxy : settings.httpProxy;
  if (proxy === undefined || settings.exemptHosts.some((entry) => isCoveredBy(entry, url))) return undefined;
  if (isProxyUrl(proxy)) return new URL(proxy);
  const variable = isHttps ? "HTTPS_PROXY" : "HTTP_PROXY";
  throw new Failure(
    `${variable} (or ${variable.toLowerCase()}) is not a proxy's URL, such as http://proxy.example.com:3128`,
    { hint: "Correct the variable, or unset it." },
  );
}
