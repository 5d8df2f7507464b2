// Reads and writes git's commits and files directly, with no index and no worktree.
import { Failure } from "../../errors.ts";
import { concatBytes, toBytes } from "../../host/bytes.ts";
import type { FileContent } from "../../host/types.ts";
import { overLimit, PROJECT_FILE_BYTES } from "../../limits.ts";
import type { Carried } from "../../model/operations/operations.ts";
import type { Identity } from "./identity.ts";
import { git, gitBytes, type Repository, runGit, STREAM_LARGE_FILES, textOf } from "./run.ts";

/** A file in a commit. */
export interface TreeEntry {
  mode: string;
  /** The id of the git object that holds the file's content. */
  object: string;
}

/** A commit's files by path. */
export type Tree = ReadonlyMap<string, TreeEntry>;

/** Git's mode for an ordinary file. */
export const FILE_MODE = "100644";
const NEWLINE = 0x0a;

/** Lists all the files of a commit. With no commit, the tree is empty. */
export async function readTree(repository: Repository, commit: string | undefined): Promise<Tree> {
  const tree = new Map<string, TreeEntry>();
  if (commit === undefined) return tree;
  const listing = await git(repository, ["ls-tree", "-r", "-z", "--full-tree", commit]);
  for (const [, mode, object, path] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    tree.set(path!, { mode: mode!, object: object! });
  }
  return tree;
}

/** Returns the paths of the files that were added, changed or removed. */
export function changedPaths(before: Tree, after: Tree): string[] {
  const differs = (path: string) =>
    before.get(path)?.object !== after.get(path)?.object || before.get(path)?.mode !== after.get(path)?.mode;
  return [...new Set([...before.keys(), ...after.keys()])].filter(differs);
}

/**
 * Returns a function that is given the output of `git cat-file --batch` in chunks. That output has a header line and
 * then the content for each file. `onSize` is called as soon as a header is complete.
 */
export function followBatch(onSize: (index: number, size: number) => void): (chunk: Uint8Array) => void {
  let index = 0;
  let header = "";
  let bytesToSkip = 0;
  return (chunk) => {
    let offset = 0;
    while (offset < chunk.length) {
      const skipped = Math.min(bytesToSkip, chunk.length - offset);
      bytesToSkip -= skipped;
      offset += skipped;
      const lineEnd = chunk.indexOf(NEWLINE, offset);
      header += new TextDecoder().decode(chunk.subarray(offset, lineEnd < 0 ? undefined : lineEnd));
      if (lineEnd < 0) return;
      const size = /^\w+ \w+ (\d+)$/.exec(header)?.[1];
      // A missing object has no size and no content. The content of any other is followed by a newline.
      if (size !== undefined) onSize(index, Number(size));
      bytesToSkip = size === undefined ? 0 : Number(size) + 1;
      index++;
      header = "";
      offset = lineEnd + 1;
    }
  };
}

/** Reads files with one git process, and returns their bytes by path. A file that is too large stops git at once. */
export async function readFiles(
  repository: Repository,
  files: readonly (readonly [path: string, entry: { mode?: string; object: string }])[],
): Promise<Map<string, Uint8Array>> {
  const contents = new Map<string, Uint8Array>();
  if (files.length === 0) return contents;
  const tooLarge = new AbortController();
  const checkSizes = followBatch((index, size) => {
    if (size <= PROJECT_FILE_BYTES) return;
    tooLarge.abort(new Failure(`${files[index]?.[0]} ${overLimit(PROJECT_FILE_BYTES)}`));
  });
  const output = await gitBytes(repository, [...STREAM_LARGE_FILES, "cat-file", "--batch", "--buffer"], {
    input: files.map(([, { object }]) => `${object}\n`).join(""),
    cancel: tooLarge.signal,
    onOutput(chunk, stream) {
      if (stream === "stdout") checkSizes(chunk);
    },
  }).finally(() => tooLarge.signal.throwIfAborted());

  let offset = 0;
  for (const [path, { mode = FILE_MODE }] of files) {
    const contentStart = output.indexOf(NEWLINE, offset) + 1;
    const header = textOf(output.subarray(offset, contentStart));
    const size = Number(header.split(" ")[2]);
    if (!mode.startsWith("100")) throw new Failure(`${path} is committed as a link, not a file`);
    if (Number.isNaN(size)) throw new Failure(`git has lost ${path}`, { code: "git" });
    contents.set(path, output.subarray(contentStart, contentStart + size));
    offset = contentStart + size + 1;
  }
  return contents;
}

/** A commit to be written. It inherits `parent`, a second parent, and `files`, which git already has or should delete. */
export interface CommitPlan extends Carried {
  /** The first parent, whose files are the starting point. */
  base: string | undefined;
  message: string;
  identity: Identity;
  /** The new content of files, by path. */
  contents: ReadonlyMap<string, FileContent>;
}

export interface Commit {
  commit: string;
  /** The object ids of the plan's `contents`, by path. */
  objects: Map<string, string>;
}

/** Quotes a path as a C string, which is how git reads it. */
const quoted = (path: string): string => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

/** Returns the input for git-fast-import(1). It makes git print each new file's id, and then the commit's. */
function fastImportInput(ref: string, plan: CommitPlan): Uint8Array {
  const { base, parent, message, identity, contents, files = {} } = plan;
  const data = (content: FileContent) => {
    const bytes = toBytes(content);
    return [`data ${bytes.length}\n`, bytes, "\n"];
  };
  const paths = [...contents.keys()];
  const mark = (index: number) => `:${index + 1}`;
  const commands = [
    // Git names a pack by its content, and fails if another process is writing the same one. This unused blob
    // makes every pack different.
    "blob\n",
    ...data(String(Math.random())),
    ...paths.flatMap((path, index) => [`blob\nmark ${mark(index)}\n`, ...data(contents.get(path)!)]),
    `commit ${ref}\nmark ${mark(paths.length)}\ncommitter ${identity.name} <${identity.email}> now\n`,
    ...data(message),
    base === undefined ? "" : `from ${base}\n`,
    parent === undefined ? "" : `merge ${parent}\n`,
    ...Object.entries(files).map(([path, entry]) =>
      entry === null ? `D ${quoted(path)}\n` : `M ${entry.mode} ${entry.object} ${quoted(path)}\n`
    ),
    ...paths.map((path, index) => `M ${FILE_MODE} ${mark(index)} ${quoted(path)}\n`),
    "\n",
    ...paths.map((_, index) => `get-mark ${mark(index)}\n`),
    `get-mark ${mark(paths.length)}\n`,
    "done\n",
  ];
  return concatBytes(commands.map(toBytes));
}

const REF_HAS_MOVED = /not updating|cannot lock ref.*(but expected|already exists|unable to resolve)/i;

/**
 * Writes a commit with one git process, and moves `ref` to it. Without `force`, it returns undefined if the ref has
 * moved on from the plan's base.
 */
export async function writeCommit(
  repository: Repository,
  ref: string,
  plan: CommitPlan,
  { force = false } = {},
): Promise<Commit | undefined> {
  const settings = [
    // A pack is safe on the disk when git ends, which loose objects need not be.
    "fastimport.unpackLimit=0",
    "core.fsync=pack,pack-metadata,reference",
    // A forced commit is usually about to be pushed as it is packed here. Others are compressed in the background.
    `pack.compression=${force ? 1 : 0}`,
  ].flatMap((setting) => ["-c", setting]);
  const args = [...settings, "fast-import", "--quiet", "--done", "--date-format=now", "--depth=0"];
  if (force) args.push("--force");
  const { code, stdout, errorText } = await runGit(repository, args, { input: fastImportInput(ref, plan) });
  if (code !== 0) {
    if (REF_HAS_MOVED.test(errorText)) return undefined;
    throw new Failure(`git fast-import failed: ${errorText}`, { code: "git" });
  }
  const ids = textOf(stdout).split("\n");
  const objects = new Map([...plan.contents.keys()].map((path, index) => [path, ids[index]!]));
  return { commit: ids.at(-1)!, objects };
}
