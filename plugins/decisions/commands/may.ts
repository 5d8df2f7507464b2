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
import { attempt } from "../attempt.ts";
import { autonomyOf, HARD_FLOOR, ruleOn, runGate, SHIPPING } from "../autonomy.ts";
import {
  consentsAt,
  type ConsentState,
  type ConsentStatus,
  latestConsent,
  noteCode,
  requestConsent,
  statusOfConsent,
  type Subject,
  subjectOf,
  useConsent,
  withNoteRead,
} from "../consent.ts";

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
  declined: { reason: "the person did not say yes", hint: "If things have changed, ask anew with --again." },
  conflict: { reason: "people gave different answers", hint: "Ask anew with --again." },
  lapsed: { reason: "the question was withdrawn, replaced or moved", hint: "Ask anew with --ask." },
  used: { reason: "the last yes has been used", hint: "Ask anew with --ask." },
};

const OUTDATED = {
  reason: "this would now do something else than the person was shown",
  hint: "Ask anew with --ask.",
};

interface ConsentReport {
  state: ConsentState;
  request: string;
  commit: string | null;
  question?: string;
  /** The person who answered. */
  answeredBy?: Author;
  note?: string;
  /** What `--noted` takes. */
  noteCode?: string;
}

interface ConsentOptions {
  ask: boolean;
  again: boolean;
  wait: boolean;
  timeout: number | undefined;
}

async function seekConsent(
  context: Context,
  subject: Subject,
  reason: string,
  { ask, again, wait, timeout }: ConsentOptions,
): Promise<ConsentStatus | undefined> {
  let status = await latestConsent(context, subject);
  if (ask || (status !== undefined && status.state !== "used")) {
    await context.questions.refresh();
    status = await latestConsent(context, subject);
  }
  // A no holds, or an agent that polls with --ask would ask until the person gave in.
  const closed = again ? ["used", "lapsed", "declined", "conflict", "conditional"] : ["used", "lapsed"];
  if (ask && (status === undefined || closed.includes(status.state))) {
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

async function hintWithoutConsent(context: Context, subject: Subject): Promise<string> {
  const other = (await consentsAt(context, subject)).findLast(({ usedAt }) => usedAt === undefined);
  if (other === undefined) return "Put it to a person with --ask.";
  const asked = other.about ? `with --about ${JSON.stringify(other.about)}` : "without --about";
  return `This was asked ${asked}. Say the same, or put this to a person with --ask.`;
}

export default defineCommand({
  name: "may",
  summary: "Find out whether you may commit, push, publish or do something drastic",
  description: "Exits 0 if you may go ahead now, and 3 with the reason if not. The autonomous tier covers " +
    `${SHIPPING.join(", ")} while the gate command is green. ` +
    `No tier covers ${HARD_FLOOR.join(", ")} or any other action. With --ask a person is asked: their yes ` +
    "makes one later call succeed, while the commit, branch, destination and files are as they were shown, so " +
    "call this just before you act. " +
    "A yes with a note exits 3 until you give the code that is shown with the note.",
  guide: "says whether you may commit, push, merge, tag or publish unasked, if the project uses it.",
  effect: "write",
  needs: "nothing",
  input: v.strictObject({
    action: about(
      `One of ${[...SHIPPING, ...HARD_FLOOR].join(", ")}, or your own word`,
      v.pipe(v.string(), v.regex(/^(?=\S)[^\p{C}`]{1,100}$/u, "must be a name of up to 100 characters")),
    ),
    about: about(
      "The particulars for the person, such as where to or how much. Give the same on every call",
      v.optional(v.string()),
    ),
    ask: flag("Put it to a person, unless the tier allows it or they have been asked"),
    again: flag("Ask anew though the answer was no"),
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
    const autonomy = autonomyOf(context);
    // Another command can invoke this one over MCP, which must never run a stored command.
    const gate = context.via === "cli" ? (command: string) => runGate(context, command) : undefined;
    const ruling = { action, tier: autonomy.tier, ...await ruleOn(action, autonomy, gate) };
    const conclude = (
      more: { allowed?: boolean; reason?: string; hint?: string; consent?: ConsentReport },
    ) => {
      const result = { ...ruling, ...more };
      if (!result.allowed) context.setExitCode(3);
      return result;
    };
    if (ruling.allowed || (!ask && !await context.hasProject())) return conclude({});

    const subject = await subjectOf(context, action, oneLine(about));
    let status = await seekConsent(context, subject, ruling.reason, { ask, again, wait, timeout });
    if (status === undefined) return conclude({ hint: await hintWithoutConsent(context, subject) });
    status = withNoteRead(status, noted);
    if (status.state === "granted") {
      // The checkout may have changed during the wait or the fetch.
      const current = await subjectOf(context, action, subject.about);
      if (current.commit !== subject.commit) {
        return conclude({ ...OUTDATED, reason: "the yes is for a commit that is no longer checked out" });
      }
      if (current.shown !== subject.shown) return conclude(OUTDATED);
      const { consent } = status;
      const failure = await attempt(async () => status = await useConsent(context, consent, noted));
      if (failure !== undefined) {
        return conclude({
          reason: `a person said yes, but its use cannot be recorded: ${failure.message}`,
          hint: "Run this again when the remote can be reached.",
        });
      }
    }
    const { state, consent: { id, commit }, question } = status;
    const { reason, hint } = status.isOutdated ? OUTDATED : EXPLANATIONS[state];
    return conclude({
      allowed: state === "granted",
      reason: state === "granted" ? reason : `${ruling.reason}; ${reason}`,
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
    });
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
