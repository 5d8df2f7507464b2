// Answers a dialog from the viewer: waits while the dialog is open, and then gives the outcomes to the client.
import type { QuestionReport } from "../../model/records/report.ts";
import type { HookReply, ToolCall } from "../hooks/hooks.ts";
import { watchForClientEnd } from "../hooks/waking.ts";
import type { Dialog } from "./dialogs.ts";
import { outcomesText } from "./outcomes.ts";
import { type BridgeSession, CHANGED_NOTE, CLOSED_NOTE } from "./session.ts";
import type { QuestionTool } from "./tools/question_tool.ts";
import { waitForViewer } from "./viewer_wait.ts";

/** Waits for the viewer's answers and returns the reply that delivers them, unless the dialog ends in another way. */
export async function answerFromViewer(
  session: BridgeSession,
  tool: QuestionTool,
  call: ToolCall,
  dialog: Dialog,
): Promise<HookReply | void> {
  const hasClientEnded = watchForClientEnd(session.agents, session.hook.session);
  const isUserBack = () => tool.mode === "modal" && !session.isOn("away");
  const wasEdited = () => tool.wasEdited?.(call.input) ?? false;
  const isOver = () => {
    const current = session.dialogs.reload(dialog);
    return current === undefined || current.hasReturned || wasEdited() || isUserBack() || hasClientEnded();
  };
  // The client may kill this process soon after asking it to stop, so the questions are withdrawn at once.
  const { signal } = session.caller;
  let closing: Promise<void> | undefined;
  const closeNow = () => {
    closing = session.close(dialog, CLOSED_NOTE).catch(() => {});
  };
  signal.addEventListener("abort", closeNow);
  const reports = await waitForViewer(session.project, session.caller, dialog, {
    shouldStop: isOver,
    isOnScreen: tool.mode !== "modal",
  });
  signal.removeEventListener("abort", closeNow);
  await closing;

  if (reports !== undefined && !isOver()) return deliver(session, tool, call, dialog, reports);
  const wasTerminalFirst = session.dialogs.reload(dialog)?.hasReturned;
  if (wasTerminalFirst) return session.record((recorder) => recorder.markUnseen(reports ?? []));
  // If the client was killed, the questions stay open, and the next agent on its branch gets the answers.
  if (hasClientEnded() && !tool.isPlan) return session.keepOpen(dialog);
  // The client now shows the dialog in the terminal, and `answered` records what the user says there.
  if (isUserBack() && !signal.aborted) return;
  await session.close(dialog, wasEdited() ? CHANGED_NOTE : CLOSED_NOTE);
}

/** Returns the reply that gives the outcomes to the model, and notes what is left to do for the dialog. */
async function deliver(
  session: BridgeSession,
  tool: QuestionTool,
  call: ToolCall,
  dialog: Dialog,
  reports: QuestionReport[],
): Promise<HookReply | void> {
  // A plan whose question was replaced is neither approved nor sent back, so it is left to the terminal.
  if (tool.isPlan && reports[0]!.state === "superseded") return session.dialogs.remove(dialog);
  const reply = tool.deliver?.(call.input, reports) ?? { refusal: outcomesText(reports) };
  if (reply.toolInput !== undefined) {
    // The terminal may still be a moment faster. `answered` finds out, by comparing the result with this.
    const delivered = tool.readAnswers?.({ ...call, response: reply.toolInput });
    session.dialogs.save({ ...dialog, wasShown: true, delivered });
  } else if (tool.isPlan) {
    await session.record((recorder) => recorder.markDone(reports));
    await session.close(dialog, "The agent will propose the plan again.");
  } else if (reports.some(({ state }) => state === "open")) {
    session.keepOpen(dialog);
  } else {
    // Gemini CLI drops the reply if the user has pressed Esc, and tells no hook. So the answers are marked as done
    // only when the turn ends normally.
    session.dialogs.save({ ...dialog, hasReturned: true });
  }
  return reply;
}
