import { withAmendments } from "../../lib/memory/amendments/amended_list.ts";
import { type Amended, amendedLines } from "../../lib/model/amendments/amendment_text.ts";
import { about, defineCommand, oneLine, Refusal, shortId, v } from "../../lib/api.ts";
import { type Hit, search } from "../../lib/memory/search/search.ts";
import { withAttribution } from "../../lib/model/records/decision_text.ts";
import { openProject } from "../../lib/project/project.ts";
import { RECENT_SECONDS, refreshOrWarn } from "../../lib/questions/refresh.ts";
import { answerInBrief } from "../../lib/questions/text/answers.ts";

export default defineCommand({
  name: "search",
  summary: "Find earlier questions, answers, thoughts and decisions",
  description:
    "Searches every questionnaire of the repository, and plugins' records. Hits that hold more of the words " +
    "come first. Search before you ask.",
  section: "agents",
  effect: "read",
  needs: "nothing",
  mcp: { description: "Find earlier questions, answers, thoughts and decisions. Search before you ask." },
  input: v.strictObject({
    words: about("What to look for, in any language", v.array(v.string())),
    limit: about("The most hits to give", v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)), 20)),
  }),
  positionals: ["words"],
  examples: [{ about: "Was this decided already?", argv: ["cache", "expiry"] }],
  async run({ words, limit }, context) {
    const query = words.join(" ");
    if (query.trim() === "") throw new Refusal("give some words to search for");
    const fromPlugins = await context.contributions();
    // Plugins can keep records in a repository that has no questionnaire.
    if (fromPlugins.listings.length > 0 && !await context.hasProject()) {
      return search(undefined, fromPlugins, query, limit);
    }
    const project = await openProject(context);
    await refreshOrWarn(project, context, RECENT_SECONDS);
    return withAmendments(project, context, await search(project, fromPlugins, query, limit));
  },
  render: (hits) => hits.map(amendedHitText).join("\n") || "idd: nothing found",
});

/** A question's state, or else the kind of the record and any status that it has. */
function hitLabel({ state, kind, status }: Hit): string {
  if (state !== undefined) return state;
  return status ? `${kind}, ${oneLine(status)}` : kind;
}

function amendedHitText(hit: Hit & Amended): string {
  return [hitText(hit), ...amendedLines(hit)].join("\n    ");
}

/** A line that names the hit, and below it the answer or the passage that matched. */
function hitText(hit: Hit): string {
  const { id, title, answer, branch, excerpt } = hit;
  const columns = [oneLine(shortId(id)), hitLabel(hit), oneLine(title)];
  if (branch !== undefined) columns.push(`[${branch}]`);
  const heading = columns.join("  ");
  if (answer) return `${heading}\n    -> ${withAttribution(answerInBrief(answer), hit)}`;
  return excerpt === "" || excerpt === title ? heading : `${heading}\n    ${excerpt}`;
}
