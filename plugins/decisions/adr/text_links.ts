// Finds the links in the text of an imported ADR (architecture decision record) that lead to other imported ADRs, so
// that the viewer can open them.
import { asText, type LedgerEntry } from "../ledger/entry.ts";
import { resolveLink } from "./references.ts";

const RELATIVE_LINK = /\]\(<?(?<target>(?<path>[^\s:()<>#]+\.(?:mdx?|markdown))(?:#[^\s()<>]*)?)/gi;

/** Release 0.1.0 stored only the file's name. */
const fileOf = (entry: LedgerEntry): string => asText(entry.source_path) || asText(entry.source_file);

/** Returns the id of the entry that each link leads to, by the link's target as it is written. */
export function linkedEntryIds(
  entry: LedgerEntry,
  text: string,
  all: readonly LedgerEntry[],
): Record<string, string> {
  const idByFile = new Map(all.map((other) => [fileOf(other), other.id]));
  const idByTarget: Record<string, string> = {};
  for (const { groups } of text.matchAll(RELATIVE_LINK)) {
    const { target, path } = groups as { target: string; path: string };
    const id = idByFile.get(path.startsWith("/") ? path.slice(1) : resolveLink(path, fileOf(entry)));
    if (id !== undefined) idByTarget[target] = id;
  }
  return idByTarget;
}
