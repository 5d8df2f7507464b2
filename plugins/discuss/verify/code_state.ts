// What a person's confirmation holds for: a commit, and what differs from it in the checkout.
import { type Checkout, type Context, Failure } from "../../../lib/api.ts";

export interface CodeState {
  commit: string;
  /** A digest of the uncommitted changes, if there are any. */
  changes?: string;
}

interface Settings {
  /** Untracked files that Verify commands have created, such as reports. They are no part of the code. */
  byproducts: string[];
}

/** The phases' papers, and a questionnaire kept in the checkout, which asking changes. */
const NOT_CODE = [":(exclude).jdi", ":(exclude,glob)**/idd/*.json"];

/** Call it before the commands run, and what it returns after them. */
export async function watchCode(
  checkout: Checkout,
  commit: string,
  context: Context,
): Promise<() => Promise<CodeState>> {
  async function git(args: string[], input?: string): Promise<string> {
    const options = { cwd: checkout.root, input };
    const { code, stdout, stderr } = await context.run("git", ["--no-optional-locks", ...args], options);
    if (code !== 0) throw new Failure(`git could not list the uncommitted changes: ${stderr.trim()}`);
    return stdout;
  }

  /** By path, each file's hash. A link or a nested repository counts by its name alone. */
  async function untracked(): Promise<Map<string, string>> {
    const paths = (await git(["ls-files", "--others", "--exclude-standard", "-z", "--", ...NOT_CODE]))
      .split("\0").slice(0, -1);
    const files = paths.filter((path) => !/[\r\n]/.test(path) && checkout.kind(path) === "file");
    const hashes = files.length === 0 ? [] : (await git(
      ["hash-object", "--no-filters", "--stdin-paths"],
      files.map((path) => `./${path}\n`).join(""),
    )).split("\n");
    const found = new Map(paths.map((path) => [path, ""]));
    files.forEach((path, index) => found.set(path, hashes[index]!));
    return found;
  }

  // With full blob names, even a binary file's changes are told apart.
  const patch = await git(["diff-index", "--patch", "--full-index", commit, "--", ...NOT_CODE]);
  const before = await untracked();
  return async () => {
    const after = await untracked(), known = new Set(context.settings.read<Settings>().byproducts);
    const byproducts = [...after.keys()].filter((path) => known.has(path) || !before.has(path));
    if (byproducts.some((path) => !known.has(path))) {
      await context.settings.update<Settings>((settings) => ({ ...settings, byproducts }));
    }
    const added = [...before].filter(([path, hash]) => !known.has(path) && after.get(path) === hash);
    const changes = patch + added.join("\0");
    return { commit, changes: changes === "" ? undefined : context.sha256(changes) };
  };
}
