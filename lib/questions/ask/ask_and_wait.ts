// Asking questions and then waiting for their answers, as `idd ask --wait` does.
import type { HeldAsk } from "./hold.ts";
import type { QuestionInput } from "../../model/operations/ask_input.ts";
import { Wait } from "../../presence/wait.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { sessionOf } from "../inputs.ts";
import { waitingRemark } from "../text/asked.ts";
import { type Awaited, waitFor, type WaitOptions } from "../wait.ts";
import { ask } from "./ask.ts";
import type { Asked, AskRequest } from "./types.ts";

/** How to wait for questions that have just been asked. */
export interface AskWaitOptions extends Omit<WaitOptions, "session"> {
  /** Say which questions are still open, and where they can be answered, before the wait begins. */
  showStatus?: boolean;
}

/** Asks the questions, and waits until none is open or the wait's options end it. */
export async function askAndWait(
  project: Project,
  caller: Caller,
  inputs: readonly QuestionInput[],
  request: AskRequest,
  options: AskWaitOptions,
): Promise<(Asked & Awaited)[] | HeldAsk> {
  const session = sessionOf(request.session, caller);
  // A wait of no time must not tell people that an agent is blocked.
  const wait = options.timeoutSeconds === 0 ? undefined : new Wait(project, session);
  try {
    const asked = await ask(project, caller, inputs, { ...request, wait });
    if (!Array.isArray(asked)) return asked;
    // Nobody will see a question that the remote has refused, so no answer can come.
    if (asked[0]!.refused) return asked;

    const open = asked.filter(({ state }) => state === "open");
    if (options.showStatus) {
      for (const question of open) caller.progress(waitingRemark(question), "status");
    }
    const ids = asked.map(({ id }) => id);
    const awaited = await waitFor(project, caller, ids, { ...options, session }, wait);
    return awaited.map((report, index) => {
      // The report is the later one, but only `ask` knows how the asking went.
      const { published, unpublishedBecause, created, similar, link, untoldBecause } = asked[index]!;
      return { published, unpublishedBecause, created, similar, link, untoldBecause, ...report };
    });
  } finally {
    await wait?.end();
  }
}
