// `idd phase add`: adds a phase (a unit of planned work with a goal) to the end of the roadmap under .jdi.
import { about, defineCommand, v } from "../../../lib/api.ts";
import { withMarkdown } from "../jdi/markdown_text.ts";
import { type AddedPhase, NewSlug, planNewPhase } from "../jdi/new_phase.ts";
import { textSchema } from "../text_schema.ts";

/** Turns "saved-carts" into "Saved carts". */
function nameFromSlug(slug: string): string {
  return slug[0]!.toUpperCase() + slug.slice(1).replaceAll("-", " ");
}

function renderAdded({ position, slug, path, created }: AddedPhase): string {
  const outcome = created ? "is added to" : "was already in";
  return `Phase ${position}, ${slug}, ${outcome} ${path}.\nNext: idd discuss ${slug}`;
}

export default defineCommand({
  name: "phase add",
  summary: "Add a phase to the roadmap, to be discussed",
  description:
    "Writes in the layout that the project's .jdi folder has, and starts .jdi/ROADMAP.md if there is none.",
  effect: "write",
  needs: "nothing",
  input: v.strictObject({
    slug: about("The phase's short name, such as saved-carts", NewSlug),
    goal: about("What the phase is to achieve, in one line", textSchema(1000)),
    name: about("Its title (default: from the slug)", v.optional(textSchema(200))),
  }),
  positionals: ["slug"],
  examples: [{
    about: "Start a roadmap",
    argv: ["saved-carts", "--goal", "Shoppers can come back to a cart"],
  }],
  async run({ slug, goal, name = nameFromSlug(slug) }, context) {
    const checkout = await withMarkdown(await context.checkout());
    let added: AddedPhase;
    await checkout.update(() => {
      const plan = planNewPhase(checkout, { slug, name, goal });
      added = plan.added;
      return plan.writes;
    });
    return added!;
  },
  render: renderAdded,
});
