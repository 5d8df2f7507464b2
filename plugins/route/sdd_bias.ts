// Reads the `sdd_bias` setting (SDD is spec-driven development). When it is "high", a change across many
// files needs a spec instead of only a plan.
import { type Context, type Files, isObject, Refusal } from "../../lib/api.ts";
import type { SddBias } from "./rules.ts";

const CONFIG_PATH = ".claude/.idd/local.json";
const LEGACY_CONFIG_PATH = ".claude/issue-driven-dev.local.json";

/** Yields the current folder and its parents, up to the home folder. The file system's root is left out. */
function* folderAndParents(files: Files, home: string | undefined): Generator<string> {
  let folder = files.root;
  while (true) {
    const parent = files.resolve(`${folder}/..`);
    if (parent === folder) return;
    yield folder;
    if (folder === home) return;
    folder = parent;
  }
}

/** Returns the setting from the nearest configuration file at or above the current folder. */
export function readSddBias({ files, env, progress }: Context): SddBias {
  const home = env("HOME") || env("USERPROFILE");
  for (const folder of folderAndParents(files, home && files.resolve(home))) {
    for (const name of [CONFIG_PATH, LEGACY_CONFIG_PATH]) {
      const path = files.resolve(`${folder}/${name}`);
      const config = files.readJson(path);
      if (config === undefined) continue;
      if (!isObject(config)) {
        throw new Refusal(`${path} must hold a JSON object`, { hint: "Repair it, or pass --sdd-bias." });
      }
      if (name === LEGACY_CONFIG_PATH) progress(`${path} has the former name; move it to ${CONFIG_PATH}`);
      return config.sdd_bias === "high" ? "high" : "default";
    }
  }
  return "default";
}
