import { v } from "../../../lib/api.ts";

/** Text that says something, of at most `most` characters. */
export function words(most: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.check((text) => /[^\s\p{Cc}]/u.test(text), "must not be blank"),
    v.maxLength(most, `must be at most ${most} characters`),
  );
}
