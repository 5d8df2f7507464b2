import {
  about,
  clipped,
  counted,
  defineCommand,
  flag,
  oneLine,
  Refusal,
  shortId,
  Text,
  v,
} from "../../lib/api.ts";
import { isYes } from "../../lib/questions/inputs.ts";
import { openProject } from "../../lib/project/project.ts";
import { planPurge, purge, type PurgePlan } from "../../lib/questions/purge.ts";

function warning({ id, title, ids, pluginRecords, remote }: PurgePlan): string {
  const copies = ids.length - 1 + pluginRecords;
  return [
    `${shortId(id)}  ${clipped(title, 200)}`,
    `This removes it${
      copies === 0 ? "" : ` and ${counted(copies, "related record")}`
    } for good, and replaces the ` +
    `questionnaire's history by one commit${remote === null ? "" : `, on ${remote} too`}.`,
  ].join("\n");
}

const MOST_NAMED = 20;

function firstOf(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return oneLine(names.slice(0, MOST_NAMED).join(", ")) + more;
}

export default defineCommand({
  name: "purge",
  summary: "Remove a record and its copies for good, from the history too",
  description:
    "For text that should never have been stored. Its corrections, conflicts and the plugins' records that name " +
    "it go with it. Other clones and the team server remove it when they next reach the remote, and none can publish it again.",
  section: "setup",
  effect: "admin",
  needs: "project",
  input: v.strictObject({
    id: about("The id of a question, thought, conflict or plugin's record, or its start", Text),
    yes: flag("Do not ask first"),
  }),
  positionals: ["id"],
  examples: [{ about: "A question that quotes a customer's data", argv: ["3fa9c1"] }],
  async run({ id, yes }, context) {
    const project = await openProject(context);
    const plan = await planPurge(project, context, id);
    if (yes) return purge(project, context, plan);
    if (context.prompt === undefined) {
      throw new Refusal(warning(plan).split("\n"), {
        code: "unconfirmed",
        hint: "If you mean it, add --yes.",
      });
    }
    if (!isYes(await context.prompt(`${warning(plan)}\nPurge? [y/N] `))) {
      throw new Refusal("nothing was purged", { code: "unconfirmed" });
    }
    return purge(project, context, plan);
  },
  render: ({ id, branches, remote, repeatedIn, repeatedInFiles, stillHeldBy, formerRemote }) =>
    [
      `Purged ${shortId(id)}${branches.length === 0 ? "" : ` from ${branches.join(", ")}`}.`,
      remote !== null && branches.length > 0 &&
      "Other clones remove it when they next reach the remote. A forge may keep old commits until it collects garbage.",
      repeatedIn.length > 0 &&
      `Other records repeat its title: ${firstOf(repeatedIn.map(shortId))}. Purge those that must go too.`,
      repeatedInFiles.length > 0 && `These files of yours repeat its title: ${firstOf(repeatedInFiles)}.`,
      stillHeldBy.length > 0 &&
      `These refs of yours still lead to it: ${
        stillHeldBy.join(", ")
      }. Fetch or delete them, then run \`git gc --prune=now\`.`,
      formerRemote && `This clone once published to ${formerRemote}, which may still hold it.`,
    ].filter(Boolean).join("\n"),
});
