// `idd decision export`: prints the ledger (the project's list of recorded decisions) as JSON, or writes each
// entry as a MADR file (Markdown architecture decision record).
import {
  about,
  type Context,
  defineCommand,
  loadMarkdown,
  oneLine,
  Refusal,
  Text,
  v,
} from "../../../lib/api.ts";
import { readAdrFolder } from "../adr/folder.ts";
import { type ExportPlan, planExport } from "../import_export/plan_export.ts";
import { readLedger } from "../ledger/current_state.ts";
import type { LedgerEntry } from "../ledger/entry.ts";

const DEFAULT_FOLDER = "docs/decisions";

/** The result of an export to MADR files. `written` holds the paths of the new and the updated files. */
type MadrResult = Pick<ExportPlan, "unchanged" | "conflicts"> & { written: string[] };

async function exportMadr(
  context: Context,
  decisions: readonly LedgerEntry[],
  out?: string,
): Promise<MadrResult> {
  const checkout = await context.checkout();
  const markdown = await loadMarkdown();
  // The default folder is relative to the top of the checkout, but --out is relative to the current folder.
  const files = out === undefined ? checkout : context.files;
  const folder = out ?? DEFAULT_FOLDER;
  if ((files.kind(folder, { followLinks: true }) ?? "folder") !== "folder") {
    throw new Refusal(`${folder} is not a folder`, { code: "no-folder" });
  }
  const pathOf = (name: string) => `${folder.replace(/[\\/]$/, "")}/${name}`;
  let plan: ExportPlan;
  let texts: [path: string, text: string][] = [];
  await checkout.update(() => {
    const environment = { files, checkout, hash: context.sha256, markdown };
    plan = planExport(decisions, readAdrFolder(files, folder, markdown), files.list(folder), environment);
    texts = [...plan.updatedFiles];
    for (const [name, text] of plan.newFiles) texts.push([pathOf(name), text]);
    return Object.fromEntries(texts.map(([path, text]) => [files.resolve(path), text]));
  });
  const { unchanged, conflicts } = plan!;
  if (conflicts.length > 0) context.setExitCode(1);
  return { written: texts.map(([path]) => path), unchanged, conflicts };
}

function renderMadrResult({ written, unchanged, conflicts }: MadrResult): string {
  const lines = written.map((path) => `wrote ${path}`);
  for (const { id, path, members } of conflicts) {
    const difference = `it differs from ${id} in ${members.join(", ")}`;
    lines.push(oneLine(`kept ${path}: ${difference}; import it, or delete it to have it written again`));
  }
  lines.push(`${written.length} written, ${unchanged.length} unchanged, ${conflicts.length} in conflict`);
  return lines.join("\n");
}

export default defineCommand({
  name: "decision export",
  summary: "Print the ledger as JSON, or write it as MADR files",
  description:
    "The JSON equals what was imported, with later changes. MADR files are numbered on from those in the " +
    "folder. One that an export wrote, and nobody edited, is kept up to date. Any other that differs from the " +
    "ledger is left as it is and reported, and the exit code is 1.",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    format: about("The output format", v.optional(v.picklist(["json", "madr"]), "json")),
    out: about(`With madr: a folder in the checkout (default: ${DEFAULT_FOLDER})`, v.optional(Text)),
  }),
  examples: [
    { about: "The whole ledger", argv: ["--format", "json"] },
    { about: "A file for each decision", argv: ["--format", "madr", "--out", "docs/adr"] },
  ],
  async run({ format, out }, context) {
    if (format === "json" && out !== undefined) {
      throw new Refusal("--out goes with --format madr", { hint: "JSON is printed; redirect it to a file." });
    }
    const { records, members } = await readLedger(context);
    return format === "json" ? { ...members, decisions: records } : exportMadr(context, records, out);
  },
  render: (result, { format }) =>
    format === "json" ? JSON.stringify(result, null, 2) : renderMadrResult(result as MadrResult),
});
