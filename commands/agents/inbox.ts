import { withAmendments } from "../../lib/memory/amendments/amended_list.ts";
import { about, defineCommand, Refusal, v } from "../../lib/api.ts";
import { adviceOnAnswers, asAdvice, TOOL_TIMEOUT } from "../../lib/mcp/advice.ts";
import { openProject } from "../../lib/project/project.ts";
import { readInbox } from "../../lib/questions/inbox/inbox.ts";
import { take, waitForInbox } from "../../lib/questions/inbox/take.ts";
import { flag, IdPrefix, Session, sessionOf, Timeout } from "../../lib/questions/inputs.ts";
import { refreshOrWarn } from "../../lib/questions/refresh.ts";
import { inboxItemText } from "../../lib/terminal/inbox_text.ts";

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
  async run(input, context) {
    const { id, takeOver, timeout } = input;
    const project = await openProject(context);
    const wait = input.wait || timeout !== undefined ? { timeoutSeconds: timeout } : undefined;
    if (takeOver && id === undefined) throw new Refusal("--take-over needs the item's id");

    if (input.take || takeOver) {
      const session = sessionOf(input.session, context);
      if (session === undefined) {
        throw new Refusal("taking needs a session", { hint: "Add --session <id>, or set IDD_SESSION." });
      }
      const item = await take(project, context, { session, id, takeOver }, wait);
      // An answer may have been retired before any agent took it.
      return (await withAmendments(project, context, [item]))[0]!;
    }

    if (id !== undefined) throw new Refusal("an id goes with --take or --take-over");
    if (wait === undefined) {
      await refreshOrWarn(project, context);
      return withAmendments(project, context, await readInbox(project, context, input.session));
    }
    const items = await waitForInbox(project, context, { ...wait, session: input.session });
    if (items === undefined) context.setExitCode(3);
    return withAmendments(project, context, items ?? []);
  },
  advise(items) {
    const answers = [items].flat().map(({ answer, reportedBy }) => ({ note: answer?.note, reportedBy }));
    return asAdvice(adviceOnAnswers(answers));
  },
  render: (items) => [items].flat().map(inboxItemText).join("\n") || "idd: nothing in the inbox",
});
