// Starting a team server.
import { toCommandError } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import type { Caller } from "../../service/project.ts";
import { listenOn, type Reach } from "../address.ts";
import { Hub, type Members } from "../hub.ts";
import { cloneOrigin, type Contributor } from "../own_clones.ts";
import { assemble, type Assembled } from "../server.ts";
import { Site } from "../site.ts";
import { Accounts } from "./accounts.ts";
import { entranceOf } from "./entrance.ts";
import { Forge } from "./forge.ts";
import type { ForgeSettings } from "./forge_settings.ts";
import { Sessions, TeamGate } from "./gate.ts";
import { Outreach, type OutreachOptions } from "./outreach.ts";
import type { Team } from "./team.ts";

export interface TeamOptions extends OutreachOptions {
  reach: Reach;
  /** Where a proxy serves it. */
  publicUrl?: URL;
  forge?: ForgeSettings;
  contributor: Contributor;
  log(line: string): void;
}

function membersOf({ repositories }: Team, contributor: Contributor): Members {
  const origins = () =>
    repositories.list().map((hosted) => {
      const origin = {
        ...cloneOrigin(repositories.copyOf(hosted), contributor),
        hosts: hosted.url,
        onDropped: () => repositories.discardRemains(hosted),
      };
      return [hosted.name, [origin]] as const;
    });
  return { version: () => repositories.version(), list: () => Promise.resolve(new Map(origins())) };
}

/** A bug's message may quote a question, so the log gets only its kind and where it arose. */
function whereabouts(bug: unknown): string {
  const frames = toCommandError(bug).message.split("\n").filter((line) => /^\s+at .*:\d+:\d+\)?$/.test(line));
  return [`a bug (${(bug as Error | undefined)?.name}); please report it`, ...frames].join("\n");
}

/** Says when a repository falls out of sync, and when it is back. */
function logTroubles({ repositories }: Team, hub: Hub, log: TeamOptions["log"]): void {
  const troubles = new Map<string, string | undefined>();
  hub.listen(({ name, clones: [clone] }) => {
    const { trouble } = clone!;
    if (trouble === troubles.get(name) || !repositories.list().some((hosted) => hosted.name === name)) return;
    troubles.set(name, trouble);
    log(
      trouble === undefined
        ? `${name} is in sync again`
        : `${name} is out of sync (${trouble}); see \`idd team list\``,
    );
  });
}

/** The server, without a socket. */
export function teamServer(
  team: Team,
  caller: Caller,
  { reach, publicUrl, forge, contributor, log, ...options }: TeamOptions,
): Assembled & { hub: Hub; outreach: Outreach } {
  const site = new Site(reach.others, publicUrl);
  const sessions = new Sessions(team, site);
  const report = (bug: unknown) => log(whereabouts(bug));
  const accounts = forge && new Accounts(team, new Forge(forge), log);
  const gate = new TeamGate(team, sessions, entranceOf({ team, site, sessions, accounts, log }));
  const hub = new Hub(membersOf(team, contributor), report);
  logTroubles(team, hub, log);
  accounts?.run(caller.signal, report);
  const outreach = new Outreach({ team, hub, log, report }, caller, options);
  const addedRoutes = outreach.routes.bind(outreach);
  return { ...assemble({ site, gate, hub, addedRoutes, report, log }, caller), hub, outreach };
}

/** Serves until the caller's signal aborts. */
export async function startTeamServer(
  team: Team,
  caller: Caller,
  options: TeamOptions & { port: number },
): Promise<{ url: string; serving: Promise<void> }> {
  host.keepHeapSmall();
  const { reach, publicUrl, port, log } = options;
  const { handler, serve, outreach } = teamServer(team, caller, options);
  // A damaged file is better named now than at the first request.
  const count = team.repositories.list().length;
  team.people.list();
  const server = await listenOn(reach.hostname, port, handler);
  const url = publicUrl?.href ?? `http://${reach.others()[0] ?? reach.local}:${server.port}/`;
  await team.server.update((state) => ({ ...state, address: url })).catch(async (error) => {
    await server.close();
    throw error;
  });
  log(`listening on ${reach.hostname} port ${server.port}; repositories: ${count}`);
  const serving = serve(server);
  const { ended } = await outreach.start(url);
  return { url, serving: Promise.all([serving, ended]).then(() => log("stopped")) };
}
