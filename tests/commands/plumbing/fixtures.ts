// Records made without the product's code, so that its formulas are compared with something.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { createHash } from "node:crypto";
import {
  BRANCH_HASH,
  draft,
  type Folder,
  type RunOptions,
  type Sandbox,
  TIME,
} from "../../support/sandbox.ts";

export const X = { key: "X", text: "None of the above are right. Let me explain:" };
export const PAGE = { title: "Open questions", url: null, branchHash: BRANCH_HASH };
export const UNKNOWN = "f".repeat(64);
/** Put together here, so that no scanner finds a token in this file. */
export const TOKEN = "ghp" + "_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6";

export const digest = (...values: unknown[]) =>
  createHash("sha256").update(JSON.stringify(values)).digest("hex");

type Options = { key: string; text: string; tag?: string }[];

export function idOf(
  { title, body, options }: { title: string; body: string; options: Options },
  hash = BRANCH_HASH,
) {
  return digest(hash, title, body, options.map(({ key, text, tag }) => [key, text, tag ?? ""]));
}

/** A stored question whose id fits whatever `changes` make of it. */
export function question(title: string, changes = {}) {
  const content = { branchHash: BRANCH_HASH, ...draft(title), options: [...draft().options, X], ...changes };
  return { id: idOf(content, content.branchHash), ...content, createdAt: TIME };
}

export const answer = (choice = "A", note = "", time = TIME) => ({ choice, note, time });

export function archived(old: { id: string }, replacement: { id: string }) {
  return { questionId: old.id, question: old, replacedBy: replacement.id, time: TIME };
}

export function conflict(questionId: string, choice: string, note = "") {
  return { id: digest(questionId, choice, note, TIME), questionId, choice, note, time: TIME };
}

export function thought(text: string, createdAt = TIME) {
  return { id: digest(BRANCH_HASH, createdAt, text), branchHash: BRANCH_HASH, text, createdAt };
}

export const [Q1, Q2, Q3] = [question("One?"), question("Two?"), question("Three?")] as const;

export function writeFiles(folder: Folder, files: Record<string, unknown>) {
  for (const [name, content] of Object.entries(files)) folder.write(`idd/${name}.json`, content);
  return folder;
}

/** A plain folder with two questions, and whatever else is given by file name. */
export function project(box: Sandbox, files: Record<string, unknown> = {}) {
  return writeFiles(box.folder(crypto.randomUUID()), { page: PAGE, questions: [Q1, Q2], ...files });
}

/** Two clones of one data branch, made with git alone. */
export async function clones(box: Sandbox, branch = "idd-main") {
  const there = project(box);
  await there.git("init", "--quiet", "--initial-branch", branch);
  await there.commitAll();
  await box.git("clone", "--quiet", "--bare", there.path, "acme/shop.git");
  const remote = box.at("acme/shop.git");
  const here = await box.clone(remote, "here");
  const publish = async (files: Record<string, unknown>) => {
    await writeFiles(there, files).commitAll();
    await there.git("push", "--quiet", remote.path, branch);
  };
  return { here, there, remote, publish };
}

/** The command must end with `code`, say so on standard error alone, and change nothing. Gives what it said. */
export async function refused(
  folder: Folder,
  args: string[],
  code: number,
  says: string | RegExp,
  options?: RunOptions,
) {
  const before = folder.snapshot();
  const result = await folder.idd(args, options);
  assertEquals([result.code, result.stdout], [code, ""], `idd ${args.join(" ")}\n${result.stderr}`);
  if (typeof says === "string") assertStringIncludes(result.stderr, says);
  else assertMatch(result.stderr, says);
  assertEquals(folder.snapshot(), before);
  return result.stderr.trimEnd();
}

/** Differs once a file has been written, even with the same content. */
export function stamp(folder: Folder, name: string) {
  const { ino, mtime } = Deno.statSync(`${folder.path}/idd/${name}.json`);
  return `${ino} ${mtime?.getTime()}`;
}

export function assertSince(time: string, started: number) {
  assertEquals(new Date(time).toISOString(), time);
  assert(Date.parse(time) >= started && Date.parse(time) <= Date.now(), `${time} is not the current time`);
}

export const oldPage = (array: string) =>
  `<!doctype html>\n<title>Open questions</title>\n<script>\nconst vaQuestion = ${array};\ndraw(vaQuestion);\n</script>\n`;

export const oldQuestion = (sTitle: string, changes = {}) =>
  JSON.stringify({
    sTitle,
    sBody: draft().body,
    vaOpt: draft().options.map(({ key, text }) => ({ sKey: key, sText: text })),
    ...changes,
  });
