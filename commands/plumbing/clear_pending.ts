import { about, defineCommand, Digest, Time, v } from "../../lib/api.ts";
import { clearPending } from "../../lib/model/operations/answers.ts";
import { rememberCleared } from "../../lib/plumbing/cleared.ts";
import { editRecords } from "../../lib/plumbing/editing.ts";
import { openProject } from "../../lib/project/project.ts";

export default defineCommand({
  name: "clear-pending",
  summary: "Say that a pending answer has been acted on",
  description: "Nothing changes unless the pending answer has exactly this time.",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    id: about("The question", Digest),
    time: about("The answer's time, as it is written", Time),
  }),
  positionals: ["id", "time"],
  examples: [{
    about: "After acting on what `wait` printed",
    argv: ["<question-id>", "2027-01-31T09:30:00Z"],
  }],
  async run({ id, time }, context) {
    const { store } = await openProject(context);
    let cleared = false;
    await editRecords(context, { about: [id] }, (before) => {
      const after = clearPending(before, id, time);
      cleared = after !== before;
      if (cleared) rememberCleared(store, id);
      return after;
    });
    return { cleared };
  },
  render: () => "",
});
