// Asks a person to confirm the manual items of a Definition of Done, which are those that no command can
// check. A question's key includes the state of the code, so a confirmation holds for that
// state and no other.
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
import { QuestionTracker } from "../question_tracker.ts";
import type { CodeState } from "./code_state.ts";
import { legacyConfirmationQuestion, legacySignature, legacyTitle } from "./migrate_0_1_questions.ts";

/** The result for one manual item. MANUAL_REQUIRED means that it is not settled yet. */
export interface ManualResult {
  status: "CONFIRMED" | "WAIVED" | "NOT_MET" | "MANUAL_REQUIRED";
  reason?: string;
  /** The id of the question that asks for the confirmation. */
  question?: string;
  /**
   * The person's note on a confirmation or a waiver. The answer counts only after an agent has
   * acted on the note.
   */
  condition?: string;
}

const CONFIRMED_OPTION = { key: "A", text: "Confirmed: I checked, and it is true" };
const NOT_MET_OPTION = { key: "B", text: "Not met: it blocks the phase" };
const WAIVED_OPTION = { key: "C", text: "Waived: it is not met, but need not block the phase" };

/** Returns a question's `data`, which identifies the item whatever the state of the code. */
const subjectOf = (item: DodItem, phase: Phase) => ({ item: digestOf(phase.slug, item.text) });

function confirmationQuestion(item: DodItem, phase: Phase, code: CodeState): Draft & { key: string } {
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
    options: [CONFIRMED_OPTION, NOT_MET_OPTION, WAIVED_OPTION],
  };
}

/**
 * Withdraws this branch's open questions about the same items for an earlier state of the code. Answering
 * them would waste the person's time. Questions from version 0.1.0 have no data, and are
 * recognised by their wording.
 */
async function withdrawOutdated(
  items: readonly DodItem[],
  phase: Phase,
  current: readonly QuestionReport[],
  tracker: QuestionTracker,
  context: Context,
): Promise<void> {
  const subjects = items.map((item) => subjectOf(item, phase));
  const legacyTitles = items.map((item) => legacyTitle(item, phase));
  for (const { id, title, plugin, key, data } of await context.questions.list({ state: ["open"] })) {
    if (current.some((question) => question.id === id)) continue;
    const matchesByData = plugin === "discuss" && subjects.some((subject) => sameJson(subject, data));
    const mayBeLegacy = key === undefined && legacyTitles.includes(title);
    if (!matchesByData && !mayBeLegacy) continue;

    const { askedBy, body } = (await context.questions.get(id))!;
    const isOnThisBranch = current.some((question) => question.askedBy?.branch === askedBy?.branch);
    const isAboutTheseItems = matchesByData || body.includes(legacySignature(phase));
    if (isOnThisBranch && isAboutTheseItems) await tracker.withdraw(id);
  }
}

function whyUnanswered({ id, state, withdrawalNote }: QuestionReport): string {
  if (state === "conflict") {
    return `people disagree; one settles it with \`idd reply ${shortId(id)} <key> --change\``;
  }
  return `question ${shortId(id)} is ${state}${withdrawalNote ? `: ${withdrawalNote}` : ""}`;
}

/** Any answer other than the two that let the phase pass, such as "Other", counts as not met. */
function statusOfChoice(choice: string): ManualResult["status"] {
  if (choice === CONFIRMED_OPTION.key) return "CONFIRMED";
  if (choice === WAIVED_OPTION.key) return "WAIVED";
  return "NOT_MET";
}

export function resultOf(report: QuestionReport): ManualResult {
  const question = report.id;
  // A question from version 0.1.0 has no key, so `idd reply` cannot tell that only a person may answer it.
  if (report.reportedBy) {
    return { status: "MANUAL_REQUIRED", reason: "no person has confirmed the answer", question };
  }
  if (report.state !== "answered") {
    return { status: "MANUAL_REQUIRED", reason: whyUnanswered(report), question };
  }
  const { choice, note } = report.answer!;
  const status = statusOfChoice(choice);
  // `pending` stays true until an agent marks the answer as done.
  const hasOpenCondition = status !== "NOT_MET" && note.trim() !== "" && report.pending;
  if (hasOpenCondition) {
    const command = `idd done ${shortId(question)}`;
    const reason = `${status.toLowerCase()} with a note; act on it, then run \`${command}\``;
    return { status: "MANUAL_REQUIRED", reason, question, condition: note };
  }
  return { status, reason: note || undefined, question };
}

/**
 * Reads a question's current result, and takes its answer out of the agents' inbox unless
 * its note needs action.
 */
async function collectResult(id: string, tracker: QuestionTracker, context: Context): Promise<ManualResult> {
  const question = await tracker.read(id);
  if (question === undefined) {
    return {
      status: "MANUAL_REQUIRED",
      reason: `question ${shortId(id)} was replaced; run this again to ask a new one`,
    };
  }
  const result = resultOf(question);
  if (result.condition === undefined) await markHandled(context, question);
  return result;
}

/**
 * Asks about each item unless that has been done for this code, and returns one result for each, in order.
 */
export async function confirmItems(
  items: readonly DodItem[],
  phase: Phase,
  code: CodeState | undefined,
  tracker: QuestionTracker,
  context: Context,
): Promise<ManualResult[]> {
  const cannotAsk = (reason: string) =>
    items.map((): ManualResult => ({ status: "MANUAL_REQUIRED", reason }));
  if (items.length === 0) return [];
  if (code === undefined) return cannotAsk("there is no commit to confirm it for");
  if (!await context.hasProject()) return cannotAsk("nobody can be asked until `idd setup` has run");

  const asked: QuestionReport[] = [];
  for (const item of items) {
    const legacyDraft = (attempt: number) => legacyConfirmationQuestion(item, phase, code, attempt);
    const question = await ensureAsked(context, confirmationQuestion(item, phase, code), legacyDraft);
    asked.push(await tracker.asPublished(question));
  }
  await withdrawOutdated(items, phase, asked, tracker, context);

  for (const question of asked) {
    if (question.state !== "open") continue;
    const hasClosed = await tracker.waitFor(question);
    if (!hasClosed) break;
  }

  const results: ManualResult[] = [];
  for (const question of asked) results.push(await collectResult(originalId(question), tracker, context));
  return results;
}
