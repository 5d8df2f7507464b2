// How the viewer's search field asks `why`. The page's script uses this too.

export const WHY = "why:";

/** `why:src/cart.ts` is about a path, `why:main...` about the changes since a commit, and `why:` about everything. */
export function subjectIn(search: string | undefined): { paths?: string[]; diff?: string } | undefined {
  if (!search?.toLowerCase().startsWith(WHY)) return undefined;
  const rest = search.slice(WHY.length).trim();
  return rest === ""
    ? {}
    : rest.endsWith("...")
    ? { diff: rest.slice(0, -3) }
    : { paths: [rest.replace(/^\/+/, "./")] };
}
