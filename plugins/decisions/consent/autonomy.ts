// Decides whether an agent may take an action without asking a person. That depends on the clone's autonomy
// tier and on its gate, a shell command such as `npm test`. Both are settings of the clone,
// and are never synced.
import type { Context } from "../../../lib/api.ts";

/** The tiers, from the least autonomy to the most. Only `autonomous` lets an agent act without asking. */
export const TIERS = ["guided", "key_decision", "autonomous"] as const;

/** How much agents may do in a clone without asking. */
export type Tier = typeof TIERS[number];

/** The actions that the `autonomous` tier allows while the gate passes. */
export const SHIPPING_ACTIONS: readonly string[] = ["commit", "push", "merge", "tag", "publish"];
/** The actions that need a person's consent in every tier. */
export const ALWAYS_ASK_ACTIONS: readonly string[] = [
  "force-push",
  "expose-secret",
  "destroy-history",
  "other-repository",
  "spend",
];

/** A clone's settings for autonomy. */
export interface Autonomy {
  tier: Tier;
  /** A shell command that exits 0 when the work is fit to ship. */
  gate: string | null;
}

/** Reads the settings. A missing or unknown tier counts as `guided`. */
export function readAutonomy(context: Pick<Context, "settings">): Autonomy {
  const { tier, gate } = context.settings.read<Autonomy>();
  return { tier: TIERS.find((known) => known === tier) ?? "guided", gate: gate || null };
}

/** Whether the tier allows an action, and why. */
export interface AutonomyCheck {
  allowed: boolean;
  /** This may be published in a question, so it never holds the gate's command or its output. */
  reason: string;
  gate?: GateRun;
}

/** The exit code and the output of the gate. */
export interface GateRun {
  code: number;
  /** The end of what the gate printed. */
  output: string;
}

/**
 * Decides about one action, and runs the gate if the answer depends on it. `runGate` is undefined where
 * stored commands must not be run.
 */
export async function checkPermission(
  action: string,
  { tier, gate }: Autonomy,
  runGate: ((command: string) => Promise<GateRun>) | undefined,
): Promise<AutonomyCheck> {
  const deny = (reason: string) => ({ allowed: false, reason });
  if (ALWAYS_ASK_ACTIONS.includes(action)) return deny(`${action} always needs a person's consent`);
  if (!SHIPPING_ACTIONS.includes(action)) {
    return deny(
      `no tier covers the unknown action ${action} (a tier can cover ${SHIPPING_ACTIONS.join(", ")})`,
    );
  }
  if (tier !== "autonomous") return deny(`the tier is ${tier}, so ${action} needs a person's consent`);
  if (gate === null) return deny("the tier is autonomous, but no gate command is set");
  if (runGate === undefined) {
    return deny(`the tier is autonomous, but only \`idd may ${action}\` on the command line runs the gate`);
  }
  const run = await runGate(gate);
  return run.code === 0
    ? { allowed: true, reason: "the tier is autonomous and the gate is green", gate: run }
    : { ...deny(`the gate failed with exit code ${run.code}`), gate: run };
}

const KEPT_OUTPUT_LENGTH = 2000;

/** Runs the gate in the system's shell, at the top of the checkout. */
export async function runGate(context: Context, command: string): Promise<GateRun> {
  const windowsShell = context.env("OS") === "Windows_NT" ? context.env("ComSpec") ?? "cmd.exe" : undefined;
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  let output = "";
  const { code } = await context.run(
    windowsShell ?? "sh",
    // Quoting the command as an argument for cmd.exe would change it, so it is passed in a variable.
    windowsShell ? ["/d", "/c", "%IDD_GATE%"] : ["-c", "--", command],
    {
      cwd: (await context.checkout()).root,
      env: windowsShell ? { IDD_GATE: command } : {},
      collect: false,
      onOutput(chunk, stream) {
        output = (output + decoders[stream].decode(chunk, { stream: true })).slice(-KEPT_OUTPUT_LENGTH);
      },
    },
  );
  return { code, output: output.toWellFormed().trimEnd() };
}
