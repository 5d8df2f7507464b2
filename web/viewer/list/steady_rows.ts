// Rows that stay where they are while a person may be aiming at one.
import type { Row } from "../../../lib/server/protocol.ts";

export interface SteadyRow extends Row {
  /** It has left the list, and only keeps its place. */
  gone?: boolean;
  /** It belongs further up, and waits at the end. */
  arrived?: boolean;
}

export const rowKey = ({ repo, id }: Row): string => `${repo} ${id}`;

/** `isWhole` says that `latest` was not cut short by a limit. */
export function holdInPlace(
  shown: readonly SteadyRow[],
  latest: readonly Row[],
  isWhole: boolean,
): SteadyRow[] {
  const byId = new Map(latest.map((row) => [rowKey(row), row]));
  const known = new Set(shown.map(rowKey));
  // Past the last row that both lists hold, a missing one may only have been pushed over the limit.
  const lastShared = isWhole ? Infinity : shown.findLastIndex((row) => !row.arrived && byId.has(rowKey(row)));
  const lastKnown = latest.findLastIndex((row) => known.has(rowKey(row)));
  return [
    ...shown.map((row, index) => {
      const now = byId.get(rowKey(row));
      return now
        ? { ...now, arrived: row.arrived }
        : { ...row, gone: row.gone || row.arrived || index < lastShared };
    }),
    ...latest.flatMap((row, index) => known.has(rowKey(row)) ? [] : [{ ...row, arrived: index < lastKnown }]),
  ];
}
