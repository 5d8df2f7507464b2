// `idd decision import`: adds decisions to the ledger (the project's list of recorded decisions) from another
// ledger's JSON, or from ADRs (architecture decision records) in Markdown. The input is validated in full
// before anything is stored.
import {
  about,
  type Context,
  counted,
  defineCommand,
  flag,
  IMPORT_BYTES,
  loadMarkdown,
  oneLine,
  Refusal,
  Text,
  v,
} from "../../../lib/api.ts";
import { type AdrFile, MARKDOWN_FILE, OTHER_DOCUMENT, readAdrFile, readAdrFolder } from "../adr/folder.ts";
import { identifyAdrs } from "../adr/identify.ts";
import { applySupersedes, type Replacement } from "../import_export/apply_supersedes.ts";
import { importInto, type ImportResult, type ImportSource } from "../import_export/import_entries.ts";
import { findUnlinkedAdrs } from "../import_export/unlinked_adrs.ts";
import { readLedger } from "../ledger/current_state.ts";
import { asList, asText, type LedgerEntry, NEW_LEDGER_MEMBERS } from "../ledger/entry.ts";
import { entryProblems, ledgerProblems } from "../ledger/schema.ts";

/** What was read from the given path. */
interface LoadedInput {
  /** Returns what to import, given the ledger's current content, on which the ADRs' ids depend. */
  incomingFor(records: readonly LedgerEntry[], members: Readonly<Record<string, unknown>>): ImportSource;
  files: readonly AdrFile[];
}

function readLedgerFile({ files }: Context, path: string): LoadedInput {
  const ledger = files.readJson(path, IMPORT_BYTES);
  const problems = ledgerProblems(ledger);
  if (problems.length > 0) {
    throw new Refusal(problems.map((problem) => `${path}: ${problem}`), { code: "invalid-input" });
  }
  const { decisions, ...members } = ledger as { decisions: LedgerEntry[] };
  return { incomingFor: () => ({ decisions, members }), files: [] };
}

function fileProblems(context: Context, { path, adr, problem }: AdrFile): string[] {
  if (adr === undefined) return problem === undefined ? [] : [problem];
  const problems = entryProblems(adr.decision);
  for (const [member, value] of Object.entries(adr.decision)) {
    const text = [value].flat().join("\n");
    for (const { kind } of context.findCredentials(text)) problems.push(`${member} holds ${kind}`);
  }
  return problems.map((found) => `${path}: ${found}`);
}

/** Throws if any file is unreadable, is invalid or holds a credential, or if none of the files is an ADR. */
function assertImportable(context: Context, path: string, files: readonly AdrFile[]): void {
  const problems = files.flatMap((file) => fileProblems(context, file));
  if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
  if (files.some(({ adr }) => adr !== undefined)) return;
  const reasons = files.slice(0, 20).map((file) => `${file.path}: ${file.skipped}`);
  throw new Refusal([`found no ADR in ${path}`, ...reasons], {
    hint:
      "An ADR is a Markdown file with two of these: a title, a status, a Decision section, a number in its name.",
  });
}

/** Reads a folder or a document as ADRs, and any other file as a JSON ledger. */
async function loadInput(context: Context, path: string): Promise<LoadedInput> {
  const kind = context.files.kind(path, { followLinks: true });
  if (kind === undefined) throw new Refusal(`${path} does not exist`, { code: "unreadable" });
  // A JSON ledger may have been saved as a .txt file, so that extension does not make it a document.
  const isDocument = MARKDOWN_FILE.test(path) || (OTHER_DOCUMENT.test(path) && !/\.txt$/i.test(path));
  if (kind !== "folder" && !isDocument) return readLedgerFile(context, path);
  const markdown = await loadMarkdown();
  const tools = { files: context.files, checkout: await context.checkout(), hash: context.sha256, markdown };
  const files = kind === "folder"
    ? readAdrFolder(tools.files, path, markdown)
    : [readAdrFile(tools.files, path, markdown)];
  assertImportable(context, path, files);
  return {
    files,
    incomingFor: (records, members) => ({
      adrs: identifyAdrs(files, records, tools),
      members: records.length === 0 ? { ...NEW_LEDGER_MEMBERS, ...members } : {},
      tools,
    }),
  };
}

/** More files than this with the same remark share one line, so that they do not bury the other remarks. */
const MAX_NAMED = 3;

function someOf(names: readonly string[]): string {
  const named = names.slice(0, MAX_NAMED).join(", ");
  return names.length > MAX_NAMED ? `${named} and ${names.length - MAX_NAMED} more` : named;
}

function remarkLines(
  remarks: readonly { path: string; remark: string }[],
  skipped: ReadonlySet<string>,
): string[] {
  const pathsByRemark = new Map<string, string[]>();
  for (const { path, remark } of remarks) {
    pathsByRemark.set(remark, [...pathsByRemark.get(remark) ?? [], path]);
  }
  return [...pathsByRemark].flatMap(([remark, paths]) => {
    if (skipped.has(paths[0]!)) return paths.map((path) => `skipped ${path}: ${remark}`);
    return (paths.length > MAX_NAMED ? [someOf(paths)] : paths).map((named) => `check ${named}: ${remark}`);
  });
}

function unlinkedLines(ids: readonly string[]): string[] {
  if (ids.length === 0) return [];
  return [
    `${counted(ids.length, "ADR")} with no link to any code: ${someOf(ids)}`,
    "Give each `paths` in its front matter, cite it in the code, or run `idd scope <id> <path>`.",
  ];
}

export default defineCommand({
  name: "decision import",
  summary: "Take a JSON ledger, or ADRs, into the ledger",
  description:
    "Reads ADRs in Nygard's form, MADR 2 to 4 and log4brains; an ADR's id is its file's name. Importing " +
    "again adds what is new, and follows an ADR that has changed. An entry that has changed in the ledger " +
    "too is reported and left as it is; the rest is imported, and the exit code is 1.",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    path: about("A JSON ledger, a Markdown ADR, or a folder of ADRs", Text),
    overwrite: flag("In a conflict, replace the ledger's entry with the file's"),
  }),
  positionals: ["path"],
  examples: [{ about: "A folder of ADRs", argv: ["docs/adr"] }, {
    about: "A ledger",
    argv: ["decisions.json"],
  }],
  async run({ path, overwrite }, context) {
    const { incomingFor, files } = await loadInput(context, path);
    await context.questions.refresh();
    const answered = (await readLedger(context)).records;
    const isPurged = await context.collections.purged();
    let imported: ImportResult & { replaced: Replacement[]; restored: Replacement[] };
    let adrIds: string[] = [];
    const publication = await context.collections.update<LedgerEntry>((before) => {
      const source = incomingFor(before.records, before.members);
      const after = importInto(before, source, { answered, overwrite, isPurged });
      adrIds = "adrs" in source ? source.adrs.map(({ decision }) => decision.id) : [];
      const { records, ...changes } = applySupersedes(
        before.records,
        after.ledger.records,
        adrIds,
        context.now(),
      );
      imported = { ...after.imported, ...changes };
      return { ...after.ledger, records };
    });
    if (imported!.conflicts.length > 0) context.setExitCode(1);
    const skipped = files.filter(({ skipped }) => skipped).map(({ path }) => path);
    // An ADR's remarks are its warnings. Any other file has one remark, the reason that it was skipped.
    const remarks = files.flatMap(({ path, skipped, adr }) =>
      (adr?.warnings ?? [skipped!]).map((remark) => ({ path, remark }))
    );
    const givenPaths = files.flatMap(({ adr }) => asList(adr?.decision.paths).map(asText));
    await (await context.checkout()).reportUnmatched(givenPaths);
    const unlinked = await findUnlinkedAdrs(context, adrIds);
    return { ...imported!, skipped, remarks, unlinked, ...publication };
  },
  render({ added, updated, unchanged, purged, conflicts, replaced, restored, skipped, remarks, unlinked }) {
    const updates = updated.length > 0 ? `${updated.length} updated, ` : "";
    return [
      ...remarkLines(remarks, new Set(skipped)),
      ...purged.map(({ id, path }) => `skipped ${path ?? id}: it was purged`),
      ...updated.map(({ id, members }) => `updated ${id}: ${members.join(", ")}`),
      ...replaced.map(({ id, successor }) => `replaced ${id}: ${successor} supersedes it`),
      ...restored.map(({ id, successor }) => `restored ${id}: ${successor} no longer supersedes it`),
      ...conflicts.map(({ id, members, path }) =>
        `kept ${id}: ${path ?? "the file"} differs from the ledger in ${members.join(", ")}; ` +
        "import it with --overwrite to take its version"
      ),
      `${added.length} added, ${updates}${unchanged.length} unchanged, ${conflicts.length} in conflict`,
      ...unlinkedLines(unlinked),
    ].map(oneLine).join("\n");
  },
});
