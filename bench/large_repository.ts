// The code that `why` is measured in: a given repository, or a generated one.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { execute } from "./measure.ts";
import type { Site } from "./site.ts";

const FILES = 20_000;
const COMMITS = 10_000;

const data = (text: string): string => `data ${new TextEncoder().encode(text).length}\n${text}\n`;
const write = (path: string, text: string): string => `M 644 inline ${JSON.stringify(path)}\n${data(text)}`;

function addCommits(site: Site, changes: readonly string[]): void {
  const commits = changes.map((lines, n) =>
    `commit refs/heads/main\ncommitter B <b@example.test> ${1.78e9 + n} +0000\n${
      data(`Change for TICKET-${n}`)
    }` +
    (n === 0 ? "from refs/heads/main^0\n" : "") + lines
  );
  execute(["sh", "-c", 'git fast-import --quiet < "$0"', site.file("history", commits.join(""))], site.cwd);
}

const filesIn = ({ cwd }: Site): string[] =>
  execute(["git", "ls-tree", "-r", "-z", "--name-only", "HEAD"], cwd).split("\0").filter(Boolean);

/** `count` of the list's items, from all over it. */
export const spread = <T>(list: readonly T[], count: number): T[] =>
  Array.from({ length: count }, (_, n) => list[Math.floor(n * list.length / count)]!);

/** Borrows the objects, and changes nothing in the repository itself. */
function takeOver({ cwd }: Site, repository: string): void {
  const [objects, head] = execute(
    ["git", "rev-parse", "--path-format=absolute", "--git-path", "objects", "HEAD"],
    repository,
  ).split("\n");
  host.writeFile(join(cwd, ".git", "objects", "info", "alternates"), `${objects}\n`);
  execute(["git", "update-ref", "HEAD", head!], cwd);
}

/** A history of under 10,000 commits is made up to that. Gives the files as they were before, and a description. */
export function checkOutCode(site: Site, repository?: string): { files: string[]; description: string } {
  if (repository === undefined) {
    const paths = Array.from({ length: FILES }, (_, n) => `src/area${n % 40}/part${n % 1000}/file${n}.ts`);
    addCommits(site, [paths.map((path) => write(path, path)).join("")]);
  } else takeOver(site, repository);
  const files = filesIn(site);
  const own = Number(execute(["git", "rev-list", "--count", "HEAD"], site.cwd));
  const added = spread(files, Math.max(Math.min(COMMITS - own, files.length), 0)).map((path, n) =>
    n % 10 === 0
      ? `R ${JSON.stringify(path)} ${JSON.stringify(`${path}.moved`)}\n`
      : write(path, `Change ${n}`)
  );
  addCommits(site, added);
  execute(["git", "reset", "--hard"], site.cwd);
  const description = `${repository ?? "generated code"}: ${files.length} files, ${own} commits`;
  return { files, description: `${description} and ${added.length} generated ones` };
}
