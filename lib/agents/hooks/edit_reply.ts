// Tells an agent of the decisions that govern the files that it is about to change. Each decision is shown once a
// session, and again if it changes.
import { shownKey } from "../../memory/decisions/decision.ts";
import { closingLines, decisionText } from "../../memory/decisions/render.ts";
import { decisionsForEdit } from "../../memory/files/edit_decisions.ts";
import type { GoverningDecision } from "../../memory/files/governing.ts";
import { Agents } from "../../presence/agents.ts";
import type { Caller } from "../../project/caller.ts";
import { cloneFolder, type Repository } from "../../storage/git/repository.ts";
import type { HookClient, HookReply } from "./hooks.ts";

/** A call of an editing tool, as the `edit` hook hears of it. */
export interface Edit {
  client: HookClient;
  session: string;
  /** The id of the subagent that edits, if any. It has its own context, and has not seen what its parent was shown. */
  subagent?: string;
  /** The tool's arguments. */
  input: object;
  caller: Caller & { cwd: string };
}

/** The files that an edit changes in one checkout. */
export interface EditedFiles {
  checkout: Repository;
  /** Relative to the top of the checkout, with forward slashes. */
  paths: string[];
}

/** Claude Code cuts a hook's text at 10,000 characters, and the decisions share that room with a few sentences. */
const MAX_CHARACTERS = 8000;

/**
 * Returns the files' decisions that the agent has not been shown, and records that it now has. If that cannot be
 * recorded, it returns none, because otherwise the same edit would be refused again and again.
 */
async function takeUnseenDecisions(
  edit: Edit,
  { checkout, paths }: EditedFiles,
): Promise<GoverningDecision[]> {
  const keyOf = (decision: GoverningDecision) => `edit${edit.subagent ?? ""} ${shownKey(decision)}`;
  const decisions = await decisionsForEdit(checkout, edit.caller, paths);
  const shown = new Agents(cloneFolder(checkout), edit.caller.now).shownTo(edit.session);
  const newKeys = new Set(await shown.add(decisions.map(keyOf)));
  return decisions.filter((decision) => newKeys.has(keyOf(decision)));
}

/** Lists as many of the decisions as fit, and counts the rest. They come newest first. */
function decisionList(decisions: readonly GoverningDecision[]): string {
  const lines: string[] = [];
  let length = 0;
  for (const decision of decisions) {
    const text = decisionText(decision, { withFiles: true });
    length += text.length;
    if (length > MAX_CHARACTERS) break;
    lines.push(text);
  }
  const omitted = decisions.length - lines.length;
  if (omitted > 0) lines.push(`There are ${omitted} older ones: see idd's \`why\` for the file.`);
  return [...lines, ...closingLines(decisions)].join("\n");
}

/** Whether a person made the decision, in answer to some other session than this one. */
function isWorthRefusal({ state, sessions }: GoverningDecision, session: string): boolean {
  return (state === "decided" || state === "disputed") && !sessions?.includes(session);
}

/**
 * Returns the hook's reply, or nothing if the agent has seen all of the files' decisions.
 *
 * Text that a hook adds reaches the model only with the tool's result, when the file has already changed. So if a
 * person made one of the decisions, the edit is refused once, and the refusal shows them. That costs the agent a turn,
 * which is too much for decisions that are unconfirmed or that it asked for itself.
 */
export async function replyToEdit(edit: Edit, groups: readonly EditedFiles[]): Promise<HookReply | void> {
  const unseen: GoverningDecision[] = [];
  for (const group of groups) unseen.push(...await takeUnseenDecisions(edit, group));
  if (unseen.length === 0) return;
  // Before a tool runs, Gemini CLI passes nothing on to the model except a refusal.
  if (edit.client === "gemini" || unseen.some((decision) => isWorthRefusal(decision, edit.session))) {
    return {
      refusal: [
        "Not changed yet. idd has decisions on record for what you are about to change:",
        decisionList(unseen),
        "If your change keeps to them, make it again, and it goes through. If not, ask a person with idd's `ask`.",
      ].join("\n"),
    };
  }
  return {
    context: [
      "idd has decisions on record for what you are changing:",
      decisionList(unseen),
      "Keep to them. If your change goes against one, undo it, and ask a person with idd's `ask`.",
    ].join("\n"),
  };
}
