// Pushes one commit of a data branch, and signs it for a remote that wants that. The caller must hold the remote's lock.
import { join } from "../../host/path.ts";
import { withSignal } from "../../host/signals.ts";
import type { Clone } from "../clone.ts";
import { identityVariables } from "../git/identity.ts";
import type { CommitPlan } from "../git/objects.ts";
import { pushUrlOf } from "../git/remote_config.ts";
import { runGit, textOf } from "../git/run.ts";
import type { Task } from "../task.ts";
import { refspecOf } from "./fetched_refs.ts";
import { type Rejection, rejectionFailure, rejectionOf } from "./rejections.ts";
import { contactRemote, recordOutage, recordReached, remoteName } from "./remote.ts";
import { prepareAnnouncement } from "./team_server.ts";

/** This is time enough to touch a hardware key. */
const SIGNING_LIMIT_MS = 20_000;
const PUSH = [
  "-c",
  "pack.compression=1",
  "push",
  "--progress",
  "--no-verify",
  "--no-follow-tags",
  "--no-signed",
];

/**
 * Moves the remote's branch to `commit`, or deletes it if there is none. That happens only if the branch is still at
 * `from`, so no push can undo a purge or another clone's work. Returns the reason if the remote rejects the push.
 */
export async function pushCommit(
  clone: Clone,
  task: Task,
  { name, commit = "", from = "" }: { name: string; commit: string | undefined; from: string | undefined },
): Promise<Rejection | undefined> {
  const remote = (await remoteName(clone))!;
  if (await pushUrlOf(clone.repository, remote) === undefined) {
    return {
      cause: "pushurl",
      errorText: "its pushurl or pushInsteadOf leads to another repository than its url",
    };
  }
  const ref = `refs/heads/${name}`;
  const args = [...PUSH, `--force-with-lease=${ref}:${from}`, "--", remote, `${commit}:${ref}`];
  const pushing = contactRemote(clone, task, args, { refspec: refspecOf(name) });
  const cancelPreparation = prepareAnnouncement(clone);
  const { code, errorText } = await pushing.finally(cancelPreparation);
  if (code === 0) {
    clone.unannounced = { branch: name, commit: commit || undefined };
    recordReached(clone, task, remote);
    return undefined;
  }
  const rejection = rejectionOf(errorText, name);
  if (rejection.cause === "login") throw recordOutage(clone, rejectionFailure("push to", remote, rejection));
  return rejection;
}

/**
 * Makes a signed copy of a commit, with the settings of the user's repository. Returns its id, or the reason why git
 * could not sign. Git has no terminal here, so it cannot prompt for a passphrase.
 */
export function signCommit(
  { repository, dataRepository }: Clone,
  task: Task,
  commit: string,
  { base, parent, message, identity }: CommitPlan,
): Promise<string | Rejection> {
  const parents = [base, parent].filter((each) => each !== undefined).flatMap((each) => ["-p", each]);
  const args = ["commit-tree", "-S", ...parents, "-m", message, `${commit}^{tree}`];
  const env = {
    ...identityVariables(identity),
    GIT_OBJECT_DIRECTORY: join(dataRepository.gitDir, "objects"),
  };
  return withSignal({ parents: [task.signal], limitMs: SIGNING_LIMIT_MS }, async (signal) => {
    const result = await runGit(repository, args, { env, signal }).catch(() => task.signal.throwIfAborted());
    if (result?.code === 0) return textOf(result.stdout);
    const reason = result?.errorText ?? `no signature after ${SIGNING_LIMIT_MS / 1000} s`;
    return { cause: "signature", errorText: `it wants signed commits, and git cannot sign: ${reason}` };
  });
}
