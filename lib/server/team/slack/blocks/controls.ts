// What idd's buttons and forms carry, so that Slack's payload for a click says which question was on the screen.
import type * as types from "@slack/web-api";
import * as v from "valibot";
import { digestOf } from "../../../../model/records/ids.ts";
import type { QuestionReport } from "../../../../model/records/report.ts";
import { plainText } from "./text.ts";

const ControlSchema = v.object({
  /** The repository's id on the server. */
  repository: v.string(),
  /** The question's id. */
  id: v.string(),
  /** What `wordingOf` gave for the question that was shown. */
  wording: v.string(),
  /** `read` shows the question. Each of the others is a form. */
  opens: v.picklist(["read", "answer", "askBack", "handOver"]),
  /** The position of the option that the button chooses. A key can be too long to fit here. */
  option: v.optional(v.number()),
});

/** The value of a button, and the metadata of the form that it opens. */
export type Control = v.InferOutput<typeof ControlSchema>;

export function parseControl(text: string | undefined): Control | undefined {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), ControlSchema), text);
  return parsed.success ? parsed.output : undefined;
}

/** Differs whenever a question asks something else. */
export function wordingOf({ title, body, kind, options }: QuestionReport): string {
  return digestOf(title, body, kind, JSON.stringify(options)).slice(0, 12);
}

export function button(label: string, control: Control): types.Button {
  return {
    type: "button",
    // Slack wants the buttons of one block to have different ids.
    action_id: `${control.opens}${control.option ?? ""}`,
    text: plainText(label),
    value: JSON.stringify(control),
  };
}
