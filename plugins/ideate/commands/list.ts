// `idd ideate list`: lists the recorded verdicts on ideas, so that an agent can see what has been ruled out.
import { about, defineCommand, v } from "../../../lib/api.ts";
import { readVerdicts } from "../read_verdicts.ts";
import { VERDICTS } from "../verdict_document.ts";

function renderList(verdicts: { verdict: string | null; idea: string; path: string }[]): string {
  if (verdicts.length === 0) return "idd: no verdicts";
  const entries = verdicts.map(({ verdict, idea, path }) =>
    `${(verdict ?? "unknown").padEnd(8)}  ${path}\n    ${idea}`
  );
  return entries.join("\n");
}

export default defineCommand({
  name: "ideate list",
  summary: "List the verdicts on ideas, oldest first",
  effect: "read",
  needs: "nothing",
  input: v.strictObject({ verdict: about("Only those with this verdict", v.optional(v.picklist(VERDICTS))) }),
  examples: [{ about: "What has been ruled out?", argv: ["--verdict", "killed"] }],
  async run({ verdict }, context) {
    const all = await readVerdicts(context);
    const matching = all.filter((recorded) => verdict === undefined || recorded.verdict === verdict);
    // The full texts would make the list very long, and each entry names the file that has them.
    return matching.map(({ text: _text, source: _source, ...summary }) => summary);
  },
  render: renderList,
});
