// Where verdicts on ideas are stored in the checkout. Each verdict is one Markdown file, named by its date
// and its slug (the idea's short name). The paths are fixed, so that other tools know where to look.
import type { Checkout, Files } from "../../lib/api.ts";

/** The folder of the verdicts' files. It may hold other notes too. */
export const VERDICT_FOLDER = ".abcd/development/research/notes";
/** The Markdown file that gets one line for each verdict, pointing to the verdict's file. */
export const DECISION_LOG = ".abcd/work/DECISIONS.md";

/** A verdict's file, and what its name says. */
export interface VerdictFile {
  /** The file's name without `.md`. */
  id: string;
  date: string;
  slug: string;
  path: string;
}

/** Returns the file for a verdict that is recorded on `date`, given as YYYY-MM-DD. */
export function verdictFileFor(date: string, slug: string): VerdictFile {
  const id = `${date}-ideate-${slug}`;
  return { id, date, slug, path: `${VERDICT_FOLDER}/${id}.md` };
}

/** Lists the verdicts' files in this checkout, oldest first. */
export function listVerdictFiles(files: Pick<Files, "list">): VerdictFile[] {
  return files.list(VERDICT_FOLDER).flatMap((name) => {
    const [, date, slug] = /^(\d{4}-\d\d-\d\d)-ideate-(.+)\.md$/.exec(name) ?? [];
    return date === undefined ? [] : [verdictFileFor(date, slug!)];
  });
}

/**
 * Lists the verdicts' files in every worktree of the clone, oldest first, because a verdict counts before its
 * branch is merged. A file that only another worktree has is given by its absolute path.
 */
export function verdictFilesInAllWorktrees(checkout: Files & Pick<Checkout, "siblings">): VerdictFile[] {
  const byId = new Map<string, VerdictFile>();
  for (const worktree of checkout.siblings()) {
    const files = listVerdictFiles({ list: (path) => checkout.list(`${worktree}/${path}`) });
    for (const file of files) byId.set(file.id, { ...file, path: `${worktree}/${file.path}` });
  }
  for (const file of listVerdictFiles(checkout)) byId.set(file.id, file);
  return [...byId.keys()].sort().map((id) => byId.get(id)!);
}
