// The pages that somebody sees before they have signed in, on a viewer or a team server. They need no script.
import { escape } from "@std/html/entities";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import assets from "../../../templates/generated/viewer.ts";
import { messageDocument } from "../http/document.ts";
import { refuse } from "../http/requests.ts";
import type { Site } from "../http/site.ts";

const MAX_FORM_BYTES = 8192;

/** Whoever gets a link from a colleague may never have heard of idd. */
const ABOUT_IDD =
  `<p class="about">This is idd. Coding agents ask here when a decision is not theirs to make, ` +
  "people answer, and the decision is kept in git.</p>";

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  `style-src ${assets.styleHash}`,
  "img-src data:",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

export interface SignInPage {
  heading: string;
  /** Plain text, in which backticks mark code. */
  text: string;
  /** HTML from `linkButton`, `submitButton` and `pasteLinkForm`. */
  controls: string[];
}

/** Responds with one of these pages, under a policy that allows its forms and no script. */
export function showSignInPage(c: Context, status: ContentfulStatusCode, page: SignInPage): Response {
  c.header("content-security-policy", CONTENT_SECURITY_POLICY);
  // With no referrer at all, a browser would post the form with the origin `null`.
  c.header("referrer-policy", "same-origin");
  c.header("x-robots-tag", "noindex");
  const controls = page.controls.join("") + ABOUT_IDD;
  return c.html(messageDocument(assets, page.heading, page.text, controls), status);
}

/** Returns the HTML of a link that looks like a button. */
export function linkButton(label: string, href: string): string {
  return `<a class="button primary" href="${escape(href)}">${escape(label)}</a>`;
}

/** A button that posts `nonce` to the page's own address. */
export function submitButton(label: string, nonce: string): string {
  return `<form method="post"><input type="hidden" name="nonce" value="${escape(nonce)}">` +
    `<button class="button primary">${escape(label)}</button></form>`;
}

/**
 * Returns the HTML of a form that takes a pasted sign-in link. An app on a phone's home screen needs it, because it has
 * no address bar and links open in the browser instead.
 */
export function pasteLinkForm(site: Site, c: Context): string {
  const action = `${site.baseFor(c.req.raw).pathname}join`;
  return `<form class="paste-link" method="post" action="${escape(action)}">` +
    `<label for="link">Have a link? Paste it here</label>` +
    `<input class="field" id="link" name="link" required inputmode="url" autocomplete="off" ` +
    `autocapitalize="none" spellcheck="false">` +
    `<button class="button">Continue</button></form>`;
}

/** Middleware that refuses a posted form which is too large to be one of these. */
export const limitFormSize = bodyLimit({
  maxSize: MAX_FORM_BYTES,
  onError: (c) =>
    refuse(c, 413, "too-large", "That is too long to be a link", "Go back, and paste only the link."),
});

/** Returns one field of a posted form, or "" if there is none. */
export async function formField(c: Context, name: string): Promise<string> {
  return new URLSearchParams(await c.req.text()).get(name) ?? "";
}

export interface SignedOutOptions {
  site: Site;
  /** Tells the visitor how to get in. */
  advice: string;
  /** Returns the HTML of other ways to sign in. */
  otherControls?(c: Context): string[];
  /** Finds the secret in a pasted text, and returns where it signs in, relative to this server's own address. */
  destinationOf(pasted: string): string | undefined;
}

/** The signed-out page, and the routes behind its form. */
export function signedOutPage(
  { site, advice, otherControls, destinationOf }: SignedOutOptions,
): { routes: Hono; turnAway(c: Context): Response } {
  function show(c: Context, status: 400 | 401, text: string, extra: string[] = []): Response {
    const controls = [...otherControls?.(c) ?? [], pasteLinkForm(site, c), ...extra];
    return showSignInPage(c, status, { heading: "Not signed in", text, controls });
  }

  const routes = new Hono();
  // An open tab comes here when it is signed out. Over plain HTTP, only the tab can tell whether that is still so.
  routes.get("/join", (c) => {
    const viewer = site.baseFor(c.req.raw).pathname + new URL(c.req.url).search;
    return show(c, 401, advice, [
      `<p>Already signed in? <a href="${escape(viewer)}">Open the questions</a></p>`,
    ]);
  });
  routes.post("/join", limitFormSize, async (c) => {
    const destination = destinationOf((await formField(c, "link")).trim());
    if (destination === undefined) return show(c, 400, `That is not a link that signs you in. ${advice}`);
    return c.redirect(site.baseFor(c.req.raw).pathname + destination, 303);
  });

  function turnAway(c: Context): Response {
    const isBrowser = c.req.header("accept")?.includes("text/html");
    return isBrowser ? show(c, 401, advice) : refuse(c, 401, "signed-out", "Not signed in", advice);
  }
  return { routes, turnAway };
}
