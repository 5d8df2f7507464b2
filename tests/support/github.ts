// A stand-in for GitHub Enterprise Server with one GitHub App, built from GitHub's documentation.
import { Hono } from "hono";

export const APP = { id: "Iv1.made-up", secret: "made-up-secret" };

export interface StandInRepository {
  visibility: "public" | "internal" | "private";
  /** By login. */
  collaborators: Record<string, "read" | "write">;
}

async function challengeOf(verifier: string) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  return new Uint8Array(digest).toBase64({ alphabet: "base64url", omitPadding: true });
}

/** Use with `await using`. At its sign-in page, the query's `login` says who is at the browser. */
export function standInGitHub(repositories: Record<string, StandInRepository>) {
  const codes = new Map();
  const access = new Map<string, string>();
  const refresh = new Map<string, string>();
  const state = {
    /** While this is set, every API request hits the secondary rate limit, with these headers. */
    rateLimitHeaders: undefined as Record<string, string> | undefined,
    /** The logins that have no SSO session with the repositories' organization. */
    withoutSso: new Set<string>(),
    scopes: [] as (string | undefined)[],
  };
  const logins: string[] = [];
  const app = new Hono();

  app.get("/login/oauth/authorize", (c) => {
    const query = c.req.query();
    const code = crypto.randomUUID();
    state.scopes.push(query.scope);
    codes.set(code, query);
    const reply = query.login ? { code } : { error: "access_denied" };
    return c.redirect(`${query.redirect_uri}?${new URLSearchParams({ ...reply, state: query.state })}`);
  });

  // Errors have status 200 here, and a code or a refresh token works once.
  app.post("/login/oauth/access_token", async (c) => {
    const form = await c.req.parseBody();
    const asked = codes.get(form.code);
    if (form.client_id !== APP.id || form.client_secret !== APP.secret) {
      return c.json({ error: "incorrect_client_credentials" });
    }
    const isRefresh = form.grant_type === "refresh_token";
    const isProven = asked && asked.redirect_uri === form.redirect_uri &&
      asked.code_challenge === await challengeOf(form.code_verifier);
    const login = isRefresh ? refresh.get(form.refresh_token) : isProven && asked.login;
    codes.delete(form.code);
    refresh.delete(form.refresh_token);
    if (!login) return c.json({ error: isRefresh ? "bad_refresh_token" : "bad_verification_code" });
    const tokens = {
      access_token: `ghu_${crypto.randomUUID()}`,
      refresh_token: `ghr_${crypto.randomUUID()}`,
    };
    access.set(tokens.access_token, login);
    refresh.set(tokens.refresh_token, login);
    return c.json({
      ...tokens,
      expires_in: 28800,
      refresh_token_expires_in: 15897600,
      scope: "",
      token_type: "bearer",
    });
  });

  app.use("/api/v3/*", async (c, next) => {
    const login = access.get(c.req.header("authorization")?.replace("Bearer ", ""));
    if (login === undefined) return c.json({ message: "Bad credentials" }, 401);
    if (state.rateLimitHeaders) {
      return c.json({ message: "You have exceeded a secondary rate limit." }, 403, state.rateLimitHeaders);
    }
    if (state.withoutSso.has(login) && c.req.path.startsWith("/api/v3/repos/")) {
      const message = "Resource protected by organization SAML enforcement.";
      return c.json({ message }, 403, { "x-github-sso": "required; url=https://github.test/orgs/acme/sso" });
    }
    if (!logins.includes(login)) logins.push(login);
    c.set("login", login);
    await next();
  });
  const report = (name: string, login: string) => {
    const { visibility, collaborators } = repositories[name];
    const role = collaborators[login];
    const permissions = {
      admin: false,
      push: role === "write",
      pull: Boolean(role) || visibility !== "private",
    };
    const id = Object.keys(repositories).indexOf(name) + 1;
    return { id, full_name: name, private: visibility !== "public", visibility, permissions };
  };
  app.get("/api/v3/user", (c) => c.json({ id: logins.indexOf(c.var.login) + 1, login: c.var.login }));
  app.get("/api/v3/repos/:owner/:name", (c) => {
    const name = `${c.req.param("owner")}/${c.req.param("name")}`;
    const found = repositories[name] && report(name, c.var.login);
    return found?.permissions.pull ? c.json(found) : c.json({ message: "Not Found" }, 404);
  });
  // One to a page, so that a client must turn them.
  app.get("/api/v3/user/repos", (c) => {
    const own = Object.keys(repositories).filter((name) => repositories[name].collaborators[c.var.login]);
    const page = Number(c.req.query("page"));
    return c.json(own.slice(page - 1, page).map((name) => report(name, c.var.login)));
  });

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, app.fetch);
  return Object.assign(state, {
    url: `http://127.0.0.1:${server.addr.port}`,
    expireTokens: () => access.clear(),
    /** As when a person revokes the app. */
    revoke(login: string) {
      for (const tokens of [access, refresh]) {
        for (const [token, owner] of tokens) if (owner === login) tokens.delete(token);
      }
    },
    [Symbol.asyncDispose]: () => server.shutdown(),
  });
}
