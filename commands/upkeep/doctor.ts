import { examineAgents } from "../../lib/agents/install/checks.ts";
import { defineCommand, v } from "../../lib/api.ts";
import { allowedTools } from "../../lib/mcp/allowed_tools.ts";
import { diagnose } from "../../lib/plumbing/doctor/doctor.ts";
import type { DoctorFinding } from "../../lib/plumbing/doctor/findings.ts";

const paragraph = (label: string) => ({ message, fix }: DoctorFinding): string =>
  `${label}: ${message}\n  fix: ${fix}`;

export default defineCommand({
  name: "doctor",
  summary: "Find problems in the setup, and say how to fix them",
  description:
    "Checks git, the settings, every questionnaire, the remote, the merge hooks and agents' configuration. " +
    "It changes nothing, and exits 1 if it finds a problem.",
  section: "upkeep",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({}),
  examples: [{ about: "When a question or an answer does not arrive", argv: [] }],
  async run(_, context) {
    const diagnosis = await diagnose(
      context,
      async (findings) => examineAgents(context.cwd, await allowedTools(context.registry), findings),
    );
    if (!diagnosis.ok) context.setExitCode(1);
    return diagnosis;
  },
  render({ ok, problems, notes, questionnaires, remote }) {
    const where = remote === null ? "not published" : `published to ${remote}`;
    const verdict = ok ? [`No problems found in ${questionnaires.join(", ")} (${where}).`] : [];
    return [...problems.map(paragraph("problem")), ...notes.map(paragraph("note")), ...verdict].join("\n\n");
  },
});
