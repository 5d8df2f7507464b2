import { assert, assertEquals, assertRejects } from "@std/assert";
import { Failure, Refusal } from "../../../lib/errors.ts";
import { host } from "../../../lib/host/mod.ts";
import {
  type CheckoutWrites,
  finishCheckoutWrites,
  updateCheckout,
} from "../../../lib/storage/checkout/update.ts";
import { type Folder, ROOT, sandbox } from "../../support/sandbox.ts";

const ignore = Deno.build.os === "windows";
const BEFORE = { "log.md": "one\r\n", "plan.md": "old", "stale.md": "x" };
const WRITES = {
  "stale.md": null,
  "never.md": null,
  "notes/deep/a.md": "new",
  "plan.md": "changed",
  "log.md": { append: "two\r\n" },
};
const AFTER = { "log.md": "one\r\ntwo\r\n", "plan.md": "changed", "notes/deep/a.md": "new" };

function filled(folder: Folder, files: Record<string, string> = BEFORE) {
  for (const [path, text] of Object.entries(files)) folder.write(path, text);
  return folder;
}

const write = (folder: Folder, writes: CheckoutWrites) => updateCheckout(folder.path, () => writes);

/** Runs `work` with `before` called ahead of each change to the disk. */
async function intercepting(before: (name: string, args: unknown[]) => void, work: () => Promise<unknown>) {
  const real = { ...host };
  for (const name of ["writeFile", "rename", "remove", "makeFolder", "syncFolder"] as const) {
    host[name] = (...args: unknown[]) => (before(name, args), Reflect.apply(real[name], host, args));
  }
  try {
    return await work().then(() => undefined, (error: Error) => error);
  } finally {
    Object.assign(host, real);
  }
}

/** A killed process changes nothing more, and leaves the file that it was writing cut short. */
function killedAt(step: number | string, work: () => Promise<unknown>) {
  let steps = 0;
  let dead = false;
  return intercepting((name, args) => {
    if (dead) throw new Error("killed");
    dead = steps++ === step || (name === "rename" && String(args[1]).endsWith(`${step}`) && isNaN(+step));
    if (dead && name === "writeFile") Deno.writeTextFileSync(String(args[0]), "");
    if (dead) throw new Error("killed");
  }, work);
}

Deno.test("files are created, replaced and appended to, keeping their bytes and their mode", async () => {
  await using box = sandbox();
  const top = await box.repository();
  top.write("run.sh", "\uFEFFa\r\n", 0o755);
  await write(top, { "run.sh": { append: "b" }, "new/log": { append: "c" }, "README.md": "d" });
  assertEquals(top.snapshot(), { "run.sh": "\uFEFFa\r\nb", "new/log": "c", "README.md": "d" });
  if (!ignore) assertEquals(host.stat(`${top.path}/run.sh`)!.mode & 0o100, 0o100);
  assert(!(await top.git("status", "--porcelain")).includes(".idd"));
});

Deno.test("a run killed at any step leaves, once the next has looked, all of its writes or none", async () => {
  await using box = sandbox();
  const outcomes = new Set<string>();
  for (let step = 0;; step++) {
    const top = filled(box.folder(`top${step}`));
    if (await killedAt(step, () => write(top, WRITES)) === undefined) break;
    await finishCheckoutWrites(top.path);
    const outcome = top.has("notes/deep/a.md") ? "all" : "none";
    assertEquals(top.snapshot(), outcome === "all" ? AFTER : BEFORE, `step ${step}`);
    outcomes.add(outcome);
  }
  assertEquals([...outcomes], ["none", "all"]);
});

Deno.test("an unfinished append follows a later edit once, even if the completing run is killed too", async () => {
  await using box = sandbox();
  for (let step = 0, done = false; !done; step++) {
    const top = filled(box.folder(`top${step}`));
    await killedAt("log.md", () => write(top, WRITES));
    top.write("log.md", "one\r\nby hand\r\n");
    done = await killedAt(step, () => finishCheckoutWrites(top.path)) === undefined;
    await finishCheckoutWrites(top.path);
    assertEquals(top.snapshot(), { ...AFTER, "log.md": "one\r\nby hand\r\ntwo\r\n" }, `step ${step}`);
  }
});

Deno.test("an unfinished write never discards a later edit, and its own text is kept", async () => {
  await using box = sandbox();
  const top = filled(box.folder("top"));
  await killedAt("plan.md", () => write(top, WRITES));
  top.write("plan.md", "by hand");
  const error = await assertRejects(() => finishCheckoutWrites(top.path), Failure, "plan.md changed");
  assertEquals(Deno.readTextFileSync(error.message.split("kept in ")[1]), "changed");
  await finishCheckoutWrites(top.path);
  assertEquals(top.snapshot(), { ...AFTER, "plan.md": "by hand" });
});

Deno.test("when the last file cannot be moved into place, the earlier ones are undone for good", async () => {
  await using box = sandbox();
  const top = filled(box.folder("top"));
  const error = await intercepting((name, args) => {
    if (name === "rename" && String(args[1]).endsWith("log.md")) throw new Error("denied");
  }, () => write(top, WRITES));
  await finishCheckoutWrites(top.path);
  assertEquals([error?.message, top.snapshot(), top.has("notes")], ["denied", BEFORE, false]);
});

Deno.test("an edit made while the files are staged stands, and nothing is written", async () => {
  await using box = sandbox();
  const top = filled(box.folder("top"));
  const error = await intercepting((name, args) => {
    if (name === "rename" && String(args[1]).endsWith("journal.json")) top.write("plan.md", "by hand");
  }, () => write(top, WRITES));
  assert(error instanceof Failure);
  assertEquals(top.snapshot(), { ...BEFORE, "plan.md": "by hand" });
});

Deno.test("a path that is no file of the checkout is refused, with all the others", { ignore }, async () => {
  await using box = sandbox();
  const top = filled(box.folder("top"));
  const outside = filled(box.folder("outside"));
  top.write("frozen.md", "", 0o444);
  top.write("folder/file", "");
  Deno.symlinkSync(outside.path, `${top.path}/out`);
  Deno.symlinkSync(`${outside.path}/log.md`, `${top.path}/linked.md`);
  Deno.symlinkSync(`${outside.path}/absent`, `${top.path}/dangling`);
  const before = box.snapshot();
  const refused = {
    "leads outside": ["../outside/x", `${outside.path}/x`, "out/new/x", "linked.md"]
      .concat(".git/config", "vendor/.GIT/hooks/x", ".idd/idd-main/x"),
    "link to nothing": ["dangling", "dangling/x"],
    "is not a file": ["folder", "."],
    "is not a folder": ["log.md/x"],
    "is read-only": ["frozen.md"],
  };
  for (const [cause, paths] of Object.entries(refused)) {
    for (const path of paths) {
      await assertRejects(() => write(top, { ...WRITES, [path]: "x" }), Refusal, cause);
    }
  }
  assertEquals(box.snapshot(), before);
});

Deno.test("links in the place of the scratch files are not followed", { ignore }, async () => {
  await using box = sandbox();
  const outside = box.folder("outside");
  const names = ["", "/local", "/local/lock", "/local/.gitignore", "/local/staged-journal"];
  for (const [index, name] of names.entries()) {
    const top = filled(box.folder(`top${index}`));
    const link = `${top.path}/.idd${name}`;
    Deno.mkdirSync(link.replace(/\/[^/]*$/, ""), { recursive: true });
    Deno.symlinkSync(index < 2 ? outside.path : `${outside.path}/file`, link);
    await assertRejects(() => write(top, WRITES), Refusal, "is a symbolic link");
  }
  assertEquals([...Deno.readDirSync(outside.path)], []);
});

Deno.test("a link within the checkout stays a link, and its file is written once", { ignore }, async () => {
  await using box = sandbox();
  const top = filled(box.folder("top"), { "AGENTS.md": "a" });
  Deno.symlinkSync("AGENTS.md", `${top.path}/CLAUDE.md`);
  await write(top, { "CLAUDE.md": { append: "b" }, "AGENTS.md": { append: "b" } });
  await assertRejects(() => write(top, { "CLAUDE.md": "c", "AGENTS.md": "d" }), Refusal, "are one file");
  assertEquals([top.read("AGENTS.md"), Deno.readLinkSync(`${top.path}/CLAUDE.md`)], ["ab", "AGENTS.md"]);
  await write(top, { "AGENTS.md": null, "CLAUDE.md": null });
  assertEquals(top.read("CLAUDE.md"), "");
});

function writer(top: Folder, ...args: string[]) {
  const script = [`--config=${ROOT}deno.json`, `${ROOT}tests/unit/checkout/writer.ts`, top.path, ...args];
  return top.spawn([Deno.execPath(), "run", "-A", "--no-check", ...script]).result;
}

Deno.test("racing processes lose no update, and complete that of one killed midway", { ignore }, async () => {
  await using box = sandbox();
  const top = filled(box.folder("top"), { count: "0", log: "" });
  await writer(top, "die");
  assertEquals(top.snapshot(), { count: "1", log: "" });

  const results = await Promise.all([1, 2, 3].map(() => writer(top, "count", "10")));

  assertEquals(results.map(({ code, stderr }) => code && stderr), [0, 0, 0]);
  const log = Array.from({ length: 31 }, (_, index) => `${index + 1}\n`).join("");
  assertEquals(top.snapshot(), { count: "31", log });
});
