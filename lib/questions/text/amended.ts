// What `scope`, `retire` and `review` print.
import { decidedText, originLine } from "../../memory/decisions/render.ts";
import type { Finding } from "../../memory/review/finding.ts";
import { openMatterLines } from "../../model/amendments/amendment_text.ts";
import { shortId } from "../../model/records/ids.ts";
import { oneLine } from "../../model/text/text.ts";
import type { Publication } from "../../sync/publish.ts";
import type { AmendResult, AmendResults } from "../decisions/amend.ts";

export const UNTIL_AGREED = "This is only a proposal: nothing changes until a person agrees.";

const DONE_WORDS: Record<AmendResult["action"], string> = {
  scope: "scoped",
  retire: "retired",
  replace: "replaced",
  restore: "in force",
  change: "changed",
  dispute: "disputed",
  keep: "kept",
  accept: "proposal accepted",
  decline: "proposal declined",
};

/** Turns the outcome of a single request into a command's result. */
export function onlyResult({ results, ...publication }: AmendResults): AmendResult & Publication {
  return { ...results[0]!, ...publication };
}

export function amendedText({ id, action, outcome, decision }: AmendResult): string {
  let status = DONE_WORDS[action];
  if (outcome === "proposed") status = "proposed";
  if (outcome === "unchanged") status += " already";
  const lines = [`${oneLine(shortId(id))}  ${status}  ${oneLine(decision?.title ?? "")}`.trimEnd()];
  if (decision?.paths && action === "scope") lines.push(`Governs ${oneLine(decision.paths.join(", "))}`);
  lines.push(...openMatterLines(decision ?? {}));
  if (outcome === "proposed") lines.push(`${UNTIL_AGREED} They see it in \`idd review\` and in the viewer.`);
  return lines.join("\n    ");
}

/** `question` is set by `review --ask`. */
type Listed = Finding & { question?: string; link?: string };

function findingText({ id, reason, title, detail, decision, question }: Listed): string {
  const lines = [`${oneLine(shortId(id))}  ${reason}  ${oneLine(title)}`];
  const decided = decidedText(decision);
  if (decided !== "") lines.push(`-> ${decided}`);
  // Of a decision that its own record has ended, only the title and the time are known.
  if (decision.by || decision.reportedBy) lines.push(originLine(decision));
  lines.push(oneLine(detail));
  if (question !== undefined) lines.push(`Asked as ${shortId(question)}`);
  return lines.join("\n    ");
}

export function reviewText(findings: readonly Listed[]): string {
  if (findings.length === 0) return "idd: no decisions need a look";
  const link = findings.find((finding) => finding.link)?.link;
  const wasAsked = findings.some(({ question }) => question !== undefined);
  const ending = link ? `: ${link}` : ".";
  const next = wasAsked
    ? `Each answer takes effect when it is given${ending}`
    : "Settle one with `idd review --keep <id>`, `--accept <id>` or `idd retire <id>`, or all with `--ask`.";
  return [...findings.map(findingText), next].join("\n");
}
