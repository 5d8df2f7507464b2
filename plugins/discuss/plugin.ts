// The discuss plugin interviews a person about each phase of a roadmap, and writes the outcome to Markdown
// files under .jdi. This file offers those files' decisions to search and to the viewer, as listings.
import { definePlugin } from "../../lib/api.ts";

export default definePlugin({
  name: "discuss",
  // Interview records are not listed, because they are working state. Their decisions are in the files.
  describe: () => undefined,
  async listings(context) {
    const checkout = await context.checkout();
    if (checkout.kind(".jdi") === undefined) return [];
    // Most projects have no .jdi folder, so its readers are loaded only when they are needed.
    const { listingsOf } = await import("./jdi/listings.ts");
    const { readSourceQuestions } = await import("./interview/source_questions.ts");
    return listingsOf(checkout, context.progress, await readSourceQuestions(context));
  },
});
