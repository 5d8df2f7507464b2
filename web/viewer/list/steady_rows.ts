// Updates the list without moving any row, for the times when a person may be about to click one.
import type { Row } from "../../../lib/server/protocol.ts";

export interface SteadyRow extends Row {
  /** The item has left the list, and its row only keeps the others in place. */
  gone?: boolean;
  /** The row is new and belongs further up, but is shown at the end for now. */
  arrived?: boolean;
}

export const rowKey = ({ repo, id }: Row): string => `${repo} ${id}`;

/**
 * Returns the `shown` rows in their order, with their `latest` content, followed by the new rows. `isComplete`
 * means that `latest` was not cut short by a limit.
 */
export function holdInPlace(
  shown: readonly SteadyRow[],
  latest: readonly Row[],
  isComplete: boolean,
): SteadyRow[] {
  const latestByKey = new Map(latest.map((row) => [rowKey(row), row]));
  const shownKeys = new Set(shown.map(rowKey));
  // Past the last row that both lists hold, a missing one may only have been pushed over the limit.
  const lastShared = isComplete
    ? Infinity
    : shown.findLastIndex((row) => !row.arrived && latestByKey.has(rowKey(row)));
  const lastKnown = latest.findLastIndex((row) => shownKeys.has(rowKey(row)));
  const kept = shown.map((row, index) => {
    const updated = latestByKey.get(rowKey(row));
    if (updated) return { ...updated, arrived: row.arrived };
    return { ...row, gone: row.gone || row.arrived || index < lastShared };
  });
  const added = latest.flatMap((row, index) =>
    shownKeys.has(rowKey(row)) ? [] : [{ ...row, arrived: index < lastKnown }]
  );
  return [...kept, ...added];
}
