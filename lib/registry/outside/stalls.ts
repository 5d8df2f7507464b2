// A plugin that ran out of time is left out of searches for a while, so that only one of them waits for it.
import { systemCode } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { readState, writeState } from "../../store/files.ts";
import { type Manifest, pluginFolder } from "./installed.ts";

export type Stage = "loading" | "listings";

/** The cause may have been a passing one, such as a network that was down. */
const PAUSE_MS = 3_600_000;

const stallPath = (name: string): string => join(pluginFolder()!, `${name}.stalled`);

export function noteStall({ name }: Manifest, stage: Stage): void {
  try {
    writeState(stallPath(name), { stage, time: Date.now() });
  } catch (error) {
    // A sandboxed agent cannot write here.
    if (systemCode(error) === undefined) throw error;
  }
}

export const forgetStall = (name: string): void => host.remove(stallPath(name));

function readStall(name: string): { stage: Stage; time: number } | undefined {
  try {
    return readState(stallPath(name));
  } catch {
    // Without the note, the plugin is merely tried again.
    return undefined;
  }
}

export function stallOf({ name }: Manifest): { stage: Stage; problem: string } | undefined {
  const { stage, time = 0 } = readStall(name) ?? {};
  if (stage === undefined || Math.abs(Date.now() - time) > PAUSE_MS) return undefined;
  return {
    stage,
    problem: `its ${stage} took too long, so it is left out for an hour, or until it is added again`,
  };
}
