// Where a person can see a clone's questions, and how they are told of them.
import { join } from "../host/path.ts";
import { readSettings } from "../storage/settings.ts";
import { adoptedServer } from "../storage/remote/team_server.ts";
import type { CloneSettings } from "./clone_settings.ts";
import { machineViewerOf } from "./known_clones.ts";
import type { Project } from "./project.ts";
import { runningViewers, viewerHome } from "./viewer_access.ts";

/** Long enough never to fit two questions. */
const ID_IN_LINK = 16;

export function linkTo(base: string | undefined, id: string, repo?: string): string | undefined {
  return base && `${base}?${new URLSearchParams({ ...repo && { repo }, id: id.slice(0, ID_IN_LINK) })}`;
}

export function settingsOf({ checkout }: Project): CloneSettings {
  return (checkout && readSettings(checkout).owners?.core) ?? {};
}

export const notificationFolder = (project: Project): string => join(viewerHome(project), "notices");

export interface Viewers {
  /** This clone's own or the machine's, while it runs. */
  running: string | undefined;
  /** One that a phone can reach: `public-url`, or else the team server. */
  away: string | undefined;
  /** Whether `away` learns of questions only through the remote. */
  isAwayElsewhere: boolean;
}

export function viewersOf(project: Project): Viewers {
  const { clone } = project.store;
  const running = (runningViewers(viewerHome(project))[0] ?? machineViewerOf(clone?.repository))?.url;
  const proxied = settingsOf(project)["public-url"];
  const away = proxied ?? (clone && adoptedServer(clone)?.address);
  return { running, away, isAwayElsewhere: Boolean(away && clone?.remote) && away !== running };
}
