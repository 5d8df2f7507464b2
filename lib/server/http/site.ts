// The addresses at which a server is reached, and the cookies that go with them.
import { serialize } from "hono/utils/cookie";
import { isLoopbackName } from "../../project/addresses.ts";

/** The longest that browsers keep a cookie. Each visit renews it. */
const COOKIE_LASTS_SECONDS = 400 * 86400;
const PROXY_HEADERS = ["x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "forwarded"];

const pathIn = ({ url }: Request): string => url.replace(/^\w+:\/\/[^/]*|\?.*$/g, "");

/** The address that the request was sent to. */
function targetOf(request: Request): URL | undefined {
  const name = request.headers.get("host") ?? new URL(request.url).host;
  const url = `http://${name}`;
  return /^[\w.:[\]-]+$/.test(name) && URL.canParse(url) ? new URL(url) : undefined;
}

export class Site {
  /** Where a reverse proxy serves it. */
  readonly publicUrl: URL | undefined;
  readonly #hostnames: () => readonly string[];
  /** The public address's path, without the last slash. */
  readonly #prefix: string;

  /** `hostnames` are the names besides loopback's that it listens on. */
  constructor(hostnames: () => readonly string[], publicUrl?: URL) {
    this.#hostnames = hostnames;
    this.publicUrl = publicUrl;
    this.#prefix = publicUrl?.pathname.replace(/\/$/, "") ?? "";
  }

  /** A proxy may or may not strip the path that it serves the site under. */
  pathOf(request: Request): string {
    const path = pathIn(request);
    return `${path}/`.startsWith(`${this.#prefix}/`) ? path.slice(this.#prefix.length) || "/" : path;
  }

  #isProxied(request: Request): boolean {
    const { publicUrl } = this;
    const target = targetOf(request);
    if (publicUrl === undefined) return false;
    const isNamed = isLoopbackName(publicUrl.hostname)
      ? target?.host === publicUrl.host
      : target?.hostname === publicUrl.hostname;
    return isNamed || this.pathOf(request) !== pathIn(request) ||
      PROXY_HEADERS.some((name) => request.headers.has(name));
  }

  /** The viewer's address as the request's browser knows it. It ends in a slash. */
  baseFor(request: Request): URL {
    return this.#isProxied(request) ? this.publicUrl! : new URL("/", targetOf(request));
  }

  isSecure(request: Request): boolean {
    return this.baseFor(request).protocol === "https:";
  }

  /** A `Set-Cookie` header. Nothing else on the proxy's host gets the cookie. */
  cookie(request: Request, name: string, value: string, maxAge = COOKIE_LASTS_SECONDS): string {
    const path = (this.#isProxied(request) && this.#prefix) || "/";
    return serialize(name, value, {
      path,
      maxAge,
      httpOnly: true,
      sameSite: "Lax",
      secure: this.isSecure(request),
    });
  }

  /** Which header shows that a request comes through, or from, some other site. Any port will do, as SSH forwards them. */
  foreignHeader(request: Request): "Host" | "Origin" | undefined {
    const { publicUrl } = this;
    const target = targetOf(request);
    const origin = request.headers.get("origin");
    const isOurs = (name: string) =>
      isLoopbackName(name) || name === publicUrl?.hostname || this.#hostnames().includes(name);
    if (target === undefined || !isOurs(target.hostname)) return "Host";
    const allowed = [this.baseFor(request).origin, publicUrl?.origin];
    if (!this.isSecure(request)) allowed.push(target.origin);
    return origin === null || allowed.includes(origin) ? undefined : "Origin";
  }
}
