// Signing in to a team server and out of it.
import { type Context, Hono, type Next } from "hono";
import { refuse } from "../http.ts";
import type { Site } from "../site.ts";
import type { Accounts } from "./accounts.ts";
import { forgeRoutes, signInButton } from "./forge_routes.ts";
import type { Entrance, Sessions } from "./gate.ts";
import { showPage } from "./pages.ts";
import { INVITATION_DAYS } from "./people.ts";
import { RateLimit } from "./rate_limit.ts";
import type { Team } from "./team.ts";

export interface EntranceParts {
  team: Team;
  site: Site;
  sessions: Sessions;
  /** Where people can sign in through a forge. */
  accounts?: Accounts;
  log(line: string): void;
}

const ASK_FOR_INVITATION =
  "Ask whoever runs this server for an invitation, and open its link in this browser.";

export function entranceOf({ team, site, sessions, accounts, log }: EntranceParts): Entrance {
  const routes = new Hono();
  const limit = new RateLimit();

  /** A proxy adds the address that it saw after any that the client claims. */
  const addressOf = (c: Context): string => {
    const forwarded = site.publicUrl && c.req.header("x-forwarded-for")?.split(",").at(-1)?.trim();
    return forwarded || (c.env as { peer?: string } | undefined)?.peer || "";
  };

  const limited = async (c: Context, next: Next) => {
    const seconds = limit.secondsFor(addressOf(c));
    if (seconds === 0) return await next();
    c.header("retry-after", String(seconds));
    return refuse(c, 429, "too-many-tries", "Too many tries to sign in", "Wait a minute, then try again.");
  };
  routes.use("/join/*", limited);

  /** Over plain HTTP the page needs the key, and a fragment reaches no server's log. */
  const enter = (c: Context, key: string, query = ""): Response => {
    const request = c.req.raw;
    const fragment = site.isSecure(request) ? "" : `#key=${key}`;
    c.header("set-cookie", sessions.cookie(request, key, "records"), { append: true });
    return c.redirect(site.baseFor(request).pathname + query + fragment, 303);
  };

  if (accounts !== undefined) {
    // Each of these costs the forge a request, so it counts whether or not it succeeds.
    routes.use("/sign-in/callback", limited, (c, next) => (limit.count(addressOf(c)), next()));
    routes.route("/", forgeRoutes({ accounts, site, enter, log }));
  }

  const spentInvitation = (c: Context): Response => {
    // A chat's link is the way back that many people will take.
    if (sessions.of(c.req.raw)) return c.redirect(site.baseFor(c.req.raw).pathname, 303);
    limit.count(addressOf(c));
    return showPage(c, 410, {
      heading: "This invitation no longer works",
      text: `An invitation works once, for ${INVITATION_DAYS} days. Ask whoever sent it for a new one.`,
    });
  };

  // A chat's preview fetches the link, so only the button uses it up.
  routes.get("/join/:code", (c) => {
    const person = team.people.invitedBy(c.req.param("code"));
    if (person === undefined) return spentInvitation(c);
    const mayWrite = Object.values(person.roles).includes("write");
    return showPage(c, 200, {
      heading: "You are invited",
      text: `Coding agents ask their questions here, and you can ${mayWrite ? "answer" : "read"} them. ` +
        "The invitation works once, so accept it in the browser that you will use.",
      button: { label: `Continue as ${person.name}` },
    });
  });

  routes.post("/join/:code", async (c) => {
    const code = c.req.param("code");
    const joined = team.people.invitedBy(code) && await team.people.redeem(code);
    if (joined === undefined) return spentInvitation(c);
    log(`${joined.person.name} accepted an invitation`);
    return enter(c, joined.key);
  });

  routes.post("/api/sign-out", async (c) => {
    const found = sessions.of(c.req.raw);
    if (found?.reach !== "records") return turnAway(c);
    await team.people.change(found.person.id, (person) => ({
      ...person,
      sessions: person.sessions.filter(({ records }) => records !== found.session.records),
    }));
    log(`${found.person.name} signed out`);
    c.header("set-cookie", sessions.endingCookie(c.req.raw));
    return c.json({});
  });

  function turnAway(c: Context): Response {
    const text = accounts === undefined
      ? ASK_FOR_INVITATION
      : `Sign in to see the questions of your repositories. With no account on ${accounts.forge.label}, ask whoever runs this server for an invitation.`;
    if (!c.req.header("accept")?.includes("text/html")) {
      return refuse(c, 401, "signed-out", "Not signed in", text);
    }
    const button = accounts && signInButton({ accounts, site }, c, new URL(c.req.url).search);
    return showPage(c, 401, { heading: "Not signed in", text, button });
  }

  return { routes, turnAway, forge: accounts?.forge.label };
}
