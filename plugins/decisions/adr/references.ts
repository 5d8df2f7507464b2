// Helpers for the references by which one ADR (architecture decision record) names another: paths, file names
// and ids.

/** Returns references in the form in which the ledger stores them: nothing, a single one, or an array. */
export function toReferenceMember(references: readonly string[]): string | string[] | undefined {
  const distinct = [...new Set(references)];
  return distinct.length > 1 ? distinct : distinct[0];
}

/** Returns the last segment of a path. */
export const baseName = (path: string): string => path.split(/[\\/]/).at(-1)!;

/** Returns a path up to and including its last slash. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** Returns the path that a relative link in the file `fromPath` points to. */
export function resolveLink(link: string, fromPath: string): string {
  // Unlike `decodeURIComponent`, this does not throw on a stray percent sign.
  const decoded = new URLSearchParams(`=${link.replace(/[+&]/g, encodeURIComponent)}`).get("")!;
  const segments = folderOf(fromPath).split("/").slice(0, -1);
  for (const segment of decoded.split("/")) {
    if (segment === "..") segments.pop();
    else if (segment !== ".") segments.push(segment);
  }
  return segments.join("/");
}
