import {
  about,
  defineCommand,
  flag,
  oneLine,
  type QuestionSummary,
  shortId,
  Text,
  v,
} from "../../lib/api.ts";
import { counted, tally } from "../../lib/model/text/text.ts";
import { reconcile, type Reconciled } from "../../lib/plumbing/reconcile/reconcile.ts";
import { withAttribution } from "../../lib/model/records/decision_text.ts";
import { answerInBrief } from "../../lib/questions/text/answers.ts";

function headline({ source, target, outcome, added, published }: Reconciled): string {
  if (outcome === "shared") {
    return source === target
      ? `Nothing to reconcile: both branches use ${source}.`
      : `Nothing to reconcile: there is no ${source}.`;
  }
  if (outcome === "adopted") return `${source} is gone. Agents can now take its items on ${target}.`;
  if (outcome === "up-to-date") return `${target} already holds all of ${source}.`;
  const news = tally(added);
  return `Merged ${source} into ${target}${news && ` (new: ${news})`}, ` +
    (published ? "and published it." : "in this clone only.");
}

function row(label: string, summary: QuestionSummary): string {
  const { id, title, state, answer } = summary;
  const verdict = answer === undefined
    ? state
    : `${state}: ${withAttribution(answerInBrief(answer, { answer: 60, note: 120 }), summary)}`;
  return `  ${label} ${shortId(id)}  ${oneLine(title)} [${verdict}]`;
}

export default defineCommand({
  name: "reconcile",
  summary: "Merge another branch's own questionnaire into this branch's",
  description:
    "Use this with per-branch questionnaires, before or after the code is merged. The merged branch's open " +
    "questions and unclaimed items move to this one, and waiting agents follow them. The default branch keeps its " +
    "own. Likely duplicates are listed with the commands that archive them. It is safe to run again.",
  section: "upkeep",
  effect: "write",
  needs: "repository",
  input: v.strictObject({
    source: about("The code branch that is merged, or its data branch", Text),
    into: about("The branch that takes the merge (default: the current one)", v.optional(Text)),
    retire: flag(
      "Then delete the merged branch's questionnaire, on the remote too. Claimed items move with their claims",
    ),
  }),
  positionals: ["source"],
  examples: [{ about: "On main, while merging feature", argv: ["feature"] }, {
    about: "When feature is finished",
    argv: ["feature", "--retire"],
  }],
  run: (request, context) => reconcile(context, request),
  render(result) {
    const { source, target, created, retired, leftOnSource, duplicates, syncCommand } = result;
    const lines = [headline(result)];
    if (created) lines.unshift(`Created the questionnaire ${target}.`);
    if (retired) lines.push(`Deleted ${source}. Later changes to it go to ${target}.`);
    if (leftOnSource.length > 0) {
      const items = counted(leftOnSource.length, "item");
      lines.push(`Left on ${source}: ${items}. Claimed items, and those of the default branch, do not move.`);
    }
    if (duplicates.length === 0) return lines.join("\n");
    lines.push(
      "",
      `Likely duplicates. For each pair that really is one, run the command below it. Then run \`${syncCommand}\`:`,
    );
    for (const { archive, keep, command } of duplicates) {
      lines.push("", row("archive", archive), row("keep   ", keep), `  ${command}`);
    }
    return lines.join("\n");
  },
});
