// Hearing of changes. A browser allows six connections to a host and each notice's link opens a tab, so the tabs
// share one stream.
const RECONNECT_MS = 1000;

function listen(onChange: () => void): () => void {
  let source: EventSource;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const connect = () => {
    source = new EventSource("events");
    for (const type of ["ready", "invalidate", "error"]) source.addEventListener(type, onChange);
    // Left to itself, it would give up for good after a proxy's error page.
    source.addEventListener("error", () => {
      source.close();
      timer = setTimeout(connect, RECONNECT_MS);
    });
  };
  connect();
  return () => (source.close(), clearTimeout(timer));
}

/** The tab that was shown last holds the stream, as a phone suspends the others. */
function share(name: string, onChange: () => void): () => void {
  const channel = new BroadcastChannel(name);
  channel.onmessage = onChange;
  let turn: AbortController | undefined;
  const lead = async (steal: boolean) => {
    turn?.abort();
    const mine = turn = new AbortController();
    let stop: (() => void) | undefined;
    await navigator.locks.request(name, steal ? { steal } : { signal: mine.signal }, () => {
      stop = listen(() => (onChange(), channel.postMessage("")));
      return new Promise(() => {});
    }).catch(() => {});
    stop?.();
    // WebKit refuses every request of a page that is being left, and asking again at once would hang the tab.
    if (turn === mine) stop === undefined ? turn = undefined : lead(false);
  };
  return () => void (document.hidden ? turn ?? lead(false) : lead(true));
}

/** Plain HTTP has no locks; there, only a visible tab listens. */
function whileVisible(onChange: () => void): () => void {
  let stop: (() => void) | undefined;
  setInterval(() => document.hidden && onChange(), 15_000);
  return () => {
    stop?.();
    stop = document.hidden ? undefined : listen(onChange);
  };
}

export function followChanges(name: string, onChange: () => void): void {
  const update = navigator.locks === undefined ? whileVisible(onChange) : share(name, onChange);
  document.addEventListener("visibilitychange", update);
  addEventListener("online", update);
  update();
}
