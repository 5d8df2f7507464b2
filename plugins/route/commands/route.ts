// `idd route`: says whether a piece of work can go ahead, needs an approved plan, or needs a spec. The agent
// describes the work in an assessment, and the result is called a diagnosis. With `--parse`, the command
// instead reads the verdict back from a diagnosis that was saved as Markdown.
import {
  about,
  type Context,
  defineCommand,
  flag,
  IMPORT_BYTES,
  loadMarkdown,
  Refusal,
  Text,
  Timeout,
  v,
  WAIT_INPUTS,
} from "../../../lib/api.ts";
import {
  type Assessment,
  AssessmentSchema,
  DISQUALIFIERS,
  keysOf,
  PLAN_SIGNALS,
  SKIP_CONDITIONS,
  SPECTRA_SIGNALS,
} from "../assessment.ts";
import { type Consultation, consultPerson, type WaitFlags } from "../consult.ts";
import { diagnose, type Diagnosis } from "../diagnosis.ts";
import { type ParsedVerdict, parseVerdict, renderParsedVerdict } from "../parse_verdict.ts";
import { renderDiagnosis } from "../render_diagnosis.ts";
import { type Choice, CHOICE_LABELS, route, type SddBias } from "../rules.ts";
import { readSddBias } from "../sdd_bias.ts";
import { withdrawStaleQuestions } from "../stale_questions.ts";

function readFileOrStdin(path: string, { files, readStdin }: Context): string {
  if (path === "-" && readStdin !== undefined) return readStdin();
  // Under a server, standard input carries the protocol, so paths such as /dev/stdin must not be read.
  if (readStdin === undefined && files.kind(path, { followLinks: true }) !== "file") {
    throw new Refusal(`${path} is not a file`, { code: "unreadable" });
  }
  const text = files.readText(path, IMPORT_BYTES);
  if (text === undefined) throw new Refusal(`${path} does not exist`, { code: "unreadable" });
  return text;
}

/** The flags that say how to go on with a vague request. */
interface VaguenessFlags extends WaitFlags {
  choice?: Choice;
  unattended?: boolean;
}

/** Takes the choice about a vague request from the flags, or else asks a person for it. */
async function resolveVagueness(
  work: Assessment,
  flags: VaguenessFlags,
  context: Context,
): Promise<Consultation> {
  const { choice, unattended, ...waitFlags } = flags;
  if (unattended) return { choice: "proceed", chosenBy: "unattended" };
  if (choice === undefined) return await consultPerson(work, context, waitFlags);
  const lacksInterpretations = choice === "clarify" && work.interpretations.length === 0;
  return { choice, chosenBy: "flag", obstacle: lacksInterpretations ? "needs-interpretations" : undefined };
}

async function routeWork(
  work: Assessment,
  { sddBias, ...flags }: VaguenessFlags & { sddBias?: SddBias },
  context: Context,
): Promise<Diagnosis> {
  const getBias = () => sddBias ?? readSddBias(context);
  let routing = route(work, undefined, getBias);
  let consultation: Consultation = {};
  if (routing === undefined) {
    // The request is too vague to route without a choice of how to go on.
    consultation = await resolveVagueness(work, flags, context);
    routing = route(work, consultation.choice, getBias);
  }
  if (routing === undefined) context.setExitCode(3);
  // An unattended run only postpones the choice, so an open question about it is still needed.
  if (consultation.chosenBy !== "unattended") await withdrawStaleQuestions(work, consultation, context);
  return diagnose(work, routing, consultation);
}

/** The assessment's lists with their allowed values, for the help text. */
const LIST_MEMBERS_HELP = Object.entries<Record<string, string>>({
  disqualifiers: DISQUALIFIERS,
  spectraSignals: SPECTRA_SIGNALS,
  planSignals: PLAN_SIGNALS,
  skipDiscussion: SKIP_CONDITIONS,
}).map(([member, table]) => `${member} (${keysOf(table).join(", ")})`).join(", ");

const EXAMPLE_ASSESSMENT = {
  title: "Export crashes on an empty cart",
  type: "bug",
  vagueness: {
    v1: { score: 2, reason: "It names the button and the state of the cart." },
    v4: { score: 2, reason: "A regression test decides." },
  },
};

export default defineCommand({
  name: "route",
  summary: "Say how much process work needs: none, a plan or a spec",
  description:
    "You describe the work, and idd says whether to go ahead (Simple), get a plan approved (Plan) or write a spec " +
    "(Spectra). Score from 1 to 6 how unclear it is what to do (v1) and when it is done (v4). If either " +
    "score is 4 or more, a person is asked how to go on and the exit code is 3: run it again with the same " +
    "title, scores and reasons to use their answer. Only asking needs a questionnaire.",
  guide: "picks how much process a task needs.",
  effect: "write",
  needs: "nothing",
  input: v.strictObject({
    assessment: about(
      "A JSON object with title, type and, unless type is meeting, vagueness: { v1, v4 }, each { score: 1 to 6, " +
        "reason }. Optional: publishedApi (true or false), interdependentFiles and sharedAbstractionUsers " +
        `(counts), hardGateReason, and the lists interpretations (up to three texts), ${LIST_MEMBERS_HELP}`,
      v.optional(AssessmentSchema),
    ),
    choice: about(
      "What the person has already said about a vague request",
      v.optional(v.picklist(keysOf(CHOICE_LABELS))),
    ),
    unattended: flag("Nobody can answer: proceed with a vague request, and record that"),
    sddBias: about(
      "With high, a change across many files needs a spec and not just a plan. Overrides the configuration",
      v.optional(v.picklist(["default", "high"])),
    ),
    wait: WAIT_INPUTS.wait,
    timeout: Timeout,
    parse: about(
      "Instead, read the verdict back from this Markdown file; - is standard input",
      v.optional(Text),
    ),
  }),
  stdin: { member: "assessment", unless: ["parse"] },
  examples: [
    { about: "Route a clear bug", argv: [], stdin: EXAMPLE_ASSESSMENT },
    { about: "Route with nobody to ask", argv: ["--file", "assessment.json", "--unattended"] },
    { about: "Read a verdict back", argv: ["--parse", "diagnosis.md"] },
  ],
  async run({ parse, ...input }, context): Promise<Diagnosis | ParsedVerdict> {
    const { assessment: work, ...options } = input;
    if (parse !== undefined) {
      const hasRoutingInput = Object.values(input).some((value) => value !== undefined && value !== false);
      if (hasRoutingInput) {
        throw new Refusal("--parse cannot be combined with an assessment or with routing options", {
          code: "usage",
        });
      }
      return parseVerdict(readFileOrStdin(parse, context), await loadMarkdown());
    }
    if (work === undefined) throw new Refusal("give an assessment, or a file to parse", { code: "usage" });
    if (options.unattended && options.choice !== undefined) {
      throw new Refusal("give either --choice or --unattended, not both", { code: "usage" });
    }
    return await routeWork(work, options, context);
  },
  render: (result) => "parked" in result ? renderParsedVerdict(result) : renderDiagnosis(result),
});
