// The two routes of signing in through a forge: one sends the browser there, and the forge sends it back to the other.
// What must be remembered between them is kept in a cookie, so the server stores nothing for a stranger.
import { type Context, Hono } from "hono";
import { getCookie } from "hono/cookie";
import { CommandError } from "../../../errors.ts";
import { linkButton, pasteLinkForm, showSignInPage } from "../../auth/sign_in_page.ts";
import type { Site } from "../../http/site.ts";
import { DENIAL_TEXTS, type DenialReason } from "../person.ts";
import type { Forge } from "./forge.ts";
import type { ForgeAccounts } from "./forge_accounts.ts";

const COOKIE = "idd_sign_in";
const COOKIE_SECONDS = 15 * 60;
const MAX_QUERY_LENGTH = 1000;

export interface ForgeRouteOptions {
  accounts: ForgeAccounts;
  site: Site;
  /** Gives the browser the session's key, and redirects it to the viewer with this query. */
  completeSignIn(c: Context, key: string, query: string): Response;
  log(line: string): void;
}

/** The forge accepts only the registered callback, so the public address is used whenever there is one. */
const serverUrl = (site: Site, c: Context): string => (site.publicUrl ?? site.baseFor(c.req.raw)).href;

/** Returns the button's HTML. `query` is the viewer's, so that a link to a question still leads there afterwards. */
export function forgeSignInButton(
  { accounts, site }: Pick<ForgeRouteOptions, "accounts" | "site">,
  c: Context,
  query: string,
): string {
  return linkButton(`Sign in with ${accounts.forge.label}`, `${serverUrl(site, c)}sign-in${query}`);
}

/** Tells a person whom the forge gives no role what they can do about it. */
function adviceFor(reason: DenialReason, { kind, label }: Forge): string {
  const startSso = `open your organization on ${label} to start a session, then sign in here again`;
  if (reason === "sso-required") return `Your organization requires single sign-on (SSO). First ${startSso}.`;
  if (reason === "no-repository-on-forge") {
    return `This server does not know any of its repositories to be on ${label}, so it cannot check your access. ` +
      "Whoever runs it can see why with `idd team list`, or send you an invitation.";
  }
  // Without an SSO session, GitHub may simply hide the organization's repositories from an app.
  const ssoAdvice = kind === "github"
    ? `If your organization uses single sign-on (SSO), ${startSso}. Otherwise ask`
    : "Ask";
  return `${ssoAdvice} to be made a collaborator on ${label}, or ask whoever runs this server for an invitation.`;
}

export function forgeRoutes({ accounts, site, completeSignIn, log }: ForgeRouteOptions): Hono {
  const { forge } = accounts;
  const routes = new Hono();
  const callbackUrl = (c: Context) => `${serverUrl(site, c)}sign-in/callback`;

  routes.get("/sign-in", async (c) => {
    const { url, state, verifier } = await forge.oauth.start(callbackUrl(c));
    const { search } = new URL(c.req.url);
    const remembered = [state, verifier, search.length > MAX_QUERY_LENGTH ? "" : search].join(" ");
    c.header("set-cookie", site.cookie(c.req.raw, COOKIE, remembered, COOKIE_SECONDS));
    return c.redirect(url, 303);
  });

  routes.get("/sign-in/callback", async (c) => {
    const [state, verifier, search] = getCookie(c, COOKIE)?.split(" ") ?? [];
    const query = search ? `?${new URLSearchParams(search)}` : "";
    const showFailure = (status: 400 | 403 | 502, text: string, heading = "You are not signed in") => {
      const controls = [forgeSignInButton({ accounts, site }, c, query), pasteLinkForm(site, c)];
      return showSignInPage(c, status, { heading, text, controls });
    };

    if (!state || !verifier || c.req.query("state") !== state) {
      return showFailure(400, "That sign-in took too long, or was started in another browser.");
    }
    c.header("set-cookie", site.cookie(c.req.raw, COOKIE, "", 0));
    if (c.req.query("error") === "access_denied") return showFailure(400, `You declined at ${forge.label}.`);

    try {
      const { searchParams } = new URL(c.req.url);
      const tokens = await forge.oauth.finish(searchParams, callbackUrl(c), { state, verifier });
      const result = await accounts.signIn(tokens);
      const { name } = result;
      if ("key" in result) {
        log(`${name} signed in through ${forge.label}`);
        return completeSignIn(c, result.key, query);
      }
      if (result.refusal === "revoked") {
        log(`${name} was not let in, as they are revoked`);
        return showFailure(
          403,
          "Ask whoever runs this server to let you in again.",
          `${name}'s access was revoked`,
        );
      }
      log(`${name} was not let in, as ${DENIAL_TEXTS[result.refusal]}`);
      return showFailure(403, adviceFor(result.refusal, forge), `${name} has no repository here`);
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      log(`a sign-in failed: ${error.message}`);
      return showFailure(502, `${error.message}. If this keeps happening, tell whoever runs this server.`);
    }
  });
  return routes;
}
