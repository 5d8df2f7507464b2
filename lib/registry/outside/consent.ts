// Asks for the user's consent before a plugin's code is run, for `idd plugin add` and `idd plugin check`.
import type * as v from "valibot";
import { NotYet } from "../../errors.ts";
import { about, Text } from "../../model/records/fields.ts";
import { flag, isYes } from "../../questions/inputs.ts";
import type { Context } from "../types.ts";
import { type PluginSource, readSource } from "./source.ts";

/** The input members that both commands have. */
export const SOURCE_INPUTS = {
  path: about("The plugin's .js file, or its folder", Text),
  yes: flag("Agree to run its code, without being asked"),
};

/**
 * Reads a plugin's code, and returns it once the user has agreed, at a prompt or with `--yes`. The caller
 * runs the returned text, so a later change to the file cannot slip past the consent.
 */
export async function consentedSource(
  { path, yes }: v.InferOutput<v.ObjectSchema<typeof SOURCE_INPUTS, undefined>>,
  context: Pick<Context, "cwd" | "prompt">,
): Promise<PluginSource> {
  const source = await readSource(context.cwd, path);
  if (yes) return source;
  const reply = await context.prompt?.(
    `${source.path}\nSHA-256 ${source.hash}\n` +
      "A plugin can do all that you can: read and change your files, run programs and use the network.\n" +
      "Run this code? [y/N] ",
  );
  if (isYes(reply)) return source;
  throw new NotYet(
    `${source.path} was not run: a plugin has all of your permissions, so it needs your consent`,
    {
      code: "consent-required",
      hint: "Read the file. If you trust it, run this again with --yes.",
    },
  );
}
