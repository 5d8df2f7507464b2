// `idd may`: tells an agent whether it may take an action, such as a push, right now. The answer is yes if
// the clone's autonomy tier allows the action, or if a person has consented to it. A person's yes is used up
// by the call that reports it.
import {
  about,
  type Author,
  type Context,
  defineCommand,
  flag,
  markHandled,
  oneLine,
  shortId,
  Timeout,
  v,
  WAIT_INPUTS,
} from "../../../lib/api.ts";
import {
  ALWAYS_ASK_ACTIONS,
  checkPermission,
  readAutonomy,
  runGate,
  SHIPPING_ACTIONS,
} from "../consent/autonomy.ts";
import {
  type ConsentState,
  type ConsentStatus,
  describeAction,
  latestConsent,
  noteCode,
  type ProposedAction,
  requestConsent,
  requestsAtCommit,
  statusOfConsent,
  useConsent,
  withNoteRead,
} from "../consent/consent.ts";
import { errorFrom } from "../error_from.ts";

/** What the result says for each state of a request for consent. */
const EXPLANATIONS: Record<ConsentState, { reason: string; hint?: string }> = {
  granted: { reason: "a person said yes, for this once" },
  conditional: {
    reason: "a person said yes with a note, which may be a condition",
    hint:
      "Read the note. Only if what you are about to do keeps to it, run this again with --noted and the code.",
  },
  open: {
    reason: "nobody has answered yet",
    hint: "Run this again later; --wait stays until there is an answer.",
  },
  declined: {
    reason: "the person did not say yes",
    hint: "If things have changed, use --again to ask a new question.",
  },
  conflict: { reason: "people gave different answers", hint: "Use --again to ask a new question." },
  lapsed: { reason: "the question was withdrawn, replaced or moved", hint: "Ask again with --ask." },
  used: { reason: "the last yes has been used", hint: "Ask again with --ask." },
};

const OUTDATED = {
  reason: "the action has changed since the person was shown it",
  hint: "Ask again with --ask.",
};

/** The `consent` member of the result. `request` is the id of the request for consent. */
interface ConsentReport {
  state: ConsentState;
  request: string;
  commit: string | null;
  question?: string;
  /** The person who answered. */
  answeredBy?: Author;
  note?: string;
  /** The code to pass to `--noted`, which shows that the note has been read. */
  noteCode?: string;
}

interface ConsentOptions {
  ask: boolean;
  again: boolean;
  wait: boolean;
  timeout: number | undefined;
  noted: string | undefined;
}

/**
 * Finds the request for consent to this action, or makes one if the flags ask for that, and waits
 * if they say so.
 */
async function seekConsent(
  context: Context,
  subject: ProposedAction,
  reason: string,
  { ask, again, wait, timeout }: ConsentOptions,
): Promise<ConsentStatus | undefined> {
  let status = await latestConsent(context, subject);
  if (ask || (status !== undefined && status.state !== "used")) {
    await context.questions.refresh();
    status = await latestConsent(context, subject);
  }
  // Only --again asks after a no. Otherwise an agent that polls with --ask would keep asking until the person
  // gave in.
  const statesToAskAgain = again
    ? ["used", "lapsed", "declined", "conflict", "conditional"]
    : ["used", "lapsed"];
  if (ask && (status === undefined || statesToAskAgain.includes(status.state))) {
    status = await requestConsent(context, subject, reason, status?.consent);
  }
  if (wait && status?.state === "open") {
    context.progress(
      `waiting for an answer to ${shortId(status.consent.question)}: ${status.question!.title}`,
      "status",
    );
    await context.questions.wait(status.consent.question, { timeoutSeconds: timeout, untilComment: true });
    status = await statusOfConsent(context, status.consent);
  }
  if (status?.state === "declined") await markHandled(context, status.question!);
  return status;
}

/** The agent may have asked already with a different `--about`, and then the hint says so. */
async function hintWithoutConsent(context: Context, subject: ProposedAction): Promise<string> {
  const requests = await requestsAtCommit(context, subject);
  const unused = requests.findLast(({ usedAt }) => usedAt === undefined);
  if (unused === undefined) return "Put it to a person with --ask.";
  const asked = unused.about ? `with --about ${JSON.stringify(unused.about)}` : "without --about";
  return `This was asked ${asked}. Say the same, or put this to a person with --ask.`;
}

/** The members of the result that a person's consent adds to the tier's answer, or overrides. */
interface ConsentResult {
  allowed?: boolean;
  reason?: string;
  hint?: string;
  consent?: ConsentReport;
}

/** `tierReason` says why the tier did not allow the action. */
function resultOf(status: ConsentStatus, tierReason: string): ConsentResult {
  const { state, consent: { id, commit }, question } = status;
  const { reason, hint } = status.isOutdated ? OUTDATED : EXPLANATIONS[state];
  return {
    allowed: state === "granted",
    reason: state === "granted" ? reason : `${tierReason}; ${reason}`,
    hint,
    consent: {
      state,
      request: id,
      commit,
      question: question?.id,
      answeredBy: question?.answeredBy,
      note: question?.answer?.note || question?.withdrawalNote,
      noteCode: state === "conditional" ? noteCode(question!) : undefined,
    },
  };
}

/** Looks for a person's consent to the action, and uses it up if it is granted and still applies. */
async function decideByConsent(
  context: Context,
  subject: ProposedAction,
  tierReason: string,
  options: ConsentOptions,
): Promise<ConsentResult> {
  const found = await seekConsent(context, subject, tierReason, options);
  if (found === undefined) return { hint: await hintWithoutConsent(context, subject) };
  let status = withNoteRead(found, options.noted);
  if (status.state !== "granted") return resultOf(status, tierReason);

  // The checkout may have changed during the wait or the fetch.
  const current = await describeAction(context, subject.action, subject.about);
  if (current.commit !== subject.commit) {
    return { ...OUTDATED, reason: "the yes is for a commit that is no longer checked out" };
  }
  if (current.shown !== subject.shown) return OUTDATED;

  const error = await errorFrom(async () => {
    status = await useConsent(context, status.consent, options.noted);
  });
  if (error === undefined) return resultOf(status, tierReason);
  return {
    reason: `a person said yes, but its use cannot be recorded: ${error.message}`,
    hint: "Run this again when the remote can be reached.",
  };
}

export default defineCommand({
  name: "may",
  summary: "Find out whether you may commit, push, publish or do something drastic",
  description: "Exits 0 if you may go ahead now, and 3 with the reason if not. The autonomous tier covers " +
    `${SHIPPING_ACTIONS.join(", ")} while the gate command is green. ` +
    `No tier covers ${
      ALWAYS_ASK_ACTIONS.join(", ")
    } or any other action. With --ask a person is asked: their yes ` +
    "makes one later call succeed, while the commit, branch, destination and files are as they were shown, so " +
    "call this just before you act. " +
    "A yes with a note exits 3 until you give the code that is shown with the note.",
  guide: "says whether you may commit, push, merge, tag or publish unasked, if the project uses it.",
  effect: "write",
  needs: "nothing",
  input: v.strictObject({
    action: about(
      `One of ${[...SHIPPING_ACTIONS, ...ALWAYS_ASK_ACTIONS].join(", ")}, or your own word`,
      v.pipe(v.string(), v.regex(/^(?=\S)[^\p{C}`]{1,100}$/u, "must be a name of up to 100 characters")),
    ),
    about: about(
      "The particulars for the person, such as where to or how much. Give the same on every call",
      v.optional(v.string()),
    ),
    ask: flag("Put it to a person, unless the tier allows it or they have been asked"),
    again: flag("Ask again even though the answer was no"),
    noted: about(
      "The code shown with a person's note: you have read it, and will keep to it",
      v.optional(v.string()),
    ),
    wait: WAIT_INPUTS.wait,
    timeout: Timeout,
  }),
  positionals: ["action"],
  examples: [
    { about: "Before pushing", argv: ["push"] },
    { about: "Ask, and wait up to ten minutes", argv: ["push", "--ask", "--wait", "--timeout", "600"] },
    { about: "Say what it is for", argv: ["spend", "--about", "12 euros for the domain", "--ask"] },
  ],
  async run({ action, about = "", again, noted, timeout, ...flags }, context) {
    const ask = flags.ask || again;
    const wait = flags.wait || timeout !== undefined;
    const autonomy = readAutonomy(context);
    // Another command can invoke this one over MCP, which must never run a stored command.
    const gate = context.via === "cli" ? (command: string) => runGate(context, command) : undefined;
    const permission = await checkPermission(action, autonomy, gate);

    let byConsent: ConsentResult = {};
    if (!permission.allowed && (ask || await context.hasProject())) {
      const subject = await describeAction(context, action, oneLine(about));
      byConsent = await decideByConsent(context, subject, permission.reason, {
        ask,
        again,
        wait,
        timeout,
        noted,
      });
    }
    const result = { action, tier: autonomy.tier, ...permission, ...byConsent };
    if (!result.allowed) context.setExitCode(3);
    return result;
  },
  render: ({ allowed, reason, gate, consent, hint }) =>
    [
      `${allowed ? "yes" : "no"}: ${reason}`,
      !allowed && gate?.output.replace(/^(?=.)/gm, "  | "),
      consent?.question && `question: ${consent.question}`,
      consent?.answeredBy?.user && `answered by: ${oneLine(consent.answeredBy.user)}`,
      consent?.note && `note: ${consent.note}`,
      consent?.noteCode && `code: ${consent.noteCode}`,
      hint && `hint: ${hint}`,
    ].filter(Boolean).join("\n"),
});
