// What `idd refused` and `idd team refused` share: their flags, their work and their output. Both deal with the changes
// that are "set aside", which means that the remote refused them and the rest was published without them.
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
  retry: about("Push a change again. Give its id, or its question's", v.optional(Text)),
  discard: about("Delete a change, so that it is never published", v.optional(Text)),
};

export interface RefusedResult {
  /** The id of the change that --retry has published. */
  published?: string;
  /** The id of the change that --discard has deleted. */
  discarded?: string;
  /** What is still set aside. */
  setAside: SetAsideReport[];
}

/** Retries or discards a change if the flags say so, and lists what is still set aside. */
export async function runRefused(
  store: Pick<Store, "repository">,
  caller: Caller,
  { retry, discard }: { retry?: string; discard?: string },
): Promise<RefusedResult> {
  if (retry !== undefined && discard !== undefined) {
    throw new Refusal("--retry and --discard exclude each other");
  }
  if (retry !== undefined) {
    const { id, published } = await resolveSetAside(store, caller, retry, "retry");
    return { published: published ? id : undefined, setAside: listSetAside(store) };
  }
  if (discard !== undefined) {
    const { id } = await resolveSetAside(store, caller, discard, "discard");
    return { discarded: id, setAside: listSetAside(store) };
  }
  return { setAside: listSetAside(store) };
}

function reportLines(report: SetAsideReport): string[] {
  const { id, items, by, time, text, reason, dependents } = report;
  const itemIds = items.map(shortId).map(oneLine).join(", ");
  const what = `${nounOf(report)} (${itemIds}) ${authorInBrief(by)}`.trim();
  const lines = [`${id}  ${what}, ${time}`];
  if (text) lines.push(`  > ${indent(text, 4)}`);
  lines.push(`  Refused: ${oneLine(reason)}`);
  if (dependents > 0) lines.push(`  Waiting with it: ${counted(dependents, "later change")}`);
  return lines;
}

/** The result as the command line prints it. */
export function refusedText({ published, discarded, setAside }: RefusedResult): string {
  const lines = setAside.flatMap(reportLines);
  if (published !== undefined) lines.unshift(`Published ${published}.`);
  if (discarded !== undefined) lines.unshift(`Discarded ${discarded}.`);
  return lines.join("\n") || "idd: nothing is set aside";
}
