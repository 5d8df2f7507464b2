// The viewer's page: views on the left, their rows in the middle, one item on the right.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { mount } from "../mount.ts";
import { Alerts } from "./alerts.tsx";
import { Detail } from "./detail.tsx";
import { useInbox } from "./inbox.ts";
import { List } from "./list.tsx";
import { Details, Empty } from "./parts.tsx";
import type { Item } from "../../lib/server/protocol.ts";
import { currentRoute, go, isOnShow, queryOf, type Route, toRow, useRoute } from "./route.ts";
import { forge, own, reload, useLoaded } from "./server.ts";
import { Sidebar } from "./sidebar.tsx";
import { followChanges } from "./stream.ts";
import { Toast } from "./toast.tsx";
import { viewNamed } from "./views.ts";

const CLOCK_MS = 20_000;

function useNow(): number {
  const [, redraw] = useState({});
  useEffect(() => void setInterval(() => redraw({}), CLOCK_MS), []);
  return Date.now();
}

function App(): VNode | null {
  const route = useRoute();
  const now = useNow();
  const { repo, branch, user, to, search, id } = route;
  const view = viewNamed(route.view ?? "open");
  const contents = queryOf({ view: view.name, repo, branch, user, to, search });
  const { inbox, loadedPath, isCurrent, trouble, loadMore } = useInbox(contents, id);
  const itemPath = id && `item${queryOf({ id, repo: route.in ?? repo })}`;
  const detail = useLoaded<Item>(itemPath);
  // An outage leaves an item on show. One that was purged, or that the person may no longer read, is refused.
  const isGone = detail.trouble?.kind === "refused" || (detail.trouble && detail.path !== itemPath);
  const item = isGone ? undefined : detail.value;
  const isLeaving = detail.path !== itemPath && (item?.id !== id || item?.repo !== route.in);

  useLayoutEffect(() => {
    if (inbox === undefined) return;
    const due = inbox.open + inbox.conflicts;
    document.title = `${due > 0 ? `(${due}) ` : ""}${inbox.title}`;
  }, [inbox]);
  useLayoutEffect(() => {
    // A link names only the item. Beside a list there is always one on show, and it stays until the person moves on.
    if (
      item && detail.path === itemPath &&
      (route.view === undefined || item.id !== id || item.repo !== route.in)
    ) {
      go({ id: item.id, in: item.repo, view: route.view ?? item.view }, { replace: true });
    } else if (
      !id && isCurrent && inbox?.rows[0] && matchMedia("(min-width: 761px)").matches
    ) {
      go({ ...toRow(inbox.rows[0]), view: view.name }, { replace: true });
    }
  });

  const latest = useRef({ inbox, place: 0 });
  const place = inbox?.rows.findIndex((row) => isOnShow(row, route)) ?? -1;
  latest.current = { inbox, place: place === -1 ? latest.current.place : place };
  const moveOn = (done: string, result: string) => {
    const route = currentRoute();
    const { inbox, place } = latest.current;
    if (route.id !== done) return;
    const left = inbox!.rows.filter((row) => !isOnShow(row, route));
    go(
      (route.view === "open" || route.view === "assumed") && !route.search
        ? toRow(left[place] ?? left[0])
        : { id: result },
      {
        replace: true,
      },
    );
  };

  // Somebody who has been signed out of a team's server must not go on seeing its questions.
  if (inbox === undefined || (trouble?.kind === "signed-out" && inbox.person !== undefined)) {
    return trouble
      ? (
        <main class="alone">
          <Empty icon="logo" heading={trouble.message} text={trouble.hint}>
            <Details text={trouble.details} />
            {forge && trouble.kind === "signed-out" && (
              <a class="button primary" href={`sign-in${location.search}`}>Sign in with {forge}</a>
            )}
          </Empty>
        </main>
      )
      : null;
  }
  const listed: Route = Object.fromEntries(new URLSearchParams(loadedPath!.slice("inbox".length)));
  return (
    <div class={id ? "app has-item" : inbox.rows.length === 0 ? "app is-empty" : "app"}>
      <Sidebar inbox={inbox} route={route} view={view} />
      <List
        {...{ inbox, listed, route, now }}
        view={viewNamed(listed.view!)}
        onMore={loadMore}
      />
      <Detail item={item} isLeaving={isLeaving} trouble={detail.trouble} now={now} onDone={moveOn} />
      <Alerts inbox={inbox} trouble={trouble} repo={route.repo} />
      <Toast />
    </div>
  );
}

// This also takes the token out of the address bar and the history.
go({}, { replace: true });
mount(<App />);
followChanges(own("changes"), reload);
