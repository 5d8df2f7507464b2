// What `decision add` takes, and what an answered question fills in.
import { NotYet, type QuestionReport, Refusal, sameJson, shortId, v } from "../../lib/api.ts";
import { TIERS } from "./autonomy.ts";
import { BY_AGENT, BY_PERSON, type Decision, statusOf, withoutUndefined } from "./decision.ts";
import { asFirstRecorded } from "./ledger.ts";

export const Words = v.pipe(v.string(), v.regex(/\S/, "must not be blank"));
const MaybeWords = v.optional(Words);
const MaybeList = v.optional(v.array(Words));

export const Options = v.array(v.union([Words, v.strictObject({ option: Words, outcome: MaybeWords })]));

export const NewDecision = v.strictObject({
  id: v.optional(v.never("is chosen by idd; to keep an id, use `idd decision import`")),
  title: MaybeWords,
  summary: MaybeWords,
  status: MaybeWords,
  context: MaybeWords,
  decision: MaybeWords,
  rationale: MaybeWords,
  options: v.optional(Options),
  consequences: MaybeList,
  user_words: MaybeWords,
  paths: MaybeList,
  sources: MaybeList,
  links: MaybeList,
  linked_ids: MaybeList,
  decided_by: v.optional(v.picklist(["person", "agent", BY_PERSON, BY_AGENT])),
  autonomy_tier: v.optional(v.picklist(TIERS)),
  created_at: v.optional(v.pipe(v.string(), v.regex(/^\d{4}-\d\d-\d\d(T.+)?$/, "must be an ISO 8601 date"))),
  created_from_session: MaybeWords,
  created_by_agent: MaybeWords,
  owner_agent: MaybeWords,
});

export function fromAnswer(question: QuestionReport): Partial<Decision> {
  const { id, state, title, body, options, answer, answeredBy, reportedBy } = question;
  if (state === "withdrawn") {
    throw new Refusal(`question ${shortId(id)} was withdrawn`, { code: "withdrawn" });
  }
  if (state !== "answered" || answer === undefined) {
    throw new NotYet(
      `question ${shortId(id)} has ${state === "conflict" ? "conflicting answers" : "no answer"}`,
      {
        hint: `See it with \`idd show ${shortId(id)}\`.`,
      },
    );
  }
  const offered = options.filter(({ key }) => key !== "X");
  return withoutUndefined({
    title,
    context: body || undefined,
    // With none of the options, the note is the decision.
    decision: answer.choice === "X" ? answer.note || answer.text : answer.text || answer.note,
    options: offered.map(({ key, text }) => ({
      option: text,
      outcome: (answer.choices ?? [answer.choice]).includes(key) ? "chosen" : "rejected",
    })),
    user_words: answer.note || undefined,
    decided_by: reportedBy === undefined ? BY_PERSON : BY_AGENT,
    answered_by: answeredBy?.user,
    question: id,
  });
}

/** A standing decision that says the same, as a repeated call leaves. The `ignored` members may differ too. */
export function findSame(
  records: readonly Decision[],
  decision: Decision,
  ignored: readonly string[],
): Decision | undefined {
  const blanks = Object.fromEntries(
    ["id", "created_at", "created_from_session", "code_branch", ...ignored].map((member) => [member, ""]),
  );
  const substance = (record: Decision) => ({ ...record, ...blanks });
  return records.find((other) =>
    other.title === decision.title && other.summary === decision.summary &&
    statusOf(other) !== "superseded" &&
    sameJson(substance(asFirstRecorded(other)), substance(decision))
  );
}
