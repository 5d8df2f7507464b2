// Signing in at GitHub, Gitea or Forgejo, and asking it what somebody may do. The three share their OAuth paths, and
// the parts of their API that are used here.
import * as oauth from "oauth4webapi";
import { Failure } from "../../errors.ts";
import { httpFetch } from "../../host/http.ts";
import { parseRemoteUrl } from "../../storage/git/remote_config.ts";
import type { Role } from "../gate.ts";
import type { ForgeSettings } from "./forge_settings.ts";
import type { Tokens } from "./people.ts";
import type { Hosted } from "./repositories.ts";

const TIME_LIMIT_MS = 15_000;
const AT_ONCE = 5;
const MOST_PAGES = 100;
/** With no scope, Gitea's token could write. A GitHub App has permissions instead of scopes. */
const GITEA_SCOPE = "read:user read:repository";
const LABELS = { github: "GitHub", gitea: "Gitea", forgejo: "Forgejo" };
/** The errors that mean the server's own credentials are wrong, and say nothing of a person's grant. */
const CLIENT_ERRORS = ["invalid_client", "incorrect_client_credentials"];

interface RepositoryReport {
  id: number;
  private: boolean;
  /** GitHub's `internal` is private, yet open to a whole enterprise. */
  visibility?: string;
  permissions?: { push?: boolean; pull?: boolean };
}

/** The forge no longer honours what the person granted. Every other failure may pass. */
export const GRANT_ENDED = "grant-ended";

function apiOf({ kind, url }: ForgeSettings): string {
  if (kind !== "github") return `${url.href}api/v1`;
  const isHosted = url.hostname === "github.com" || url.hostname.endsWith(".ghe.com");
  return isHosted ? `https://api.${url.hostname}` : `${url.href}api/v3`;
}

export class Forge {
  readonly label: string;
  readonly url: string;
  readonly #settings: ForgeSettings;
  readonly #server: oauth.AuthorizationServer;
  readonly #client: oauth.Client;

  constructor(settings: ForgeSettings) {
    const { href } = settings.url;
    this.label = LABELS[settings.kind];
    this.url = href;
    this.#settings = settings;
    this.#server = { issuer: href, token_endpoint: `${href}login/oauth/access_token` };
    this.#client = { client_id: settings.clientId };
  }

  /** As owner/name, if a git URL leads to this forge. A repository's name on the server plays no part. */
  nameOf(gitUrl: string): string | undefined {
    const { host, path, name } = parseRemoteUrl(gitUrl);
    const { url } = this.#settings;
    const isHere = /^https?:/i.test(gitUrl)
      ? URL.canParse(gitUrl) && new URL(gitUrl).host === url.host && `/${path}` === url.pathname + name
      : [url.hostname, `ssh.${url.hostname}`].includes(host?.toLowerCase() ?? "") && path === name;
    return isHere && name.includes("/") ? name : undefined;
  }

  /** Where to send the browser, and the two secrets that it must bring back. */
  async start(redirectUri: string): Promise<{ url: string; state: string; verifier: string }> {
    const state = oauth.generateRandomState();
    const verifier = oauth.generateRandomCodeVerifier();
    const query = new URLSearchParams({
      client_id: this.#client.client_id,
      redirect_uri: redirectUri,
      response_type: "code",
      state,
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      ...this.#settings.kind !== "github" && { scope: GITEA_SCOPE },
    });
    return { url: `${this.url}login/oauth/authorize?${query}`, state, verifier };
  }

  /** Trades the callback's code for tokens. */
  finish(
    query: URLSearchParams,
    redirectUri: string,
    { state, verifier }: { state: string; verifier: string },
  ): Promise<Tokens> {
    // A server has one forge, so there is no other issuer to mix it up with.
    const parameters = new URLSearchParams([...query].filter(([name]) => name !== "iss"));
    return this.#tokensFrom(oauth.processAuthorizationCodeResponse, (secret, options) => {
      const checked = oauth.validateAuthResponse(this.#server, this.#client, parameters, state);
      return oauth.authorizationCodeGrantRequest(
        this.#server,
        this.#client,
        secret,
        checked,
        redirectUri,
        verifier,
        options,
      );
    });
  }

  async refresh({ refresh }: Tokens): Promise<Tokens> {
    if (refresh === undefined) throw this.#ended();
    const tokens = await this.#tokensFrom(
      oauth.processRefreshTokenResponse,
      (secret, options) =>
        oauth.refreshTokenGrantRequest(this.#server, this.#client, secret, refresh, options),
    );
    return { ...tokens, refresh: tokens.refresh ?? refresh };
  }

  #ended(reason = "401"): Failure {
    return new Failure(`${this.label} turned the sign-in down (${reason})`, { code: GRANT_ENDED });
  }

  #outage(reason: string | number): Failure {
    return new Failure(`${this.label} did not answer as expected (${reason})`, { code: "forge" });
  }

  async #tokensFrom(
    read: typeof oauth.processRefreshTokenResponse,
    send: (secret: oauth.ClientAuth, options: oauth.TokenEndpointRequestOptions) => Promise<Response>,
  ): Promise<Tokens> {
    const { url, clientSecret } = this.#settings;
    const options = {
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
      [oauth.customFetch]: httpFetch,
      [oauth.allowInsecureRequests]: url.protocol === "http:",
    };
    try {
      const response = await send(oauth.ClientSecretPost(clientSecret), options);
      const { access_token: access, refresh_token: refresh } = await read(
        this.#server,
        this.#client,
        response,
      );
      return { access, refresh };
    } catch (thrown) {
      // GitHub sends its errors with status 200, which the library takes for a malformed reply.
      const { error, cause, name } = thrown as {
        error?: unknown;
        cause?: { body?: { error?: unknown } };
        name: string;
      };
      const reason = String(error ?? cause?.body?.error ?? "").replace(/[^\w-]/g, "").slice(0, 60);
      throw reason === "" || CLIENT_ERRORS.includes(reason)
        ? this.#outage(reason || name)
        : this.#ended(reason);
    }
  }

  /** Undefined for what this person may not see. */
  async #get<T>(path: string, { access }: Tokens): Promise<T | undefined> {
    const headers = { authorization: `Bearer ${access}`, accept: "application/json", "user-agent": "idd" };
    const response = await httpFetch(apiOf(this.#settings) + path, {
      headers,
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    })
      .catch(({ name }) => Promise.reject(this.#outage(name)));
    const { status, ok } = response;
    const content = status === 204 ? {} : await response.json().catch(() => undefined);
    if (ok && content) return content;
    if (status === 401) throw this.#ended();
    const isLimited = response.headers.has("retry-after") ||
      response.headers.get("x-ratelimit-remaining") === "0";
    // A proxy's error page is no word of the forge's.
    if (content && (status === 404 || (status === 403 && !isLimited))) return undefined;
    throw this.#outage(status);
  }

  /** The login is unique, and unlike a full name cannot be made to look like somebody else's. */
  async whoIs(tokens: Tokens): Promise<{ id: string; name: string }> {
    const user = await this.#get<{ id: number; login: string }>("/user", tokens);
    if (user === undefined) throw this.#ended("403");
    return { id: String(user.id), name: user.login };
  }

  /** The ids of the repositories that somebody owns or has been given access to. */
  async #memberships(tokens: Tokens): Promise<Set<number>> {
    const ids = new Set<number>();
    const size = this.#settings.kind === "github" ? "per_page=100" : "limit=50";
    for (let page = 1; page <= MOST_PAGES; page++) {
      const listed = await this.#get<RepositoryReport[]>(`/user/repos?${size}&page=${page}`, tokens) ?? [];
      if (listed.length === 0) break;
      for (const { id } of listed) ids.add(id);
    }
    return ids;
  }

  /** By a hosted repository's id. That anybody can read a repository gives no role in it. */
  async rolesOf(
    login: string,
    tokens: Tokens,
    repositories: readonly Hosted[],
  ): Promise<Record<string, Role>> {
    const roles: Record<string, Role> = {};
    let memberships: Promise<Set<number>> | undefined;
    const isMember = async (name: string, { id }: RepositoryReport) => {
      // Gitea's list leaves out a public repository on which somebody collaborates only to read.
      const path = `/repos/${name}/collaborators/${encodeURIComponent(login)}`;
      if (this.#settings.kind !== "github" && await this.#get(path, tokens)) return true;
      return (await (memberships ??= this.#memberships(tokens))).has(id);
    };
    const check = async ({ id, url }: Hosted) => {
      const name = this.nameOf(url);
      const report = name && await this.#get<RepositoryReport>(`/repos/${name}`, tokens);
      if (!report || !report.permissions?.pull) return;
      const isClosed = report.private && (report.visibility ?? "private") === "private";
      if (report.permissions.push) roles[id] = "write";
      else if (isClosed || await isMember(name, report)) {
        roles[id] = "read";
      }
    };
    for (let at = 0; at < repositories.length; at += AT_ONCE) {
      await Promise.all(repositories.slice(at, at + AT_ONCE).map(check));
    }
    return roles;
  }
}
