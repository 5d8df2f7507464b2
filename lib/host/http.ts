// Every HTTP request that idd makes goes through `httpFetch`, so that all of them follow the proxy variables.
import { host, type ProxySettings } from "./mod.ts";

/** A proxy cannot reach this machine's loopback, where idd's own viewer listens. */
const NEVER_PROXIED = ["localhost", "127.0.0.1", "::1", "[::1]"];

/** As in git and curl, the lower-case variable comes first. */
function readVariable(name: string): string | undefined {
  return host.env(name)?.trim() || host.env(name.toUpperCase())?.trim() || undefined;
}

/** As in git and curl, a proxy that is given without a scheme is reached by HTTP. */
function readProxyUrl(name: string): string | undefined {
  const value = readVariable(name);
  return value === undefined || value.includes("://") ? value : `http://${value}`;
}

function readProxySettings(): ProxySettings {
  const exempt = readVariable("no_proxy")?.split(/[,\s]+/) ?? [];
  if (exempt.includes("*")) return { noProxy: "" };
  return {
    httpProxy: readProxyUrl("http_proxy"),
    httpsProxy: readProxyUrl("https_proxy"),
    noProxy: [...exempt, ...NEVER_PROXIED].join(","),
  };
}

/** Like `fetch`, but follows `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` on every runtime. */
export function httpFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  return host.fetch(new URL(url), init, readProxySettings());
}

/** Returns the pause that a `Retry-After` header asks for, or 0. A date is read against the server's own clock. */
export function retryAfterMs(headers: Headers, now: number = Date.now()): number {
  const value = headers.get("retry-after") ?? "";
  const sentAt = Date.parse(headers.get("date") ?? "") || now;
  const pauseMs = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - sentAt;
  return pauseMs > 0 ? pauseMs : 0;
}
