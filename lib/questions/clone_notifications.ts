// Decides what a clone sends to its own `notify-url`, and hands that to the notification queue.
import { host } from "../host/mod.ts";
import { questionsById } from "../model/records/questions.ts";
import { summarize } from "../model/records/report.ts";
import { isQuestionSetAside } from "../model/records/set_aside_report.ts";
import { States } from "../model/records/states.ts";
import type { DeliveryFailure } from "../notify/channel.ts";
import { webhookChannel } from "../notify/channels/webhook.ts";
import { type Composed, gatherMs, MAX_GATHER_PAUSES, NotificationQueue } from "../notify/queue.ts";
import { attempt, type Task } from "../storage/task.ts";
import { notificationAddress } from "../project/addresses.ts";
import { QuestionnaireReader } from "../project/find.ts";
import { linkTo, notificationFolder, viewersOf } from "../project/links.ts";
import { settingsOf } from "../project/clone_settings.ts";
import type { Project } from "../project/project.ts";
import { expectedViewerUrl, viewerHome } from "../project/viewer_state.ts";

/** Builds the notification for those of the questions that are still open. */
async function compose(project: Project, ids: readonly string[], reason?: string): Promise<Composed> {
  const settings = settingsOf(project);
  const fromVariable = host.env("IDD_NOTIFY_URL")?.trim();
  const configured = fromVariable || settings["notify-url"];
  // The process that queued the notification may have had the variable, so another may yet send it.
  if (configured === undefined) return "later";
  const address = notificationAddress(fromVariable ? "IDD_NOTIFY_URL" : "notify-url", configured);

  const { running, away, isAwayElsewhere } = viewersOf(project);
  const reader = new QuestionnaireReader(project);
  const questions = [];
  for (const id of ids) {
    const found = await reader.lookUp(id);
    if (found === undefined || States.of(found.records).state(id) !== "open") continue;
    if (isQuestionSetAside(found)) continue;
    // A viewer on another machine can show only what has been published.
    if (isAwayElsewhere && !questionsById((await found.store.readPublished()).live).has(id)) return "later";
    questions.push(summarize(found.records, questionsById(found.records).get(id)!));
  }
  if (questions.length === 0) return undefined;

  const viewer = away ?? running;
  return {
    channel: webhookChannel(address, settings["notify-format"]),
    notification: {
      project: (await reader.own()).view.live.page.title,
      reason,
      questions,
      link: linkTo(viewer ?? expectedViewerUrl(viewerHome(project)), questions[0]!.id),
      isViewerStopped: viewer === undefined,
    },
  };
}

/**
 * Returns how long the notification of new questions should wait for more. The first of a burst goes at once, so that
 * its asker learns if that fails. The rest are gathered, and a background process sends them as one.
 */
async function pauseFor({ store }: Project, ids: readonly string[]): Promise<number> {
  // A questionnaire in a folder has no background process.
  if (store.clone === undefined) return 0;
  const { live } = await store.read();
  const burstStart = Date.now() - gatherMs() * MAX_GATHER_PAUSES;
  const followsAnother = live.questions.some(({ id, createdAt, assume }) =>
    Date.parse(createdAt) > burstStart && !ids.includes(id) && assume === undefined &&
    States.of(live).state(id) === "open"
  );
  return followsAnother ? gatherMs() : 0;
}

export interface SendResult {
  failure: DeliveryFailure | undefined;
  /** True if the queue still holds notifications, which need another attempt. */
  isWaiting: boolean;
}

/** Queues a notification of the questions in `ids`, if there are any, and then sends all that is due. */
export async function sendNotifications(
  project: Project,
  task: Task,
  ids: readonly string[] = [],
  reason?: string,
): Promise<SendResult> {
  const queue = new NotificationQueue(notificationFolder(project));
  const queueAndSend = async (): Promise<DeliveryFailure | undefined> => {
    const delivery = ids.length === 0 ? undefined : await compose(project, ids, reason);
    if (delivery !== undefined) {
      const pauseMs = reason === undefined ? await pauseFor(project, ids) : 0;
      const writeFailure = await attempt(() => Promise.resolve(queue.add({ reason }, ids, pauseMs)));
      // Where the queue cannot be written, as in some sandboxes, the notification gets this one attempt.
      if (writeFailure !== undefined) {
        if (delivery === "later") return { reason: "it is not published" };
        return await delivery.channel.send(delivery.notification, task);
      }
    }
    const attempts = await queue.sendDue((envelope, due) => compose(project, due, envelope.reason), task);
    return attempts[0]?.failure ?? (ids.length > 0 ? queue.dailyLimit() : undefined);
  };

  let failure: DeliveryFailure | undefined;
  const error = await attempt(async () => {
    failure = await queueAndSend();
  });
  if (error !== undefined) return { failure: { reason: error.message }, isWaiting: false };
  return { failure, isWaiting: !queue.isEmpty() };
}
