// Manual items: a person confirms each one for one state of the code, and for no other.
import {
  clipped,
  type Context,
  digestOf,
  type Draft,
  ensureAsked,
  markdownCode,
  markHandled,
  originalId,
  type QuestionReport,
  sameJson,
  shortId,
} from "../../../lib/api.ts";
import type { DodItem } from "../jdi/dod.ts";
import type { Phase } from "../jdi/roadmap.ts";
import type { Replies } from "../replies.ts";
import type { CodeState } from "./code_state.ts";
import { oldEnding, oldQuestion, oldTitle } from "./old_question.ts";

export interface Confirmed {
  status: "CONFIRMED" | "WAIVED" | "NOT_MET" | "MANUAL_REQUIRED";
  reason?: string;
  question?: string;
  /** The note of a confirmation or a waiver that does not count until an agent has acted on it. */
  condition?: string;
}

const YES = { key: "A", text: "Confirmed: I checked, and it is true" };
const NO = { key: "B", text: "Not met: it blocks the phase" };
const WAIVE = { key: "C", text: "Waived: it is not met, but need not block the phase" };

/** A question's `data`. It names the item, whatever the state of the code. */
const subjectOf = (item: DodItem, phase: Phase) => ({ item: digestOf(phase.slug, item.text) });

function questionFor(item: DodItem, phase: Phase, code: CodeState): Draft & { key: string } {
  const changes = code.changes ? " with its present uncommitted changes" : "";
  return {
    key: `confirm/${digestOf(phase.slug, item.text, item.evidence, item.command, code.commit, code.changes)}`,
    data: subjectOf(item, phase),
    title: `Confirm for ${phase.slug}: ${clipped(item.text, 160)}`,
    body: [
      `Phase ${phase.position}, ${phase.name}, is done only if this is true, and no command can check it:`,
      item.text,
      item.evidence && `Look at: ${item.evidence}`,
      item.command && `How to check: ${markdownCode(item.command)}`,
      `Your answer holds only for commit ${code.commit}${changes}.`,
    ].filter(Boolean).join("\n\n"),
    options: [YES, NO, WAIVE],
  };
}

/** A question about code that has since changed would only waste the person's time. */
async function withdrawOutdated(
  items: readonly DodItem[],
  phase: Phase,
  asked: readonly QuestionReport[],
  replies: Replies,
  context: Context,
): Promise<void> {
  const subjects = items.map((item) => subjectOf(item, phase));
  const oldTitles = items.map((item) => oldTitle(item, phase));
  for (const { id, title, plugin, key, data } of await context.questions.list({ state: ["open"] })) {
    const isKeyed = plugin === "discuss" && subjects.some((subject) => sameJson(subject, data));
    if (
      !(isKeyed || (key === undefined && oldTitles.includes(title))) || asked.some((one) => one.id === id)
    ) continue;
    const { askedBy, body } = (await context.questions.get(id))!;
    const isOnThisBranch = asked.some((one) => one.askedBy?.branch === askedBy?.branch);
    if (isOnThisBranch && (isKeyed || body.includes(oldEnding(phase)))) await replies.withdraw(id);
  }
}

function outcomeOf(report: QuestionReport): Confirmed {
  const { id: question, state, answer, pending, withdrawalNote, reportedBy } = report;
  // A question that release 0.1.0 asked has no key, so `reply` cannot tell that it needs a person.
  if (reportedBy) {
    return { status: "MANUAL_REQUIRED", reason: "no person has confirmed the answer", question };
  }
  if (state !== "answered") {
    const reason = state === "conflict"
      ? `people disagree; one settles it with \`idd reply ${shortId(question)} <key> --change\``
      : `question ${shortId(question)} is ${state}${withdrawalNote ? `: ${withdrawalNote}` : ""}`;
    return { status: "MANUAL_REQUIRED", reason, question };
  }
  const status = answer!.choice === YES.key
    ? "CONFIRMED"
    : answer!.choice === WAIVE.key
    ? "WAIVED"
    : "NOT_MET";
  if (status !== "NOT_MET" && answer!.note.trim() !== "" && pending) {
    const reason = `${status.toLowerCase()} with a note; act on it, then run \`idd done ${
      shortId(question)
    }\``;
    return { status: "MANUAL_REQUIRED", reason, question, condition: answer!.note };
  }
  return { status, reason: answer!.note || undefined, question };
}

export async function confirmItems(
  items: readonly DodItem[],
  phase: Phase,
  code: CodeState | undefined,
  replies: Replies,
  context: Context,
): Promise<Confirmed[]> {
  const unasked = (reason: string) => items.map((): Confirmed => ({ status: "MANUAL_REQUIRED", reason }));
  if (items.length === 0) return [];
  if (code === undefined) return unasked("there is no commit to confirm it for");
  if (!await context.hasProject()) return unasked("nobody can be asked until `idd setup` has run");

  const asked: QuestionReport[] = [];
  for (const item of items) {
    const formerly = (attempt: number) => oldQuestion(item, phase, code, attempt);
    asked.push(
      await replies.asPublished(await ensureAsked(context, questionFor(item, phase, code), formerly)),
    );
  }
  await withdrawOutdated(items, phase, asked, replies, context);
  for (const question of asked) if (question.state === "open" && !await replies.waitFor(question)) break;

  const outcomes: Confirmed[] = [];
  for (const id of asked.map(originalId)) {
    const question = await replies.read(id);
    const outcome: Confirmed = question ? outcomeOf(question) : {
      status: "MANUAL_REQUIRED",
      reason: `question ${shortId(id)} was replaced; run this again to ask anew`,
    };
    if (question && outcome.condition === undefined) await markHandled(context, question);
    outcomes.push(outcome);
  }
  return outcomes;
}
