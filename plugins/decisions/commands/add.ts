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
import { autonomyOf } from "../autonomy.ts";
import {
  BY_AGENT,
  BY_PERSON,
  type Decision,
  NEW_LEDGER,
  statusOf,
  titleOf,
  withoutUndefined,
} from "../decision.ts";
import { findDecision, newDecisionId, replacing, supersede } from "../ledger.ts";
import { findSame, fromAnswer, NewDecision, Options, Words } from "../new_decision.ts";
import { lookupFor, readLedger, restored } from "../current.ts";

type Members = Partial<Decision>;

function readMembers(document: unknown, flags: Members, hasQuestion: boolean): Members {
  if (!isObject(document)) throw new Refusal("the decision must be a JSON object", { code: "invalid-input" });
  const members = { ...document, ...withoutUndefined(flags) };
  const problems = problemsOf(NewDecision, members);
  const by = members.decided_by;
  const decidedBy = by === "person" ? BY_PERSON : by === "agent" ? BY_AGENT : by;
  if (!hasQuestion && (members.title ?? members.summary ?? members.decision) === undefined) {
    problems.push("title is missing (or give summary, decision or --from)");
  }
  if (hasQuestion) {
    const own = ["decision", "options", "user_words"].filter((member) => member in members);
    if (decidedBy === BY_AGENT) own.push("decided_by");
    problems.push(
      ...own.map((member) => `${member} comes from the person's answer; leave it out with --from`),
    );
  }
  if (problems.length > 0) throw new Refusal(problems, { code: "invalid-input" });
  return withoutUndefined({ ...members, decided_by: decidedBy });
}

/** The ids of the earlier versions of a corrected question. */
async function earlierVersions(
  context: Context,
  question: QuestionReport | undefined,
): Promise<Set<unknown>> {
  const ids = new Set<unknown>();
  for (let id; (id = question?.corrects) && !ids.has(id); question = await context.questions.get(id)) {
    ids.add(id);
  }
  return ids;
}

async function questionNamed(context: Context, id: string): Promise<QuestionReport> {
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
    "gives the same id. A decision from an answer follows its corrections; adding it anew supersedes the earlier one.",
  effect: "write",
  needs: "project",
  mcp: {
    description: "Record in the ledger what later work must respect, with the options that lost.",
    hidden: ["record", "links"],
    members: { paths: "What it governs", consequences: "" },
  },
  guide: "records a decision and its reasons; `--from <id>` starts from an answer.",
  input: v.strictObject({
    title: about("The decision, in one line", v.optional(Words)),
    decision: about("What was decided, in full", v.optional(Words)),
    rationale: about("Why", v.optional(Words)),
    options: about("An option that was considered", v.optional(Options)),
    consequences: about("Something that follows from it", v.optional(v.array(Words))),
    links: about("A related id or address", v.optional(v.array(Words))),
    paths: about("A file, folder or glob that it governs", v.optional(v.array(Words))),
    status: about("Such as proposed (default: accepted)", v.optional(Words)),
    decidedBy: about("Who decided (default: agent)", NewDecision.entries.decided_by),
    from: about(
      "An answered question, which gives the choice, the rejected options and the person's words",
      v.optional(IdPrefix),
    ),
    supersedes: about(
      "The id of a decision that this one replaces",
      v.optional(idsFrom("decision list", Words)),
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
    const question = from === undefined ? undefined : await questionNamed(context, from);
    const stated = { ...question && fromAnswer(question), ...given };
    const corrected = await earlierVersions(context, question);
    const now = context.now();
    const checkout = await context.checkout();
    const lookup = supersedes === undefined
      ? undefined
      : await lookupFor(context, (await context.collections.read<Decision>()).records);
    const fresh: Decision = withoutUndefined({
      id: newDecisionId(now),
      ...stated,
      paths: given.paths && checkout.fromTop(given.paths as string[]),
      code_branch: await checkout.branch(),
      status: stated.status ?? "accepted",
      decided_by: stated.decided_by ?? BY_AGENT,
      autonomy_tier: stated.autonomy_tier ?? autonomyOf(context).tier,
      created_at: stated.created_at ?? now.toISOString(),
      created_from_session: stated.created_from_session ?? context.session,
    });
    // The question's id settles its body, of which version 0.1.0 copied more than is shown now.
    const copied = question !== undefined && given.context === undefined ? ["context"] : [];
    let decision = fresh;
    let replaced: Decision[] = [];
    const publication = await context.collections.update<Decision>(({ records, members }) => {
      if (records.length === 0) members = { ...NEW_LEDGER, ...members };
      decision = findSame(records, fresh, copied) ?? fresh;
      const outdated = records.filter((old) => corrected.has(old.question) && statusOf(old) !== "superseded");
      replaced = [
        ...new Set([...supersedes === undefined ? [] : [findDecision(records, supersedes)], ...outdated]),
      ];
      for (const old of replaced) {
        records = replacing(records, supersede(lookup ? restored(old, lookup) : old, decision, now, records));
      }
      return { members, records: decision === fresh ? [...records, fresh] : records };
    });
    const created = decision === fresh;
    for (const { id } of replaced) if (id !== supersedes) context.progress(`this supersedes ${id}`);
    // A person may have rejected it since.
    if (decision.ratification) decision = findDecision((await readLedger(context)).records, decision.id);
    return { ...decision, title: titleOf(decision), status: statusOf(decision), created, ...publication };
  },
  render: ({ id, status, created }) => `${id}  ${status}${created ? "" : " (recorded before)"}`,
});
