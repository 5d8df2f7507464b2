// Builds the links at which a person can see a question, for the terminal and for notifications.
import { adoptedServer } from "../storage/remote/team_server.ts";
import { pathIn } from "../storage/paths.ts";
import { settingsOf } from "./clone_settings.ts";
import { allClonesViewerOf } from "./known_clones.ts";
import type { Project } from "./project.ts";
import { runningViewers } from "./running_viewers.ts";
import { viewerHome } from "./viewer_state.ts";

/** A link holds this much of a question's id, which is enough never to match two questions. */
const LINK_ID_LENGTH = 16;

/** Returns a question's link in the viewer at `base`. `repo` chooses among the repositories of a team server. */
export function linkTo(base: string | undefined, id: string, repo?: string): string | undefined {
  const query = new URLSearchParams(repo ? { repo } : {});
  query.set("id", id.slice(0, LINK_ID_LENGTH));
  return base && `${base}?${query}`;
}

/** The folder in which a clone's notifications wait to be sent. */
export function notificationFolder(project: Project): string {
  return pathIn(viewerHome(project), "notices/");
}

/** The addresses of the viewers that show a project. */
export interface Viewers {
  /** A viewer that is running on this machine: the clone's own, or `idd serve --all`. */
  running: string | undefined;
  /** A viewer that people can reach when they are away from this machine: `public-url`, or else the team server. */
  away: string | undefined;
  /** Whether `away` is another clone's viewer, which shows a question only once it is published. */
  isAwayElsewhere: boolean;
}

/** Finds the viewers that show a project, without using the network. */
export function viewersOf(project: Project): Viewers {
  const { clone } = project.store;
  const runningViewer = runningViewers(viewerHome(project))[0] ?? allClonesViewerOf(clone?.repository);
  const running = runningViewer?.url;
  const away = settingsOf(project)["public-url"] ?? (clone && adoptedServer(clone)?.address);
  return { running, away, isAwayElsewhere: Boolean(away && clone?.remote) && away !== running };
}
