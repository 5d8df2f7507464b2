// The browser's own notifications, for a person who has turned them on.
import { useLayoutEffect, useRef } from "preact/hooks";
import { useRemembered } from "../../storage.ts";
import type { ListResponse, NewQuestion } from "../../../lib/server/protocol.ts";
import { go, queryOf } from "../client/route.ts";
import { own } from "../client/server.ts";
import { say } from "../toast.tsx";

const MOST_AT_ONCE = 3;

function open(link: string): void {
  const { id, view } = Object.fromEntries(new URL(link).searchParams);
  go({ id, view, search: undefined });
}

/** The worker hands back the link of a notification that is tapped. */
async function notifyThroughWorker(project: string, options: NotificationOptions): Promise<void> {
  const { serviceWorker } = navigator;
  serviceWorker.onmessage = ({ data }) => open(data);
  await serviceWorker.register("worker.js");
  await (await serviceWorker.ready).showNotification(project, options);
}

function notify(project: string, view: string, { id, title }: NewQuestion): void {
  const link = new URL(queryOf({ view, id }), location.href).href;
  // The tag makes several tabs' notifications one.
  const options = { body: view === "conflict" ? `Conflict: ${title}` : title, tag: view + id, data: link };
  try {
    new Notification(project, options).onclick = () => (focus(), open(link));
  } catch {
    // Android has the class, but only for service workers.
    notifyThroughWorker(project, { ...options, icon: "icon-192.png" })
      .catch(() => say("This browser could not show a notification"));
  }
}

const newsKey = ({ id, comment }: NewQuestion): string => comment ?? id;

/** Tells of each that joins `newest`, which are the latest of `total`. */
function useNews(newest: NewQuestion[], total: number, tell: (news: NewQuestion) => unknown): void {
  const seen = useRef(new Set(newest.map(newsKey)));
  // An older question moves up among the newest when others are answered, and is no news.
  const since = useRef(total > newest.length ? newest.at(-1)!.time : -Infinity);
  useLayoutEffect(() => {
    const fresh = newest.filter((news) => !seen.current.has(newsKey(news)) && news.time > since.current);
    for (const news of fresh) seen.current.add(newsKey(news));
    fresh.slice(0, MOST_AT_ONCE).forEach(tell);
  }, [newest]);
}

export function useNotifications(inbox: ListResponse): [isOn: boolean, toggle: () => void] {
  const [isWanted, setWanted] = useRemembered<boolean>(own("notify"));
  const isOn = Boolean(isWanted) && globalThis.Notification?.permission === "granted";
  useNews(inbox.newest, inbox.open, (news) => isOn && notify(inbox.title, "open", news));
  useNews(inbox.newestConflicts, inbox.conflicts, (news) => isOn && notify(inbox.title, "conflict", news));

  return [isOn, async () => {
    if (isOn) return setWanted(undefined);
    const isAllowed = await globalThis.Notification?.requestPermission() === "granted";
    setWanted(isAllowed || undefined);
    say(
      isAllowed
        ? "This browser will tell you of new questions and conflicts"
        : "This browser allows no notifications here",
    );
  }];
}
