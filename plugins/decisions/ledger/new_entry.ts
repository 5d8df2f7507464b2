// The contents of a new ledger entry (a recorded decision): the members that `idd decision add` accepts, and
// those that it can take from an answered question.
import { NotYet, type QuestionReport, Refusal, sameJson, shortId, v } from "../../../lib/api.ts";
import { TIERS } from "../consent/autonomy.ts";
import { BY_AGENT, BY_PERSON, type LedgerEntry, statusOf, withoutUndefined } from "./entry.ts";
import { asFirstRecorded } from "./status_changes.ts";

/** Text with at least one character that is not white space. */
export const NonBlankText = v.pipe(v.string(), v.regex(/\S/, "must not be blank"));
const OptionalText = v.optional(NonBlankText);
const OptionalTexts = v.optional(v.array(NonBlankText));

/** The key of the option "Other", which a person picks to answer in their own words. */
const OTHER_KEY = "X";

/** The options that were considered, each as a text or with its outcome. */
export const Options = v.array(
  v.union([NonBlankText, v.strictObject({ option: NonBlankText, outcome: OptionalText })]),
);

/** The members that a caller may give. Unlike an import, this refuses any that idd does not know. */
export const NewEntry = v.strictObject({
  id: v.optional(v.never("is chosen by idd; to keep an id, use `idd decision import`")),
  title: OptionalText,
  summary: OptionalText,
  status: OptionalText,
  context: OptionalText,
  decision: OptionalText,
  rationale: OptionalText,
  options: v.optional(Options),
  consequences: OptionalTexts,
  user_words: OptionalText,
  paths: OptionalTexts,
  sources: OptionalTexts,
  links: OptionalTexts,
  linked_ids: OptionalTexts,
  decided_by: v.optional(v.picklist(["person", "agent", BY_PERSON, BY_AGENT])),
  autonomy_tier: v.optional(v.picklist(TIERS)),
  created_at: v.optional(v.pipe(v.string(), v.regex(/^\d{4}-\d\d-\d\d(T.+)?$/, "must be an ISO 8601 date"))),
  created_from_session: OptionalText,
  created_by_agent: OptionalText,
  owner_agent: OptionalText,
});

/**
 * Returns the members of an entry that records a question's answer. Throws unless the question has one
 * undisputed answer.
 */
export function membersFromAnswer(question: QuestionReport): Partial<LedgerEntry> {
  const { id, state, title, body, options, answer, answeredBy, reportedBy } = question;
  if (state === "withdrawn") {
    throw new Refusal(`question ${shortId(id)} was withdrawn`, { code: "withdrawn" });
  }
  if (state !== "answered" || answer === undefined) {
    const problem = state === "conflict" ? "conflicting answers" : "no answer";
    throw new NotYet(`question ${shortId(id)} has ${problem}`, {
      hint: `See it with \`idd show ${shortId(id)}\`.`,
    });
  }
  const offered = options.filter(({ key }) => key !== OTHER_KEY);
  const chosenKeys = answer.choices ?? [answer.choice];
  return withoutUndefined({
    title,
    context: body || undefined,
    // If the person picked none of the options, their note is the decision.
    decision: answer.choice === OTHER_KEY ? answer.note || answer.text : answer.text || answer.note,
    options: offered.map(({ key, text }) => ({
      option: text,
      outcome: chosenKeys.includes(key) ? "chosen" : "rejected",
    })),
    user_words: answer.note || undefined,
    decided_by: reportedBy === undefined ? BY_PERSON : BY_AGENT,
    answered_by: answeredBy?.user,
    question: id,
  });
}

/** These members differ between two calls that record the same decision. */
const INCIDENTAL_MEMBERS = ["id", "created_at", "created_from_session", "code_branch"];

/**
 * Finds an entry that says the same as the new one and has not been replaced, so that repeating
 * a call adds nothing.
 */
export function findDuplicate(
  entries: readonly LedgerEntry[],
  added: LedgerEntry,
  ignoredMembers: readonly string[],
): LedgerEntry | undefined {
  const blanks = Object.fromEntries([...INCIDENTAL_MEMBERS, ...ignoredMembers].map((member) => [member, ""]));
  const comparable = (entry: LedgerEntry) => ({ ...entry, ...blanks });
  return entries.find((entry) => {
    // The cheap comparisons come first, since a ledger may have thousands of entries.
    if (entry.title !== added.title || entry.summary !== added.summary) return false;
    return statusOf(entry) !== "superseded" &&
      sameJson(comparable(asFirstRecorded(entry)), comparable(added));
  });
}
