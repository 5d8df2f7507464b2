// Loads the list's rows in pages: as far as the person has scrolled, and at least as far as the selected row.
import { useLayoutEffect, useState } from "preact/hooks";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import type { RequestError } from "../client/requests.ts";
import type { Route } from "../client/route.ts";
import { useResponse } from "../client/use_response.ts";

/** The documented route that serves every list. Despite its name, it is not the agents' inbox. */
export const LIST_PATH = "inbox";
const PAGE_SIZE = 50;

/** How much of a list to load. */
interface Extent {
  /** The query string for which the other members were set. */
  query: string;
  limit: number;
  /** An id whose row is loaded even if it is beyond the limit. */
  through?: string;
}

interface LoadedList {
  list: ListResponse | undefined;
  /** The view, filters and search for which `list` was loaded. */
  loadedRoute: Route;
  /** False while `list` is still that of an earlier query. */
  isCurrent: boolean;
  error: RequestError | undefined;
  loadMore(): void;
}

/** Loads the list that a query string describes. */
export function useList(query: string, selectedId: string | undefined): LoadedList {
  const [savedExtent, setExtent] = useState<Extent>({ query, limit: PAGE_SIZE });
  const extent: Extent = savedExtent.query === query ? savedExtent : { query, limit: PAGE_SIZE };
  const { limit, through } = extent;
  const throughParameter = through ? `&through=${encodeURIComponent(through)}` : "";
  const path = `${LIST_PATH}${query}&limit=${limit}${throughParameter}`;
  const { value: list, path: loadedPath, error } = useResponse<ListResponse>(path);
  const isCurrent = loadedPath === path;

  useLayoutEffect(() => {
    if (!isCurrent) return;
    const { rows, total } = list!;
    const mayBeBeyondLimit = selectedId && rows.length < total && !rows.some(({ id }) => id === selectedId);
    if (mayBeBeyondLimit && through !== selectedId) {
      setExtent({ ...extent, through: selectedId });
    } else if (rows.length > limit) {
      // The list must keep this length after the selected row has been answered and has left it.
      setExtent({ ...extent, limit: rows.length });
    }
  });

  function loadMore(): void {
    if (isCurrent) setExtent({ ...extent, limit: list!.rows.length + PAGE_SIZE });
  }

  const loadedRoute = Object.fromEntries(new URLSearchParams(loadedPath?.slice(LIST_PATH.length)));
  return { list, loadedRoute, isCurrent, error, loadMore };
}
