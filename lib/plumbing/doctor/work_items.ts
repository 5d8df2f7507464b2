// Work that no agent will come to: behind a dead claim, set aside by a merge, or at a home that lacks it.
import { epochMs } from "../../model/records/fields.ts";
import { filePath, recordsOf } from "../../model/format/files.ts";
import { shortId } from "../../model/records/ids.ts";
import { inboxItems } from "../../model/operations/inbox.ts";
import { DISPLACED } from "../../model/merge/merge_collections.ts";
import { questionsById } from "../../model/records/questions.ts";
import { counted } from "../../model/text/text.ts";
import type { Records } from "../../model/records/types.ts";
import { commandLine } from "../reconcile/arrangement.ts";
import { homeOn, homesAmong, liveItems, type Named } from "../reconcile/homes.ts";
import { type Findings, listed } from "./findings.ts";

const HOUR_MS = 3_600_000;
/** Longer than an agent's session, with no sign of life from it. */
const ABANDONED_AFTER_MS = 12 * HOUR_MS;

/** `name` is the data branch; a plain folder has none. */
export function examineWork(records: Records, name: string | undefined, findings: Findings, now: Date): void {
  const place = name === undefined ? [] : ["--branch", name];
  const on = name === undefined ? "" : ` on ${name}`;
  const waiting = new Set(records.claims.size === 0 ? [] : inboxItems(records, name).map(({ id }) => id));
  for (const [key, { sessionId, claimedAt, heartbeatAt }] of records.claims) {
    const signs = [claimedAt, heartbeatAt, records.status.get(sessionId)?.updatedAt];
    const silentMs = now.getTime() - Math.max(...signs.map((time) => time === undefined ? 0 : epochMs(time)));
    if (silentMs < ABANDONED_AFTER_MS) continue;
    const [kind, id] = key.split(":") as [string, string];
    findings.problem(
      "abandoned-claim",
      `${kind} ${shortId(id)}${on} is claimed by ${sessionId}, silent for ${
        Math.floor(silentMs / HOUR_MS)
      } hours`,
      waiting.has(id)
        ? `If that session is gone, run \`${
          commandLine("idd", "inbox", "--take-over", shortId(id), ...place)
        } --session <yours>\`.`
        : `Run \`${commandLine("idd", "release", kind, id, sessionId, ...place)}\`, then \`idd sync\`.`,
    );
  }
  const displaced = recordsOf(DISPLACED, records.collections.get(DISPLACED));
  if (displaced.length === 0) return;
  findings.problem(
    "displaced",
    listed(
      `a merge${on} set aside ${counted(displaced.length, "version")} of what two sides had both changed`,
      displaced.map(({ collection, record, member }) =>
        `${filePath(String(collection))}: ${record ?? member}`
      ),
    ),
    `Compare them with \`${commandLine("idd", "displaced", ...place)}\`, and restore or discard each.`,
  );
}

/** The ids of the questions, answers, thoughts and conflicts of `source` that `target` lacks. */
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

/** An interrupted reconcile, a late answer on the old branch, or a deleted home leaves an item with no taker. */
export function examineHomes(
  holder: Named,
  all: ReadonlyMap<string, Named | undefined>,
  findings: Findings,
): void {
  const away = new Map<string, string[]>();
  for (const id of liveItems(holder.records).keys()) {
    const home = homeOn(holder, id);
    if (home !== holder.name) away.get(home)?.push(id) ?? away.set(home, [id]);
  }
  for (const [name, ids] of away) {
    const home = all.get(name);
    if (home === undefined && all.has(name)) continue;
    const missing = home && missingFrom(home.records, holder.records);
    const heirs = homesAmong(home ? [] : [...all.values()].filter((other) => other !== undefined));
    const stranded = ids.filter((id) =>
      home === undefined ? !heirs.has(id) : missing!.has(id) || homeOn(home, id) === holder.name
    );
    if (stranded.length === 0) continue;
    const state = home === undefined ? "is gone" : "has not taken them in";
    const [source, target] = home === undefined ? [name, holder.name] : [holder.name, name];
    findings.problem(
      "stranded",
      listed(
        `no agent is offered these items of ${holder.name}, as their home ${name} ${state}`,
        stranded.map(shortId),
      ),
      `Run \`${commandLine("idd", "reconcile", source, "--into", target)}\`.`,
    );
  }
}
