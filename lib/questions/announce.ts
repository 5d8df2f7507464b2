// Tells a person that a question needs them: by a link to it in the viewer, and by a notification if the clone has a
// `notify-url`. The question is recorded by then, so a failure here is only reported, and never fails the command.
import { host } from "../host/mod.ts";
import { notificationReason } from "../model/operations/comments.ts";
import type { QuestionReport } from "../model/records/report.ts";
import type { Comment } from "../model/records/types.ts";
import { rememberClone } from "../project/known_clones.ts";
import { linkTo, notificationFolder, type Viewers, viewersOf } from "../project/links.ts";
import { settingsOf } from "../project/clone_settings.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { mayAdopt } from "../project/addresses.ts";
import { offeredServer } from "../storage/remote/team_server.ts";
import { attempt, type Task } from "../storage/task.ts";
import { startBackgroundSync } from "../sync/publish.ts";
import type { Asked } from "./ask/types.ts";
import { unmatchedRemark } from "./people/read_people.ts";
import { ASK_ELSEWHERE } from "../model/records/set_aside_report.ts";

/** Most clones have no `notify-url`, and their commands should not load the notification queue and its channels. */
const loadNotifications = () => import("./clone_notifications.ts");

function hasNotifyUrl(project: Project): boolean {
  if (project.hosting) return false;
  return Boolean(host.env("IDD_NOTIFY_URL")?.trim() || settingsOf(project)["notify-url"]);
}

/** Sends the queued notifications that are due. Resolves to true if some are still queued. */
export async function sendWaitingNotifications(project: Project, task: Task): Promise<boolean> {
  if (host.listFolder(notificationFolder(project)).length === 0) return false;
  const { sendNotifications } = await loadNotifications();
  const { failure, isWaiting } = await sendNotifications(project, task);
  if (failure !== undefined) task.progress(`a notification failed: ${failure.reason}`);
  return isWaiting;
}

/**
 * Sends a notification of the questions. `reason` is given when it is sent because of a comment. If it fails and will
 * not be tried again, the result says why.
 */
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
  return isWaiting && !failure.isDailyLimit ? undefined : `the notification failed: ${failure.reason}`;
}

/** Tells the caller whom they can choose, if they have named somebody who is not on the list of people. */
async function remarkOnAddressees(
  project: Project,
  caller: Caller,
  addressees: readonly (string | undefined)[],
): Promise<void> {
  await attempt(async () => {
    const remark = await unmatchedRemark(project, addressees);
    if (remark !== undefined) caller.progress(remark);
  });
}

/** Sends one notification if a comment hands open questions over, or is the agent's reply. */
export async function notifyOfComment(
  project: Project,
  caller: Caller,
  questions: readonly QuestionReport[],
  comment: Pick<Comment, "from" | "to">,
): Promise<void> {
  await remarkOnAddressees(project, caller, [comment.to]);
  const reason = notificationReason(comment);
  const openIds = questions.filter(({ state }) => state === "open").map(({ id }) => id);
  if (openIds.length > 0 && reason !== undefined && hasNotifyUrl(project)) {
    await notify(project, caller, openIds, reason);
  }
}

/** Whether a question is new and waits for a person. An assumption does not, since its agent goes on working. */
function needsAttention({ created, state, assumed, setAside }: Asked): boolean {
  return created && state === "open" && assumed === undefined && setAside === undefined;
}

const NO_VIEWER = "this clone has no running viewer (`idd serve`) and no `idd config notify-url`";

/**
 * Over MCP, an agent is advised to wait for an open question. So this adds `untoldBecause` to one in a clone that has
 * no remote and no other way to a person, whenever it is returned, and not only when it is first asked.
 */
export async function withUntoldReason<Report extends QuestionReport>(
  project: Project,
  { via }: Pick<Caller, "via">,
  report: Report,
): Promise<Report> {
  const awaitsPerson = report.state === "open" && report.assumed === undefined && !report.askedBack;
  if (via !== "mcp" || !awaitsPerson || await project.store.remote() !== undefined) return report;
  const { running, away } = viewersOf(project);
  if (running !== undefined || away !== undefined || hasNotifyUrl(project)) return report;
  return { ...report, published: false, untoldBecause: NO_VIEWER };
}

/** Makes sure that a person learns of the new questions. If none will, the result says why. */
async function reachPerson(
  project: Project,
  caller: Caller,
  questions: readonly Asked[],
  viewers: Viewers,
): Promise<string | undefined> {
  const { clone } = project.store;
  const teamServer = clone && offeredServer(clone);
  const hasLocalViewer = viewers.running !== undefined;
  const hasRemoteViewer = viewers.away !== undefined || teamServer !== undefined;
  const isVisible = hasLocalViewer || (hasRemoteViewer && questions[0]!.published);

  let untoldBecause: string | undefined;
  if (hasNotifyUrl(project)) {
    const failure = await notify(project, caller, questions.map(({ id }) => id));
    if (!hasLocalViewer) untoldBecause = failure;
  } else if (!isVisible) {
    untoldBecause = hasRemoteViewer
      ? "it is not published, and this clone has no running viewer (`idd serve`)"
      : NO_VIEWER;
    const hasNoRemote = await project.store.remote() === undefined;
    const advice = hasNoRemote && caller.actor.kind === "agent" && caller.via === "cli"
      ? `. ${ASK_ELSEWHERE}`
      : "";
    caller.progress(`nobody will be told of this: ${untoldBecause}${advice}`);
  }
  if (teamServer !== undefined && !teamServer.isAdopted && mayAdopt(teamServer.address)) {
    caller.progress("this questionnaire names a team server; a person can see and adopt it with `idd setup`");
  }
  return untoldBecause;
}

/** Tells a person of the new questions, and returns all of them with their `link` and `untoldBecause`. */
export async function announce(project: Project, caller: Caller, asked: readonly Asked[]): Promise<Asked[]> {
  const { hosting } = project;
  // A team server notifies people of every new question by itself.
  if (hosting) return asked.map((question) => ({ ...question, link: hosting.linkTo(question.id) }));
  // This lets `idd serve --all` find the clone.
  rememberClone(project.store.repository);
  await remarkOnAddressees(
    project,
    caller,
    asked.filter(({ state }) => state === "open").map(({ to }) => to),
  );
  const viewers = viewersOf(project);
  // If the viewer had the question asked, a person is looking at it already.
  const toTell = caller.via === "viewer" ? [] : asked.filter(needsAttention);
  const untoldBecause = toTell.length === 0 ? undefined : await reachPerson(project, caller, toTell, viewers);
  return asked.map((question) => ({
    ...question,
    link: linkTo(viewers.running ?? viewers.away, question.id),
    untoldBecause: toTell.includes(question) ? untoldBecause : undefined,
  }));
}
