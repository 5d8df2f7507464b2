// The two steps of signing in through a forge. Between them the browser holds all that must be remembered.
import { type Context, Hono } from "hono";
import { getCookie } from "hono/cookie";
import { CommandError } from "../../errors.ts";
import type { Site } from "../site.ts";
import type { Accounts } from "./accounts.ts";
import { type Page, showPage } from "./pages.ts";

const COOKIE = "idd_sign_in";
const LASTS_SECONDS = 15 * 60;
const LONGEST_QUERY = 1000;

export interface ForgeParts {
  accounts: Accounts;
  site: Site;
  /** Signs the browser in, and sends it to the viewer with this query. */
  enter(c: Context, key: string, query: string): Response;
  log(line: string): void;
}

const baseOf = (site: Site, c: Context): string => (site.publicUrl ?? site.baseFor(c.req.raw)).href;

/** After signing in, the person lands where the viewer's `query` leads. */
export function signInButton(
  { accounts, site }: Pick<ForgeParts, "accounts" | "site">,
  c: Context,
  query = "",
): Page["button"] {
  return { label: `Sign in with ${accounts.forge.label}`, href: `${baseOf(site, c)}sign-in${query}` };
}

export function forgeRoutes(parts: ForgeParts): Hono {
  const { accounts, site, enter, log } = parts;
  const { forge } = accounts;
  const routes = new Hono();
  const callback = (c: Context) => `${baseOf(site, c)}sign-in/callback`;

  routes.get("/sign-in", async (c) => {
    const { url, state, verifier } = await forge.start(callback(c));
    const { search } = new URL(c.req.url);
    const kept = [state, verifier, search.length > LONGEST_QUERY ? "" : search].join(" ");
    c.header("set-cookie", site.cookie(c.req.raw, COOKIE, kept, LASTS_SECONDS));
    return c.redirect(url, 303);
  });

  routes.get("/sign-in/callback", async (c) => {
    const [state, verifier, kept] = getCookie(c, COOKIE)?.split(" ") ?? [];
    const query = kept ? `?${new URLSearchParams(kept)}` : "";
    const button = signInButton(parts, c, query);
    const failed = (status: 400 | 502, text: string) =>
      showPage(c, status, { heading: "You are not signed in", text, button });
    if (!state || !verifier || c.req.query("state") !== state) {
      return failed(400, "That sign-in took too long, or was started in another browser.");
    }
    c.header("set-cookie", site.cookie(c.req.raw, COOKIE, "", 0));
    if (c.req.query("error") === "access_denied") return failed(400, `You declined at ${forge.label}.`);
    try {
      const tokens = await forge.finish(new URL(c.req.url).searchParams, callback(c), { state, verifier });
      const { name, key } = await accounts.signIn(tokens);
      log(key ? `${name} signed in through ${forge.label}` : `${name} has access to no repository here`);
      if (key !== undefined) return enter(c, key, query);
      return showPage(c, 403, {
        heading: `${name} has no repository here`,
        text:
          `Ask to be made a collaborator on ${forge.label}, or ask whoever runs this server for an invitation.`,
        button,
      });
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      log(`a sign-in failed: ${error.message}`);
      return failed(502, `${error.message}. If that lasts, tell whoever runs this server.`);
    }
  });
  return routes;
}
