// Gathers the decisions for `idd why --markdown` and `--check`: those that concern a branch, or all of them by folder.
import { Refusal } from "../../errors.ts";
import { amendedDecisions } from "../../memory/amendments/amended_list.ts";
import { decisionsByFolder } from "../../memory/decisions/by_folder.ts";
import type { Decision } from "../../memory/decisions/decision.ts";
import type { BranchSection, ReportedDecision } from "../../memory/decisions/markdown_report.ts";
import { withWholeTexts } from "../../memory/decisions/whole_texts.ts";
import { why } from "../../memory/decisions/why.ts";
import { parentFolders } from "../../memory/files/paths.ts";
import type { Caller } from "../../project/caller.ts";
import type { Project } from "../../project/project.ts";
import { decidedOn } from "./decided_on.ts";

/** Whether `--check` fails for it: an open question, an assumption or a conflict of the branch itself. */
export function blocksMerge({ section, state }: ReportedDecision): boolean {
  return section === "unsettled" && state !== "unconfirmed";
}

/** `askedOn` is the code branch, by default the checkout's. `diff` is as for `why`. */
export async function decisionsForBranch(
  project: Project,
  caller: Caller,
  { diff, askedOn }: { diff: string; askedOn?: string },
): Promise<ReportedDecision[]> {
  const touched = await why(project, caller, { diff });
  if ((askedOn ?? project.codeBranch) === undefined) {
    throw new Refusal("no branch is checked out, so idd cannot tell which questions are this branch's", {
      code: "unknown-branch",
      hint: "Name the branch with --asked-on.",
    });
  }
  const own = await decidedOn(project, caller, askedOn);
  const ownIds = new Set(own.map(({ id }) => id));
  const replaced = (await amendedDecisions(project, caller)).filter(({ ended }) =>
    ownIds.has(ended?.successor ?? "")
  );
  // A decision that is only related rests on weak evidence, and would put a report on nearly every pull request.
  const earlier = touched.filter(({ id, governs = [] }) => governs.length > 0 && !ownIds.has(id));
  const inSection = (section: BranchSection, decisions: readonly Decision[]) =>
    decisions.map((decision) => ({ ...decision, section }));
  return [
    ...inSection("unsettled", own.filter(({ state }) => state !== "decided")),
    ...inSection("decided", own.filter(({ state }) => state === "decided")),
    ...inSection("replaced", replaced),
    ...inSection("touched", earlier),
  ];
}

function commonFolder(folders: readonly string[]): string | undefined {
  if (folders.length === 0) return undefined;
  const holdsAll = (parent: string) => folders.every((folder) => `${folder}/`.startsWith(`${parent}/`));
  return parentFolders(`${folders[0]}/`).findLast(holdsAll) ?? "";
}

/** Compares by code units, so that the order is the same in every locale. */
function compareTexts(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Decisions without files come first, as they hold everywhere. Within a folder, the oldest comes first. */
function byFolderAndTime(a: ReportedDecision, b: ReportedDecision): number {
  const place = ({ folder }: ReportedDecision) => folder === undefined ? "" : `/${folder}`;
  return compareTexts(place(a), place(b)) || compareTexts(a.time ?? "", b.time ?? "") ||
    compareTexts(a.id, b.id);
}

/** Returns every decision in force once, in an order that is the same in every clone. */
export async function allDecisionsInOrder(project: Project, caller: Caller): Promise<ReportedDecision[]> {
  const decisions: ReportedDecision[] = [];
  for (const { folders, ...decision } of await decisionsByFolder(project, caller)) {
    if (decision.state === "open") continue;
    decisions.push({ ...decision, folder: commonFolder(folders) });
  }
  return withWholeTexts(project, caller, decisions.sort(byFolderAndTime));
}
