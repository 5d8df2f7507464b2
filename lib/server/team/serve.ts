// Puts a team server together from its parts, and starts it.
import { toCommandError } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import type { Caller } from "../../project/caller.ts";
import { listenOn, type Reach } from "../http/address.ts";
import type { EventStreams } from "../http/events.ts";
import { limitGitConcurrency } from "../../storage/git/concurrency.ts";
import { Hub, type RepositoryList } from "../repositories/hub.ts";
import type { Contributor } from "../repositories/clone_spec.ts";
import { cloneSpecOf } from "../repositories/viewer_scope.ts";
import { type AssembledServer, assembleServer } from "../server.ts";
import { Site } from "../http/site.ts";
import { AgentGate } from "./agents/gate.ts";
import { agentRoutes } from "./agents/routes.ts";
import { Forge } from "./auth/forge.ts";
import { ForgeAccounts } from "./auth/forge_accounts.ts";
import type { ForgeSettings } from "./auth/forge_settings.ts";
import { TeamGate } from "./auth/gate.ts";
import { Sessions } from "./auth/sessions.ts";
import { createSignIn } from "./auth/sign_in_routes.ts";
import { AllowedHosts } from "../notifications/allowed_hosts.ts";
import { pushRoutes } from "../notifications/push_routes.ts";
import { PushSender } from "../notifications/push_sender.ts";
import { teamSubscriptions } from "./notifications/push_subscriptions.ts";
import { Notifier } from "./notifications/notifier.ts";
import { notificationRoutes } from "./notifications/routes.ts";
import { Relay } from "./relay.ts";
import { ServerUrlKeeper } from "./server_url_keeper.ts";
import { slackRoutes } from "./slack/routes.ts";
import type { SlackSettings } from "./slack/settings.ts";
import type { SlackApp, SlackAppOptions } from "./slack/slack_app.ts";
import type { Team } from "./team.ts";
import type { ServerContext } from "../http/request_runner.ts";
import { checkoutRoutes } from "./agents/checkout_routes.ts";

export interface TeamOptions {
  /** The address to listen on, and the names by which others reach it. */
  reach: Reach;
  /** The address at which a reverse proxy serves it. */
  publicUrl?: URL;
  forge?: ForgeSettings;
  /** The hosts to which people may have notifications sent, besides the well-known services. */
  notificationHosts?: readonly string[];
  /** Write this server's address into a repository even if that names another server. */
  takeOver?: boolean;
  /** Supplies what plugins add to the page. */
  contributor: Contributor;
  log(line: string): void;
}

interface TeamServerParts extends AssembledServer {
  hub: Hub;
  notifier: Notifier;
  accounts: ForgeAccounts | undefined;
  slack: SlackApp | undefined;
  report(bug: unknown): void;
}

type SlackAppMaker = (options: SlackAppOptions) => SlackApp;

/** Slack's SDK is large, so only a server that has the tokens loads it. */
async function loadSlackApp(settings: SlackSettings): Promise<SlackAppMaker> {
  const { createSlackApp } = await import("./slack/slack_app.ts");
  return (options) => createSlackApp(settings, options);
}

/** Tells the hub which repositories to serve: one bare copy for each that is hosted. */
function repositoryListOf({ repositories }: Team, contributor: Contributor): RepositoryList {
  const listSpecs = () =>
    repositories.list().map((repository) => {
      const spec = {
        ...cloneSpecOf(repositories.copyOf(repository), contributor),
        hostedUrl: repository.url,
        onDropped: () => repositories.deleteLeftovers(repository),
      };
      return [repository.name, [spec]] as const;
    });
  return { version: () => repositories.version(), list: () => Promise.resolve(new Map(listSpecs())) };
}

/** A bug's message may quote a question, so the log gets only the error's name and its stack frames. */
function describeBug(bug: unknown): string {
  const frames = toCommandError(bug).message.split("\n").filter((line) => /^\s+at .*:\d+:\d+\)?$/.test(line));
  return [`a bug (${(bug as Error | undefined)?.name}); please report it`, ...frames].join("\n");
}

/** Logs when a repository falls out of sync with its remote, and when it is in sync again. */
function logSyncChanges({ repositories }: Team, hub: Hub, log: TeamOptions["log"]): void {
  const lastFailureCodes = new Map<string, string | undefined>();
  hub.listen(({ name, clones }) => {
    const { failureCode } = clones[0]!;
    if (failureCode === lastFailureCodes.get(name)) return;
    if (!repositories.list().some((repository) => repository.name === name)) return;
    lastFailureCodes.set(name, failureCode);
    if (failureCode === undefined) log(`${name} is in sync again`);
    else log(`${name} is out of sync (${failureCode}); see \`idd team list\``);
  });
}

/** Builds the server's routes and parts, without opening a socket. */
export function teamServer(
  team: Team,
  caller: Caller & ServerContext,
  options: TeamOptions,
  makeSlackApp?: SlackAppMaker,
): TeamServerParts {
  const { log } = options;
  const report = (bug: unknown) => log(describeBug(bug));
  const site = new Site(options.reach.others, options.publicUrl);

  const sessions = new Sessions(team, site);
  const accounts = options.forge && new ForgeAccounts(team, new Forge(options.forge), log);
  const gate = new TeamGate(team, sessions, createSignIn({ team, site, sessions, accounts, log }), log);

  const hub = new Hub(repositoryListOf(team, options.contributor), report);
  logSyncChanges(team, hub, log);

  const allowedHosts = new AllowedHosts(options.notificationHosts ?? []);
  const slack = makeSlackApp?.({ team, hub, caller, log, report });
  const push = new PushSender(team.folder, allowedHosts);
  const notifier = new Notifier({ team, hub, slack, allowedHosts, push, log, report }, caller);
  const agentGate = new AgentGate(team, hub, log);
  const addedRoutes = (streams: EventStreams) => ({
    open: new Relay(team, hub, streams).routes().route(
      "/",
      agentRoutes({ gate: agentGate, registry: caller.registry, report }),
    ).route("/", checkoutRoutes(agentGate, streams)),
    api: notificationRoutes(team, notifier, allowedHosts).route("/", slackRoutes(team.people, slack?.codes))
      .route("/", pushRoutes(push, teamSubscriptions(team, notifier))),
  });
  return {
    ...assembleServer({ site, gate, hub, addedRoutes, report, log }, caller, () => agentGate.stop()),
    hub,
    notifier,
    accounts,
    slack,
    report,
  };
}

/** Starts listening. `serving` resolves when the caller's signal has aborted and all work has stopped. */
export async function startTeamServer(
  team: Team,
  caller: Caller & ServerContext,
  options: TeamOptions & { port: number; slack?: SlackSettings },
): Promise<{ url: string; serving: Promise<void> }> {
  host.keepHeapSmall();
  limitGitConcurrency();
  const { reach, publicUrl, port, takeOver = false, log } = options;
  const { signal } = caller;
  const makeSlackApp = options.slack && await loadSlackApp(options.slack);
  const parts = teamServer(team, caller, options, makeSlackApp);
  const { handler, serve, hub, notifier, accounts, slack, report } = parts;
  // These files are read here, so that a damaged one is reported at the start and not at the first request.
  const repositoryCount = team.repositories.list().length;
  team.tokens.list();
  await team.people.migrateSessions();
  await team.people.migrateChannels();

  const server = await listenOn(reach.hostname, port, handler);
  const url = publicUrl?.href ?? `http://${reach.others()[0] ?? reach.local}:${server.port}/`;
  try {
    // The forge may differ from the last run's, so the repositories that are not on it are worked out again.
    await team.server.update((state) => ({ ...state, address: url, notOnForge: undefined }));
  } catch (error) {
    await server.close();
    throw error;
  }
  log(`listening on ${reach.hostname} port ${server.port}; repositories: ${repositoryCount}`);

  const answering = serve(server);
  accounts?.run(signal, report);
  const urlKeeper = new ServerUrlKeeper({ team, hub, url, takeOver, signal, log, report });
  const urlsWritten = urlKeeper.start();
  const notifying = notifier.run(url).then(() => urlKeeper.finishWrites());
  const takingClicks = slack?.run();
  await urlsWritten;
  return { url, serving: Promise.all([answering, notifying, takingClicks]).then(() => log("stopped")) };
}
