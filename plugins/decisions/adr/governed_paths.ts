// Reads the files, folders and globs that an ADR (architecture decision record) says it governs, from a list in
// its front matter such as `paths: [src/cart, "src/**/*.sql"]`.
import { parseScalar } from "./sections.ts";
import { normalizeLabel } from "./vocabulary.ts";

/** idd's own key, and the keys that other tools use for the same purpose. */
const PATH_KEYS = ["paths", "path", "files", "governs", "globs", "applies to", "appliesto", "applyto"];

/** Matches one item of a list with commas. A comma inside quotes or inside a glob's braces is part of the item. */
const INLINE_ITEM = /"[^"]*"|'[^']*'|(?:\{[^{}]*\}|[^,\s])(?:\{[^{}]*\}|[^,])*/g;
const COMMENT = /(?:^|\s)#.*/;

/** Reads a YAML list in either style, or paths that are only separated by commas or line breaks. */
function listItems(valueLines: readonly string[]): string[] {
  const lines = valueLines.map((line) => line.trim()).filter((line) => line !== "");
  if (lines.some((line) => line.startsWith("- "))) {
    return lines.map((line) => parseScalar(line.replace(/^-\s*/, "")));
  }
  const text = lines.map((line) => line.replace(COMMENT, "").trim()).filter(Boolean).join(",");
  const inBrackets = /^\[(.*)\]$/.exec(text)?.[1];
  if (inBrackets !== undefined) return splitAtCommas(inBrackets);
  // Some tools put the whole list into one quoted text.
  return splitAtCommas(text).flatMap(splitAtCommas);
}

function splitAtCommas(text: string): string[] {
  return Array.from(text.matchAll(INLINE_ITEM), ([item]) => parseScalar(item.trim()));
}

/** Returns the paths, from the top of the repository, and a warning for each one that cannot be used. */
export function readGovernedPaths(
  linesByKey: ReadonlyMap<string, readonly string[]>,
): { paths?: string[]; warnings: string[] } {
  const lists = [...linesByKey].filter(([key]) => PATH_KEYS.includes(normalizeLabel(key)));
  const paths = new Set<string>();
  const warnings: string[] = [];
  for (const item of lists.flatMap(([, lines]) => listItems(lines)).filter(Boolean)) {
    const path = item.replaceAll("\\", "/").replace(/^\.?\/+/, "") || ".";
    if (path.startsWith("!")) {
      warnings.push(`the path ${item} is left out, because a decision's paths cannot exclude files`);
    } else if (path.split("/").includes("..") || /^[a-z]+:\//i.test(path)) {
      warnings.push(`the path ${item} is left out; write it from the top of the repository`);
    } else {
      paths.add(path);
    }
  }
  return { paths: paths.size > 0 ? [...paths] : undefined, warnings };
}
