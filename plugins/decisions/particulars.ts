// What an action would do, as git tells it, for the person who is asked to allow it.
import { clipped, type Context, counted, markdownCode, markdownFence } from "../../lib/api.ts";

const MOST_LINES = 20;
const LINE_LENGTH = 160;

type Git = (...args: string[]) => Promise<string | undefined>;

function gitIn(context: Context): Git {
  const settings = [
    "-c",
    "core.quotePath=false",
    "-c",
    "log.showSignature=false",
    "-c",
    "diff.relative=false",
  ];
  return async (...args) => {
    const { code, stdout } = await context.run("git", [...settings, ...args], {
      env: { GIT_OPTIONAL_LOCKS: "0" },
    });
    const masked = context.findCredentials(stdout)
      .reduceRight((text, { start, end }) => `${text.slice(0, start)}***${text.slice(end)}`, stdout);
    return code === 0 && masked.trim() !== "" ? masked.trimEnd() : undefined;
  };
}

function listing(heading: (count: number) => string, output: string | undefined): string[] {
  const lines = output?.split("\n") ?? [];
  const more = lines.length - MOST_LINES;
  const shown = [
    ...lines.slice(0, MOST_LINES).map((line) => clipped(line, LINE_LENGTH)),
    ...more > 0 ? [`and ${more} more`] : [],
  ];
  return lines.length === 0 ? [] : [`${heading(lines.length)}:`, markdownFence(shown.join("\n"))];
}

const subjects = (git: Git, ...range: string[]) => git("log", "--no-color", "--format=%h %s", ...range, "--");
const changedFiles = (output: string | undefined) =>
  listing((count) => counted(count, "changed file"), output);

/** The commits that none of `others` has, and the files that they change. */
async function commitsBeyond(git: Git, heading: string, ...others: string[]): Promise<string[]> {
  const range = ["HEAD", "--not", ...others];
  const commits = await subjects(git, ...range);
  const names = await git("log", "--format=", "--name-only", "--no-renames", "--cc", ...range, "--");
  const files = names && [...new Set(names.split("\n").filter(Boolean))].sort().join("\n");
  if (commits === undefined) return [`No commit ${heading}.`];
  return [...listing((count) => `${counted(count, "commit")} ${heading}`, commits), ...changedFiles(files)];
}

async function ofPush(git: Git, branch: string | undefined, isForced: boolean): Promise<string[]> {
  const named = (revision: string) => git("rev-parse", "--abbrev-ref", revision);
  const destination = await named("@{push}") ?? await named("@{upstream}");
  if (destination === undefined) {
    const where = branch === undefined
      ? "no branch is checked out"
      : `${markdownCode(branch)} has no upstream yet`;
    return [
      `Destination: not set in git, as ${where}.`,
      ...await commitsBeyond(git, "that no remote has", "--remotes"),
    ];
  }
  const lost = isForced ? await subjects(git, destination, "--not", "HEAD") : undefined;
  return [
    `Destination, by git's settings: ${markdownCode(destination)}`,
    ...listing((count) => `**${counted(count, "commit")} there would be lost**`, lost),
    ...await commitsBeyond(git, "that it lacks", destination),
  ];
}

async function ofMerge(git: Git, branch: string | undefined): Promise<string[]> {
  const usual = await git("symbolic-ref", "--short", "refs/remotes/origin/HEAD") ??
    await git(
      "for-each-ref",
      "--count=1",
      "--format=%(refname:short)",
      "refs/heads/main",
      "refs/heads/master",
    );
  if (usual === undefined || branch === undefined || [branch, `origin/${branch}`].includes(usual)) return [];
  return [
    `Destination, unless the agent names another: ${markdownCode(usual)}`,
    ...await commitsBeyond(git, `on ${markdownCode(branch)} that it lacks`, usual),
  ];
}

async function ofCommit(git: Git, branch: string | undefined): Promise<string[]> {
  const staged = await git("diff", "--cached", "--name-only");
  return [
    ...branch === undefined ? [] : [`Destination: ${markdownCode(branch)}`],
    ...staged === undefined
      ? changedFiles((await git("status", "--porcelain"))?.replace(/^.../gm, ""))
      : listing((count) => counted(count, "staged file"), staged),
  ];
}

async function ofRelease(git: Git): Promise<string[]> {
  const tag = await git("describe", "--tags", "--abbrev=0", "HEAD^");
  return tag === undefined ? [] : commitsBeyond(git, `since ${markdownCode(tag)}`, `refs/tags/${tag}`);
}

/** Paragraphs of Markdown. Where git knows nothing of the action, they name the commit that is checked out. */
export async function particularsOf(context: Context, action: string): Promise<string[]> {
  const git = gitIn(context);
  const branch = await (await context.checkout()).branch();
  const ways = new Map([
    ["commit", () => ofCommit(git, branch)],
    ["push", () => ofPush(git, branch, false)],
    ["force-push", () => ofPush(git, branch, true)],
    ["merge", () => ofMerge(git, branch)],
    ["tag", () => ofRelease(git)],
    ["publish", () => ofRelease(git)],
  ]);
  const particulars = await ways.get(action)?.() ?? [];
  return particulars.length > 0
    ? particulars
    : listing(() => "Checked out", await subjects(git, "-1", "HEAD"));
}
