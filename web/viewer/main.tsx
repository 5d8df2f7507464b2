// The viewer's page: views on the left, their rows in the middle, one item on the right.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { mount } from "../mount.ts";
import { Alerts } from "./alerts.tsx";
import { Detail } from "./question/detail.tsx";
import { setDraftOwner } from "./question/drafts.ts";
import { useInbox } from "./list/items.ts";
import { List } from "./list/list.tsx";
import { Details, Empty } from "./parts.tsx";
import type { Row } from "../../lib/server/protocol.ts";
import { currentRoute, go, isOnShow, queryOf, type Route, toRow, useRoute } from "./client/route.ts";
import { own, reload } from "./client/server.ts";
import { useSheet } from "./question/sheet.ts";
import { Sidebar } from "./list/sidebar.tsx";
import { rowKey } from "./list/steady_rows.ts";
import { followChanges } from "./client/stream.ts";
import { Toast } from "./toast.tsx";
import { viewNamed } from "./list/views.ts";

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
  const sheet = useSheet(route);
  const { item } = sheet;
  setDraftOwner(inbox?.personId);

  useLayoutEffect(() => {
    if (inbox === undefined) return;
    const due = inbox.open + inbox.conflicts;
    document.title = `${due > 0 ? `(${due}) ` : ""}${inbox.title}`;
  }, [inbox]);
  useLayoutEffect(() => {
    // A link names only the item. Beside a list there is always one on show, and it stays until the person moves on.
    if (
      item && sheet.isCurrent &&
      (route.view === undefined || item.id !== id || item.repo !== route.in)
    ) {
      go({ id: item.id, in: item.repo, view: route.view ?? item.view }, { replace: true });
    } else if (
      !id && isCurrent && inbox?.rows[0] && matchMedia("(min-width: 761px)").matches
    ) {
      go({ ...toRow(inbox.rows[0]), view: view.name }, { replace: true });
    }
  });

  // By the time a save has finished, its row has left the list. So the rows that came after it are noted first.
  const rows = useRef({ all: [] as Row[], following: [] as Row[] }).current;
  rows.all = inbox?.rows ?? [];
  const place = rows.all.findIndex((row) => isOnShow(row, route));
  if (place !== -1) rows.following = rows.all.slice(place + 1);
  const moveOn = (resultId: string) => {
    const route = currentRoute();
    const isQueue = (route.view === "open" || route.view === "assumed") && !route.search;
    const left = rows.all.filter((row) => !isOnShow(row, route));
    const leftKeys = new Set(left.map(rowKey));
    const next = rows.following.find((row) => leftKeys.has(rowKey(row))) ?? left[0];
    go(isQueue ? toRow(next) : { id: resultId }, { replace: true });
  };

  // Somebody who has been signed out of a team's server must not go on seeing its questions.
  if (inbox === undefined || (trouble?.kind === "signed-out" && inbox.person !== undefined)) {
    return trouble
      ? (
        <main class="alone">
          <Empty icon="logo" heading={trouble.message} text={trouble.hint}>
            <Details text={trouble.details} />
          </Empty>
        </main>
      )
      : null;
  }
  const listed: Route = Object.fromEntries(new URLSearchParams(loadedPath!.slice("inbox".length)));
  return (
    // When someone else signs in, nothing that the last person had begun may stay on screen.
    <div key={inbox.personId} class={id ? "app has-item" : inbox.rows.length === 0 ? "app is-empty" : "app"}>
      <Sidebar inbox={inbox} route={route} view={view} />
      <List
        {...{ inbox, listed, route, now }}
        view={viewNamed(listed.view!)}
        onMore={loadMore}
      />
      <Detail sheet={sheet} now={now} onDone={moveOn} />
      <Alerts inbox={inbox} trouble={trouble} repo={route.repo} />
      <Toast />
    </div>
  );
}

// This also takes the token out of the address bar and the history.
go({}, { replace: true });
mount(<App />);
followChanges(own("changes"), reload);
