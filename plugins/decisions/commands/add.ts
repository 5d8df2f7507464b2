// `idd decision add`: records a decision as an entry of the ledger, the project's list of decisions. Its
// members come from flags, from a JSON object, or from an answered question.
import {
  about,
  type Context,
  defineCommand,
  IdPrefix,
  idsFrom,
  isObject,
  problemsOf,
  type QuestionReport,
  Refusal,
  v,
} from "../../../lib/api.ts";
import { readAutonomy } from "../consent/autonomy.ts";
import { needsAmendment, replaceByAmendment } from "../ledger/amendments.ts";
import {
  createLookup,
  type LedgerLookup,
  readLedger,
  restoreIfSuccessorRejected,
} from "../ledger/current_state.ts";
import {
  BY_AGENT,
  BY_PERSON,
  type LedgerEntry,
  NEW_LEDGER_MEMBERS,
  statusOf,
  titleOf,
  withoutUndefined,
} from "../ledger/entry.ts";
import { findEntry, newEntryId } from "../ledger/ids.ts";
import { findDuplicate, membersFromAnswer, NewEntry, NonBlankText, Options } from "../ledger/new_entry.ts";
import { supersede, withEntryUpdated } from "../ledger/status_changes.ts";

type Members = Partial<LedgerEntry>;

/** The ledger has its own words for the two deciders that the command line offers. */
function storedDecider(decidedBy: Members["decided_by"]): Members["decided_by"] {
  if (decidedBy === "person") return BY_PERSON;
  if (decidedBy === "agent") return BY_AGENT;
  return decidedBy;
}

/** Merges the JSON object with the flags, which take priority, and validates the result. */
function readMembers(document: unknown, flags: Members, hasQuestion: boolean): Members {
  if (!isObject(document)) throw new Refusal("the decision must be a JSON object", { code: "invalid-input" });
  const members = { ...document, ...withoutUndefined(flags) };
  const problems = problemsOf(NewEntry, members);
  const decidedBy = storedDecider(members.decided_by);
  if (hasQuestion) {
    const reserved = ["decision", "options", "user_words"].filter((member) => member in members);
    if (decidedBy === BY_AGENT) reserved.push("decided_by");
    for (const member of reserved) {
      problems.push(`${member} comes from the person's answer; leave it out with --from`);
    }
  } else if ((members.title ?? members.summary ?? members.decision) === undefined) {
    problems.push("title is missing (or give summary, decision or --from)");
  }
  if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
  return withoutUndefined({ ...members, decided_by: decidedBy });
}

/** Returns the ids of the earlier versions of a question whose answer has been corrected. */
async function earlierVersionIds(
  context: Context,
  question: QuestionReport | undefined,
): Promise<Set<unknown>> {
  const ids = new Set<unknown>();
  let id = question?.corrects;
  while (id && !ids.has(id)) {
    ids.add(id);
    const earlier = await context.questions.get(id);
    id = earlier?.corrects;
  }
  return ids;
}

/** Builds the entry from the given members and the question's answer, and fills in the defaults. */
async function buildEntry(
  context: Context,
  given: Members,
  question: QuestionReport | undefined,
  now: Date,
): Promise<LedgerEntry> {
  const answered = question && membersFromAnswer(question);
  const stated: Members = { ...answered, ...given, ...answered && { decided_by: answered.decided_by } };
  const checkout = await context.checkout();
  // Without an answer to show for it, there is only the agent's word that a person decided.
  const isReported = context.actor.kind === "agent" && question === undefined &&
    stated.decided_by === BY_PERSON;
  const paths = given.paths ? checkout.fromTop(given.paths as string[]) : undefined;
  await checkout.reportUnmatched(paths ?? []);
  return withoutUndefined({
    id: newEntryId(now),
    ...stated,
    paths,
    code_branch: await checkout.branch(),
    status: stated.status ?? "accepted",
    decided_by: isReported ? BY_AGENT : stated.decided_by ?? BY_AGENT,
    reported_by: isReported ? context.actor.name ?? "an agent" : undefined,
    autonomy_tier: stated.autonomy_tier ?? readAutonomy(context).tier,
    created_at: stated.created_at ?? now.toISOString(),
    created_from_session: stated.created_from_session ?? context.session,
  });
}

/**
 * Stores a new entry unless the ledger has a duplicate of it, and returns whichever is stored. That entry
 * replaces the one that `supersedes` names, and any that were made from earlier answers to the same question.
 */
async function addEntry(
  context: Context,
  given: Members,
  question: QuestionReport | undefined,
  supersedes: string | undefined,
) {
  const now = context.now();
  const newEntry = await buildEntry(context, given, question, now);
  const earlierQuestionIds = await earlierVersionIds(context, question);
  let lookup: LedgerLookup | undefined;
  let replacedByAmendment: string | undefined;
  if (supersedes !== undefined) {
    const { records } = await context.collections.read<LedgerEntry>();
    lookup = await createLookup(context, records);
    const old = findEntry(records, supersedes);
    // An entry from a corrected answer replaces the one from the earlier answer with a person's consent.
    const isCorrected = earlierQuestionIds.has(old.question);
    if (!isCorrected && await needsAmendment(context, old, newEntry, lookup)) replacedByAmendment = old.id;
  }
  // Version 0.1.0 copied more of a question's body into `context`, so that member may differ in a duplicate.
  const ignoredMembers = question !== undefined && given.context === undefined ? ["context"] : [];

  let entry = newEntry;
  let replaced: LedgerEntry[] = [];
  const publication = await context.collections.update<LedgerEntry>(({ records, members }) => {
    if (records.length === 0) members = { ...NEW_LEDGER_MEMBERS, ...members };
    entry = findDuplicate(records, newEntry, ignoredMembers) ?? newEntry;
    const named = supersedes === undefined || replacedByAmendment ? [] : [findEntry(records, supersedes)];
    const outdated = records.filter((old) =>
      earlierQuestionIds.has(old.question) && statusOf(old) !== "superseded"
    );
    replaced = [...new Set([...named, ...outdated])];
    for (const old of replaced) {
      const current = lookup ? restoreIfSuccessorRejected(old, lookup) : old;
      records = withEntryUpdated(records, supersede(current, entry, now, records));
    }
    return { members, records: entry === newEntry ? [...records, newEntry] : records };
  });
  for (const { id } of replaced) {
    if (id !== supersedes) context.progress(`this supersedes ${id}`);
  }
  if (replacedByAmendment !== undefined) await replaceByAmendment(context, replacedByAmendment, entry);
  return { entry, created: entry === newEntry, publication };
}

/** Returns the latest version of the question whose id starts with `id`. */
async function findQuestion(context: Context, id: string): Promise<QuestionReport> {
  await context.questions.refresh();
  const question = await context.questions.latest(id);
  if (question !== undefined) return question;
  throw new Refusal(`no question has an id that starts with ${id}`, {
    code: "unknown-id",
    hint: "Run `idd list` for the ids.",
  });
}

export default defineCommand({
  name: "decision add",
  summary: "Record a decision in the ledger",
  description:
    "Record what later work must respect, with the options that lost. A decision is taken to be the " +
    "agent's own unless it comes from an answered question or you say otherwise. Adding the same again " +
    "gives the same id. A decision from an answer follows its corrections; adding it after a correction replaces the earlier entry.",
  effect: "write",
  needs: "project",
  mcp: {
    description: "Record in the ledger what later work must respect, with the options that lost.",
    hidden: ["record", "links", "decidedBy"],
    members: {
      title: "",
      decision: "",
      options: "",
      paths: "What it governs",
      consequences: "",
      from: "An answered question's id",
      supersedes: "A decision's id",
    },
  },
  guide: "records a decision and its reasons; `--from <id>` starts from an answer.",
  input: v.strictObject({
    title: about("The decision, in one line", v.optional(NonBlankText)),
    decision: about("What was decided, in full", v.optional(NonBlankText)),
    rationale: about("Why", v.optional(NonBlankText)),
    options: about("An option that was considered", v.optional(Options)),
    consequences: about("Something that follows from it", v.optional(v.array(NonBlankText))),
    links: about("A related id or address", v.optional(v.array(NonBlankText))),
    paths: about("A file, folder or glob that it governs", v.optional(v.array(NonBlankText))),
    status: about("Such as proposed (default: accepted)", v.optional(NonBlankText)),
    decidedBy: about("Who decided (default: agent)", NewEntry.entries.decided_by),
    from: about(
      "An answered question, which gives the choice, the rejected options and the person's words",
      v.optional(IdPrefix),
    ),
    supersedes: about(
      "The id of a decision that this one replaces",
      v.optional(idsFrom("decision list", NonBlankText)),
    ),
    record: about(
      "Without --title, --decision or --from: a JSON object in the ledger's form",
      v.optional(v.unknown()),
    ),
  }),
  flags: { options: "option", consequences: "consequence", links: "link", paths: "path" },
  stdin: { member: "record", unless: ["title", "decision", "from"] },
  examples: [
    {
      about: "An agent's own decision",
      argv: ["--title", "Keep prices in cents", "--rationale", "Floats round", "--option", "Decimal strings"],
    },
    { about: "What a person answered", argv: ["--from", "3fa9c1"] },
    { about: "From a file", argv: ["--file", "decision.json"] },
  ],
  async run({ record = {}, from, supersedes, decidedBy, ...flags }, context) {
    const given = readMembers(record, { ...flags, decided_by: decidedBy }, from !== undefined);
    const question = from === undefined ? undefined : await findQuestion(context, from);
    const { entry: stored, created, publication } = await addEntry(context, given, question, supersedes);
    let entry = stored;
    if (stored.ratification) {
      // The entry was recorded before and put to a person, who may have rejected it since.
      const { records } = await readLedger(context);
      entry = findEntry(records, stored.id);
    }
    return { ...entry, title: titleOf(entry), status: statusOf(entry), created, ...publication };
  },
  render: ({ id, status, created }) => `${id}  ${status}${created ? "" : " (recorded before)"}`,
});
