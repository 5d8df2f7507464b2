// What an asker is told about a question that is still open.
import { shortId } from "../../model/records/ids.ts";
import { oneLine } from "../../model/text/text.ts";
import type { Asked } from "../ask/types.ts";
import { summaryLine } from "./summary.ts";

/** Says where the question can be answered, and lists the earlier questions that may settle it already. */
export function guidanceLines({ link, similar }: Asked): string[] {
  const lines: string[] = [];
  if (link !== undefined) lines.push(`Answer at ${link}`);
  if (similar.length > 0) lines.push("Similar earlier questions:");
  for (const other of similar) lines.push(`  ${summaryLine(other)}`);
  return lines;
}

/** The status that is shown while the asker waits. */
export function waitingRemark(question: Asked): string {
  const heading = `waiting for an answer to ${shortId(question.id)}: ${oneLine(question.title)}`;
  return [heading, ...guidanceLines(question)].join("\n");
}
