// Helpers for the references by which one ADR (architecture decision record) names another: paths, file names
// and ids.

/** Returns references in the form in which the ledger stores them: nothing, a single one, or an array. */
export function toReferenceMember(references: readonly string[]): string | string[] | undefined {
  const distinct = [...new Set(references)];
  return distinct.length > 1 ? distinct : distinct[0];
}

/** Returns the last segment of a path. */
export const baseName = (path: string): string => path.split(/[\\/]/).at(-1)!;
