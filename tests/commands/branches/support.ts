import { assertEquals, assertStringIncludes } from "@std/assert";
import { BRANCH_HASH, draft, type Folder } from "../../support/sandbox.ts";

/** These tests are written in POSIX shell lines, and read executable bits. */
export const shellTest = Deno.build.os === "windows" ? Deno.test.ignore : Deno.test;

/** Runs shell lines, which must all succeed. */
export async function sh(folder: Folder, script: string) {
  const { code, stdout, stderr } = await folder.spawn(["sh", "-ec", script]).result;
  assertEquals(code, 0, `${script}\n${stderr}${stdout}`);
  return stdout.trimEnd();
}

/** Runs a shell line that must exit with `code` and print each of `texts`. */
export async function fails(folder: Folder, line: string, texts: string[], code = 1) {
  const result = await folder.spawn(["sh", "-c", line]).result;
  const output = result.stdout + result.stderr;
  assertEquals(result.code, code, `${line}\n${output}`);
  for (const text of texts) assertStringIncludes(output, text);
  return output;
}

/** Makes a branch off main with one commit, and goes back. */
export function codeBranch(name: string) {
  return `git switch -qc ${name} main; echo ${name} >code-${name.replaceAll("/", "-")}; git add code-*; ` +
    `git commit -qm Work; git switch -q main;`;
}

/** Makes the branch `feature`, stays on it, and gives it a questionnaire. */
export const OWN = `${codeBranch("feature")} git switch -q feature; idd setup --per-branch`;

/** Makes an empty questionnaire's branch with git alone. */
export function dataBranch(name: string) {
  const page = JSON.stringify({ title: "Open questions", url: null, branchHash: BRANCH_HASH });
  return `page=$(echo '${page}' | git hash-object -w --stdin); none=$(echo '[]' | git hash-object -w --stdin)
    files=$(printf '100644 blob %s\\tpage.json\\n100644 blob %s\\tquestions.json\\n' $page $none | git mktree)
    git branch ${name} $(git commit-tree -m ${name} $(printf '040000 tree %s\\tidd\\n' $files | git mktree));`;
}

/** Adds an empty commit to a branch that is not checked out; `merged` becomes its second parent. */
export function advance(name: string, merged?: string) {
  return `git branch -f ${name} $(git commit-tree -m More -p ${name} ${
    merged ? `-p ${merged}` : ""
  } ${name}^{tree});`;
}

export async function ask(clone: Folder, title: string, ...options: string[]): Promise<string> {
  const question = {
    ...draft(title),
    body: title,
    options: ["A", "B"].map((key) => ({ key, text: key + title })),
  };
  return (await clone.json(["ask", ...options], { stdin: question })).id;
}
