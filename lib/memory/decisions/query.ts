// Reads a search of the page that starts with `why:`, which asks for decisions in force as `idd why` does.
// The page's own script uses this file too, so it must import nothing that needs the host.

const WHY_PREFIX = "why:";

/**
 * `why:src/cart.ts` asks about a path, `why:main...` about the changes since a commit, and `why:` about everything.
 * Returns undefined for any other search.
 */
export function parseWhySearch(search: string | undefined): { paths?: string[]; diff?: string } | undefined {
  if (!search?.toLowerCase().startsWith(WHY_PREFIX)) return undefined;
  const argument = search.slice(WHY_PREFIX.length).trim();
  if (argument === "") return {};
  if (argument.endsWith("...")) return { diff: argument.slice(0, -"...".length) };
  // A leading slash means the top of the repository, and never the root of the server's disk.
  return { paths: [argument.replace(/^\/+/, "./")] };
}
