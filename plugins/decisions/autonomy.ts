// What a clone's tier lets an agent do unasked. The tier and the gate are settings of the clone, never synced.
import type { Context } from "../../lib/api.ts";

export const TIERS = ["guided", "key_decision", "autonomous"] as const;
export type Tier = typeof TIERS[number];

export const SHIPPING: readonly string[] = ["commit", "push", "merge", "tag", "publish"];
export const HARD_FLOOR: readonly string[] = [
  "force-push",
  "expose-secret",
  "destroy-history",
  "other-repository",
  "spend",
];

export interface Autonomy {
  tier: Tier;
  /** A shell command that exits 0 when the work is fit to ship. */
  gate: string | null;
}

export function autonomyOf(context: Pick<Context, "settings">): Autonomy {
  const { tier, gate } = context.settings.read<Autonomy>();
  return { tier: TIERS.find((known) => known === tier) ?? "guided", gate: gate || null };
}

export interface Ruling {
  allowed: boolean;
  /** Fit to be published in a question: it holds neither the gate command nor its output. */
  reason: string;
  gate?: GateRun;
}

export interface GateRun {
  code: number;
  /** The end of what it printed. */
  output: string;
}

export async function ruleOn(
  action: string,
  { tier, gate }: Autonomy,
  runGate: ((command: string) => Promise<GateRun>) | undefined,
): Promise<Ruling> {
  const no = (reason: string) => ({ allowed: false, reason });
  if (HARD_FLOOR.includes(action)) return no(`${action} always needs a person's consent`);
  if (!SHIPPING.includes(action)) {
    return no(`no tier covers the unknown action ${action} (a tier can cover ${SHIPPING.join(", ")})`);
  }
  if (tier !== "autonomous") return no(`the tier is ${tier}, so ${action} needs a person's consent`);
  if (gate === null) return no("the tier is autonomous, but no gate command is set");
  if (runGate === undefined) {
    return no(`the tier is autonomous, but only \`idd may ${action}\` on the command line runs the gate`);
  }
  const run = await runGate(gate);
  return run.code === 0
    ? { allowed: true, reason: "the tier is autonomous and the gate is green", gate: run }
    : { ...no(`the gate failed with exit code ${run.code}`), gate: run };
}

const KEPT_CHARACTERS = 2000;

/** Runs the gate in the system's shell, at the top of the checkout. */
export async function runGate(context: Context, command: string): Promise<GateRun> {
  const windowsShell = context.env("OS") === "Windows_NT" ? context.env("ComSpec") ?? "cmd.exe" : undefined;
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  let output = "";
  const { code } = await context.run(
    windowsShell ?? "sh",
    // Quoting an argument for cmd.exe would change it; a variable reaches it as it is.
    windowsShell ? ["/d", "/c", "%IDD_GATE%"] : ["-c", "--", command],
    {
      cwd: (await context.checkout()).root,
      env: windowsShell ? { IDD_GATE: command } : {},
      collect: false,
      onOutput(piece, stream) {
        output = (output + decoders[stream].decode(piece, { stream: true })).slice(-KEPT_CHARACTERS);
      },
    },
  );
  return { code, output: output.toWellFormed().trimEnd() };
}
