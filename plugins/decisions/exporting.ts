// Deciding which MADR files to write, beside those that a folder already holds.
import { type AdrFile, nameOf } from "./adr/folder.ts";
import { madrText } from "./adr/write.ts";
import { type Decision, textOf, titleOf } from "./decision.ts";
import { differences } from "./importing.ts";

export interface ExportPlan {
  /** Text by file name. */
  writes: Map<string, string>;
  unchanged: string[];
  /** Files that say something else than the ledger, and are left as they are. */
  conflicts: { id: string; path: string; members: string[] }[];
}

const SAFE_NAME = /^(?:adr-?)?\d[\w.-]{0,150}\.md$/i;

function slugOf(title: string): string {
  const words = title.toLowerCase().replace(/[^\p{L}\p{N}\p{M}]+/gu, "-");
  return Array.from(words.slice(0, 120)).slice(0, 50).join("").replace(/^-|-$/g, "") || "decision";
}

/** `names` are all that the folder holds. An imported ADR keeps its name, so that links to it still work. */
export function planExport(
  decisions: readonly Decision[],
  existing: readonly AdrFile[],
  names: readonly string[],
): ExportPlan {
  const plan: ExportPlan = { writes: new Map(), unchanged: [], conflicts: [] };
  const fileOf = new Map(existing.map((file) => [file.decision?.id, file]));
  // Some file systems ignore letter case.
  const taken = new Set(names.map((name) => name.toLowerCase()));
  const ownName = (decision: Decision) => SAFE_NAME.exec(textOf(decision.source_file))?.[0];
  let number = [...existing.map(({ path }) => nameOf(path)), ...names, ...decisions.map(ownName)]
    .reduce((highest, name) => Math.max(highest, Number(/^\d{1,6}(?=-)/.exec(name ?? "")?.[0] ?? 0)), 0);
  for (const decision of decisions) {
    const file = fileOf.get(decision.id);
    if (file !== undefined) {
      const members = differences([decision], { path: file.path, decision: file.decision! });
      if (members.length === 0) plan.unchanged.push(file.path);
      else plan.conflicts.push({ id: decision.id, path: file.path, members });
      continue;
    }
    let name = ownName(decision);
    while (name === undefined || taken.has(name.toLowerCase())) {
      name = `${String(++number).padStart(4, "0")}-${slugOf(titleOf(decision))}.md`;
    }
    taken.add(name.toLowerCase());
    plan.writes.set(name, madrText(decision));
  }
  return plan;
}
