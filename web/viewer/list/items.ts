// The list's rows, loaded as far as the person has scrolled, and at least as far as the selected one.
import { useLayoutEffect, useState } from "preact/hooks";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { type Trouble, useLoaded } from "../client/server.ts";

const ROWS_AT_ONCE = 50;

interface Extent {
  /** The query that the rest is about. */
  contents: string;
  limit: number;
  /** An id whose row is listed too, wherever it is. */
  through?: string;
}

interface LoadedInbox {
  inbox: ListResponse | undefined;
  loadedPath: string | undefined;
  /** False while `inbox` is still that of an earlier query. */
  isCurrent: boolean;
  trouble: Trouble | undefined;
  loadMore(): void;
}

export function useInbox(contents: string, selected: string | undefined): LoadedInbox {
  const [wanted, setWanted] = useState<Extent>({ contents, limit: ROWS_AT_ONCE });
  const extent: Extent = wanted.contents === contents ? wanted : { contents, limit: ROWS_AT_ONCE };
  const { limit, through } = extent;
  const path = `inbox${contents}&limit=${limit}${through ? `&through=${encodeURIComponent(through)}` : ""}`;
  const { value: inbox, path: loadedPath, trouble } = useLoaded<ListResponse>(path);
  const isCurrent = loadedPath === path;
  useLayoutEffect(() => {
    if (!isCurrent) return;
    const { rows, total } = inbox!;
    const mayBeBeyond = selected && rows.length < total && !rows.some(({ id }) => id === selected);
    if (mayBeBeyond && through !== selected) setWanted({ ...extent, through: selected });
    // The list must stay this long once that row has been answered and has left it.
    else if (rows.length > limit) setWanted({ ...extent, limit: rows.length });
  });
  const loadMore = () => isCurrent && setWanted({ ...extent, limit: inbox!.rows.length + ROWS_AT_ONCE });
  return { inbox, loadedPath, isCurrent, trouble, loadMore };
}
