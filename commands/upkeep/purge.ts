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
  const relatedCount = ids.length - 1 + pluginRecords;
  const related = relatedCount === 0 ? "" : ` and ${counted(relatedCount, "related record")}`;
  const onRemote = remote === null ? "" : `, on ${remote} too`;
  return [
    `${shortId(id)}  ${clipped(title, 200)}`,
    `This removes it${related} for good, and replaces the questionnaire's history by one commit${onRemote}.`,
  ].join("\n");
}

const MAX_NAMES = 20;

function shortList(names: readonly string[]): string {
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "";
  return oneLine(names.slice(0, MAX_NAMES).join(", ")) + more;
}

export default defineCommand({
  name: "purge",
  summary: "Remove a record and its copies for good, from the history too",
  description:
    "Use this for text that should never have been stored. The record's corrections and conflicts are removed too, " +
    "and so are plugins' records that refer to it. Other clones and the team server remove it when they next reach " +
    "the remote, and none can publish it again.",
  section: "upkeep",
  effect: "admin",
  needs: "project",
  input: v.strictObject({
    id: about("The id of a question, thought, conflict or plugin's record; the start is enough", Text),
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
  render({ id, branches, remote, repeatedIn, repeatedInFiles, stillHeldBy, formerRemote }) {
    const from = branches.length === 0 ? "" : ` from ${branches.join(", ")}`;
    const lines = [`Purged ${shortId(id)}${from}.`];
    if (remote !== null && branches.length > 0) {
      lines.push(
        "Other clones remove it when they next reach the remote. A forge may keep old commits until it collects garbage.",
      );
    }
    if (repeatedIn.length > 0) {
      const ids = shortList(repeatedIn.map(shortId));
      lines.push(`Other records repeat its title: ${ids}. Purge those that must go too.`);
    }
    if (repeatedInFiles.length > 0) {
      lines.push(`These files of yours repeat its title: ${shortList(repeatedInFiles)}.`);
    }
    if (stillHeldBy.length > 0) {
      const refs = stillHeldBy.join(", ");
      lines.push(
        `These refs of yours still lead to it: ${refs}. Fetch or delete them, then run \`git gc --prune=now\`.`,
      );
    }
    if (formerRemote) lines.push(`This clone once published to ${formerRemote}, which may still hold it.`);
    return lines.join("\n");
  },
});
