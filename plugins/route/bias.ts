// `sdd_bias`, from the nearest configuration at or above the current folder.
import { type Context, type Files, isObject, Refusal } from "../../lib/api.ts";
import type { Bias } from "./rules.ts";

const CONFIG = ".claude/.idd/local.json";
const FORMER_CONFIG = ".claude/issue-driven-dev.local.json";

/** Ends after the home folder, or before the file system's root. */
function* foldersUp(files: Files, home: string | undefined): Generator<string> {
  for (
    let folder = files.root, parent;
    (parent = files.resolve(`${folder}/..`)) !== folder;
    folder = parent
  ) {
    yield folder;
    if (folder === home) return;
  }
}

export function configuredBias({ files, env, progress }: Context): Bias {
  const home = env("HOME") || env("USERPROFILE");
  for (const folder of foldersUp(files, home && files.resolve(home))) {
    for (const name of [CONFIG, FORMER_CONFIG]) {
      const path = files.resolve(`${folder}/${name}`);
      const config = files.readJson(path);
      if (config === undefined) continue;
      if (!isObject(config)) {
        throw new Refusal(`${path} must hold a JSON object`, { hint: "Repair it, or pass --sdd-bias." });
      }
      if (name === FORMER_CONFIG) progress(`${path} has the former name; move it to ${CONFIG}`);
      return config.sdd_bias === "high" ? "high" : "default";
    }
  }
  return "default";
}
