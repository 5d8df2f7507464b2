// `npm run compile`: makes the standalone binary build/idd from the bundle that `npm run build` wrote.
//
// There are two routes. Online, `deno compile` downloads a runtime. Offline, an old Deno from conda-forge is its own
// runtime. `--offline` tries that route first, and `--release` does not try a second route.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { exists } from "../lib/storage/files.ts";
import { ROOT, V8_FLAGS } from "./artifacts.ts";

/** The newest Deno that can be its own runtime for `deno compile`, so that it downloads nothing. */
const OFFLINE_DENO = "deno=1.41.0";
const OFFLINE_PREFIX = join(ROOT, "node_modules", ".cache", "offline-deno");
const BUNDLE = join(ROOT, "build", "deno");
const BINARY = join(ROOT, "build", "idd");
const COMPILE_ARGUMENTS = [
  "compile",
  "--quiet",
  "--no-check",
  "--no-config",
  "-A",
  V8_FLAGS,
  "--output",
  BINARY,
];

/** Runs a program, and returns false if it fails or is not installed. */
async function succeeds(
  command: string,
  args: string[],
  options: Deno.CommandOptions = {},
): Promise<boolean> {
  try {
    return (await new Deno.Command(command, { args, stdin: "null", ...options }).spawn().status).success;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}

async function compileOffline(cwd: string): Promise<boolean> {
  const deno = join(OFFLINE_PREFIX, "bin", "deno");
  const install = ["create", "--yes", "--quiet", "-p", OFFLINE_PREFIX, "-c", "conda-forge", OFFLINE_DENO];
  if (!exists(deno) && !await succeeds("micromamba", install)) return false;
  const args = [...COMPILE_ARGUMENTS, "--unstable-fs", "./idd.js"];
  if (!await succeeds(deno, args, { cwd, env: { DENORT_BIN: deno } })) return false;
  // This Deno leaves its output writable by every user.
  if (host.os !== "windows") await Deno.chmod(BINARY, 0o755);
  return true;
}

// The bundle is copied away from package.json, which would make Deno pack node_modules into the binary.
const cwd = await Deno.makeTempDir();
const modules = host.listFolder(BUNDLE);
for (const name of modules) await Deno.copyFile(join(BUNDLE, name), join(cwd, name));
// Deno would keep its code cache in the shared temporary folder, where another user could plant code to run.
const online = () =>
  succeeds(Deno.execPath(), [...COMPILE_ARGUMENTS, "--no-code-cache", "./idd.js"], { cwd });
const offline = () => compileOffline(cwd);
const [first, second] = Deno.args.includes("--offline") ? [offline, online] : [online, offline];
let compiled = await first();
// The offline route's old runtime is good enough to test the binary, but must never be released.
if (!compiled && !Deno.args.includes("--release")) {
  console.error("That route failed; trying the other.");
  compiled = await second();
}
await Deno.remove(cwd, { recursive: true });
if (!compiled) {
  console.error("Could not compile: it takes either Deno's download site, or micromamba and conda-forge.");
  Deno.exit(1);
}
console.log("build/idd");
