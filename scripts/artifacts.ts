// Builds idd as users get it, for the tests, the soak and the benchmark.
import { host } from "../lib/host/mod.ts";
import { join } from "../lib/host/path.ts";
import { fromFileUrl } from "@std/path/from-file-url";

/** The top folder of the repository. */
export const ROOT: string = fromFileUrl(new URL("..", import.meta.url));

/**
 * The flags that the binary is compiled with. With V8's default size, the young heap would be collected eight times
 * while 10,000 questions are read.
 */
export const V8_FLAGS = "--v8-flags=--min-semi-space-size=32";

/** The paths of the three forms in which idd can be run. */
export interface Artifacts {
  /** The package's bin, installed from its tarball. */
  node: string;
  binary: string;
  /** The main module of the bundle that the binary is compiled from. */
  bundle: string;
}

/** Runs a program without showing its standard output, and throws if it fails. */
export async function run(command: string, args: string[], cwd: string = ROOT): Promise<void> {
  const child = new Deno.Command(command, { args, cwd, stdin: "null", stdout: "null" }).spawn();
  const { success } = await child.status;
  if (!success) throw new Error(`${command} ${args.join(" ")} failed`);
}

/** Runs npm. Windows has no `npm` executable, so Node runs its script if npm has said where that is. */
export function npm(args: string[], cwd?: string): Promise<void> {
  const cli = Deno.env.get("npm_execpath");
  const quiet = [...args, "--no-audit", "--no-fund", "--loglevel=error"];
  return cli === undefined ? run("npm", quiet, cwd) : run("node", [cli, ...quiet], cwd);
}

/** Builds and installs the npm package, and compiles the binary. All of it goes under build/. */
export async function buildArtifacts(): Promise<Artifacts> {
  const installed = join(ROOT, "build", "installed");
  host.remove(installed);
  host.makeFolder(installed);
  host.writeFile(join(installed, "package.json"), "{}\n");
  // `npm pack` runs the build first.
  await npm(["pack", "--pack-destination", installed]);
  const tarball = host.listFolder(installed).find((name) => name.endsWith(".tgz"))!;
  // A machine that has micromamba may have no way to Deno's download site.
  const hasMicromamba = await run("micromamba", ["--version"]).then(() => true, () => false);
  await Promise.all([
    npm(["install", "--offline", `./${tarball}`], installed),
    run(Deno.execPath(), ["run", "-A", "scripts/compile.ts", ...hasMicromamba ? ["--offline"] : []]),
  ]);
  return {
    node: join(installed, "node_modules", "@debonet", "idd", "dist", "idd.cjs"),
    binary: join(ROOT, "build", host.os === "windows" ? "idd.exe" : "idd"),
    bundle: join(ROOT, "build", "deno", "idd.js"),
  };
}
