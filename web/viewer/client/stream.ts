// Listens to the server's event stream. A browser allows six connections to a host, and each notification's link
// opens a tab, so the tabs share one stream.

const RECONNECT_MS = 1000;
const HIDDEN_POLL_MS = 15_000;

/** Opens the stream, and returns a function that closes it. */
function listen(onChange: () => void): () => void {
  let source: EventSource;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const connect = () => {
    source = new EventSource("events");
    for (const type of ["ready", "invalidate", "error"]) source.addEventListener(type, onChange);
    // EventSource's own reconnecting gives up for good after a proxy's error page.
    source.addEventListener("error", () => {
      source.close();
      timer = setTimeout(connect, RECONNECT_MS);
    });
  };
  connect();
  return () => {
    source.close();
    clearTimeout(timer);
  };
}

/** The tab that was shown last holds the stream, as a phone suspends the others. */
function shareBetweenTabs(name: string, onChange: () => void): () => void {
  const channel = new BroadcastChannel(name);
  channel.onmessage = onChange;
  let lockRequest: AbortController | undefined;
  const requestLock = async (steal: boolean) => {
    lockRequest?.abort();
    const mine = new AbortController();
    lockRequest = mine;
    let stop: (() => void) | undefined;
    await navigator.locks.request(name, steal ? { steal } : { signal: mine.signal }, () => {
      stop = listen(() => {
        onChange();
        channel.postMessage("");
      });
      // The lock is held until the tab closes, or another tab steals it.
      return new Promise(() => {});
    }).catch(() => {});
    stop?.();
    if (lockRequest !== mine) return;
    // WebKit refuses every request of a page that is being left, and asking again at once would hang the tab.
    if (stop === undefined) lockRequest = undefined;
    else requestLock(false);
  };
  return () => {
    if (!document.hidden) requestLock(true);
    else if (lockRequest === undefined) requestLock(false);
  };
}

/** Browsers offer no locks over plain HTTP, so there a visible tab listens and a hidden one polls. */
function listenWhileVisible(onChange: () => void): () => void {
  let stop: (() => void) | undefined;
  setInterval(() => document.hidden && onChange(), HIDDEN_POLL_MS);
  return () => {
    stop?.();
    stop = document.hidden ? undefined : listen(onChange);
  };
}

/** Calls `onChange` whenever the server's data may have changed. Tabs that give the same `name` share a stream. */
export function followChanges(name: string, onChange: () => void): void {
  const update = navigator.locks === undefined
    ? listenWhileVisible(onChange)
    : shareBetweenTabs(name, onChange);
  document.addEventListener("visibilitychange", update);
  addEventListener("online", update);
  update();
}
