// The schema for free text in the inputs of this plugin's commands.
import { v } from "../../lib/api.ts";

/** Accepts text that is not blank and has at most `maxLength` characters. */
export function textSchema(maxLength: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.check((text) => /[^\s\p{Cc}]/u.test(text), "must not be blank"),
    v.maxLength(maxLength, `must be at most ${maxLength} characters`),
  );
}
