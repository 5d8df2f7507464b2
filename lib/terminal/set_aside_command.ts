// What `idd refused` and `idd team refused` share: their flags, their work and their output.
import * as v from "valibot";
import { Refusal } from "../errors.ts";
import { about, Text } from "../model/records/fields.ts";
import { shortId } from "../model/records/ids.ts";
import { nounOf, type SetAsideReport } from "../model/records/set_aside_report.ts";
import { counted, oneLine } from "../model/text/text.ts";
import type { Store } from "../storage/store.ts";
import type { Caller } from "../project/caller.ts";
import { authorInBrief } from "../questions/text/summary.ts";
import { indent } from "../questions/text/indent.ts";
import { listSetAside, resolveSetAside } from "../questions/set_aside.ts";

export const REFUSED_INPUT = {
  retry: about("Push this change again. Its id, or that of its question", v.optional(Text)),
  discard: about("Delete this change, so that it is never published", v.optional(Text)),
};

export interface RefusedResult {
  /** The id of the change that has now been published, or discarded. */
  published?: string;
  discarded?: string;
  /** What is still set aside. */
  setAside: SetAsideReport[];
}

export async function runRefused(
  store: Pick<Store, "repository">,
  caller: Caller,
  { retry, discard }: { retry?: string; discard?: string },
): Promise<RefusedResult> {
  if (retry !== undefined && discard !== undefined) {
    throw new Refusal("--retry and --discard exclude each other");
  }
  const retried = retry === undefined ? undefined : await resolveSetAside(store, caller, retry, "retry");
  const discarded = discard === undefined
    ? undefined
    : await resolveSetAside(store, caller, discard, "discard");
  return {
    published: retried?.published ? retried.id : undefined,
    discarded: discarded?.id,
    setAside: listSetAside(store),
  };
}

function reportLines(report: SetAsideReport): string[] {
  const { id, items, by, time, text, reason, dependents } = report;
  const heading = [nounOf(report), `(${items.map(shortId).map(oneLine).join(", ")})`, authorInBrief(by)];
  const lines = [`${id}  ${heading.join(" ").trim()}, ${time}`];
  if (text) lines.push(`  > ${indent(text, 4)}`);
  lines.push(`  Refused: ${oneLine(reason)}`);
  if (dependents > 0) lines.push(`  Waiting with it: ${counted(dependents, "later change")}`);
  return lines;
}

export function refusedText({ published, discarded, setAside }: RefusedResult): string {
  const lines = setAside.flatMap(reportLines);
  if (published !== undefined) lines.unshift(`Published ${published}.`);
  if (discarded !== undefined) lines.unshift(`Discarded ${discarded}.`);
  return lines.join("\n") || "idd: nothing is set aside";
}
