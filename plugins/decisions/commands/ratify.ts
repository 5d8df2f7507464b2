// `idd decision ratify`: asks a person to confirm or reject a decision that an agent recorded in the ledger,
// and writes their answer into the ledger entry.
import {
  about,
  type Context,
  defineCommand,
  ensureAsked,
  idsFrom,
  markHandled,
  originalId,
  type QuestionReport,
  Refusal,
  shortId,
  Text,
  Timeout,
  v,
  WAIT_INPUTS,
} from "../../../lib/api.ts";
import { replacedOnceAccepted } from "../import_export/apply_supersedes.ts";
import { amendedEntries } from "../ledger/amendments.ts";
import {
  createLookup,
  entriesReplacedBy,
  ratificationQuestion,
  restoreIfSuccessorRejected,
} from "../ledger/current_state.ts";
import { deciderOf, type LedgerEntry, type Ratification, statusOf } from "../ledger/entry.ts";
import { findEntry } from "../ledger/ids.ts";
import {
  isRatificationOf,
  isReworded,
  ratificationDraft,
  withRatificationAnswer,
} from "../ledger/ratification.ts";
import { withEntryUpdated } from "../ledger/status_changes.ts";

/** Applies `change` to the stored entry, and returns the result. */
async function updateEntry(
  context: Context,
  id: string,
  change: (entry: LedgerEntry) => LedgerEntry,
): Promise<LedgerEntry> {
  let updated: LedgerEntry;
  await context.collections.update<LedgerEntry>(({ records }) => {
    updated = change(findEntry(records, id));
    return { records: withEntryUpdated(records, updated) };
  });
  return updated!;
}

/** Whether a question that was asked before can still ratify the entry as it is worded now. */
function isStillValid(entry: LedgerEntry, question: QuestionReport): boolean {
  return question.state !== "withdrawn" && isRatificationOf(entry, question) && !isReworded(entry, question);
}

/** A proposed ADR's "Supersedes" becomes a proposal, which takes effect when a person ratifies the ADR. */
async function proposeReplacements(
  context: Context,
  id: string,
  records: readonly LedgerEntry[],
): Promise<void> {
  const entries = await amendedEntries(context, records);
  const requests = replacedOnceAccepted(findEntry(entries, id), entries).map((old) => (
    { id: old.id, action: "replace", successor: id, propose: true } as const
  ));
  if (requests.length > 0) await context.questions.amend(requests);
}

/** Finds the entry and its ratification question, and asks a new question if it has no valid one. */
async function ensureQuestion(
  context: Context,
  givenId: string,
): Promise<{ entry: LedgerEntry; question: QuestionReport }> {
  const { records } = await context.collections.read<LedgerEntry>();
  const lookup = await createLookup(context, records);
  const entry = findEntry(records, givenId);
  if (deciderOf(entry) === "person") {
    throw new Refusal(`a person decided ${entry.id}, so there is nothing to ratify`);
  }
  const existing = ratificationQuestion(entry, lookup);
  if (existing !== undefined && isStillValid(entry, existing)) return { entry, question: existing };

  if (statusOf(restoreIfSuccessorRejected(entry, lookup)) === "superseded") {
    throw new Refusal(`${entry.id} is superseded`, { code: "superseded" });
  }
  await proposeReplacements(context, entry.id, records);
  const wouldReplace = (await amendedEntries(context, records)).filter(({ proposals }) =>
    proposals?.some(({ successor }) => successor === entry.id)
  );
  const replaced = [...entriesReplacedBy(entry, records), ...wouldReplace];
  const question = await ensureAsked(context, ratificationDraft(entry, replaced));
  const ratification = { question: originalId(question) };
  const updated = await updateEntry(
    context,
    entry.id,
    (stored) => withRatificationAnswer({ ...stored, ratification }, question),
  );
  return { entry: updated, question };
}

/** The command's result. `question` is the question's id, and `state` is that question's state. */
interface RatifyResult extends Pick<Ratification, "question" | "outcome" | "note"> {
  id: string;
  status: string | null;
  state: string;
}

/** Writes the question's answer, if it has one, into the entry. */
async function recordAnswer(
  context: Context,
  entry: LedgerEntry,
  question: QuestionReport,
): Promise<RatifyResult> {
  const { id } = entry;
  if (!isRatificationOf(entry, question)) {
    // Someone replaced the question with a different one during the wait.
    context.setExitCode(3);
    return { id, status: statusOf(entry), question: entry.ratification!.question, state: "superseded" };
  }
  if (question.state !== "open") {
    entry = await updateEntry(context, id, (stored) => withRatificationAnswer(stored, question));
  }
  const { outcome, note } = entry.ratification!;
  // A rejection or a note asks something of an agent, so only a plain yes leaves the inbox here.
  if (outcome === "ratified" && note === undefined) await markHandled(context, question);
  return { id, status: statusOf(entry), question: question.id, state: question.state, outcome, note };
}

function renderResult({ id, question, state, outcome, note }: RatifyResult): string {
  const withoutOutcome = state === "answered" ? "neither ratified nor rejected" : state;
  const lines = [`${id}  ${outcome ?? withoutOutcome}`, `question: ${question}`];
  if (note !== undefined) lines.push(`note: ${note}`);
  return lines.join("\n");
}

export default defineCommand({
  name: "decision ratify",
  summary: "Put an agent's decision to a person",
  description:
    "Asks a person to confirm or reject it. The answer counts as soon as this clone has it. Run this again, " +
    "or with --wait, to write the answer into the ledger's file. A rejection stays in the inbox until an agent has " +
    "undone the work.",
  effect: "write",
  needs: "project",
  input: v.strictObject({
    id: about("The decision's id, or a short form of it", idsFrom("decision list", Text)),
    wait: WAIT_INPUTS.wait,
    timeout: Timeout,
  }),
  positionals: ["id"],
  examples: [{ about: "Ask, and go on working", argv: ["DEC-008"] }],
  async run({ id: given, wait, timeout }, context) {
    await context.questions.refresh();
    const { entry, question: asked } = await ensureQuestion(context, given);
    let question = asked;
    if ((wait || timeout !== undefined) && question.state === "open") {
      context.progress(`waiting for an answer to ${shortId(question.id)}: ${question.title}`, "status");
      question = await context.questions.wait(question.id, { timeoutSeconds: timeout, untilComment: true });
      if (question.state === "open") context.setExitCode(3);
    }
    return await recordAnswer(context, entry, question);
  },
  render: renderResult,
});
