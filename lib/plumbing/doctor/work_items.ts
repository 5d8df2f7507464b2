// The doctor's checks for work that no agent will pick up: an item claimed by a session that has gone silent,
// a plugin's record that lost a merge, and an item whose home (the one data branch that offers it to agents)
// does not have it.
import { epochMs } from "../../model/records/fields.ts";
import { filePath, recordsOf } from "../../model/format/files.ts";
import { shortId } from "../../model/records/ids.ts";
import { inboxItems } from "../../model/operations/inbox.ts";
import { DISPLACED } from "../../model/merge/merge_collections.ts";
import { questionsById } from "../../model/records/questions.ts";
import { counted } from "../../model/text/text.ts";
import type { Records } from "../../model/records/types.ts";
import { commandLine } from "../reconcile/branch_layout.ts";
import { type BranchRecords, homeOn, homesAmong, unfinishedItems } from "../reconcile/homes.ts";
import { type Findings, listed } from "./findings.ts";

const HOUR_MS = 3_600_000;
/** A claim counts as abandoned after this much silence, which is longer than an agent's session lasts. */
const ABANDONED_AFTER_MS = 12 * HOUR_MS;

/** The flags that select a data branch in a command, and the words that name it in a message. */
function referTo(branch: string | undefined): { flags: string[]; onBranch: string } {
  if (branch === undefined) return { flags: [], onBranch: "" };
  return { flags: ["--branch", branch], onBranch: ` on ${branch}` };
}

function examineClaims(records: Records, branch: string | undefined, findings: Findings, now: Date): void {
  if (records.claims.size === 0) return;
  const { flags, onBranch } = referTo(branch);
  const inboxIds = new Set(inboxItems(records, branch).map(({ id }) => id));
  for (const [key, { sessionId, claimedAt, heartbeatAt }] of records.claims) {
    const activityTimes = [claimedAt, heartbeatAt, records.status.get(sessionId)?.updatedAt];
    const lastActive = Math.max(...activityTimes.map((time) => time === undefined ? 0 : epochMs(time)));
    const silentMs = now.getTime() - lastActive;
    if (silentMs < ABANDONED_AFTER_MS) continue;
    const [kind, id] = key.split(":") as [string, string];
    const hours = Math.floor(silentMs / HOUR_MS);
    const takeOver = commandLine("idd", "inbox", "--take-over", shortId(id), ...flags);
    const release = commandLine("idd", "release", kind, id, sessionId, ...flags);
    findings.problem(
      "abandoned-claim",
      `${kind} ${shortId(id)}${onBranch} is claimed by ${sessionId}, silent for ${hours} hours`,
      inboxIds.has(id)
        ? `If that session is gone, run \`${takeOver} --session <yours>\`.`
        : `Run \`${release}\`, then \`idd sync\`.`,
    );
  }
}

function examineDisplaced(records: Records, branch: string | undefined, findings: Findings): void {
  const displaced = recordsOf(DISPLACED, records.collections.get(DISPLACED));
  if (displaced.length === 0) return;
  const { flags, onBranch } = referTo(branch);
  const versions = counted(displaced.length, "version");
  const lines = displaced.map(({ collection, record, member }) =>
    `${filePath(String(collection))}: ${record ?? member}`
  );
  findings.problem(
    "displaced",
    listed(`a merge${onBranch} set aside ${versions} of what two sides had both changed`, lines),
    `Compare them with \`${commandLine("idd", "displaced", ...flags)}\`, and restore or discard each.`,
  );
}

/** Reports abandoned claims and displaced records. `branch` is undefined for a questionnaire in a plain folder. */
export function examineWork(
  records: Records,
  branch: string | undefined,
  findings: Findings,
  now: Date,
): void {
  examineClaims(records, branch, findings, now);
  examineDisplaced(records, branch, findings);
}

/** Returns the ids of the questions and thoughts for which `source` has a record that `target` lacks. */
export function missingFrom(target: Records, source: Records): Set<string> {
  const questions = questionsById(target);
  const others = new Set([...target.thoughts, ...target.conflicts].map(({ id }) => id));
  return new Set([
    ...[...questionsById(source).keys()].filter((id) => !questions.has(id)),
    ...[...source.answers.keys()].filter((id) => !target.answers.has(id)),
    ...source.thoughts.filter(({ id }) => !others.has(id)).map(({ id }) => id),
    ...source.conflicts.filter(({ id }) => !others.has(id)).map(({ questionId }) => questionId),
  ]);
}

/**
 * Reports unfinished items of `holder` that no branch offers to agents. That happens after an interrupted
 * reconcile, a late answer on the old branch, or the deletion of an item's home. In `all`, an invalid branch maps
 * to undefined.
 */
export function examineHomes(
  holder: BranchRecords,
  all: ReadonlyMap<string, BranchRecords | undefined>,
  findings: Findings,
): void {
  const idsByHome = new Map<string, string[]>();
  for (const id of unfinishedItems(holder.records).keys()) {
    const homeName = homeOn(holder, id);
    if (homeName === holder.name) continue;
    if (!idsByHome.has(homeName)) idsByHome.set(homeName, []);
    idsByHome.get(homeName)!.push(id);
  }

  function report(ids: string[], reason: string, source: string, target: string): void {
    if (ids.length === 0) return;
    findings.problem(
      "stranded",
      listed(`no agent is offered these items of ${holder.name}, as their home ${reason}`, ids.map(shortId)),
      `Run \`${commandLine("idd", "reconcile", source, "--into", target)}\`.`,
    );
  }

  for (const [homeName, ids] of idsByHome) {
    const home = all.get(homeName);
    if (home !== undefined) {
      const missing = missingFrom(home.records, holder.records);
      const stranded = ids.filter((id) => missing.has(id) || homeOn(home, id) === holder.name);
      report(stranded, `${homeName} has not taken them in`, holder.name, homeName);
    } else if (!all.has(homeName)) {
      const newHomes = homesAmong([...all.values()].filter((branch) => branch !== undefined));
      const stranded = ids.filter((id) => !newHomes.has(id));
      report(stranded, `${homeName} is gone`, homeName, holder.name);
    }
  }
}
