import { about, defineCommand, oneLine, Refusal, shortId, v } from "../../lib/api.ts";
import { withAttribution } from "../../lib/model/records/decision_text.ts";
import { RECENT_SECONDS } from "../../lib/questions/refresh.ts";
import { answerInBrief } from "../../lib/questions/text/answers.ts";
import { type Hit, search } from "../../lib/memory/search/search.ts";

function renderHit(hit: Hit): string {
  const { kind, id, title, state, status, answer, branch, excerpt } = hit;
  const heading = `${oneLine(shortId(id))}  ${state ?? (status ? `${kind}, ${oneLine(status)}` : kind)}  ${
    oneLine(title)
  }`;
  const detail = answer
    ? `-> ${withAttribution(answerInBrief(answer), hit)}`
    : excerpt === title
    ? ""
    : excerpt;
  return `${heading}${branch === undefined ? "" : `  [${branch}]`}${detail && `\n    ${detail}`}`;
}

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
    const added = await context.contributions();
    // Plugins can keep records in a repository that has no questionnaire.
    if (added.listings.length > 0 && !await context.hasProject()) {
      return search(undefined, added, query, limit);
    }
    await context.questions.refresh({ maxAgeSeconds: RECENT_SECONDS });
    return context.questions.search(query, limit, added);
  },
  render: (hits) => hits.map(renderHit).join("\n") || "idd: nothing found",
});
