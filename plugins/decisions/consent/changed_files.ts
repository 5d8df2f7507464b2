// Lists the files that differ from the checked-out commit, each with an id of its content. A person's consent
// to commit or publish holds only while this list stays the same.
import type { Context } from "../../../lib/api.ts";

/** A file that is new, edited or deleted. */
export interface ChangedFile {
  /** The path from the top of the checkout. */
  path: string;
  /** Git's id of the content. It is the same before and after `git add`. */
  content: string;
}

const DELETED = "deleted";
const FILES_PER_GIT_CALL = 100;

interface StatusEntry {
  path: string;
  /** Set if the index differs from the commit: the content in the index. */
  staged?: string;
}

/** Reads `git status --porcelain=v2 -z --no-renames`. */
function parseStatus(output: string): StatusEntry[] {
  return output.split("\0").flatMap((line): StatusEntry[] => {
    const fields = line.split(" ");
    const [kind, state = ""] = fields;
    // "?" is an untracked file, "u" an unmerged one and "1" an ordinary change. The path comes last.
    if (kind === "?") return [{ path: line.slice(2) }];
    if (kind === "u") return [{ path: fields.slice(10).join(" ") }];
    if (kind !== "1") return [];
    const inIndex = state[0] === "D" ? DELETED : fields[7];
    const staged = state[0] === "." ? undefined : inIndex;
    return [{ path: fields.slice(8).join(" "), staged }];
  });
}

async function withContents(context: Context, paths: readonly string[]): Promise<ChangedFile[]> {
  const checkout = await context.checkout();
  const contents = new Map(paths.map((path) => [path, checkout.kind(path) ?? DELETED] as [string, string]));
  // A link or a submodule is known only by its path.
  const files = paths.filter((path) => contents.get(path) === "file");
  for (let start = 0; start < files.length; start += FILES_PER_GIT_CALL) {
    const batch = files.slice(start, start + FILES_PER_GIT_CALL);
    const { stdout } = await context.run("git", ["hash-object", "--", ...batch], { cwd: checkout.root });
    const ids = stdout.split("\n");
    batch.forEach((path, index) => contents.set(path, ids[index] || "unreadable"));
  }
  return [...contents].map(([path, content]) => ({ path, content }));
}

async function readStatus(context: Context): Promise<StatusEntry[]> {
  // Where the questions are files of the checkout, asking and answering change them.
  const isInQuestionnaire = context.files.kind("idd/page.json") !== undefined;
  const paths = isInQuestionnaire ? [":/", ":(exclude)idd"] : [];
  const options = ["--porcelain=v2", "-z", "--no-renames", "--untracked-files=all"];
  const { stdout } = await context.run("git", ["status", ...options, "--", ...paths], {
    env: { GIT_OPTIONAL_LOCKS: "0" },
  });
  return parseStatus(stdout);
}

const byPath = (a: ChangedFile, b: ChangedFile): number => a.path < b.path ? -1 : 1;

/** Returns every file that is staged, edited or new, with its content in the working tree. */
export async function uncommittedFiles(context: Context): Promise<ChangedFile[]> {
  const paths = (await readStatus(context)).map(({ path }) => path);
  return (await withContents(context, paths)).sort(byPath);
}

/** Returns the staged files, with their content in the index. */
export async function stagedFiles(context: Context): Promise<ChangedFile[]> {
  const entries = await readStatus(context);
  return entries.flatMap(({ path, staged }) => staged === undefined ? [] : [{ path, content: staged }])
    .sort(byPath);
}
