// How the team server hosts an agent's call (see project/hosting.ts). A waiting call costs nothing while nothing
// happens, since it is woken by the same changes that pages are told of.
import { delay } from "../../../host/signals.ts";
import { States } from "../../../model/records/states.ts";
import type { Hosting, WatchOptions } from "../../../project/hosting.ts";
import { linkTo } from "../../../project/links.ts";
import type { Hub } from "../../repositories/hub.ts";
import type { ServedClone } from "../../repositories/served_clone.ts";
import type { ServedRepository } from "../../repositories/served_repository.ts";
import type { Team } from "../team.ts";

/** A wait must renew its marks now and then, even if nothing changes. */
const LOOK_AT_LEAST_EVERY_MS = 5 * 60_000;

/**
 * Returns a text that stays the same for as long as nothing happens to the open questions. Once one is no longer open,
 * or the remote has refused something, any change may matter, and this returns undefined.
 */
function versionWhileOpen({ contents }: ServedClone, ids: readonly string[]): string | undefined {
  const activities = [];
  for (const { records, view } of contents.sources) {
    if (view.setAside?.length) return undefined;
    for (const id of ids.filter((id) => records.activity.has(id))) {
      if (States.of(records).state(id) !== "open") return undefined;
      activities.push(records.activity.get(id));
    }
  }
  return activities.length < ids.length ? undefined : JSON.stringify(activities);
}

async function watch(
  hub: Hub,
  repository: ServedRepository,
  look: () => Promise<void>,
  { questionIds, deadline, signal }: WatchOptions,
): Promise<void> {
  let pause = new AbortController();
  let lastVersion: string | undefined;
  const wake = () => pause.abort();
  const stopListening = hub.listen((changed) => {
    if (changed !== repository) return;
    const version = questionIds && versionWhileOpen(repository.clones[0]!, questionIds);
    if (version === undefined || version !== lastVersion) wake();
    lastVersion = version;
  });
  signal.addEventListener("abort", wake);
  try {
    while (!signal.aborted) {
      // The new pause is made first, so that a change during the look ends it.
      pause = new AbortController();
      await look();
      const pauseMs = Math.min(Math.max(deadline - Date.now(), 1), LOOK_AT_LEAST_EVERY_MS);
      await delay(pauseMs, pause.signal).catch(() => {});
    }
  } finally {
    stopListening();
    signal.removeEventListener("abort", wake);
  }
}

export function hostingOf(team: Team, hub: Hub, repository: ServedRepository): Hosting {
  const clone = repository.clones[0]!;
  return {
    linkTo: (id) => linkTo(team.address(), id, repository.name),
    isAgentAlive: (session) => clone.contents.isAgentAlive(session),
    noteWait: (session) => clone.reportedAgents!.calling.noteWait(session),
    watch: (look, options) => watch(hub, repository, look, options),
  };
}
