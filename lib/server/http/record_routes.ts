// The route by which a person rules on a plugin's record.
import { Hono } from "hono";
import * as v from "valibot";
import { Refusal } from "../../errors.ts";
import { refuseCredentials } from "../../model/text/credentials.ts";
import { Digest } from "../../model/records/fields.ts";
import { bodyOf, type Visited } from "./http.ts";
import { unknownItem } from "../auth/visit.ts";

const Ruling = v.strictObject({ id: v.string(), choice: v.string(), note: v.string() });

export const recordRoutes: Hono<Visited> = new Hono<Visited>();

// The request names only the record. Which command runs is the plugin's to say.
recordRoutes.post("/rule", async (c) => {
  const { id, choice, note } = await bodyOf(c, Ruling);
  refuseCredentials(note, "note");
  return c.json(
    await c.var.visit.change({ id }, async ({ questions, invoke }, { repository }) => {
      const listing = (await repository.overview()).record(id)?.listing;
      if (listing === undefined) throw unknownItem();
      const ask = listing.page?.().ask;
      if (ask === undefined || !Object.hasOwn(ask.choices, choice)) {
        throw new Refusal("This is not open to that ruling", {
          hint: "Somebody may have ruled on it just now.",
        });
      }
      const run = async () => (await invoke(ask.command, ask.input)).result;
      const { question } = v.parse(v.object({ question: Digest }), await run());
      const replied = await questions.reply({ id: question, choice, note, saw: [] });
      await run();
      return replied;
    }),
  );
});
