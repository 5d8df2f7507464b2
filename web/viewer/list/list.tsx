// The middle pane, which lists the rows of a view or the hits of a search.
import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { parseWhySearch } from "../../../lib/memory/decisions/query.ts";
import type { ListResponse, Row } from "../../../lib/server/protocol.ts";
import { currentRoute, isRowSelected, navigate, type Route, routeToRow } from "../client/route.ts";
import { DecisionsBar } from "../decisions/lazy.tsx";
import { useKeys } from "../keys.ts";
import { ConfirmAssumptions } from "./confirm_assumptions.tsx";
import { Filters } from "./filters.tsx";
import { NoRows } from "./no_rows.tsx";
import { RowLink } from "./row_link.tsx";
import { SelectMany } from "./select_many.tsx";
import { rowKey } from "./steady_rows.ts";
import { ThoughtBox } from "./thought_box.tsx";
import { isTouchScreen, useSteadyRows } from "./use_steady_rows.ts";
import type { View } from "./views.ts";

/** More rows are loaded when the end of the list is this close. */
const LOAD_AHEAD_PX = 1200;

interface ListProps {
  list: ListResponse;
  /** The route for which `list` was loaded. It lags behind `route` while a new list loads. */
  loadedRoute: Route;
  view: View;
  route: Route;
  now: number;
  onMore(): void;
}

function headingOf(view: View, search: string | undefined): string {
  if (parseWhySearch(search)) return "Decisions";
  return search ? "Search" : view.label;
}

/**
 * Keeps the selected row in view, and binds the keys that select the next and the previous row. `selectedIndex` is
 * -1 if the selected item is not among the rows.
 */
function useRowSelection(
  scroller: RefObject<HTMLElement | null>,
  listKey: string,
  rows: readonly Row[],
  selectedIndex: number,
): void {
  const isListed = selectedIndex !== -1;
  // The selected row may leave the list, and a phone clears the selection to show the list, so its place is kept.
  const last = useRef({ listKey, index: selectedIndex });
  if (isListed || last.current.listKey !== listKey) last.current = { listKey, index: selectedIndex };

  useLayoutEffect(() => {
    scroller.current!.querySelectorAll(".row")[last.current.index]?.scrollIntoView({ block: "nearest" });
  }, [currentRoute().id, isListed]);

  function moveSelection(step: 1 | -1): void {
    // If the selected row has left, the next row is the one that took its place.
    const index = isListed ? selectedIndex + step : Math.max(last.current.index + Math.min(step, 0), 0);
    if (rows[index] === undefined) return;
    // This lets the next item take the focus, even from the search field.
    (document.activeElement as HTMLElement).blur();
    navigate(routeToRow(rows[index]), { replace: true });
  }

  useKeys((shortcut) => {
    if (shortcut === "nextItem") return () => moveSelection(1);
    if (shortcut === "previousItem") return () => moveSelection(-1);
  });
}

export function List({ list, loadedRoute, view, route, now, onMore }: ListProps): VNode {
  const { repo, branch, user, to, search, folder, ended } = loadedRoute;
  const scroller = useRef<HTMLDivElement>(null);
  const canAnswer = list.repositories?.some(({ isChosen, isReadOnly }) => isChosen && !isReadOnly) ?? true;
  const listKey = JSON.stringify([view.name, repo, branch, user, to, search, folder, ended]);
  const { rows, release } = useSteadyRows(list, listKey, scroller);
  const arrivedCount = rows.filter((row) => row.arrived && !row.gone).length;
  const selectedIndex = rows.findIndex((row) => isRowSelected(row, route));
  const chosenRepositories = list.repositories?.filter(({ isChosen }) => isChosen) ?? [];
  const writable = chosenRepositories.filter(({ isReadOnly }) => !isReadOnly).map(({ name }) => name);
  const hasOpenQuestion = list.rows.some(({ state, repo }) =>
    state === "open" && (repo === undefined || writable.includes(repo))
  );

  useLayoutEffect(() => scroller.current!.scrollTo(0, 0), [listKey]);
  useRowSelection(scroller, listKey, rows, selectedIndex);

  function showArrivals(): void {
    release();
    scroller.current!.scrollTo(0, 0);
  }

  function loadMoreNearEnd(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
    const isNearEnd = scrollHeight - scrollTop - clientHeight < LOAD_AHEAD_PX;
    if (isNearEnd && list.rows.length < list.total) onMore();
  }

  return (
    <section class="list" aria-labelledby="list-heading">
      <header class="bar">
        <h2 id="list-heading">{headingOf(view, search)}</h2>
        {arrivedCount > 0 && (
          <button type="button" class="badge open" onClick={showArrivals}>{arrivedCount} new</button>
        )}
        <Filters list={list} route={route} />
      </header>
      {view.name === "thoughts" && !search && (
        <ThoughtBox repositories={list.repositories} branch={route.branch} onAdded={release} />
      )}
      {view.name === "decisions" && !search && <DecisionsBar list={list} route={loadedRoute} />}
      {view.name === "assumed" && !search && canAnswer && (
        <ConfirmAssumptions hasRows={list.rows.length > 0} />
      )}
      {list.isCutOff && (
        <p class="cut-off" role="status">
          Only the best {list.total.toLocaleString()} matches are listed. Try rarer words.
        </p>
      )}
      <div
        class="rows"
        ref={scroller}
        onMouseLeave={isTouchScreen() ? undefined : release}
        onScroll={loadMoreNearEnd}
      >
        {rows.length === 0 ? <NoRows list={list} view={view} loadedRoute={loadedRoute} /> : (
          <ul>
            {rows.map((row, index) => (
              <RowLink
                key={rowKey(row)}
                row={row}
                isSelected={index === selectedIndex}
                isTabStop={index === Math.max(selectedIndex, 0)}
                withState={Boolean(search) && !row.decidedBy}
                withRepo={chosenRepositories.length > 1}
                now={now}
              />
            ))}
          </ul>
        )}
      </div>
      <SelectMany
        isOffered={hasOpenQuestion && view.name !== "decisions"}
        hasShortcut={view.name !== "assumed" || Boolean(search)}
        onSaved={release}
      />
    </section>
  );
}
