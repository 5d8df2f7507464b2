// The viewer's entry point. The page has three panes: the sidebar with the views, the list of one view's rows, and
// the reading pane with the selected item.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ListResponse, Row } from "../../lib/server/protocol.ts";
import { mount } from "../mount.ts";
import { Alerts } from "./alerts/alerts.tsx";
import { reloadAll, type RequestError, storageKey } from "./client/requests.ts";
import {
  currentRoute,
  isRowSelected,
  navigate,
  queryOf,
  type Route,
  routeToRow,
  useRoute,
} from "./client/route.ts";
import { followChanges } from "./client/stream.ts";
import { EmptyState } from "./components/empty_state.tsx";
import { ErrorDetails } from "./components/problem.tsx";
import { Toast } from "./components/toast.tsx";
import { List } from "./list/list.tsx";
import { rowKey } from "./list/steady_rows.ts";
import { useList } from "./list/use_list.ts";
import { type View, viewNamed } from "./list/views.ts";
import { setDraftOwner } from "./question/drafts.ts";
import { ReadingPane } from "./reading/reading_pane.tsx";
import { type Sheet, useSheet } from "./reading/sheet.ts";
import { Sidebar } from "./sidebar/sidebar.tsx";
import { StatsPage } from "./stats/lazy.ts";

const CLOCK_TICK_MS = 20_000;
/** From this width on, the list and the reading pane are side by side. It matches narrow.css. */
const WIDE_SCREEN = "(min-width: 761px)";

/** Returns the current time, and renders again now and then so that ages such as "3m ago" stay right. */
function useNow(): number {
  const [, redraw] = useState({});
  useEffect(() => {
    setInterval(() => redraw({}), CLOCK_TICK_MS);
  }, []);
  return Date.now();
}

function useDocumentTitle(list: ListResponse | undefined): void {
  useLayoutEffect(() => {
    if (list === undefined) return;
    const needingPeople = list.open + list.conflicts;
    document.title = needingPeople > 0 ? `(${needingPeople}) ${list.title}` : list.title;
  }, [list]);
}

/**
 * Fills in what the address leaves out. A link may name only an item, or the start of its id. With no item, a wide
 * screen selects `firstRow`, which then stays selected until the person moves on.
 */
function useCompleteRoute(route: Route, view: View, sheet: Sheet, firstRow: Row | undefined): void {
  useLayoutEffect(() => {
    const item = sheet.isCurrent ? sheet.item : undefined;
    if (item && (route.view === undefined || item.id !== route.id || item.repo !== route.in)) {
      navigate({ id: item.id, in: item.repo, view: route.view ?? item.view }, { replace: true });
    } else if (!route.id && firstRow && matchMedia(WIDE_SCREEN).matches) {
      navigate({ ...routeToRow(firstRow), view: view.name }, { replace: true });
    }
  });
}

/**
 * Returns the function to call when the selected item has been dealt with. In a view that a person works through, it
 * selects the next row. In any other, it shows the result.
 */
function useMoveOn(route: Route, rows: Row[]): (resultId: string) => void {
  // By the time a save has finished, its row has left the list. So the rows that came after it are noted first.
  const latest = useRef({ rows, following: [] as Row[] }).current;
  latest.rows = rows;
  const selectedIndex = rows.findIndex((row) => isRowSelected(row, route));
  if (selectedIndex !== -1) latest.following = rows.slice(selectedIndex + 1);
  return (resultId) => {
    const routeNow = currentRoute();
    const isQueue = (routeNow.view === "open" || routeNow.view === "assumed") && !routeNow.search;
    const remaining = latest.rows.filter((row) => !isRowSelected(row, routeNow));
    const remainingKeys = new Set(remaining.map(rowKey));
    const next = latest.following.find((row) => remainingKeys.has(rowKey(row))) ?? remaining[0];
    navigate(isQueue ? routeToRow(next) : { id: resultId }, { replace: true });
  };
}

function ErrorPage({ error }: { error: RequestError }): VNode {
  return (
    <main class="alone">
      <EmptyState icon="logo" heading={error.message} text={error.hint}>
        <ErrorDetails text={error.details} />
      </EmptyState>
    </main>
  );
}

/** Returns the classes by which the style sheets decide which panes to show. */
function layoutClass(route: Route, list: ListResponse): string {
  if (route.id) return "app has-item";
  return list.rows.length === 0 ? "app is-empty" : "app";
}

function App(): VNode | null {
  const route = useRoute();
  const now = useNow();
  const { repo, branch, user, to, search, folder, ended, id } = route;
  const view = viewNamed(route.view ?? "open");
  const query = queryOf({ view: view.name, repo, branch, user, to, search, folder, ended });
  const { list, loadedRoute, isCurrent, error, loadMore } = useList(query, id);
  const sheet = useSheet(route);
  setDraftOwner(list?.personId);
  useDocumentTitle(list);
  useCompleteRoute(route, view, sheet, isCurrent ? list?.rows[0] : undefined);
  const moveOn = useMoveOn(route, list?.rows ?? []);

  if (list === undefined) return error ? <ErrorPage error={error} /> : null;
  // Somebody who has been signed out of a team server must not go on seeing its questions.
  if (error?.kind === "signed-out" && list.person !== undefined) return <ErrorPage error={error} />;
  // The Overview takes the place of both the list and the reading pane.
  const showsStats = view.name === "stats" && !search && !id;
  return (
    // When someone else signs in, nothing that the last person had begun may stay on screen.
    <div key={list.personId} class={showsStats ? "app is-empty" : layoutClass(route, list)}>
      <Sidebar list={list} route={route} view={view} />
      {showsStats ? <StatsPage route={route} now={now} /> : (
        <>
          <List
            list={list}
            loadedRoute={loadedRoute}
            route={route}
            now={now}
            view={viewNamed(loadedRoute.view!)}
            onMore={loadMore}
          />
          <ReadingPane sheet={sheet} now={now} onDone={moveOn} />
        </>
      )}
      <Alerts list={list} error={error} repo={route.repo} />
      <Toast />
    </div>
  );
}

// Rewriting the address takes the sign-in token out of the address bar and the history.
navigate({}, { replace: true });
mount(<App />);
followChanges(storageKey("changes"), reloadAll);
