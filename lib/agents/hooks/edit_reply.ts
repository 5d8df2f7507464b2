// What an agent is told as it is about to change a file: the decisions for that file, each once a session.
import { closingLines, decisionText } from "../../memory/decisions/render.ts";
import { shownKey } from "../../memory/decisions/decision.ts";
import { Agents } from "../../presence/agents.ts";
import type { GoverningDecision } from "../../memory/files/governing.ts";
import { decisionsForEdit } from "../../memory/files/edit_decisions.ts";
import type { Caller } from "../../project/caller.ts";
import { cloneFolder, type Repository } from "../../storage/git/repository.ts";
import type { HookClient, HookReply } from "./hooks.ts";

export interface Edit {
  client: HookClient;
  session: string;
  /** A subagent has a context of its own, and has not seen what its parent was shown. */
  subagent?: string;
  /** The tool's arguments. */
  input: object;
  caller: Caller & { cwd: string };
}

export interface EditedFiles {
  checkout: Repository;
  paths: string[];
}

/** Claude Code cuts a hook's text at 10,000 characters. */
const MOST_CHARACTERS = 8000;

/** Marks them as shown. Where that cannot be noted there are none, as a hold would never end. */
async function takeUnseen(edit: Edit, { checkout, paths }: EditedFiles): Promise<GoverningDecision[]> {
  const agents = new Agents(cloneFolder(checkout), edit.caller.now);
  const shown = agents.shownTo(edit.session);
  const markOf = (standing: GoverningDecision) => `edit${edit.subagent ?? ""} ${shownKey(standing)}`;
  const unseen = (await decisionsForEdit(checkout, edit.caller, paths)).filter((each) =>
    !shown.has(markOf(each))
  );
  if (unseen.length === 0) return [];
  const first = new Set(await shown.add(unseen.map(markOf)));
  return unseen.filter((standing) => first.has(markOf(standing)));
}

function listed(decisions: readonly GoverningDecision[]): string {
  let length = 0;
  const fitting = decisions.map((each) => decisionText(each, { withFiles: true }))
    .filter((text) => (length += text.length) <= MOST_CHARACTERS);
  const rest = decisions.length - fitting.length;
  const more = rest === 0 ? [] : [`There are ${rest} older ones: see idd's \`why\` for the file.`];
  return [...fitting, ...more, ...closingLines(decisions)].join("\n");
}

/**
 * A hook's added text reaches the model only with the tool's result, when the file has changed. So the edit is held
 * once for what a person has decided. That costs the agent a turn, which its own and unsettled items are not worth.
 */
export async function replyToEdit(edit: Edit, files: readonly EditedFiles[]): Promise<HookReply | void> {
  const unseen: GoverningDecision[] = [];
  for (const each of files) unseen.push(...await takeUnseen(edit, each));
  if (unseen.length === 0) return;
  const isBinding = ({ state, sessions }: GoverningDecision) =>
    (state === "decided" || state === "disputed") && !sessions?.includes(edit.session);
  // Before a tool runs, Gemini CLI takes nothing but a refusal.
  if (edit.client === "gemini" || unseen.some(isBinding)) {
    return {
      refusal: [
        "Not changed yet. idd has decisions on record for what you are about to change:",
        listed(unseen),
        "If your change keeps to them, make it again, and it goes through. If not, ask a person with idd's `ask`.",
      ].join("\n"),
    };
  }
  return {
    context: [
      "idd has decisions on record for what you are changing:",
      listed(unseen),
      "Keep to them. If your change goes against one, undo it, and ask a person with idd's `ask`.",
    ].join("\n"),
  };
}
