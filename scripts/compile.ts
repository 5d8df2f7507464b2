// `npm run compile`: the standalone binary, from the bundle that `npm run build` wrote.
import { join } from "../lib/host/path.ts";
import { exists } from "../lib/store/files.ts";
import { ROOT } from "./catalog.ts";

/** The newest Deno that can be its own runtime for `deno compile`, so that it downloads nothing. */
const OFFLINE_DENO = "deno=1.41.0";
const OFFLINE_PREFIX = join(ROOT, "node_modules", ".cache", "offline-deno");
const COMPILE = [
  "compile",
  "--quiet",
  "--no-check",
  "--no-config",
  "-A",
  "--output",
  join(ROOT, "build", "idd"),
];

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

async function compileOffline(bundle: string, cwd: string): Promise<boolean> {
  const deno = join(OFFLINE_PREFIX, "bin", "deno");
  const install = ["create", "--yes", "--quiet", "-p", OFFLINE_PREFIX, "-c", "conda-forge", OFFLINE_DENO];
  if (!exists(deno) && !await succeeds("micromamba", install)) return false;
  return succeeds(deno, [...COMPILE, "--unstable-fs", bundle], { cwd, env: { DENORT_BIN: deno } });
}

// Away from package.json, which would have Deno pack node_modules into the binary.
const cwd = await Deno.makeTempDir();
const bundle = join(cwd, "idd.js");
await Deno.copyFile(join(ROOT, "build", "idd.js"), bundle);
const online = () => succeeds(Deno.execPath(), [...COMPILE, bundle], { cwd });
const offline = () => compileOffline(bundle, cwd);
const [first, second] = Deno.args.includes("--offline") ? [offline, online] : [online, offline];
let compiled = await first();
// The offline route's old runtime proves the binary, and is never shipped.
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
