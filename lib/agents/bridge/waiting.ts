// Putting a dialog's questions in the viewer, and waiting for their answers while the dialog still wants them.
import { awaitsAgent } from "../../model/comments.ts";
import { outcomeKey } from "../../model/offers.ts";
import type { QuestionReport } from "../../model/report.ts";
import { agentsOf } from "../../service/offers.ts";
import type { Caller, Project } from "../../service/project.ts";
import { Questionnaire } from "../../service/questionnaire.ts";
import { type Awaited, waitFor } from "../../service/wait.ts";
import type { Dialog } from "./dialogs.ts";

const LOOK_EVERY_MS = 200;

/** An answer in this clone's viewer is as good as one in its terminal, which is not published yet either. */
const WAIT = { acceptUnpublished: true, untilComment: true };

/** A person who asks back needs the model, which is held up by the dialog. */
function isConcluded(reports: readonly QuestionReport[]): boolean {
  const open = reports.filter(({ state }) => state === "open");
  return open.length === 0 || open.some(({ comments = [] }) => awaitsAgent(comments));
}

/** Undefined once the caller's signal aborts or `isOver` holds. */
export async function answersFromInbox(
  project: Project,
  hookCaller: Caller,
  { questions }: Dialog,
  isOver: () => boolean,
): Promise<QuestionReport[] | undefined> {
  const stop = new AbortController();
  const caller = { ...hookCaller, signal: stop.signal };
  const abort = () => stop.abort();
  const timer = setInterval(() => isOver() && abort(), LOOK_EVERY_MS);
  hookCaller.signal.addEventListener("abort", abort);
  try {
    hookCaller.signal.throwIfAborted();
    const questionnaire = new Questionnaire(() => Promise.resolve(project), caller);
    let reports: Awaited[] = await questionnaire.askMany(questions, { wait: WAIT });
    const ids = reports.map(({ id, replaces }) => replaces ?? id);
    // A wait also ends at a handing over, and where the remote refuses questions that this clone's viewer has.
    while (!isConcluded(reports)) {
      reports = await waitFor(project, caller, ids, { ...WAIT, session: caller.session });
    }
    // A wait follows replacements, but whoever answers another question has not answered the dialog's.
    return await Promise.all(reports.map(async (report, index) => {
      if (report.key === questions[index]!.key) return report;
      agentsOf(project, caller).unmarkShown(caller.client!.session, [outcomeKey(report)]);
      return (await questionnaire.get(ids[index]!))!;
    }));
  } catch (error) {
    if (!stop.signal.aborted && !hookCaller.signal.aborted) throw error;
  } finally {
    clearInterval(timer);
  }
}
