// Puts a dialog's questions in the viewer, and waits for their answers for as long as the dialog needs them.
import { awaitsAgent } from "../../model/operations/comments.ts";
import { outcomeKey } from "../../model/operations/offers.ts";
import type { QuestionReport } from "../../model/records/report.ts";
import { agentsOf } from "../../questions/offers.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { Questionnaire } from "../../questions/questionnaire.ts";
import { type Awaited, waitFor } from "../../questions/wait.ts";
import { syncLoopOf } from "../../sync/sync_loop.ts";
import type { Dialog } from "./dialogs.ts";
import { viewersOf } from "../../project/links.ts";

const STOP_CHECK_MS = 200;

/** An unpublished answer from this clone's viewer is accepted, since one from its terminal is unpublished too. */
const WAIT_OPTIONS = { acceptUnpublished: true, untilComment: true };

/** The dialog can end when nothing is open. It must also end when a person asks back, since it blocks the model. */
function canEndDialog(reports: readonly QuestionReport[]): boolean {
  const open = reports.filter(({ state }) => state === "open");
  return open.length === 0 || open.some(({ comments = [] }) => awaitsAgent(comments));
}

async function askAndWait(
  project: Project,
  caller: Caller,
  { questions }: Dialog,
  isOnScreen: boolean,
): Promise<QuestionReport[]> {
  const questionnaire = new Questionnaire(() => Promise.resolve(project), caller);
  let reports: Awaited[] = await questionnaire.askMany(questions, { wait: WAIT_OPTIONS });
  const ids = reports.map(({ id, replaces }) => replaces ?? id);
  // A wait also returns when a question is handed over, or when the remote refuses it. Both can still be answered.
  // A stranded question cannot, unless the client shows the dialog or this clone has a viewer.
  const isUnseen = () =>
    !isOnScreen && reports.some(({ strandedBecause }) => strandedBecause) && !viewersOf(project).running;
  while (!canEndDialog(reports) && !isUnseen()) {
    reports = await waitFor(project, caller, ids, { ...WAIT_OPTIONS, session: caller.session });
  }
  return await Promise.all(reports.map(async (report, index) => {
    if (report.key === questions[index]!.key) return report;
    // The wait has followed a replacement, whose answer is not the dialog's. The agent hears of it separately.
    await agentsOf(project, caller).shownTo(caller.client!.session).remove([outcomeKey(report)]);
    return (await questionnaire.get(ids[index]!))!;
  }));
}

/** Returns a report for each question, or undefined once the caller's signal aborts or `shouldStop` returns true. */
export async function waitForViewer(
  project: Project,
  caller: Caller,
  dialog: Dialog,
  { shouldStop, isOnScreen }: { shouldStop(): boolean; isOnScreen: boolean },
): Promise<QuestionReport[] | undefined> {
  if (caller.signal.aborted) return undefined;
  const stop = new AbortController();
  caller.signal.addEventListener("abort", () => stop.abort());
  const watching = syncLoopOf(project.store).subscribe({
    pace: () => ({ tickMs: STOP_CHECK_MS }),
    onTick() {
      if (shouldStop()) stop.abort();
    },
  }, stop.signal);
  try {
    return await askAndWait(project, { ...caller, signal: stop.signal }, dialog, isOnScreen);
  } catch (error) {
    if (stop.signal.aborted) return undefined;
    throw error;
  } finally {
    stop.abort();
    await watching;
  }
}
