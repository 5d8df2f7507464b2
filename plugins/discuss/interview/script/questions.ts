// The wording of the questions that an interview puts to a person. Each question makes sense by itself,
// because it may be read on a phone, days later. The wording goes into the questions' ids, so
// it must not change.
//
// The first questions are about gray areas, the phase's open decisions. The rest build its Definition of
// Done, starting from the candidates, which are the items that the agent proposed.
import { clipped, counted, type Draft, markdownCode, oneLine } from "../../../../lib/api.ts";
import type { DecisionChange } from "../decision_changes.ts";
import { GrayArea, Item, MAX_ITEMS, OPTION_KEYS } from "../document/schema.ts";

const ACTION_TEXTS = {
  stop: "Enough decisions: leave this open and go on to the Definition of Done",
  keep: "Keep it as it is",
  edit: "Edit it: say what to change in your note",
  drop: "Drop it",
  replace: "Replace it: describe the new item in your note",
  add: "Add an item: describe it in your note",
  finish: "Done: close the list",
  reformulate: "Reformulate it: give a command, number or path in your note",
  convert: "Make it a locked decision instead",
  propose: "Let the agent propose one, and show it to me",
  leaveOut: "Leave it out",
  apply: "Make these changes",
  decline: "Leave the list as it is",
};

/** What an option tells the interview to do, as opposed to an option that answers a gray area. */
export type OptionAction = keyof typeof ACTION_TEXTS;

/** A question, with what the interview needs in order to interpret its answer. */
export interface StepQuestion extends Draft {
  /**
   * The action of each option, by key. Stored answers hold only the key, so options must keep their order.
   */
  actions: Record<string, OptionAction>;
  /** What the question is about. If that changes while the question is open, it is asked again. */
  subject: unknown;
  /** The texts of the items that it numbers, to which a note may refer. */
  listed?: string[];
}

/** Builds a question whose options are the gray area's choices, if there are any, followed by the actions. */
function stepQuestion(
  title: string,
  paragraphs: string[],
  actions: readonly OptionAction[],
  subject: unknown,
  { options: choices, recommended }: Pick<GrayArea, "options" | "recommended"> = { options: [] },
): StepQuestion {
  const optionTexts = [...choices, ...actions.map((action) => ACTION_TEXTS[action])];
  const options = optionTexts.map((text, index) => {
    const key = OPTION_KEYS[index]!;
    return key === recommended ? { key, text, tag: "recommended" } : { key, text };
  });
  const actionByKey = Object.fromEntries(
    actions.map((action, index) => [OPTION_KEYS[choices.length + index], action]),
  );
  return { title, body: paragraphs.join("\n\n"), options, actions: actionByKey, subject };
}

/** Asks the person to decide a gray area. `remark` tells them of an earlier answer under the same title. */
export function grayAreaQuestion(
  area: GrayArea,
  number: number,
  total: number,
  remark?: string,
): StepQuestion {
  const hasRoomForStop = area.options.length < OPTION_KEYS.length;
  const counter = `Decision ${number} of ${total}. What you choose is locked for this phase.`;
  const paragraphs = [area.body.trim()];
  if (remark) paragraphs.push(remark);
  paragraphs.push(
    hasRoomForStop ? counter : `${counter} To skip the remaining decisions, write "enough" as your note.`,
  );
  const question = stepQuestion(oneLine(area.title), paragraphs, hasRoomForStop ? ["stop"] : [], area, area);
  return { ...question, paths: area.paths };
}

/**
 * Says how an item is checked. With `defersManual`, an item that has no command is left to the pull request.
 */
function describeCheck({ verify, evidence }: Item, defersManual: boolean): string {
  if (verify !== undefined) return `Verify: ${markdownCode(verify)}`;
  const checker = defersManual ? "Left to the pull request's review" : "Verify: a person confirms it";
  return `${checker}, by ${oneLine(evidence ?? "")}`;
}

/** Asks whether to keep a proposed item. `label` tells the person which one it is, such as "2 of 4". */
export function candidateQuestion(item: Item, label: string, defersManual: boolean): StepQuestion {
  return stepQuestion(
    `Definition of Done, ${label}: ${clipped(item.text, 160)}`,
    [
      `Should the phase count as done only when this is true?`,
      oneLine(item.text),
      describeCheck(item, defersManual),
    ],
    ["keep", "edit", "drop", "replace"],
    item,
  );
}

/** Lists the items so far, and asks whether to add another. */
export function addMoreQuestion(items: readonly Item[], defersManual: boolean): StepQuestion {
  const count = counted(items.length, "item");
  const question = stepQuestion(
    `The Definition of Done has ${count} so far. Add more, or done?`,
    [
      ...items.map((item, index) =>
        `${index + 1}. ${oneLine(item.text)}\n${describeCheck(item, defersManual)}`
      ),
      `It can hold ${MAX_ITEMS}. The project's own baseline applies as well. ` +
      "To change or remove an item, say so in your note.",
    ],
    ["add", "finish"],
    items,
  );
  return { ...question, listed: items.map(({ text }) => text) };
}

/** Describes a changed decision in one line. */
export function describeChange({ was, now }: Omit<DecisionChange, "step">): string {
  const current = now === undefined ? "No longer decided" : `Now: ${oneLine(now)}`;
  return was === undefined ? current : `${current} (was: ${oneLine(was)})`;
}

/** Asks whether to apply the changes to the items that the agent proposed after a decision was corrected. */
export function reviewQuestion(
  changes: readonly DecisionChange[],
  outdated: readonly Item[],
  added: readonly Item[],
  defersManual: boolean,
): StepQuestion {
  return stepQuestion(
    "A decision has changed. Update the Definition of Done to match?",
    [
      ...changes.map(describeChange),
      ...outdated.map(({ text }) => `Remove: ${oneLine(text)}`),
      ...added.map((item) => `Add: ${oneLine(item.text)}\n${describeCheck(item, defersManual)}`),
    ],
    ["apply", "decline"],
    [outdated, added],
  );
}

/** Asks what to do with an item that cannot be checked. */
export function unmeasurableQuestion({ text }: Item, reason: string): StepQuestion {
  return stepQuestion(
    `"${clipped(text, 160)}" is not measurable. How to proceed?`,
    ["This was proposed for the Definition of Done:", oneLine(text), `It cannot be checked: ${reason}.`],
    ["reformulate", "drop", "convert"],
    text,
  );
}

/** A person who answers with only this word asks the agent to propose the item. */
export const PROPOSE = "propose";

/** Asks for an item's wording, after the person chose to add or change an item but wrote no note. */
export function wordingQuestion(item: Item | undefined): StepQuestion {
  const question = stepQuestion(
    item ? `What should take the place of "${clipped(item.text, 160)}"?` : "What should the new item say?",
    [
      "Write what must be true when the phase is done and, if you know, how to check it. " +
      "The agent puts it in form for the Definition of Done.",
      `To be shown the agent's own proposal, write "${PROPOSE}". To leave it out, withdraw this question.`,
    ],
    ["propose", "leaveOut"],
    item,
  );
  // Version 0.1.0 offered the actions as options, and such a question may still be answered.
  return { ...question, kind: "text" };
}
