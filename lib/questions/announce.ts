// Telling a person that there is a question: a link to it, and a notification where one is set up.
import { host } from "../host/mod.ts";
import { notificationReason } from "../model/operations/comments.ts";
import type { QuestionReport } from "../model/records/report.ts";
import type { Comment } from "../model/records/types.ts";
import type { Task } from "../storage/task.ts";
import { offeredServer } from "../storage/remote/team_server.ts";
import type { Asked } from "./ask/types.ts";
import { rememberClone } from "../project/known_clones.ts";
import { linkTo, notificationFolder, viewersOf } from "../project/links.ts";
import { settingsOf } from "../project/clone_settings.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { startBackgroundSync } from "../sync/publish.ts";
import { mayAdopt } from "../project/addresses.ts";

/** Most clones have no `notify-url`, and their commands should not load this code. */
const loadNotifications = () => import("./clone_notifications.ts");

/** Sends the queued notifications that are due. Resolves to true if some are still queued. */
export async function sendWaitingNotifications(project: Project, task: Task): Promise<boolean> {
  if (host.listFolder(notificationFolder(project)).length === 0) return false;
  const { sendNotifications } = await loadNotifications();
  const { failure, isWaiting } = await sendNotifications(project, task);
  if (failure !== undefined) task.progress(`a notification failed: ${failure.reason}`);
  return isWaiting;
}

/** Notifies the person. Resolves to the reason if that failed and will not be tried again. */
async function notify(
  project: Project,
  caller: Caller,
  ids: readonly string[],
  reason?: string,
): Promise<string | undefined> {
  const { sendNotifications } = await loadNotifications();
  const { failure, isWaiting } = await sendNotifications(project, caller, ids, reason);
  if (isWaiting) startBackgroundSync(project.store);
  if (failure === undefined) return undefined;
  const outlook = isWaiting ? "; it will be tried again" : "";
  const subject = reason === undefined ? "question" : "comment";
  caller.progress(`the ${subject} is recorded, but the notification failed: ${failure.reason}${outlook}`);
  return isWaiting ? undefined : `the notification failed: ${failure.reason}`;
}

function hasNotifyUrl(project: Project): boolean {
  return Boolean(host.env("IDD_NOTIFY_URL")?.trim() || settingsOf(project)["notify-url"]);
}

/** Notifies the person when a comment hands an open question over, or is the agent's reply. */
export async function tellOfComment(
  project: Project,
  caller: Caller,
  { id, state }: QuestionReport,
  comment: Pick<Comment, "from" | "to">,
): Promise<void> {
  const reason = notificationReason(comment);
  if (state === "open" && reason !== undefined && hasNotifyUrl(project)) {
    await notify(project, caller, [id], reason);
  }
}

/** Adds a link to each question, and notifies of the new ones. They are recorded already, so this never fails them. */
export async function announce(
  project: Project,
  caller: Caller,
  asked: readonly Asked[],
): Promise<Asked[]> {
  rememberClone(project.store.repository);
  const { store } = project;
  const { running, away } = viewersOf(project);
  // Whoever has a question asked from the viewer is looking at it.
  const fresh = asked.filter(({ created, state, assumed, setAside }) =>
    caller.via !== "viewer" && created && state === "open" && assumed === undefined && setAside === undefined
  );
  const server = store.clone && offeredServer(store.clone);
  let untoldBecause: string | undefined;
  if (fresh.length > 0 && hasNotifyUrl(project)) {
    const failure = await notify(project, caller, fresh.map(({ id }) => id));
    if (running === undefined) untoldBecause = failure;
  } else if (fresh.length > 0 && running === undefined && !((away ?? server) && fresh[0]!.published)) {
    untoldBecause = away ?? server
      ? "it is not published, and this clone has no running viewer (`idd serve`)"
      : "this clone has no running viewer (`idd serve`) and no `idd config notify-url`";
    caller.progress(`nobody will be told of this: ${untoldBecause}`);
  }
  if (fresh.length > 0 && server !== undefined && !server.isAdopted && mayAdopt(server.address)) {
    caller.progress("this questionnaire names a team server; a person can see and adopt it with `idd setup`");
  }
  return asked.map((question) => ({
    ...question,
    link: linkTo(running ?? away, question.id),
    untoldBecause: fresh.includes(question) ? untoldBecause : undefined,
  }));
}
