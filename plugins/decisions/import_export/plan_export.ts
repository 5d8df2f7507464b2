// Plans an export of the ledger (the project's list of recorded decisions) to a folder of ADRs (architecture
// decision records), one file for each entry. An existing file is overwritten only if idd wrote it and nobody
// has edited it.
import { withChecksum } from "../adr/checksum.ts";
import type { AdrFile } from "../adr/folder.ts";
import { type AdrEnvironment, identifyAdrs } from "../adr/identify.ts";
import { madrText } from "../adr/madr.ts";
import { baseName } from "../adr/references.ts";
import { asText, type LedgerEntry, titleOf } from "../ledger/entry.ts";
import { fewestDifferences } from "./import_entries.ts";

/** What an export will do. Paths include the folder, and names do not. */
export interface ExportPlan {
  /** The text of each new file, by its name. */
  newFiles: Map<string, string>;
  /** The new text, by path, of each unedited export whose entry has changed. */
  updatedFiles: Map<string, string>;
  unchanged: string[];
  /** The files that differ from the ledger in these members, and that are left as they are. */
  conflicts: { id: string; path: string; members: string[] }[];
}

/** An imported entry can name any `source_file`, so only a plain ADR name is used for writing. */
const SAFE_FILE_NAME = /^(?:adr-?)?\d[\w.-]{0,150}\.md$/i;

/**
 * Whether the file was exported by a clone that knew of a later supersession or ratification
 * than this one does.
 */
function isNewerThanLedger(exported: LedgerEntry, entry: LedgerEntry): boolean {
  return asText(exported.superseded_at) > asText(entry.superseded_at) ||
    asText(exported.ratification?.at) > asText(entry.ratification?.at);
}

function slugOf(title: string): string {
  const hyphenated = title.toLowerCase().replace(/[^\p{L}\p{N}\p{M}]+/gu, "-");
  // The cut is made between code points, so that no character is split in two.
  const shortened = Array.from(hyphenated.slice(0, 120)).slice(0, 50).join("");
  return shortened.replace(/^-|-$/g, "") || "decision";
}

function importedFileName(entry: LedgerEntry): string | undefined {
  return SAFE_FILE_NAME.exec(asText(entry.source_file))?.[0];
}

/**
 * Returns a function that gives each entry an unused file name. An imported ADR keeps its name if that is
 * free, so that links to it still work. Other entries are numbered on from the highest number in use.
 */
function createFileNamer(
  entries: readonly LedgerEntry[],
  existing: readonly AdrFile[],
  namesInFolder: readonly string[],
): (entry: LedgerEntry) => string {
  // Some file systems ignore letter case.
  const takenNames = new Set(namesInFolder.map((name) => name.toLowerCase()));
  let lastNumber = 0;
  for (
    const name of [
      ...existing.map(({ path }) => baseName(path)),
      ...namesInFolder,
      ...entries.map(importedFileName),
    ]
  ) {
    const digits = /^\d{1,6}(?=-)/.exec(name ?? "")?.[0];
    lastNumber = Math.max(lastNumber, Number(digits ?? 0));
  }
  return (entry) => {
    let name = importedFileName(entry);
    while (name === undefined || takenNames.has(name.toLowerCase())) {
      lastNumber++;
      name = `${String(lastNumber).padStart(4, "0")}-${slugOf(titleOf(entry))}.md`;
    }
    takenNames.add(name.toLowerCase());
    return name;
  };
}

/**
 * `existing` holds the folder's documents as they were read, and `namesInFolder` the name
 * of everything in it.
 */
export function planExport(
  entries: readonly LedgerEntry[],
  existing: readonly AdrFile[],
  namesInFolder: readonly string[],
  environment: AdrEnvironment,
): ExportPlan {
  const plan: ExportPlan = { newFiles: new Map(), updatedFiles: new Map(), unchanged: [], conflicts: [] };
  const fileById = new Map(
    identifyAdrs(existing, entries, environment).map((file) => [file.decision.id, file]),
  );
  const nameFor = createFileNamer(entries, existing, namesInFolder);
  const fileText = (entry: LedgerEntry) => withChecksum(madrText(entry), environment.hash);
  for (const entry of entries) {
    const file = fileById.get(entry.id);
    if (file === undefined) {
      plan.newFiles.set(nameFor(entry), fileText(entry));
      continue;
    }
    const members = fewestDifferences([entry], file.decision, environment.markdown);
    const isUneditedExport = file.isEdited === false;
    if (members.length === 0) {
      plan.unchanged.push(file.path);
    } else if (isUneditedExport && !isNewerThanLedger(file.decision, entry)) {
      plan.updatedFiles.set(file.path, fileText(entry));
    } else {
      plan.conflicts.push({ id: entry.id, path: file.path, members });
    }
  }
  return plan;
}
