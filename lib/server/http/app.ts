// What every request goes through, and the page. The routes for questions are in routes.ts.
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import assets from "../../../templates/generated/viewer.ts";
import { toCommandError } from "../../errors.ts";
import { INPUT_BYTES, overLimit } from "../../limits.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import { compress } from "./compress.ts";
import { policyFor, scriptedDocument } from "./document.ts";
import type { EventStreams } from "./events.ts";
import type { Admission, Gate } from "../auth/gate.ts";
import { HOME_SCREEN_HEAD, HOME_SCREEN_POLICY, homeScreenRoutes } from "./home_screen.ts";
import { refuse, type Visited } from "./http.ts";
import type { Hub } from "../repositories/hub.ts";
import type { PageConfig } from "../protocol.ts";
import { recordRoutes } from "./record_routes.ts";
import { questionRoutes } from "./routes.ts";
import type { Site } from "./site.ts";
import { Visit } from "../auth/visit.ts";
import type { Work } from "./work.ts";

/** Routes that only one kind of server has: those that admit by a key of their own, and those under /api. */
export interface AddedRoutes {
  open: Hono;
  api: Hono<Visited>;
}

export interface AppParts {
  site: Site;
  gate: Gate;
  hub: Hub;
  streams: EventStreams;
  work: Work;
  addedRoutes?(streams: EventStreams): AddedRoutes;
  /** Hears of a bug, whose details are not for the network. */
  report(bug: unknown): void;
  /** Hears of each change that a visitor asks for. */
  log?(line: string): void;
}

export type App = Hono<Visited & { Variables: { admission: Admission } }>;

const HEADERS = {
  "content-security-policy": [
    policyFor(assets, "'self'"),
    "connect-src 'self'",
    HOME_SCREEN_POLICY,
    "frame-ancestors 'none'",
  ].join("; "),
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

const HEAD = `${HOME_SCREEN_HEAD}<meta name="highlighter" content="${
  assets.highlighterHash.slice(1, -1)
}">\n`;

/** For the refusals that are no 400. */
const STATUSES: Record<string, ContentfulStatusCode> = {
  "forbidden": 403,
  "unknown-id": 404,
  "unknown-repository": 404,
};

function respondTo(thrown: unknown, c: Context, report: AppParts["report"]): Response {
  const { exitCode, code, message, hint } = toCommandError(thrown);
  if (exitCode === 130) return refuse(c, 503, code, "The server is stopping", "Try again once it is back.");
  if (exitCode !== 70) {
    return refuse(c, STATUSES[code] ?? (exitCode === 2 ? 400 : 503), code, maskCredentials(message), hint);
  }
  report(thrown);
  return refuse(c, 500, code, "The server met a bug", "Please report it, with what the server printed.");
}

/** The order matters: a route is behind every check that comes before it. */
export function createApp({ site, gate, hub, streams, work, addedRoutes, report, log }: AppParts): App {
  const added = addedRoutes?.(streams);
  const app: App = new Hono({ getPath: (request) => site.pathOf(request) });

  // A container's probe calls the server by an address that it cannot know.
  app.get("/healthz", (c) => c.text("ok\n", 200, { "cache-control": "no-store" }));

  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const foreign = site.foreignHeader(c.req.raw);
    if (foreign === undefined) return await next();
    const hint = "Behind a proxy or a tunnel, start it with `--public-url <that address>`.";
    return refuse(c, 403, "foreign", `This server does not answer to that ${foreign}`, hint);
  });

  app.route("/", homeScreenRoutes);
  if (added !== undefined) app.route("/", added.open);
  app.get(
    "/highlighter.js",
    compress,
    (c) => c.body(assets.highlighter, 200, { "content-type": "text/javascript; charset=utf-8" }),
  );
  if (gate.routes !== undefined) app.route("/", gate.routes);

  app.use(async (c, next) => {
    const admission = gate.admit(c.req.raw);
    if (admission === undefined || (admission.reach === "shell" && !["/", "/events"].includes(c.req.path))) {
      c.header("www-authenticate", "Bearer");
      return gate.turnAway(c);
    }
    c.set("admission", admission);
    c.set("visit", new Visit(admission.visitor, hub, work, c.req.query("repo")));
    await next();
  });

  app.get("/events", async (c) => {
    const { visit } = c.var;
    return streams.respond(c, {
      visitor: visit.visitor,
      repo: c.req.query("repo"),
      chosen: await visit.chosen(),
    });
  });

  app.use(compress);
  app.get("/", (c) => {
    const { cookie, key } = c.var.admission;
    c.header("set-cookie", cookie);
    return c.html(
      scriptedDocument(
        "idd",
        assets,
        { viewer: gate.id, key, forge: gate.forge } satisfies PageConfig,
        HEAD,
      ),
    );
  });

  app.post(
    "*",
    async (c, next) => {
      if (!/^application\/json\b/i.test(c.req.header("content-type") ?? "")) {
        const hint = "Send it with `Content-Type: application/json`.";
        return refuse(c, 415, "not-json", "The request is not JSON", hint);
      }
      await next();
      if (c.res.status !== 404) {
        log?.(`${c.var.visit.visitor.person?.name}: POST ${c.req.path} ${c.res.status}`);
      }
    },
    bodyLimit({
      maxSize: INPUT_BYTES,
      onError: (c) =>
        refuse(c, 413, "too-large", `The request ${overLimit(INPUT_BYTES)}`, "Shorten the text."),
    }),
  );

  app.route("/api", questionRoutes);
  app.route("/api", recordRoutes);
  if (added !== undefined) app.route("/api", added.api);

  app.notFound((c) => refuse(c, 404, "not-found", "There is no such page", "The viewer is at `/`."));
  app.onError((thrown, c) => respondTo(thrown, c, report));
  return app;
}
