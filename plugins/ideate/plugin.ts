// The ideate plugin records whether an idea survived testing, was killed, or was reframed. This file offers
// the recorded verdicts to search and to the viewer, as listings. A killed idea counts as
// a decision in force.
import { clipped, definePlugin, type Listing } from "../../lib/api.ts";
import { readVerdicts, type RecordedVerdict } from "./read_verdicts.ts";

const TITLE_LENGTH = 120;

function toListing(recorded: RecordedVerdict, isLatest: boolean): Listing {
  const { id, slug, date, verdict, idea, text, source: markdown, path } = recorded;
  // An idea that is too long for the title is repeated in the text, so that all of it can be searched.
  const fullIdea = idea.length > TITLE_LENGTH ? `${idea}\n\n` : "";
  // An idea is tested by attempts to refute it. The text of a killed one starts with the attempt that succeeded.
  const reason = text.split("\n\n", 1)[0];
  const isInForce = verdict === "killed" && isLatest;
  return {
    kind: "idea",
    id,
    title: clipped(idea, TITLE_LENGTH) || slug,
    text: `${fullIdea}${text}\n\n${slug}`,
    time: `${date}T00:00:00.000Z`,
    status: verdict ?? undefined,
    // The plugin API takes a listing that has `stands` to be a decision in force.
    stands: isInForce ? { decision: "The idea was killed", reason } : undefined,
    page: () => ({ facts: { File: path }, sections: [{ text: markdown.replace(/^\s*# .*/, "") }] }),
  };
}

export default definePlugin({
  name: "ideate",
  async listings(context) {
    const verdicts = await readVerdicts(context);
    // An idea may be tested again, and then only its latest verdict counts.
    const latestIdBySlug = new Map(verdicts.map(({ slug, id }) => [slug, id]));
    return verdicts.map((recorded) => toListing(recorded, latestIdBySlug.get(recorded.slug) === recorded.id));
  },
});
