import { about, defineCommand, Digest, v } from "../../lib/api.ts";
import { openProject } from "../../lib/project/project.ts";
import { waitForAccepted } from "../../lib/plumbing/wait.ts";

const RANGE = "must be a whole number from 1 to 3600";

export default defineCommand({
  name: "wait",
  summary: "Wait until the remote branch has an answer, and print it as JSON",
  description:
    "Listens to the event stream of the viewer at IDD_VIEWER_URL, and polls while that delivers nothing. With a " +
    "GitHub remote and no `idd setup`, the default is the hosted viewer. The answer becomes pending. A data " +
    "worktree of your own must be clean, and is fast-forwarded.",
  section: "plumbing",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    questionId: about("The question", Digest),
    intervalSeconds: about(
      "How often to poll",
      v.optional(v.pipe(v.number(), v.integer(RANGE), v.minValue(1, RANGE), v.maxValue(3600, RANGE)), 30),
    ),
  }),
  positionals: ["questionId", "intervalSeconds"],
  examples: [{ about: "Poll every five seconds", argv: ["<question-id>", "5"] }],
  async run({ questionId, intervalSeconds }, context) {
    const { choice, note, time } = await waitForAccepted(
      await openProject(context),
      context,
      questionId,
      intervalSeconds,
    );
    return { id: questionId, choice, note, time };
  },
  render: (answer) => JSON.stringify(answer),
});
