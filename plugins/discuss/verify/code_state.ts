// Identifies the exact state of the code: a commit, plus a digest of the uncommitted changes. When a person
// confirms an item of a Definition of Done, the confirmation holds only for that state.
import { type Checkout, type Context, Failure } from "../../../lib/api.ts";

/** The code that a confirmation is about. */
export interface CodeState {
  commit: string;
  /** A digest of the uncommitted changes, if there are any. */
  changes?: string;
}

/** What this plugin remembers in the clone between runs. */
interface CloneSettings {
  /** Untracked files that the checks' commands created, such as reports. They do not count as code. */
  byproducts: string[];
}

/** A questionnaire may be kept in the checkout, and asking for a confirmation would then change the state. */
const EXCLUDE_QUESTIONNAIRE = ":(exclude,glob)**/idd/*.json";
const EXCLUDE_PLANNING_FILES = ":(exclude).jdi";

async function git(checkout: Checkout, context: Context, args: string[], input?: string): Promise<string> {
  const options = { cwd: checkout.root, input };
  const { code, stdout, stderr } = await context.run("git", ["--no-optional-locks", ...args], options);
  if (code !== 0) throw new Failure(`git could not list the uncommitted changes: ${stderr.trim()}`);
  return stdout;
}

/**
 * Maps each untracked path to its file's hash. A link or a nested repository gets "", so
 * only its name counts.
 */
async function hashUntrackedFiles(
  checkout: Checkout,
  context: Context,
  pathspecs: string[],
): Promise<Map<string, string>> {
  const listing = await git(checkout, context, [
    "ls-files",
    "--others",
    "--exclude-standard",
    "-z",
    "--",
    ...pathspecs,
  ]);
  const paths = listing.split("\0").slice(0, -1);
  const hashByPath = new Map(paths.map((path) => [path, ""]));

  // `hash-object` reads one path from each line, so it cannot take a path with a line break.
  const files = paths.filter((path) => !/[\r\n]/.test(path) && checkout.kind(path) === "file");
  if (files.length === 0) return hashByPath;
  const input = files.map((path) => `./${path}\n`).join("");
  const output = await git(checkout, context, ["hash-object", "--no-filters", "--stdin-paths"], input);
  const hashes = output.split("\n");
  for (const [index, path] of files.entries()) hashByPath.set(path, hashes[index]!);
  return hashByPath;
}

/**
 * Returns the changes to tracked files. `--full-index` makes different changes to a binary file give
 * different patches.
 */
function patchSince(
  checkout: Checkout,
  context: Context,
  commit: string,
  pathspecs: string[],
): Promise<string> {
  return git(checkout, context, ["diff-index", "--patch", "--full-index", commit, "--", ...pathspecs]);
}

/**
 * Returns a digest that changes with the commit and with any file that git does not ignore, including the
 * Definition of Done itself. Returns undefined if there is no commit yet.
 */
export async function checkoutDigest(checkout: Checkout, context: Context): Promise<string | undefined> {
  const commit = await checkout.commit();
  if (commit === undefined) return undefined;
  const patch = await patchSince(checkout, context, commit, [EXCLUDE_QUESTIONNAIRE]);
  const untracked = await hashUntrackedFiles(checkout, context, [EXCLUDE_QUESTIONNAIRE]);
  return context.sha256([commit, patch, ...untracked].join("\0"));
}

/**
 * Looks at the checkout before the checks' commands run. Call the returned function after they have run: it
 * returns the code's state, leaving out the untracked files that the commands created or changed.
 */
export async function beginCodeState(
  checkout: Checkout,
  commit: string,
  context: Context,
): Promise<() => Promise<CodeState>> {
  const codeOnly = [EXCLUDE_QUESTIONNAIRE, EXCLUDE_PLANNING_FILES];
  const patch = await patchSince(checkout, context, commit, codeOnly);
  const before = await hashUntrackedFiles(checkout, context, codeOnly);
  return async () => {
    const after = await hashUntrackedFiles(checkout, context, codeOnly);
    const knownByproducts = new Set(context.settings.read<CloneSettings>().byproducts);
    const byproducts = [...after.keys()].filter((path) => knownByproducts.has(path) || !before.has(path));
    if (byproducts.some((path) => !knownByproducts.has(path))) {
      await context.settings.update<CloneSettings>((settings) => ({ ...settings, byproducts }));
    }
    const untrackedCode = [...before].filter(([path, hash]) =>
      !knownByproducts.has(path) && after.get(path) === hash
    );
    const changes = patch + untrackedCode.join("\0");
    return { commit, changes: changes === "" ? undefined : context.sha256(changes) };
  };
}
