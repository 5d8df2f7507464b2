// Asks git what an action such as a push or a merge would do: its destination, its commits and its files.
// These particulars are shown to the person who is asked to consent to the action.
import { clipped, type Context, counted, markdownCode, markdownFence } from "../../../lib/api.ts";
import { type ChangedFile, stagedFiles, uncommittedFiles } from "./changed_files.ts";

const MAX_LISTED_LINES = 20;
const MAX_LINE_LENGTH = 160;

/** One thing that the person is shown. */
export interface Particular {
  /** Paragraphs of Markdown. A long list is cut short. */
  paragraphs: string[];
  /** The full facts behind the paragraphs. A consent holds while these stay the same. */
  facts: unknown;
}

const GIT_SETTINGS = ["core.quotePath=false", "log.showSignature=false", "diff.relative=false"];

/** Returns git's output, or undefined if it fails or prints nothing. */
async function git(context: Context, ...args: string[]): Promise<string | undefined> {
  const settings = GIT_SETTINGS.flatMap((setting) => ["-c", setting]);
  const { code, stdout } = await context.run("git", [...settings, ...args], {
    env: { GIT_OPTIONAL_LOCKS: "0" },
  });
  return code === 0 && stdout.trim() !== "" ? stdout.trimEnd() : undefined;
}

function maskCredentials(context: Context, text: string): string {
  return context.findCredentials(text)
    .reduceRight((rest, { start, end }) => `${rest.slice(0, start)}***${rest.slice(end)}`, text);
}

const sentence = (text: string): Particular => ({ paragraphs: [text], facts: text });

/** Returns a heading and a code block with the first lines, or nothing if there are no lines. */
function fencedList(context: Context, heading: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const shown = lines.slice(0, MAX_LISTED_LINES).map((line) =>
    clipped(maskCredentials(context, line), MAX_LINE_LENGTH)
  );
  if (lines.length > MAX_LISTED_LINES) shown.push(`and ${lines.length - MAX_LISTED_LINES} more`);
  return [`${heading}:`, markdownFence(shown.join("\n"))];
}

function fileListing(context: Context, noun: string, files: readonly ChangedFile[]): Particular {
  const paths = files.map(({ path }) => path);
  return { paragraphs: fencedList(context, counted(files.length, noun), paths), facts: files };
}

async function commitListing(
  context: Context,
  heading: (commits: string) => string,
  range: readonly string[],
): Promise<Particular> {
  const log = await git(context, "log", "--no-color", "--format=%H %h %s", ...range, "--");
  const lines = log?.split("\n") ?? [];
  // Git shortens ids differently from clone to clone, so the facts are the whole ids.
  const ids = lines.map((line) => line.slice(0, line.indexOf(" ")));
  const subjects = lines.map((line) => line.slice(line.indexOf(" ") + 1));
  return { paragraphs: fencedList(context, heading(counted(lines.length, "commit")), subjects), facts: ids };
}

/**
 * Lists the commits that `other` lacks, and the files that they change. `ending` finishes the heading "3
 * commits …".
 */
async function commitsBeyond(context: Context, ending: string, other: string): Promise<Particular> {
  const range = ["HEAD", "--not", other];
  const commits = await commitListing(context, (count) => `${count} ${ending}`, range);
  if (commits.paragraphs.length === 0) return sentence(`No commit ${ending}.`);
  const names = await git(context, "log", "--format=", "--name-only", "--no-renames", "--cc", ...range, "--");
  const paths = [...new Set(names?.split("\n").filter(Boolean))].sort();
  const files = fencedList(context, counted(paths.length, "changed file"), paths);
  return { paragraphs: [...commits.paragraphs, ...files], facts: [ending, commits.facts] };
}

async function pushParticulars(
  context: Context,
  branch: string | undefined,
  isForced: boolean,
): Promise<Particular[]> {
  const named = (revision: string) => git(context, "rev-parse", "--abbrev-ref", revision);
  const destination = await named("@{push}") ?? await named("@{upstream}");
  if (destination === undefined) {
    const cause = branch === undefined
      ? "no branch is checked out"
      : `${markdownCode(branch)} has no upstream yet`;
    return [
      sentence(`Destination: not set in git, as ${cause}.`),
      await commitsBeyond(context, "that no remote has", "--remotes"),
    ];
  }
  const particulars = [sentence(`Destination, by git's settings: ${markdownCode(destination)}`)];
  if (isForced) {
    const lost = [destination, "--not", "HEAD"];
    particulars.push(await commitListing(context, (count) => `**${count} there would be lost**`, lost));
  }
  return [...particulars, await commitsBeyond(context, "that it lacks", destination)];
}

async function mergeParticulars(context: Context, branch: string | undefined): Promise<Particular[]> {
  const defaultBranchRefs = ["refs/heads/main", "refs/heads/master"];
  const defaultBranch = await git(context, "symbolic-ref", "--short", "refs/remotes/origin/HEAD") ??
    await git(context, "for-each-ref", "--count=1", "--format=%(refname:short)", ...defaultBranchRefs);
  if (
    defaultBranch === undefined || branch === undefined ||
    [branch, `origin/${branch}`].includes(defaultBranch)
  ) return [];
  return [
    sentence(`Destination, unless the agent names another: ${markdownCode(defaultBranch)}`),
    await commitsBeyond(context, `on ${markdownCode(branch)} that it lacks`, defaultBranch),
  ];
}

async function commitParticulars(context: Context, branch: string | undefined): Promise<Particular[]> {
  const staged = await stagedFiles(context);
  const files = staged.length > 0
    ? fileListing(context, "staged file", staged)
    : fileListing(context, "changed file", await uncommittedFiles(context));
  return branch === undefined ? [files] : [sentence(`Destination: ${markdownCode(branch)}`), files];
}

async function releaseParticulars(context: Context): Promise<Particular[]> {
  const tag = await git(context, "describe", "--tags", "--abbrev=0", "HEAD^");
  if (tag === undefined) return [];
  return [await commitsBeyond(context, `since ${markdownCode(tag)}`, `refs/tags/${tag}`)];
}

function actionParticulars(
  context: Context,
  action: string,
  branch: string | undefined,
): Promise<Particular[]> {
  switch (action) {
    case "commit":
      return commitParticulars(context, branch);
    case "push":
    case "force-push":
      return pushParticulars(context, branch, action === "force-push");
    case "merge":
      return mergeParticulars(context, branch);
    case "tag":
    case "publish":
      return releaseParticulars(context);
    default:
      return Promise.resolve([]);
  }
}

/**
 * Returns what the action would do. For an action that git knows nothing about, it names the commit that is
 * checked out.
 */
export async function particularsOf(
  context: Context,
  action: string,
  branch: string | undefined,
): Promise<Particular[]> {
  const particulars = await actionParticulars(context, action, branch);
  if (particulars.length === 0) {
    particulars.push(await commitListing(context, () => "Checked out", ["-1", "HEAD"]));
  }
  // A package is made from the files as they are, whether or not they are committed.
  if (action === "publish") {
    particulars.push(fileListing(context, "uncommitted file", await uncommittedFiles(context)));
  }
  return particulars;
}
