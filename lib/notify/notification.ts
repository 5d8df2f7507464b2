// A notification is a short message that tells a person of questions. This file words it, the same for every channel.
import { shortId } from "../model/records/ids.ts";
import { clipped } from "../model/text/text.ts";

const MAX_TITLES = 3;
const MAX_TITLE_LENGTH = 140;

export interface Notification {
  /** The name of the repository, or the title of its page. */
  project: string;
  /** Why it is sent, unless the questions are new. The heading shows this in place of their number. */
  reason?: string;
  questions: readonly { id: string; title: string; to?: string }[];
  /** The first question's address in the viewer. */
  link: string | undefined;
  /** True if no viewer is known to be running at the link. */
  isViewerStopped?: boolean;
}

/** What a person is sent when they try a channel. */
export function testNotification(link: string | undefined): Notification {
  const questions = [{ id: "", title: "Your notifications will arrive here." }];
  return { project: "idd", reason: "a test", questions, link };
}

/** A notification as plain text. The heading and the titles hold agents' words, which a channel must escape. */
export interface NotificationText {
  heading: string;
  titles: string[];
  /** Tells the person where to answer. */
  footer: string;
  link: string | undefined;
}

export function textOf(
  { project, reason, questions, link, isViewerStopped }: Notification,
): NotificationText {
  // A page's title is by default "<repository>: open questions".
  const name = clipped(project.replace(/: open questions$/, ""), MAX_TITLE_LENGTH);
  const count = questions.length === 1 ? "a question" : `${questions.length} questions`;

  const titles = questions.slice(0, MAX_TITLES).map(({ title, to }) =>
    clipped(to === undefined ? title : `For ${to}: ${title}`, MAX_TITLE_LENGTH)
  );
  if (questions.length > MAX_TITLES) titles.push(`and ${questions.length - MAX_TITLES} more`);

  const footer: string[] = [];
  if (isViewerStopped) footer.push(`Run idd reply ${shortId(questions[0]!.id)}, or start idd serve.`);
  if (link) footer.push(link);

  return { heading: `${name}: ${reason ?? count}`, titles, footer: footer.join("\n"), link };
}
