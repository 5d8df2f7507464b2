// `idd autonomy`: shows or sets this clone's tier (how much agents may do without asking) and its gate (the
// command that has to pass before they ship anything).
import { about, defineCommand, flag, Refusal, v } from "../../../lib/api.ts";
import { type Autonomy, readAutonomy, TIERS } from "../consent/autonomy.ts";
import { NonBlankText } from "../ledger/new_entry.ts";

function renderAutonomy({ tier, gate }: Autonomy): string {
  const withoutGate = tier === "autonomous"
    ? "none; agents cannot ship unasked until you set one with --gate"
    : "none";
  return `tier: ${tier}\ngate: ${gate ?? withoutGate}`;
}

export default defineCommand({
  name: "autonomy",
  summary: "Show or set how much agents may do unasked in this clone",
  description:
    "In `autonomous`, `idd may` allows shipping while the gate command exits 0. In `guided`, the default, " +
    "and `key_decision`, shipping needs a person's yes. The tier and the gate are never synced.",
  effect: "admin",
  needs: "repository",
  input: v.strictObject({
    tier: about("The tier to set", v.optional(v.picklist(TIERS))),
    gate: about("A shell command that exits 0 when the work is fit to ship", v.optional(NonBlankText)),
    noGate: flag("Remove the gate command"),
  }),
  positionals: ["tier"],
  examples: [
    { about: "What is set?", argv: [] },
    { about: "Let agents ship whatever passes the tests", argv: ["autonomous", "--gate", "npm test"] },
  ],
  async run({ tier, gate, noGate }, context) {
    if (gate !== undefined && noGate) throw new Refusal("give either --gate or --no-gate, not both");
    if (tier !== undefined || gate !== undefined || noGate) {
      await context.settings.update<Autonomy>((settings) => ({
        ...settings,
        tier: tier ?? settings.tier,
        gate: noGate ? undefined : gate ?? settings.gate,
      }));
    }
    return readAutonomy(context);
  },
  render: renderAutonomy,
});
