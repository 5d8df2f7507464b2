// A site is the set of addresses at which a server is reached: directly, or through a reverse proxy at a public URL. It
// tells which of them a request used, sets cookies to match, and recognises requests that belong to another site.
import { serialize } from "hono/utils/cookie";
import { isLoopbackName } from "../../project/addresses.ts";

/** This is the longest that browsers keep a cookie. Each visit renews it. */
const COOKIE_MAX_AGE_SECONDS = 400 * 86400;
const PROXY_HEADERS = ["x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "forwarded"];

/** Returns a request's path exactly as it was sent, without the query. */
function rawPathOf({ url }: Request): string {
  return url.replace(/^\w+:\/\/[^/]*|\?.*$/g, "");
}

/** Returns the host that a request was sent to, as an HTTP URL, or undefined if its `Host` header is malformed. */
function requestedHost(request: Request): URL | undefined {
  const name = request.headers.get("host") ?? new URL(request.url).host;
  const url = `http://${name}`;
  return /^[\w.:[\]-]+$/.test(name) && URL.canParse(url) ? new URL(url) : undefined;
}

export class Site {
  /** Where a reverse proxy serves the site, if one does. */
  readonly publicUrl: URL | undefined;
  readonly #hostnames: () => readonly string[];
  /** The public URL's path, without its last slash. */
  readonly #pathPrefix: string;

  /** `hostnames` returns the names that the server listens on, other than those of loopback. */
  constructor(hostnames: () => readonly string[], publicUrl?: URL) {
    this.#hostnames = hostnames;
    this.publicUrl = publicUrl;
    this.#pathPrefix = publicUrl?.pathname.replace(/\/$/, "") ?? "";
  }

  /** Returns the path to route on. A proxy may or may not have stripped the path that it serves the site under. */
  pathOf(request: Request): string {
    const path = rawPathOf(request);
    const hasPrefix = `${path}/`.startsWith(`${this.#pathPrefix}/`);
    if (!hasPrefix) return path;
    return path.slice(this.#pathPrefix.length) || "/";
  }

  /** Returns the site's address as the request's browser knows it. It ends in a slash. */
  baseFor(request: Request): URL {
    return this.#isProxied(request) ? this.publicUrl! : new URL("/", requestedHost(request));
  }

  /** Whether the browser reaches the site over HTTPS, which only a proxy can provide. */
  isSecure(request: Request): boolean {
    return this.baseFor(request).protocol === "https:";
  }

  /** Returns a `Set-Cookie` header. Its path keeps the cookie from whatever else the proxy's host serves. */
  cookie(request: Request, name: string, value: string, maxAge = COOKIE_MAX_AGE_SECONDS): string {
    const prefix = this.#isProxied(request) ? this.#pathPrefix : "";
    return serialize(name, value, {
      path: prefix || "/",
      maxAge,
      httpOnly: true,
      sameSite: "Lax",
      secure: this.isSecure(request),
    });
  }

  /**
   * Names the header that shows a request to belong to another site, if one does. A foreign `Host` is a sign of DNS
   * rebinding, and a foreign `Origin` is another site's page. `Host` may have any port, because SSH forwards ports.
   */
  foreignHeader(request: Request): "Host" | "Origin" | undefined {
    const requested = requestedHost(request);
    if (requested === undefined || !this.#isOwnHostname(requested.hostname)) return "Host";
    const origin = request.headers.get("origin");
    if (origin === null) return undefined;
    const ownOrigins = [this.baseFor(request).origin, this.publicUrl?.origin];
    if (!this.isSecure(request)) ownOrigins.push(requested.origin);
    return ownOrigins.includes(origin) ? undefined : "Origin";
  }

  #isOwnHostname(name: string): boolean {
    return isLoopbackName(name) || name === this.publicUrl?.hostname || this.#hostnames().includes(name);
  }

  #isProxied(request: Request): boolean {
    const { publicUrl } = this;
    if (publicUrl === undefined) return false;
    const requested = requestedHost(request);
    // A proxy on loopback has the same host name as the server, so only its port tells them apart.
    const namesProxy = isLoopbackName(publicUrl.hostname)
      ? requested?.host === publicUrl.host
      : requested?.hostname === publicUrl.hostname;
    const hasPrefix = this.pathOf(request) !== rawPathOf(request);
    return namesProxy || hasPrefix || PROXY_HEADERS.some((name) => request.headers.has(name));
  }
}
