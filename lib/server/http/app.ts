// Puts the server's routes in order behind its checks. A request is first checked to belong to this site. It may then
// reach the few routes that are open to all. For any other, the gate must admit it, and it gets a `Visit`.
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import assets from "../../../templates/generated/viewer.ts";
import { toCommandError } from "../../errors.ts";
import { INPUT_BYTES, overLimit } from "../../limits.ts";
import { maskCredentials } from "../../model/text/credentials.ts";
import type { Admission, Gate } from "../auth/gate.ts";
import { Visit } from "../auth/visit.ts";
import type { PageConfig } from "../protocol.ts";
import type { Hub } from "../repositories/hub.ts";
import { compress } from "./compress.ts";
import { policyFor, scriptedDocument } from "./document.ts";
import type { EventStreams } from "./events.ts";
import { HOME_SCREEN_HEAD, HOME_SCREEN_POLICY, homeScreenRoutes } from "./home_screen.ts";
import { decisionRoutes } from "./decision_routes.ts";
import { decisionViewRoutes } from "./decision_views.ts";
import { listRoutes } from "./list_routes.ts";
import { peopleRoutes } from "./people_routes.ts";
import { questionRoutes } from "./question_routes.ts";
import { recordRoutes } from "./record_routes.ts";
import type { RequestRunner } from "./request_runner.ts";
import { refuse, type VisitEnv } from "./requests.ts";
import { setAsideRoutes } from "./set_aside_routes.ts";
import { statsRoutes } from "./stats_routes.ts";
import type { Site } from "./site.ts";

/** The routes that only one kind of server has. */
export interface AddedRoutes {
  /** These come before the gate, and check a credential of their own. */
  open?: Hono;
  /** These are under /api, behind the gate. */
  api: Hono<VisitEnv>;
}

export interface AppParts {
  site: Site;
  gate: Gate;
  hub: Hub;
  streams: EventStreams;
  runner: RequestRunner;
  addedRoutes?(streams: EventStreams): AddedRoutes;
  /** Called with a bug's error, whose details are not sent over the network. */
  report(bug: unknown): void;
  /** Called with a line for each change that a visitor asks for. */
  log?(line: string): void;
}

type AppEnv = VisitEnv & { Variables: { admission: Admission } };
export type App = Hono<AppEnv>;

const SECURITY_HEADERS = {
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

/** The scripts that the page loads only when it needs them. It finds each one's hash, without quotes, in a meta tag. */
const LAZY_SCRIPTS = [
  { name: "highlighter", text: assets.highlighter, hash: assets.highlighterHash },
  { name: "triage", text: assets.triage, hash: assets.triageHash },
  { name: "decisions", text: assets.decisions, hash: assets.decisionsHash },
  { name: "settings", text: assets.settings, hash: assets.settingsHash },
  { name: "stats", text: assets.stats, hash: assets.statsHash },
];
const PAGE_HEAD = HOME_SCREEN_HEAD +
  LAZY_SCRIPTS.map(({ name, hash }) => `<meta name="${name}" content="${hash.slice(1, -1)}">\n`).join("");

/** The paths that hold no record, and that a cookie alone opens over plain HTTP (see `Admission.reach`). */
const SHELL_PATHS = ["/", "/events"];

/** The HTTP status for these error codes. Any other refusal is a 400, and any other failure a 503. */
const STATUS_BY_CODE: Record<string, ContentfulStatusCode> = {
  "bad-token": 401,
  "forbidden": 403,
  "unknown-id": 404,
  "unknown-repository": 404,
};
const EXIT_REFUSED = 2;
const EXIT_BUG = 70;
const EXIT_INTERRUPTED = 130;

function errorResponse(thrown: unknown, c: Context, report: AppParts["report"]): Response {
  const { exitCode, code, message, hint } = toCommandError(thrown);
  if (exitCode === EXIT_INTERRUPTED) {
    return refuse(c, 503, code, "The server is stopping", "Try again once it is back.");
  }
  if (exitCode === EXIT_BUG) {
    report(thrown);
    return refuse(c, 500, code, "The server met a bug", "Please report it, with what the server printed.");
  }
  const status = STATUS_BY_CODE[code] ?? (exitCode === EXIT_REFUSED ? 400 : 503);
  return refuse(c, status, code, maskCredentials(message), hint);
}

/** Sets the security headers, and refuses a request whose `Host` or `Origin` is another site's. */
function requireOwnSite(site: Site): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    for (const [name, value] of Object.entries(SECURITY_HEADERS)) c.header(name, value);
    const foreignHeader = site.foreignHeader(c.req.raw);
    if (foreignHeader === undefined) return await next();
    const hint = "Behind a proxy or a tunnel, start it with `--public-url <that address>`.";
    return refuse(c, 403, "foreign", `This server does not answer to that ${foreignHeader}`, hint);
  };
}

/** Turns away a request that the gate does not admit, and gives any other its visit. */
function requireAdmission({ gate, hub, runner }: AppParts): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    const admission = gate.admit(c.req.raw);
    const isBeyondReach = admission?.reach === "shell" && !SHELL_PATHS.includes(c.req.path);
    if (admission === undefined || isBeyondReach) {
      c.header("www-authenticate", "Bearer");
      return gate.turnAway(c);
    }
    c.set("admission", admission);
    c.set("visit", new Visit(admission.visitor, hub, runner, c.req.query("repo")));
    await next();
  };
}

/** A form on another site cannot send JSON, so requiring it is a second defence against forged requests. */
const requireJson: MiddlewareHandler<AppEnv> = async (c, next) => {
  if (/^application\/json\b/i.test(c.req.header("content-type") ?? "")) return await next();
  return refuse(
    c,
    415,
    "not-json",
    "The request is not JSON",
    "Send it with `Content-Type: application/json`.",
  );
};

function logChange(log: AppParts["log"]): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    await next();
    // An unknown path is the visitor's own text, which must not get into the log.
    if (c.res.status === 404) return;
    log?.(`${c.var.visit.visitor.person?.name}: POST ${c.req.path} ${c.res.status}`);
  };
}

const limitBodySize = bodyLimit({
  maxSize: INPUT_BYTES,
  onError: (c) => refuse(c, 413, "too-large", `The request ${overLimit(INPUT_BYTES)}`, "Shorten the text."),
});

/** Creates the server's application. The order matters: a route is behind every check that is added before it. */
export function createApp(parts: AppParts): App {
  const { site, gate, streams, report, log } = parts;
  const added = parts.addedRoutes?.(streams);
  const app: App = new Hono({ getPath: (request) => site.pathOf(request) });

  // A container's health probe calls the server by an address that the server cannot know.
  app.get("/healthz", (c) => c.text("ok\n", 200, { "cache-control": "no-store" }));

  app.use(requireOwnSite(site));
  app.route("/", homeScreenRoutes);
  if (added?.open !== undefined) app.route("/", added.open);
  for (const { name, text } of LAZY_SCRIPTS) {
    app.get(
      `/${name}.js`,
      compress,
      (c) => c.body(text, 200, { "content-type": "text/javascript; charset=utf-8" }),
    );
  }
  if (gate.routes !== undefined) app.route("/", gate.routes);

  app.use(requireAdmission(parts));
  app.get("/events", async (c) => {
    const { visit } = c.var;
    const chosen = await visit.chosen();
    return streams.respond(c, { visitor: visit.visitor, repo: c.req.query("repo"), chosen });
  });

  app.use(compress);
  app.get("/", (c) => {
    const { cookie, key } = c.var.admission;
    const config: PageConfig = { viewer: gate.id, key, forge: gate.forge };
    c.header("set-cookie", cookie);
    return c.html(scriptedDocument("idd", assets, config, PAGE_HEAD));
  });

  app.post("*", requireJson, logChange(log), limitBodySize);
  app.route("/api", listRoutes);
  app.route("/api", decisionViewRoutes);
  app.route("/api", questionRoutes);
  app.route("/api", peopleRoutes);
  app.route("/api", recordRoutes);
  app.route("/api", decisionRoutes);
  app.route("/api", setAsideRoutes);
  app.route("/api", statsRoutes);
  if (added !== undefined) app.route("/api", added.api);

  app.notFound((c) => refuse(c, 404, "not-found", "There is no such page", "The viewer is at `/`."));
  app.onError((thrown, c) => errorResponse(thrown, c, report));
  return app;
}
