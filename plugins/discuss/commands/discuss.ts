// `idd discuss`: interviews a person about one phase of the project's roadmap. The interview settles the
// phase's gray areas (open decisions) and its Definition of Done (the checks that say when it is finished).
// The agent runs the command repeatedly, and sends what each run asks for as a JSON document.
import { about, defineCommand, flag, Refusal, Text, v, WAIT_INPUTS } from "../../../lib/api.ts";
import { UncheckedDocument } from "../interview/document/parse.ts";
import type { InterviewMode } from "../interview/record.ts";
import { renderReport } from "../interview/report/report.ts";
import { discuss } from "../interview/run.ts";
import { textSchema } from "../text_schema.ts";

export default defineCommand({
  name: "discuss",
  summary: "Interview a person for a phase's decisions and Definition of Done",
  description:
    "Run it with no document first: it gives the phase's context and the JSON that it needs from you. " +
    "The person is asked one question at a time. Each run goes as far as the answers allow and says what to run " +
    "next; it exits 3 while it is the person's turn, and can be killed and run again at any point. " +
    "At the end it writes the phase's CONTEXT.md, the decisions and the todos under .jdi.",
  effect: "write",
  needs: "project",
  mcp: {
    description:
      "Interview a person for a phase's decisions and Definition of Done. Call it with no document " +
      "first; each result says what to send next.",
    needsCheckout: true,
    opaque: ["document"],
    members: { timeout: "Seconds" },
  },
  guide: "interviews the person about a phase.",
  input: v.strictObject({
    phase: about("The phase's slug or position", Text),
    document: about("The JSON that the last run asked for, if it asked", v.optional(UncheckedDocument)),
    brief: about(
      "The text of a card or issue that is the phase's main input",
      v.optional(textSchema(65_536)),
    ),
    dod: about(
      "auto_only: defer what only a person can check to the pull request's review",
      v.optional(v.picklist(["auto_only"])),
    ),
    auto: flag("Ask nobody: take the agent's recommendations, marked as no person's choice"),
    again: flag("Start a new interview for a phase that has a CONTEXT.md, and replace that"),
    abandon: flag("End the interview under way, and withdraw its open question"),
    ...WAIT_INPUTS,
  }),
  positionals: ["phase"],
  stdin: { member: "document", unless: "silent" },
  examples: [
    { about: "Start, or see what comes next", argv: ["saved-carts"] },
    {
      about: "Hand in the gray areas, and wait until it is your turn again",
      argv: ["saved-carts", "--wait"],
      stdin: {
        grayAreas: [{
          title: "How long is a saved cart kept?",
          body: "Prices in an old cart go stale.",
          options: ["7 days", "30 days", "Until it is emptied"],
          recommended: "B",
        }],
      },
    },
    {
      about: "Unattended, from a card",
      argv: ["saved-carts", "--auto", "--dod", "auto_only", "--brief", "<text>"],
    },
  ],
  run({ brief, dod, auto, ...request }, context) {
    // A flag that is left out keeps the value that the interview has stored, so it gets no member here.
    const mode: Partial<InterviewMode> = {};
    if (brief) mode.brief = brief;
    if (dod) mode.autoOnly = true;
    if (auto) mode.auto = true;
    const hasOtherInput = request.again || request.document || Object.keys(mode).length > 0;
    if (request.abandon && hasOtherInput) {
      throw new Refusal("--abandon takes no document, and none of --again, --auto, --brief and --dod");
    }
    return discuss({ ...request, mode }, context);
  },
  render: renderReport,
});
