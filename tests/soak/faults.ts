// Things that go wrong during a soak. Each starts a fault and gives the function that ends it.
import { walkSync } from "@std/fs/walk";
import { join } from "../../lib/host/path.ts";
import { HANG, setHook } from "../support/remotes.ts";
import type { Folder } from "../support/sandbox.ts";

export interface Site {
  remote: Folder;
  /** The link through which the clones reach the remote. */
  address: string;
  /** The clone that this fault strikes, if it strikes one. */
  clone: Folder;
  /** A small file system that holds one of the clones, where one could be mounted. */
  smallDisk: Folder | undefined;
}

function withHook({ remote }: Site, script: string) {
  setHook(remote, "pre-receive", script);
  return () => remote.remove("hooks/pre-receive");
}

/** Does something to each file that the specification calls disposable, while idd may be replacing it. */
function damageCaches({ clone }: Site, damage: (path: string) => void) {
  const match = [/\/idd\/(snapshots\/|cache\/|remote\.json$)/];
  const skip = [/repository\.git|\.new$/];
  try {
    for (const { path } of [...walkSync(`${clone.path}/.git/idd`, { includeDirs: false, match, skip })]) {
      damage(path);
    }
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
  return () => {};
}

export const FAULTS: Record<string, (site: Site) => (() => void) | undefined> = {
  "the remote vanishes"({ address }) {
    Deno.renameSync(address, `${address}.gone`);
    return () => Deno.renameSync(`${address}.gone`, address);
  },
  "the remote hangs": (site) => withHook(site, HANG),
  "the remote rejects pushes": (site) => withHook(site, "exit 1"),
  "git lock files are left behind"({ clone }) {
    for (const name of ["refs/remote/idd-main", "refs/scratch/next", "packed-refs"]) {
      // Like git, never over a lock that is in use.
      try {
        Deno.writeTextFileSync(join(clone.path, ".git/idd/repository.git", `${name}.lock`), "", {
          createNew: true,
        });
      } catch { /* It is held, or the disk is full. */ }
    }
    return () => {};
  },
  "caches are deleted": (site) => damageCaches(site, (path) => Deno.removeSync(path)),
  "caches are torn": (site) =>
    damageCaches(site, (path) => Deno.truncateSync(path, Deno.statSync(path).size >> 1)),
  "a disk fills up"({ smallDisk }) {
    if (smallDisk === undefined) return undefined;
    using filler = Deno.createSync(join(smallDisk.path, "filler"));
    try {
      for (const block = new Uint8Array(1 << 20);;) filler.writeSync(block);
    } catch { /* Now it is full. */ }
    return () => smallDisk.remove("filler");
  },
};

/** Node loads this first, to run idd on a machine whose clock is wrong by IDD_TEST_SKEW_MS. */
export const SKEWED_CLOCK = `const skew = Number(process.env.IDD_TEST_SKEW_MS), Real = Date;
globalThis.Date = class extends Real {
  constructor(...args) { args.length ? super(...args) : super(Real.now() + skew); }
  static now() { return Real.now() + skew; }
};`;
