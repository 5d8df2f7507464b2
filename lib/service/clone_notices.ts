// The notices that a clone sends by itself, to its `notify-url`.
import { host } from "../host/mod.ts";
import { questionsById } from "../model/questions.ts";
import { summarize } from "../model/report.ts";
import { States } from "../model/states.ts";
import { attempt, type Task } from "../storage/task.ts";
import { noticeAddress } from "./clone_settings.ts";
import { Reading } from "./find.ts";
import { linkTo, noticeFolder, settingsOf, viewersOf } from "./links.ts";
import { deliver, type Letter, type Undelivered } from "./notice_delivery.ts";
import { NoticeQueue } from "./notice_queue.ts";
import type { Project } from "./project.ts";
import { usualAddress, viewerHome } from "./viewer_access.ts";

async function compose(
  project: Project,
  ids: readonly string[],
  reason?: string,
): Promise<Letter | "later" | undefined> {
  const settings = settingsOf(project);
  const fromVariable = host.env("IDD_NOTIFY_URL")?.trim();
  const given = fromVariable || settings["notify-url"];
  // The process that asked may have had the variable.
  if (given === undefined) return "later";
  const address = noticeAddress(fromVariable ? "IDD_NOTIFY_URL" : "notify-url", given);
  const { running, away, isAwayElsewhere } = viewersOf(project);
  const reading = new Reading(project);
  const questions = [];
  for (const id of ids) {
    const found = await reading.lookUp(id);
    if (found === undefined || States.of(found.records).state(id) !== "open") continue;
    // A viewer on another machine can show only what the remote has.
    if (isAwayElsewhere && !questionsById((await found.store.readPublished()).live).has(id)) return "later";
    questions.push(summarize(found.records, questionsById(found.records).get(id)!));
  }
  if (questions.length === 0) return undefined;
  const { title } = (await reading.own()).view.live.page;
  const link = linkTo(away ?? running ?? usualAddress(viewerHome(project)), questions[0]!.id);
  const notice = { project: title, reason, questions, link, unserved: (away ?? running) === undefined };
  return { address, format: settings["notify-format"], notice };
}

export interface Sent {
  failure: Undelivered | undefined;
  isWaiting: boolean;
}

/** Queues a notice of the questions, and sends all that is due. */
export async function sendNotices(
  project: Project,
  task: Task,
  ids: readonly string[] = [],
  reason?: string,
): Promise<Sent> {
  const queue = new NoticeQueue(noticeFolder(project));
  let failure: Undelivered | undefined;
  const problem = await attempt(async () => {
    const letter = ids.length === 0 ? undefined : await compose(project, ids, reason);
    if (
      letter !== undefined && await attempt(() => Promise.resolve(queue.add({ reason }, ids))) !== undefined
    ) {
      // Where nothing can be written, there is only this one try.
      const undelivered = letter === "later"
        ? { reason: "it is not published" }
        : await deliver(letter, task);
      failure = undelivered && { reason: undelivered.reason };
      return;
    }
    failure = (await queue.sendDue((envelope, due) => compose(project, due, envelope.reason), task))[0]
      ?.failure;
  });
  return {
    failure: problem ? { reason: problem.message } : failure,
    isWaiting: !problem && !queue.isEmpty(),
  };
}
