import {
  about,
  type Context,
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
import { identify } from "../adr/identity.ts";
import { type Decision, NEW_LEDGER } from "../decision.ts";
import { type Imported, importInto, type Incoming } from "../importing.ts";
import { readLedger } from "../current.ts";
import { decisionProblems, ledgerProblems } from "../schema.ts";

interface Source {
  /** An ADR's id depends on what the ledger holds. */
  incomingFor(records: readonly Decision[], members: Readonly<Record<string, unknown>>): Incoming;
  files: readonly AdrFile[];
}

function readLedgerFile({ files }: Context, path: string): Source {
  const ledger = files.readJson(path, IMPORT_BYTES);
  const problems = ledgerProblems(ledger);
  if (problems.length > 0) {
    throw new Refusal(problems.map((problem) => `${path}: ${problem}`), { code: "invalid-input" });
  }
  const { decisions, ...members } = ledger as { decisions: Decision[] };
  return { incomingFor: () => ({ decisions, members }), files: [] };
}

function refuseUnfit(context: Context, path: string, files: readonly AdrFile[]): void {
  const problems = files.flatMap(({ path, adr, problem }) => {
    if (adr === undefined) return problem ?? [];
    const credentials = Object.entries(adr.decision).flatMap(([member, value]) =>
      context.findCredentials([value].flat().join("\n")).map(({ kind }) => `${member} holds ${kind}`)
    );
    return [...decisionProblems(adr.decision), ...credentials].map((problem) => `${path}: ${problem}`);
  });
  if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
  if (!files.some(({ adr }) => adr !== undefined)) {
    const reasons = files.slice(0, 20).map(({ path, skipped }) => `${path}: ${skipped}`);
    throw new Refusal([`found no ADR in ${path}`, ...reasons], {
      hint:
        "An ADR is a Markdown file with a title, and a status, a Decision section or a number in its name.",
    });
  }
}

async function readSource(context: Context, path: string): Promise<Source> {
  const kind = context.files.kind(path, { followLinks: true });
  if (kind === undefined) throw new Refusal(`${path} does not exist`, { code: "unreadable" });
  // A ledger may be saved as a .txt file.
  const isDocument = MARKDOWN_FILE.test(path) || (OTHER_DOCUMENT.test(path) && !/\.txt$/i.test(path));
  if (kind !== "folder" && !isDocument) return readLedgerFile(context, path);
  const markdown = await loadMarkdown();
  const tools = { files: context.files, checkout: await context.checkout(), hash: context.sha256, markdown };
  const files = kind === "folder"
    ? readAdrFolder(tools.files, path, markdown)
    : [readAdrFile(tools.files, path, markdown)];
  refuseUnfit(context, path, files);
  return {
    files,
    incomingFor: (records, members) => ({
      adrs: identify(files, records, tools),
      members: records.length === 0 ? { ...NEW_LEDGER, ...members } : {},
      tools,
    }),
  };
}

export default defineCommand({
  name: "decision import",
  summary: "Take a JSON ledger, or ADRs, into the ledger",
  description:
    "Reads ADRs in Nygard's form, MADR 2 to 4 and log4brains; an ADR's id is its file's name. Importing " +
    "again adds what is new, and follows an ADR that has changed. A record that has changed in the ledger " +
    "too is reported and left as it is; the rest is imported, and the exit code is 1.",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    path: about("A JSON ledger, a Markdown ADR, or a folder of ADRs", Text),
    overwrite: flag("In a conflict, replace the ledger's record with the file's"),
  }),
  positionals: ["path"],
  examples: [{ about: "A folder of ADRs", argv: ["docs/adr"] }, {
    about: "A ledger",
    argv: ["decisions.json"],
  }],
  async run({ path, overwrite }, context) {
    const { incomingFor, files } = await readSource(context, path);
    await context.questions.refresh();
    const answered = (await readLedger(context)).records;
    const isPurged = await context.collections.purged();
    let imported: Imported;
    const publication = await context.collections.update<Decision>((before) => {
      const after = importInto(before, incomingFor(before.records, before.members), {
        answered,
        overwrite,
        isPurged,
      });
      imported = after.imported;
      return after.ledger;
    });
    if (imported!.conflicts.length > 0) context.setExitCode(1);
    const skipped = files.filter(({ skipped }) => skipped).map(({ path }) => path);
    const remarks = files.flatMap(({ path, skipped, adr }) =>
      (adr?.warnings ?? [skipped!]).map((remark) => ({ path, remark }))
    );
    return { ...imported!, skipped, remarks, ...publication };
  },
  render({ added, updated, unchanged, purged, conflicts, skipped, remarks }) {
    const passedOver = new Set(skipped);
    const updates = updated.length > 0 ? `${updated.length} updated, ` : "";
    return [
      ...remarks.map(({ path, remark }) =>
        `${passedOver.has(path) ? "skipped" : "check"} ${path}: ${remark}`
      ),
      ...purged.map(({ id, path }) => `skipped ${path ?? id}: it was purged`),
      ...updated.map(({ id, members }) => `updated ${id}: ${members.join(", ")}`),
      ...conflicts.map(({ id, members, path }) =>
        `kept ${id}: ${path ?? "the file"} differs from the ledger in ${members.join(", ")}; ` +
        "import it with --overwrite to take its version"
      ),
      `${added.length} added, ${updates}${unchanged.length} unchanged, ${conflicts.length} in conflict`,
    ].map(oneLine).join("\n");
  },
});
