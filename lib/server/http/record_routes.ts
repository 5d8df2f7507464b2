// The route by which a person rules on a plugin's record, for example to ratify a ledger entry. A ruling is the answer
// to a question that the plugin asks on the spot.
import { Hono } from "hono";
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { Digest } from "../../model/records/fields.ts";
import { refuseCredentials } from "../../model/text/credentials.ts";
import { unknownItem } from "../auth/visit.ts";
import { bodyOf, type VisitEnv } from "./requests.ts";

const RulingBody = v.strictObject({ id: v.string(), choice: v.string(), note: v.string() });
/** What the plugin's command must return. */
const AskedQuestion = v.object({ question: Digest });

export const recordRoutes: Hono<VisitEnv> = new Hono<VisitEnv>();

recordRoutes.post("/rule", async (c) => {
  const { id, choice, note } = await bodyOf(c, RulingBody);
  // The reply would refuse the note too, but only after the question had been asked.
  refuseCredentials(note, "note");
  const result = await c.var.visit.change({ id }, async (context, { repository }) => {
    const listing = (await repository.overview()).record(id)?.listing;
    if (listing === undefined) throw unknownItem();
    // The record's own page names the command, so a request cannot choose what runs.
    const ruling = listing.page?.().ask;
    if (ruling === undefined || !Object.hasOwn(ruling.choices, choice)) {
      throw new Refusal("This is not open to that ruling", {
        hint: "Somebody may have ruled on it just now.",
      });
    }
    // The command's first run asks the question, and its second applies the answer to the record.
    const asked = await context.invoke(ruling.command, ruling.input);
    const { question } = v.parse(AskedQuestion, asked.result);
    const replied = await context.questions.reply({ id: question, choice, note, saw: [] });
    await context.invoke(ruling.command, ruling.input);
    return replied;
  });
  return c.json(result);
});
