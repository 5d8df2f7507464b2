// Decides when the list holds its rows in place: while the pointer is over it. A touch screen gives no warning of
// a tap, so there the rows hold until the person selects another item.
import type { RefObject } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { currentRoute } from "../client/route.ts";
import { holdInPlace, type SteadyRow } from "./steady_rows.ts";

export function isTouchScreen(): boolean {
  return matchMedia("(hover: none)").matches;
}

/** Returns the rows to show. They take their true order when `listKey` changes, or when `release` is called. */
export function useSteadyRows(
  list: ListResponse,
  listKey: string,
  scroller: RefObject<HTMLElement | null>,
): { rows: SteadyRow[]; release(): void } {
  const shown = useRef<{ key: string; rows: SteadyRow[] }>({ key: "", rows: [] });
  const [releaseCount, setReleaseCount] = useState(0);
  const isTouch = isTouchScreen();
  const key = [listKey, releaseCount, isTouch && currentRoute().id].join();
  const mayBeAimedAt = !document.hidden && (isTouch || scroller.current?.matches(":hover"));
  const rows = key === shown.current.key && mayBeAimedAt
    ? holdInPlace(shown.current.rows, list.rows, list.rows.length === list.total)
    : list.rows;
  shown.current = { key, rows };
  return { rows, release: () => setReleaseCount(releaseCount + 1) };
}
