// `npm run test:real`: runs tests/real against other makers' real programs. Arguments go to `deno test`.
import { installPrograms } from "../tests/real/support/programs.ts";
import { installReleases } from "../tests/real/support/releases.ts";
import { installServers } from "../tests/real/support/servers.ts";
import { run } from "./artifacts.ts";

/** The programs that must be installed, each with a flag that only prints its version. */
const SYSTEM_PROGRAMS = { unshare: "--version", ip: "-V", tmux: "-V", micromamba: "--version" };

for (const [program, flag] of Object.entries(SYSTEM_PROGRAMS)) {
  await run(program, [flag]).catch(() => {
    console.error(`These tests need Linux, with ${program} on PATH.`);
    Deno.exit(1);
  });
}
await Promise.all([
  installPrograms(),
  installReleases(),
  installServers(),
  run(Deno.execPath(), ["run", "-A", "scripts/build.ts", "--quick"]),
]);

// The tests get a network with only loopback in it, and whatever they leave running ends with them.
const namespaces = [
  "--net",
  "--pid",
  "--mount-proc",
  "--kill-child",
  ...Deno.uid() === 0 ? [] : ["--map-root-user"],
];
const paths = Deno.args.some((arg) => arg.startsWith("tests/")) ? [] : ["tests/real"];
// A client's screen does not always say when it takes keys. A test that needs its second try is reported as flaky.
const flags = ["-A", "--no-check", "--parallel", "--retry=1"];
const test = [Deno.execPath(), "test", ...flags, ...Deno.args, ...paths];
// The folder is not in /tmp, because Codex's sandbox may write anywhere there. It is removed only after all tests,
// because a client may still write to it after its own test has ended.
const scratch = Deno.makeTempDirSync({ dir: "/var/tmp", prefix: "idd-" });
const { code } = await new Deno.Command("unshare", {
  args: [...namespaces, "sh", "-c", 'ip link set lo up && "$@"', "sh", ...test],
  env: { TMPDIR: scratch, DENO_JOBS: Deno.env.get("DENO_JOBS") ?? String(navigator.hardwareConcurrency) },
}).spawn().status;
Deno.removeSync(scratch, { recursive: true });
Deno.exit(code);
