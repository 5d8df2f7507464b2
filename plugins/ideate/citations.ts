// Checks that every id that a verdict cites names something real. An id can name a Markdown record under
// .abcd/ (such as adr-12), an earlier verdict, a ledger entry, or a question.
import { type Checkout, CommandError, type Context, type Files } from "../../lib/api.ts";
import type { Citation } from "./verdict_document.ts";
import { verdictFilesInAllWorktrees } from "./verdict_files.ts";

/** The folder that holds each kind of Markdown record, by the prefix of its ids. */
const FOLDER_BY_PREFIX: Record<string, string> = {
  itd: ".abcd/development/intents",
  spc: ".abcd/development/specs",
  iss: ".abcd/work/issues",
  adr: ".abcd/development/decisions/adrs",
};

/** A question's id or its start. Fewer than 8 characters could match some question by chance. */
const QUESTION_ID = /^[0-9a-f]{8,64}$/;

/** Matches the name of a record's file, and captures its number without leading zeros. */
function fileNamePattern(prefix: string): RegExp {
  // ADRs are often named by their number alone.
  const start = prefix === "adr" ? "(?:adr-)?" : `${prefix}-`;
  return new RegExp(`^${start}0*(0|[1-9]\\d*)(?:-.*)?\\.md$`);
}

/**
 * Returns the cited ids that have a file in the prefix's folder or in one of its direct subfolders. Numbers
 * are compared as text, because they can be too long for a JavaScript number.
 */
function findRecordFiles(files: Files, prefix: string, cited: readonly string[]): string[] {
  const topFolder = FOLDER_BY_PREFIX[prefix]!;
  const missing = new Set(cited);
  const found: string[] = [];
  if (missing.size === 0 || files.kind(topFolder) !== "folder") return found;
  const pattern = fileNamePattern(prefix);

  function search(folder: string): void {
    for (const name of files.list(folder)) {
      if (missing.size === 0) return;
      const path = `${folder}/${name}`;
      const digits = pattern.exec(name)?.[1];
      const id = `${prefix}-${digits}`;
      if (digits !== undefined && missing.has(id) && files.kind(path) === "file") {
        missing.delete(id);
        found.push(id);
      } else if (folder === topFolder && !name.endsWith(".md") && files.kind(path) === "folder") {
        search(path);
      }
    }
  }
  search(topFolder);
  return found;
}

/** Returns the ids that name a Markdown record or an earlier verdict. */
function findInCheckout(ids: readonly string[], checkout: Checkout): string[] {
  const found: string[] = [];
  for (const prefix of Object.keys(FOLDER_BY_PREFIX)) {
    const withPrefix = ids.filter((id) => id.startsWith(`${prefix}-`));
    found.push(...findRecordFiles(checkout, prefix, withPrefix));
  }
  const verdictIds = new Set(ids.filter((id) => id.includes("-ideate-")));
  if (verdictIds.size === 0) return found;
  for (const { id, path } of verdictFilesInAllWorktrees(checkout)) {
    if (verdictIds.has(id) && checkout.kind(path) === "file") found.push(id);
  }
  return found;
}

/**
 * Looks the ids up among the ledger entries and the questions. `fullIds` maps each that was found
 * to its full id.
 */
async function findInQuestionnaire(
  ids: readonly string[],
  context: Context,
): Promise<{ fullIds: Map<string, string>; ambiguous: Set<string> }> {
  const fullIds = new Map<string, string>();
  const ambiguous = new Set<string>();
  if (ids.length === 0 || !await context.hasProject()) return { fullIds, ambiguous };
  const ledger = await context.collections.read("decisions");
  const ledgerIds = new Set(ledger.records.map(({ id }) => id));
  for (const id of ids) {
    if (ledgerIds.has(id)) {
      fullIds.set(id, id);
      continue;
    }
    if (!QUESTION_ID.test(id)) continue;
    try {
      const question = await context.questions.get(id);
      if (question) fullIds.set(id, question.id);
    } catch (error) {
      if (!(error instanceof CommandError) || error.code !== "ambiguous-id") throw error;
      ambiguous.add(id);
    }
  }
  return { fullIds, ambiguous };
}

function whyUnresolved(id: string, ambiguous: ReadonlySet<string>): string {
  if (ambiguous.has(id)) return "which starts the ids of several questions";
  if (/^(?:itd|spc|iss|adr)-0\d/.test(id)) {
    return "which names no record; write the number without leading zeros";
  }
  return "which names no record in this repository";
}

/**
 * Maps each cited id to its full form, and describes those that name nothing. The full id is what gets
 * recorded, because the start of a question's id could later match a second question.
 */
export async function resolveCitations(
  citations: readonly Citation[],
  checkout: Checkout,
  context: Context,
): Promise<{ resolved: Map<string, string>; problems: string[] }> {
  const ids = [...new Set(citations.map(({ id }) => id))];
  const resolved = new Map(findInCheckout(ids, checkout).map((id) => [id, id]));
  const remaining = ids.filter((id) => !resolved.has(id));
  const { fullIds, ambiguous } = await findInQuestionnaire(remaining, context);
  for (const [id, fullId] of fullIds) resolved.set(id, fullId);

  const unresolved = citations.filter(({ id }) => !resolved.has(id));
  const problems = unresolved.map(({ member, id }) =>
    `${member} cites ${id}, ${whyUnresolved(id, ambiguous)}`
  );
  return { resolved, problems };
}
