import { about, defineCommand, oneLine, Refusal, shortId, v } from "../../lib/api.ts";
import { adviceOnAnswers, asAdvice, TOOL_TIMEOUT } from "../../lib/mcp/advice.ts";
import type { InboxItem } from "../../lib/model/operations/inbox.ts";
import { agentName } from "../../lib/model/operations/offers.ts";
import { flag, IdPrefix, Session, sessionOf, Timeout } from "../../lib/questions/inputs.ts";
import { answerInFull, answerLines, conflictText } from "../../lib/questions/text/answers.ts";
import { indent } from "../../lib/questions/text/indent.ts";

function renderItem(item: InboxItem): string {
  const { kind, id, owner, claimedAt, askedBy, title, text, answer, rejected, formerAnswer, replacedBy } =
    item;
  const asker = askedBy?.session === undefined
    ? ""
    : `, asked by ${askedBy.tool ? oneLine(agentName(askedBy)) : askedBy.session}`;
  if (item.standing) {
    return indent(
      `${shortId(id)}  standing note, ${item.state ? "now withdrawn" : "for every agent"}\n${text}`,
    );
  }
  const details = [
    title === undefined ? text : oneLine(title),
    ...answer ? answerLines("Answer", answer, item) : [],
    rejected && conflictText(rejected, item.rejectedAuthor ?? {}),
    formerAnswer &&
    answerInFull(formerAnswer.assumed ? "This overrules the assumption" : "This corrects", formerAnswer),
    item.leftFor && `Left for ${oneLine(item.leftFor)}, which asked it.`,
    replacedBy && `The question has since been replaced by ${shortId(replacedBy)}.`,
  ];
  const heading = `${shortId(id)}  ${kind}  ${
    owner === null ? "unclaimed" : `claimed by ${owner} since ${claimedAt}`
  }${asker}`;
  return indent([heading, ...details].filter(Boolean).join("\n"));
}

export default defineCommand({
  name: "inbox",
  summary: "List, or take, answers and thoughts that no agent has handled",
  description:
    "Of any number of agents that race to take an item, exactly one gets it; so taking needs the remote. " +
    "With nothing to take it exits 3. When you have acted on an item, say so with `done`.",
  section: "agents",
  effect: "write",
  needs: "project",
  mcp: {
    description:
      "List, or take, answers and thoughts that no agent has handled. Take an item before you act " +
      "on it, and call `done` after. Leave one that has `leftFor` to that agent.",
    members: { timeout: TOOL_TIMEOUT },
    destructive: false,
    idempotent: false,
  },
  input: v.strictObject({
    id: about("With --take or --take-over: this item", v.optional(IdPrefix)),
    take: flag("Claim an item that is offered to you, your own answers first"),
    takeOver: flag("Claim the item though another session holds it"),
    wait: flag("Block until there is an unclaimed item"),
    timeout: Timeout,
    session: Session,
  }),
  positionals: ["id"],
  examples: [
    { about: "What is there?", argv: [] },
    { about: "Take the next item", argv: ["--take", "--session", "codex-1"] },
    {
      about: "Take over from an agent that has died",
      argv: ["--take-over", "3fa9c1", "--session", "codex-2"],
    },
  ],
  async run({ id, take: takes, takeOver, wait, timeout, session: given }, context) {
    const { questions } = context;
    const waiting = wait || timeout !== undefined ? { timeoutSeconds: timeout } : undefined;
    if (takeOver && id === undefined) throw new Refusal("--take-over needs the item's id");
    if (takes || takeOver) {
      const session = sessionOf(given, context);
      if (session === undefined) {
        throw new Refusal("taking needs a session", { hint: "Add --session <id>, or set IDD_SESSION." });
      }
      return questions.take({ session, id, takeOver }, waiting);
    }
    if (id !== undefined) throw new Refusal("an id goes with --take or --take-over");
    if (waiting === undefined) return questions.refresh().then(() => questions.inbox(given));
    const items = await questions.waitForInbox({ ...waiting, session: given });
    if (items === undefined) context.setExitCode(3);
    return items ?? [];
  },
  advise(items) {
    const answers = [items].flat().map(({ answer, reportedBy }) => ({ note: answer?.note, reportedBy }));
    return asAdvice(adviceOnAnswers(answers));
  },
  render: (items) => [items].flat().map(renderItem).join("\n") || "idd: nothing in the inbox",
});
