// Shows a browser notification for each new question or conflict while the page is open, if the person wants that.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ListResponse, NewQuestion } from "../../../lib/server/protocol.ts";
import { useStored } from "../../storage.ts";
import { storageKey } from "../client/requests.ts";
import { navigate, queryOf } from "../client/route.ts";
import { showToast } from "../components/toast.tsx";

const MAX_AT_ONCE = 3;

function openLink(link: string): void {
  const { id, view } = Object.fromEntries(new URL(link).searchParams);
  navigate({ id, view, search: undefined });
}

/** Shows a notification through the service worker, which posts its link back to the page when it is tapped. */
async function notifyThroughWorker(project: string, options: NotificationOptions): Promise<void> {
  const { serviceWorker } = navigator;
  serviceWorker.onmessage = ({ data }) => openLink(data);
  await serviceWorker.register("worker.js");
  await (await serviceWorker.ready).showNotification(project, options);
}

function notify(project: string, view: string, { id, title }: NewQuestion): void {
  const link = new URL(queryOf({ view, id }), location.href).href;
  // The browser merges notifications with the same tag, so several open tabs show only one.
  const options = { body: view === "conflict" ? `Conflict: ${title}` : title, tag: view + id, data: link };
  try {
    new Notification(project, options).onclick = () => {
      focus();
      openLink(link);
    };
  } catch {
    // On Android the constructor throws, and only a service worker may show a notification.
    notifyThroughWorker(project, { ...options, icon: "icon-192.png" })
      .catch(() => showToast("This browser could not show a notification"));
  }
}

const newsKey = ({ id, comment }: NewQuestion): string => comment ?? id;

/** Calls `onNews` for each item that is added to `newest`, which holds the most recent of `total` items. */
function useNews(newest: NewQuestion[], total: number, onNews: (news: NewQuestion) => unknown): void {
  const seen = useRef(new Set(newest.map(newsKey)));
  // An older question moves up among the newest when others are answered, but it is not new.
  const since = useRef(total > newest.length ? newest.at(-1)!.time : -Infinity);
  useLayoutEffect(() => {
    const fresh = newest.filter((news) => !seen.current.has(newsKey(news)) && news.time > since.current);
    for (const news of fresh) seen.current.add(newsKey(news));
    fresh.slice(0, MAX_AT_ONCE).forEach(onNews);
  }, [newest]);
}

/** Notifies of what is new in the list. Returns whether that is on, and a function that switches it. */
export function useBrowserNotifications(
  list: ListResponse,
): { isNotifying: boolean; toggleNotifying(): void } {
  const [isWanted, setWanted] = useStored<boolean>(storageKey("notify"));
  const isOn = Boolean(isWanted) && globalThis.Notification?.permission === "granted";
  useNews(list.newest, list.open, (news) => isOn && notify(list.title, "open", news));
  useNews(list.newestConflicts, list.conflicts, (news) => isOn && notify(list.title, "conflict", news));

  async function toggleNotifying(): Promise<void> {
    if (isOn) return setWanted(undefined);
    const isAllowed = await globalThis.Notification?.requestPermission() === "granted";
    setWanted(isAllowed || undefined);
    showToast(
      isAllowed
        ? "This browser will tell you of new questions and conflicts"
        : "This browser allows no notifications here",
    );
  }

  return { isNotifying: isOn, toggleNotifying };
}
