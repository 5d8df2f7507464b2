// Tells an agent that the remote has refused something of its own. That may happen long after its command has ended,
// when a background process publishes what was recorded offline.
import { shortId } from "../../model/records/ids.ts";
import { isAskedBy } from "../../model/operations/offers.ts";
import { remedyFor, whySetAside } from "../../model/records/set_aside_report.ts";
import { clipped } from "../../model/text/text.ts";
import { agentsOf } from "../../questions/offers.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";

const LONGEST_REASON = 500;

/** One line for each of the session's refused changes that no hook has told it of yet. */
export async function takeRefusals(
  project: Project,
  caller: Pick<Caller, "now">,
  session: string,
): Promise<string[]> {
  const own = project.store.setAside().filter(({ by }) => isAskedBy(by, session));
  if (own.length === 0) return [];
  const untold = await agentsOf(project, caller).shownTo(session).add(own.map(({ id }) => `refused ${id}`));
  return own.filter(({ id }) => untold.includes(`refused ${id}`)).map((report) => {
    const why = clipped(whySetAside(report), LONGEST_REASON);
    return `idd has not published ${report.items.map(shortId).join(", ")}: ${why}. ${remedyFor(report)}`;
  });
}
