// Stops or kills a real run at an exact step, by preloading a script into the Node package.
import { type Folder, NODE_IDD } from "../../support/sandbox.ts";

const PRELOAD = `
const fs = require("node:fs"), { writeFileSync } = fs;
const { STEP_SIGNAL, STEP_NUMBER, STEP_PATTERN, STEP_REACHED } = process.env;
let seen = 0;
const steps = [[fs, "writeFileSync"], [fs, "fsyncSync"], [fs, "renameSync"], [fs, "unlinkSync"], [require("node:child_process"), "spawn"]];
for (const [module, name] of steps) {
  const real = module[name];
  module[name] = (...args) => {
    const step = name === "writeFileSync" ? name : name + " " + args.slice(0, 2);
    if (new RegExp(STEP_PATTERN).test(step) && ++seen === Number(STEP_NUMBER)) {
      writeFileSync(STEP_REACHED, step);
      process.kill(process.pid, STEP_SIGNAL);
    }
    return real(...args);
  };
}
`;

export interface Step {
  /** Which calls count, such as `renameSync <from>,<to>`. */
  pattern: string;
  number?: number;
  signal?: "SIGKILL" | "SIGSTOP";
}

/** Starts idd, which sends itself the signal just before that step. */
export function startUntil(folder: Folder, args: string[], stdin: unknown, step: Step) {
  const box = folder.sandbox;
  const marker = `reached-${crypto.randomUUID()}`;
  if (!box.has("preload.cjs")) box.write("preload.cjs", PRELOAD);
  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(box.at("preload.cjs").path)}`,
    STEP_SIGNAL: step.signal ?? "SIGKILL",
    STEP_NUMBER: String(step.number ?? 1),
    STEP_PATTERN: step.pattern,
    STEP_REACHED: box.at(marker).path,
  };
  return { running: folder.start(args, { stdin, env, program: NODE_IDD }), reached: () => box.has(marker) };
}

/** Whether the run came as far as that step, and was killed there. */
export async function killAt(folder: Folder, args: string[], stdin: unknown, step: Step) {
  const { running, reached } = startUntil(folder, args, stdin, step);
  const { code, stderr } = await running.result;
  if (!reached() && code !== 0) throw new Error(`idd ${args.join(" ")} failed by itself: ${stderr}`);
  return reached();
}
