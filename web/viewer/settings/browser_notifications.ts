// Shows a browser notification of new questions and conflicts while the page is open, if the person wants that. It also
// opens the question when any notification is tapped.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ListResponse, NewQuestion } from "../../../lib/server/protocol.ts";
import { useStored } from "../../storage.ts";
import { storageKey } from "../client/requests.ts";
import { navigate, queryOf } from "../client/route.ts";
import { showToast } from "../components/toast.tsx";

const MAX_TITLES = 3;
/** News that comes this soon after a notification is added to it, silently. */
const BURST_MS = 30_000;

/** What the latest notification of each view tells of. */
const bursts = new Map<string, { startedAt: number; news: NewQuestion[] }>();

function openLink(link: string): void {
  const { id, view, repo } = Object.fromEntries(new URL(link).searchParams);
  // A test notification names no question.
  if (id !== undefined) navigate({ id, view, in: repo, search: undefined });
}

// The service worker posts a notification's link to the page when it is tapped.
if (navigator.serviceWorker) navigator.serviceWorker.onmessage = ({ data }) => openLink(data);

async function notifyThroughWorker(project: string, options: NotificationOptions): Promise<void> {
  await navigator.serviceWorker.register("worker.js");
  await (await navigator.serviceWorker.ready).showNotification(project, options);
}

/** Returns all the news of the burst to which `fresh` belongs, the first first. */
function joinBurst(view: string, fresh: NewQuestion[], current: NewQuestion[]): NewQuestion[] {
  const last = bursts.get(view);
  // Once the person has dealt with the first question, the next one is worth a notification of its own.
  const goesOn = last && Date.now() - last.startedAt < BURST_MS &&
    current.some(({ id }) => id === last.news[0]!.id);
  const burst = goesOn ? last : { startedAt: Date.now(), news: [] };
  burst.news.push(...fresh);
  bursts.set(view, burst);
  return burst.news;
}

function notify(project: string, view: string, news: NewQuestion[]): void {
  const { id, repo } = news[0]!;
  const link = new URL(queryOf({ view, id, repo }), location.href).href;
  const lines = news.slice(0, MAX_TITLES).map(({ title }) =>
    view === "conflict" ? `Conflict: ${title}` : title
  );
  if (news.length > MAX_TITLES) lines.push(`and ${news.length - MAX_TITLES} more`);
  // The browser merges notifications with the same tag, so several open tabs show only one.
  const options = { body: lines.join("\n"), tag: view + id, data: link };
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

/** Calls `onNews` with the items that are added to `newest`, which holds the most recent of `total` items. */
function useNews(newest: NewQuestion[], total: number, onNews: (news: NewQuestion[]) => unknown): void {
  const seen = useRef(new Set(newest.map(newsKey)));
  // An older question moves up among the newest when others are answered, but it is not new.
  const since = useRef(total > newest.length ? newest.at(-1)!.time : -Infinity);
  useLayoutEffect(() => {
    const fresh = newest.filter((news) => !seen.current.has(newsKey(news)) && news.time > since.current);
    for (const news of fresh) seen.current.add(newsKey(news));
    const own = fresh.filter(({ isForOther }) => !isForOther);
    if (own.length > 0) onNews(own);
  }, [newest]);
}

/** Notifies of what is new in the list. Returns whether that is on, and a function that switches it. */
export function useBrowserNotifications(
  list: ListResponse,
): { isNotifying: boolean; toggleNotifying(): void } {
  const [isWanted, setWanted] = useStored<boolean>(storageKey("notify"));
  const isOn = Boolean(isWanted) && globalThis.Notification?.permission === "granted";
  useNews(
    list.newest,
    list.open,
    (news) => isOn && notify(list.title, "open", joinBurst("open", news, list.newest)),
  );
  useNews(
    list.newestConflicts,
    list.conflicts,
    (news) => isOn && notify(list.title, "conflict", joinBurst("conflict", news, list.newestConflicts)),
  );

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
