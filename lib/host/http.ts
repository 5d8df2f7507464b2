// Every HTTP request that idd makes goes through `httpFetch`, so that all of them follow the proxy variables.
import { host } from "./mod.ts";
import { proxyFor, readProxySettings } from "./proxies.ts";

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 20;

/** Sends one request, and follows no redirect. */
async function send(url: URL, init: RequestInit): Promise<Response> {
  const settings = readProxySettings(host.env);
  return await host.fetch(url, { ...init, redirect: "manual" }, { proxy: proxyFor(url, settings), settings });
}

/**
 * Works like `fetch`, but follows `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` on every runtime. Only a GET follows
 * redirects, unless `redirect` is "manual". It throws a `Failure` if the proxy that it needs is malformed.
 */
export async function httpFetch(address: string | URL, init: RequestInit = {}): Promise<Response> {
  let url = new URL(address);
  if (init.redirect === "manual" || (init.method ?? "GET") !== "GET") return await send(url, init);

  const headers = new Headers(init.headers);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await send(url, { ...init, headers });
    const location = response.headers.get("location");
    if (!REDIRECT_STATUSES.includes(response.status) || location === null) return response;
    await response.body?.cancel();
    const target = new URL(location, url);
    if (!/^https?:$/.test(target.protocol)) throw new TypeError(`${url.host} redirects away from HTTP`);
    if (target.origin !== url.origin) {
      headers.delete("authorization");
      headers.delete("cookie");
    }
    url = target;
  }
  throw new TypeError(`${url.host} redirects more than ${MAX_REDIRECTS} times`);
}

/** Returns the pause that a `Retry-After` header asks for, or 0. A date is read against the server's own clock. */
export function retryAfterMs(headers: Headers, now: number = Date.now()): number {
  const value = headers.get("retry-after") ?? "";
  const sentAt = Date.parse(headers.get("date") ?? "") || now;
  const pauseMs = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - sentAt;
  return pauseMs > 0 ? pauseMs : 0;
}
