// The routes that sign people in to a team server, by invitation or through a forge, and out of it again.
import { type Context, Hono, type Next } from "hono";
import { host } from "../../../host/mod.ts";
import type { Gate } from "../../auth/gate.ts";
import { refuse } from "../../http/requests.ts";
import {
  formField,
  limitFormSize,
  pasteLinkForm,
  showSignInPage,
  signedOutPage,
  submitButton,
} from "../../auth/sign_in_page.ts";
import type { Site } from "../../http/site.ts";
import { INVITATION_DAYS, invitedRole } from "../person.ts";
import { networkOf, RateLimit } from "../rate_limit.ts";
import type { Team } from "../team.ts";
import type { ForgeAccounts } from "./forge_accounts.ts";
import { forgeRoutes, forgeSignInButton } from "./forge_routes.ts";
import type { Sessions } from "./sessions.ts";

const ATTEMPTS_PER_MINUTE = 20;
const NONCE = /^[0-9a-f]{64}$/;
/** An invitation's code, alone or in its link. The link may come with the rest of a chat message around it. */
const PASTED_CODE = /(?:^|\/join\/)([0-9a-f]{40})(?![0-9a-f])/i;

/** The parts of a gate that deal with people who are not signed in. */
export type SignIn = Pick<Gate, "turnAway" | "forge"> & { routes: Hono };

export interface SignInOptions {
  team: Team;
  site: Site;
  sessions: Sessions;
  /** Set if people can sign in through a forge. */
  accounts?: ForgeAccounts;
  log(line: string): void;
}

function signedOutAdvice(accounts: ForgeAccounts | undefined): string {
  if (accounts === undefined) return "Ask whoever runs this server for an invitation.";
  return "Sign in to see the questions of your repositories. " +
    `If you have no account on ${accounts.forge.label}, ask whoever runs this server for an invitation.`;
}

export function createSignIn({ team, site, sessions, accounts, log }: SignInOptions): SignIn {
  const attempts = new RateLimit(ATTEMPTS_PER_MINUTE);
  const { routes, turnAway } = signedOutPage({
    site,
    advice: signedOutAdvice(accounts),
    otherControls: (c) =>
      accounts ? [forgeSignInButton({ accounts, site }, c, new URL(c.req.url).search)] : [],
    destinationOf(pasted) {
      const code = PASTED_CODE.exec(pasted)?.[1];
      return code && `join/${code.toLowerCase()}`;
    },
  });

  /** A proxy appends the address that it saw, so only the last one in `X-Forwarded-For` can be trusted. */
  function clientOf(c: Context): string {
    const forwarded = site.publicUrl && c.req.header("x-forwarded-for")?.split(",").at(-1)?.trim();
    return networkOf(forwarded || (c.env as { peer?: string } | undefined)?.peer || "");
  }

  async function limitAttempts(c: Context, next: Next): Promise<Response | void> {
    const seconds = attempts.secondsToWait(clientOf(c));
    if (seconds === 0) return await next();
    c.header("retry-after", String(seconds));
    return refuse(c, 429, "too-many-tries", "Too many tries to sign in", "Wait a minute, then try again.");
  }

  /** Over plain HTTP the page needs the key itself. It goes in the fragment, which reaches no server's log. */
  function completeSignIn(c: Context, key: string, query = ""): Response {
    const request = c.req.raw;
    const fragment = site.isSecure(request) ? "" : `#key=${key}`;
    c.header("set-cookie", sessions.signInCookie(request, key, "records"), { append: true });
    return c.redirect(site.baseFor(request).pathname + query + fragment, 303);
  }

  function showUsedInvitation(c: Context): Response {
    // Many people return to the server by tapping the old link in their chat.
    if (sessions.find(c.req.raw)) return c.redirect(site.baseFor(c.req.raw).pathname, 303);
    attempts.count(clientOf(c));
    return showSignInPage(c, 410, {
      heading: "This invitation no longer works",
      text: `An invitation works once, for ${INVITATION_DAYS} days. Ask whoever sent it for a new one.`,
      controls: [pasteLinkForm(site, c)],
    });
  }

  if (accounts !== undefined) {
    routes.use("/sign-in/callback", limitAttempts, (c, next) => {
      // Every callback causes requests to the forge, so it counts whether or not it succeeds.
      attempts.count(clientOf(c));
      return next();
    });
    routes.route("/", forgeRoutes({ accounts, site, completeSignIn, log }));
  }

  // A chat's preview fetches the link, so only the button uses the invitation up.
  routes.get("/join/:code", limitAttempts, (c) => {
    const person = team.people.invitedBy(c.req.param("code")!);
    if (person === undefined) return showUsedInvitation(c);
    const verb = invitedRole(person.roles) === "write" ? "answer" : "read";
    return showSignInPage(c, 200, {
      heading: "You are invited",
      text: `You can ${verb} the questions that your team's coding agents ask. ` +
        "The invitation works once, so accept it in the browser that you will use.",
      controls: [submitButton(`Continue as ${person.name}`, host.randomHex(32))],
    });
  });

  routes.post("/join/:code", limitAttempts, limitFormSize, async (c) => {
    const nonce = await formField(c, "nonce");
    const joined = await team.people.redeem(c.req.param("code")!, NONCE.test(nonce) ? nonce : undefined);
    if (joined === undefined) return showUsedInvitation(c);
    log(`${joined.person.name} accepted an invitation`);
    return completeSignIn(c, joined.key);
  });

  routes.post("/api/sign-out", async (c) => {
    const found = sessions.find(c.req.raw);
    if (found?.reach !== "records") return turnAway(c);
    await team.people.change(found.person.id, (person) => ({
      ...person,
      sessions: person.sessions.filter(({ records }) => records !== found.session.records),
    }));
    log(`${found.person.name} signed out`);
    c.header("set-cookie", sessions.signOutCookie(c.req.raw));
    return c.json({});
  });

  return { routes, turnAway, forge: accounts?.forge.label };
}
