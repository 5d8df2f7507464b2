// Finds the imported ADRs (architecture decision records) that nothing ties to any code. No agent is shown such an ADR
// when it opens a file, so the import says how many there are.
import { citationsIn, citationsOf, type Context } from "../../../lib/api.ts";

/** Returns what the checkout's code cites. Documents are left out, because ADRs cite each other. */
async function citationsInCode(context: Context, ids: readonly string[]): Promise<Set<string>> {
  const prefixes = new Set([
    "adr",
    ...ids.flatMap((id) => /(?:^|\/)([a-z]{1,12})[-_]?\d/i.exec(id)?.[1] ?? []),
  ]);
  // Git only picks out the lines that may hold a citation: an ADR's number, or the name of a Markdown file.
  const patterns = ["-e", `(${[...prefixes].join("|")})s?[-_ /#]{0,2}[0-9]|\\.md`];
  const { root } = await context.checkout();
  const documents = [":!*.md", ":!*.mdx", ":!*.markdown"];
  const options = ["-I", "-h", "-i", "-E", "--no-color"];
  const { stdout } = await context.run("git", ["grep", ...options, ...patterns, "--", ...documents], {
    cwd: root,
  });
  return new Set(citationsIn(stdout));
}

/** Returns those of the ids that are in force, have no paths, name no file of the checkout, and are cited by none. */
export async function findUnlinkedAdrs(context: Context, ids: readonly string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const decisions = await context.questions.decisionsByFolder();
  const unplacedIds = new Set(decisions.filter(({ folders }) => folders.length === 0).map(({ id }) => id));
  const candidates = ids.filter((id) => unplacedIds.has(id));
  if (candidates.length === 0) return [];
  const cited = await citationsInCode(context, candidates);
  return candidates.filter((id) => !citationsOf(id).some((citation) => cited.has(citation)));
}
