// Makes one attempt to turn a planned commit into a data branch's tip: on the remote, or in a clone that has none.
import type { Clone } from "../clone.ts";
import { type Commit, type CommitPlan, writeCommit } from "../git/objects.ts";
import { gitConfig, type Repository, tryGit } from "../git/run.ts";
import type { Rejection } from "../remote/rejections.ts";
import { readRemoteState, updateRemoteState } from "../remote/remote_state.ts";
import type { Task } from "../task.ts";
import { SCRATCH_REFS } from "./packing.ts";
import { localRef } from "./snapshot.ts";

/** Holds the new commit until it has been pushed. */
const NEXT_REF = `${SCRATCH_REFS}next`;

/** The result of one attempt. If there is no `rejection`, then `written` is now the branch's tip. */
export interface SubmitResult {
  written?: Commit;
  rejection?: Rejection;
}

/** A planned commit for the branch `name`, whose tip must still be `expectedTip`. */
export interface Proposal {
  name: string;
  plan: CommitPlan;
  expectedTip: string | undefined;
}

/** This needs no lock, because git refuses to move the ref if another process has moved it first. */
async function commitLocally(
  { dataRepository }: Clone,
  { name, plan, expectedTip }: Proposal,
): Promise<SubmitResult> {
  const lostRace: SubmitResult = {
    rejection: { cause: "race", errorText: "other runs keep committing first" },
  };
  if (plan.base === expectedTip) {
    const written = await writeCommit(dataRepository, localRef(name), plan);
    return written === undefined ? lostRace : { written };
  }
  // The commit replaces the history, so the ref is moved separately, and only from the expected tip.
  const written = await writeCommit(dataRepository, NEXT_REF, plan, { force: true });
  const output = await tryGit(dataRepository, ["update-ref", localRef(name), written!.commit, expectedTip!]);
  return output === undefined ? lostRace : { written };
}

async function userCanSign(repository: Repository): Promise<boolean> {
  const config = await gitConfig(repository);
  return config.has("user.signingkey") || /^(true|yes|on|1)$/i.test(config.get("commit.gpgsign") ?? "");
}

/** Signing may need a passphrase or a touch, so a commit is signed only after the remote has refused an unsigned one. */
async function commitAndPush(
  clone: Clone,
  { name, plan, expectedTip }: Proposal,
  task: Task,
): Promise<SubmitResult> {
  // A clone with no remote never loads the code for one.
  const pushing = await import("../remote/push.ts");
  const unsigned = (await writeCommit(clone.dataRepository, NEXT_REF, plan, { force: true }))!;
  const push = async (commit: string): Promise<SubmitResult> => ({
    written: { ...unsigned, commit },
    rejection: await pushing.pushCommit(clone, task, { name, commit, from: expectedTip }),
  });
  const signAndPush = async (): Promise<SubmitResult> => {
    const signed = await pushing.signCommit(clone, task, unsigned.commit, plan);
    return typeof signed === "string" ? push(signed) : { rejection: signed };
  };

  const canSign = await userCanSign(clone.repository);
  if (canSign && readRemoteState(clone).wantsSignatures) return signAndPush();
  const first = await push(unsigned.commit);
  const cause = first.rejection?.cause;
  if (!canSign || (cause !== "signature" && cause !== "rule")) return first;
  const second = await signAndPush();
  if (second.rejection === undefined) updateRemoteState(clone, { wantsSignatures: true });
  // If signing failed, and the remote's rule did not mention signatures, the rule is the error to report.
  return cause === "rule" && second.written === undefined ? first : second;
}

/** With a remote, the caller must hold the remote's lock. */
export function submitCommit(clone: Clone, proposal: Proposal, task: Task): Promise<SubmitResult> {
  return clone.remote === undefined ? commitLocally(clone, proposal) : commitAndPush(clone, proposal, task);
}
