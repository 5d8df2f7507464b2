// Reading and writing commits, with no index and no worktree.
import { Failure } from "../../errors.ts";
import { type FileContent } from "../../host/mod.ts";
import { concatBytes, toBytes } from "../../host/bytes.ts";
import { overLimit, PROJECT_FILE_BYTES } from "../../limits.ts";
import type { Carried } from "../../model/operations/operations.ts";
import type { Identity } from "./identity.ts";
import { git, gitBytes, type Repository, runGit, STREAM_LARGE_FILES, textOf } from "./run.ts";

export interface TreeEntry {
  mode: string;
  object: string;
}

/** A commit's files by path. */
export type Tree = ReadonlyMap<string, TreeEntry>;

export async function readTree(repository: Repository, commit: string | undefined): Promise<Tree> {
  const listing = commit === undefined
    ? ""
    : await git(repository, ["ls-tree", "-r", "-z", "--full-tree", commit]);
  const entries = listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g);
  return new Map(Array.from(entries, ([, mode, object, path]) => [path!, { mode: mode!, object: object! }]));
}

export function changedPaths(before: Tree, after: Tree): string[] {
  const differs = (path: string) =>
    before.get(path)?.object !== after.get(path)?.object || before.get(path)?.mode !== after.get(path)?.mode;
  return [...new Set([...before.keys(), ...after.keys()])].filter(differs);
}

/** Follows the output of `git cat-file --batch`, and calls `onSize` as soon as each file's header has arrived. */
export function followBatch(onSize: (index: number, size: number) => void): (piece: Uint8Array) => void {
  let index = 0;
  let header = "";
  let bytesToSkip = 0;
  return (piece) => {
    let offset = 0;
    while (offset < piece.length) {
      const skipped = Math.min(bytesToSkip, piece.length - offset);
      bytesToSkip -= skipped;
      offset += skipped;
      const end = piece.indexOf(0x0a, offset);
      header += new TextDecoder().decode(piece.subarray(offset, end < 0 ? undefined : end));
      if (end < 0) return;
      const size = /^\w+ \w+ (\d+)$/.exec(header)?.[1];
      // A missing object has no size and no content. Any other's content ends in a newline.
      if (size !== undefined) onSize(index, Number(size));
      bytesToSkip = size === undefined ? 0 : Number(size) + 1;
      index++;
      header = "";
      offset = end + 1;
    }
  };
}

/** The bytes of files, by path, read with one git process. Git is stopped at the header of one that is too large. */
export async function readFiles(
  repository: Repository,
  files: readonly (readonly [path: string, entry: { mode?: string; object: string }])[],
): Promise<Map<string, Uint8Array>> {
  const input = files.map(([, { object }]) => `${object}\n`).join("");
  if (input === "") return new Map();
  const tooLarge = new AbortController();
  const follow = followBatch((index, size) => {
    if (size <= PROJECT_FILE_BYTES) return;
    tooLarge.abort(new Failure(`${files[index]?.[0]} ${overLimit(PROJECT_FILE_BYTES)}`));
  });
  const output = await gitBytes(repository, [...STREAM_LARGE_FILES, "cat-file", "--batch", "--buffer"], {
    input,
    cancel: tooLarge.signal,
    onOutput: (piece, stream) => stream === "stdout" && follow(piece),
  }).finally(() => tooLarge.signal.throwIfAborted());
  let offset = 0;
  return new Map(files.map(([path, { mode = "100644" }]) => {
    const start = output.indexOf(0x0a, offset) + 1;
    const size = Number(textOf(output.subarray(offset, start)).split(" ")[2]);
    if (!mode.startsWith("100")) throw new Failure(`${path} is committed as a link, not a file`);
    if (Number.isNaN(size)) throw new Failure(`git has lost ${path}`, { code: "git" });
    offset = start + size + 1;
    return [path, output.subarray(start, start + size)];
  }));
}

export interface CommitPlan extends Carried {
  /** The first parent, whose tree is the starting point. */
  base: string | undefined;
  message: string;
  identity: Identity;
  /** By path. */
  contents: ReadonlyMap<string, FileContent>;
}

export interface Commit {
  commit: string;
  /** The objects of the plan's contents, by path. */
  objects: Map<string, string>;
}

/** Git unquotes a path as C does. */
const quoted = (path: string): string => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

/** Writes a commit with one process and moves `ref` to it. Undefined if `ref` has moved on, unless it is forced. */
export async function writeCommit(
  repository: Repository,
  ref: string,
  { base, parent, message, identity, contents, files = {} }: CommitPlan,
  { force = false } = {},
): Promise<Commit | undefined> {
  const data = (content: FileContent) => {
    const bytes = toBytes(content);
    return [`data ${bytes.length}\n`, bytes, "\n"];
  };
  const paths = [...contents.keys()];
  const mark = (index: number) => `:${index + 1}`;
  const stream = [
    // Git names a pack by its content, and fails if another run is writing the same one. Nothing refers to this blob.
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
    ...paths.map((path, index) => `M 100644 ${mark(index)} ${quoted(path)}\n`),
    "\n",
    ...[...paths, ref].map((_, index) => `get-mark ${mark(index)}\n`),
    "done\n",
  ];
  // A pack is on the disk when git ends, which loose objects need not be.
  const settings = [
    "fastimport.unpackLimit=0",
    "core.fsync=pack,pack-metadata,reference",
    // A push sends what is packed here as it is. What stays is compressed later, in the background.
    `pack.compression=${force ? 1 : 0}`,
  ];
  const args = [...settings.flatMap((setting) => ["-c", setting]), "fast-import", "--quiet", "--done"];
  const { code, stdout, errorText } = await runGit(
    repository,
    [...args, "--date-format=now", "--depth=0", ...force ? ["--force"] : []],
    { input: concatBytes(stream.map(toBytes)) },
  );
  const objects = textOf(stdout).split("\n");
  if (code === 0) {
    return { commit: objects.pop()!, objects: new Map(paths.map((path, at) => [path, objects[at]!])) };
  }
  if (/not updating|cannot lock ref.*(but expected|already exists|unable to resolve)/i.test(errorText)) {
    return;
  }
  throw new Failure(`git fast-import failed: ${errorText}`, { code: "git" });
}
