// Gets and renews a person's tokens by OAuth 2.0 with PKCE. GitHub, Gitea and Forgejo use the same paths for this.
import * as oauth from "oauth4webapi";
import { CommandError } from "../../../errors.ts";
import { httpFetch } from "../../../host/http.ts";
import type { OAuthTokens } from "../person.ts";
import { FORGE_TIMEOUT_MS, ForgeUnavailable, GrantEnded, isRateLimit, RateLimited } from "./forge_errors.ts";
import { FORGE_LABELS, type ForgeSettings } from "./forge_settings.ts";

/** Without a scope, Gitea's token could write. A GitHub App has permissions instead of scopes. */
const GITEA_SCOPE = "read:user read:repository";
/** These errors mean that the server's own credentials are wrong, and say nothing about the person. */
const CLIENT_ERRORS = ["invalid_client", "incorrect_client_credentials"];

/** The two secrets that tie the forge's callback to the browser that started the sign-in. */
export interface SignInSecrets {
  state: string;
  verifier: string;
}

/** Returns the OAuth error code of a failed token request, or "". */
function oauthErrorOf(thrown: unknown): string {
  // GitHub sends its errors with status 200. The library takes that for a malformed reply, and keeps it in `cause`.
  const { error, cause } = thrown as { error?: unknown; cause?: { body?: { error?: unknown } } };
  return String(error ?? cause?.body?.error ?? "").replace(/[^\w-]/g, "").slice(0, 60);
}

export class ForgeOAuth {
  readonly #settings: ForgeSettings;
  readonly #label: string;
  readonly #server: oauth.AuthorizationServer;
  readonly #client: oauth.Client;
  readonly #clientAuth: oauth.ClientAuth;

  constructor(settings: ForgeSettings) {
    const { href } = settings.url;
    this.#settings = settings;
    this.#label = FORGE_LABELS[settings.kind];
    this.#server = { issuer: href, token_endpoint: `${href}login/oauth/access_token` };
    this.#client = { client_id: settings.clientId };
    this.#clientAuth = oauth.ClientSecretPost(settings.clientSecret);
  }

  /** Returns the forge's page to send the browser to, and the secrets that it must bring back. */
  async start(redirectUri: string): Promise<SignInSecrets & { url: string }> {
    const state = oauth.generateRandomState();
    const verifier = oauth.generateRandomCodeVerifier();
    const query = new URLSearchParams({
      client_id: this.#client.client_id,
      redirect_uri: redirectUri,
      response_type: "code",
      state,
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    if (this.#settings.kind !== "github") query.set("scope", GITEA_SCOPE);
    return { url: `${this.#settings.url.href}login/oauth/authorize?${query}`, state, verifier };
  }

  /** Exchanges the code in the callback's query for tokens. */
  finish(query: URLSearchParams, redirectUri: string, secrets: SignInSecrets): Promise<OAuthTokens> {
    // A server has one forge, so there is no other issuer to mix it up with.
    const parameters = new URLSearchParams([...query].filter(([name]) => name !== "iss"));
    return this.#requestTokens(
      oauth.processAuthorizationCodeResponse,
      (options) =>
        oauth.authorizationCodeGrantRequest(
          this.#server,
          this.#client,
          this.#clientAuth,
          oauth.validateAuthResponse(this.#server, this.#client, parameters, secrets.state),
          redirectUri,
          secrets.verifier,
          options,
        ),
    );
  }

  async refresh({ refresh }: OAuthTokens): Promise<OAuthTokens> {
    if (refresh === undefined) throw new GrantEnded(this.#label, 401);
    const tokens = await this.#requestTokens(
      oauth.processRefreshTokenResponse,
      (options) =>
        oauth.refreshTokenGrantRequest(this.#server, this.#client, this.#clientAuth, refresh, options),
    );
    return { access: tokens.access, refresh: tokens.refresh ?? refresh };
  }

  async #requestTokens(
    parse: typeof oauth.processRefreshTokenResponse,
    send: (options: oauth.TokenEndpointRequestOptions) => Promise<Response>,
  ): Promise<OAuthTokens> {
    try {
      const response = await send({
        signal: AbortSignal.timeout(FORGE_TIMEOUT_MS),
        [oauth.customFetch]: httpFetch,
        [oauth.allowInsecureRequests]: this.#settings.url.protocol === "http:",
      });
      await this.#throwIfUnavailable(response);
      const tokens = await parse(this.#server, this.#client, response);
      return { access: tokens.access_token, refresh: tokens.refresh_token };
    } catch (thrown) {
      if (thrown instanceof CommandError) throw thrown;
      const reason = oauthErrorOf(thrown);
      if (reason !== "" && !CLIENT_ERRORS.includes(reason)) throw new GrantEnded(this.#label, reason);
      throw new ForgeUnavailable(this.#label, reason || (thrown as Error).name);
    }
  }

  /** An overloaded forge may send an OAuth error too, which must not be taken for the end of the person's grant. */
  async #throwIfUnavailable(response: Response): Promise<void> {
    const { status, headers } = response;
    if (status !== 403 && status !== 429 && status < 500) return;
    const body = await response.json().catch(() => undefined);
    if (isRateLimit(response, body)) throw new RateLimited(this.#label, headers);
    throw new ForgeUnavailable(this.#label, status, headers);
  }
}
