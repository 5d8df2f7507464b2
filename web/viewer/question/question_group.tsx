// Shows a sheet (one question, or several that were asked together) above the one Submit button that they share.
import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { keysOf } from "../../../lib/model/format/format_1.ts";
import { counted } from "../../../lib/model/text/text.ts";
import type { ItemDetail } from "../../../lib/server/protocol.ts";
import { isTextField } from "../../typing.ts";
import { currentRoute } from "../client/route.ts";
import { keepFocus, KeyHint } from "../components/button.tsx";
import { Problem } from "../components/problem.tsx";
import { EarlierDecisions } from "../decisions/lazy.tsx";
import { KEYS, useKeys } from "../keys.ts";
import { type Answering, type Form, useAnswering } from "./answering.ts";
import { isOnRecord } from "./drafts.ts";
import { OVERTAKEN_MESSAGES } from "./overtaken.tsx";
import { QuestionPane } from "./question_pane.tsx";
import type { Sheet } from "../reading/sheet.ts";

interface GroupProps {
  sheet: Sheet;
  item: ItemDetail;
  now: number;
  onDone(resultId: string): void;
}

/** Describes a form's answer in a few words, such as "B with note". */
function answerInBrief({ verdict: { choice, note, value } }: Form): string {
  const answer = value ? "text" : choice;
  if (note.trim() === "") return answer;
  return answer === "" ? "note only" : `${answer} with note`;
}

function submitLabel({ forms, isSaving }: Answering, current: Form | undefined): string {
  if (isSaving) return "Saving…";
  const ready = forms.filter(({ isReady }) => isReady);
  if (ready.length === 0) return current?.isUnfinished ? "Submit" : "Continue";
  if (forms.length > 1) return `Submit ${counted(ready.length, "answer")}`;
  const { question: { assumed }, draft } = ready[0]!;
  const brief = answerInBrief(ready[0]!);
  if (assumed === undefined || draft.choice === "") return `Submit ${brief}`;
  return draft.choice === assumed ? `Confirm ${brief}` : `Overrule: ${brief}`;
}

/** What the button leaves unsaid: each answer of a group, or the words of a single one. */
function submitSummary(forms: Form[]): string {
  return forms.flatMap((form, index) => {
    if (!form.isReady) return [];
    if (forms.length > 1) return `${index + 1}: ${answerInBrief(form)}`;
    const keys = keysOf(form.question, form.verdict.choice);
    return form.verdict.value ??
      form.question.options.filter(({ key }) => keys.includes(key)).map(({ text }) => text);
  }).join(" · ");
}

function isInView(element: Element, sheet: Element): boolean {
  const { top } = element.getBoundingClientRect();
  const end = (sheet.querySelector(":scope > footer") ?? sheet).getBoundingClientRect().top;
  return top >= sheet.parentElement!.getBoundingClientRect().top && top < end;
}

/** Returns the action of an arrow key among the current question's options. With none, the browser handles the key. */
function optionStep(sheet: Element, target: Element, step: number): (() => void) | undefined {
  const inputs = [...sheet.querySelectorAll<HTMLInputElement>(".current label.option > input:enabled")];
  const index = inputs.indexOf(target as HTMLInputElement);
  if (index !== -1) {
    // The browser moves between radio buttons by itself, but not between checkboxes.
    if (inputs[index]!.type === "radio") return undefined;
    return () => inputs[index + step]?.focus();
  }
  const entry = inputs.find(({ checked }) => checked) ?? (step > 0 ? inputs[0] : undefined);
  // Until the options have been scrolled into view, the arrow scrolls.
  if (entry === undefined || !isInView(entry, sheet)) return undefined;
  return () => {
    entry.focus();
    if (entry.type === "radio") entry.click();
  };
}

/** Scrolls so that the current form keeps its place on screen when an event adds something above it. */
function useSteadyForm(sheet: RefObject<HTMLElement | null>, item: ItemDetail): void {
  const form = sheet.current?.querySelector(".current fieldset");
  const topBefore = form?.getBoundingClientRect().top;
  const pane = sheet.current?.parentElement;
  useLayoutEffect(() => {
    if (!form?.isConnected || !pane || topBefore! > pane.getBoundingClientRect().bottom) return;
    const shift = form.getBoundingClientRect().top - topBefore!;
    if (shift === 0) return;
    const scrollTop = pane.scrollTop + shift;
    // A short sheet has to grow before it can scroll.
    sheet.current!.style.minHeight = `${scrollTop + pane.clientHeight}px`;
    pane.scrollTop = scrollTop;
  }, [item]);
}

export function QuestionGroup({ sheet, item, now, onDone }: GroupProps): VNode {
  const answering = useAnswering(sheet.questions, item.repo, onDone);
  const { forms, isSaving } = answering;
  const element = useRef<HTMLDivElement>(null);
  const current = sheet.isLeaving
    ? undefined
    : forms.find(({ question }) => question.id === currentRoute().id);
  const canSubmit = !item.isReadOnly && forms.some(({ isShown }) => isShown);
  useSteadyForm(element, item);
  // A question that was open keeps its earlier decisions, because one of them may have the focus.
  const openedIds = useRef(new Set<string>()).current;
  if (current?.question.state === "open") openedIds.add(current.question.id);

  const warnsOfOvertaking = current?.isShown && current.isOvertaken &&
    !isOnRecord(current.draft.sent, current.question);

  useKeys((shortcut, target) => {
    if (shortcut === "submit") {
      const isInOtherField = isTextField(target) && !element.current!.contains(target);
      return canSubmit && current && !isInOtherField && answering.submit;
    }
    if (shortcut !== "down" && shortcut !== "up") return undefined;
    // An arrow that is pressed this early was meant for the next question.
    if (isSaving || sheet.isLeaving) return () => {};
    return optionStep(element.current!, target, shortcut === "down" ? 1 : -1);
  });

  return (
    <div ref={element} class="sheet">
      {forms.map((form, index) => (
        <QuestionPane
          key={form.question.id}
          item={item}
          form={form}
          answering={answering}
          isCurrent={form === current}
          position={forms.length > 1 ? `${index + 1} of ${forms.length}` : undefined}
          now={now}
        />
      ))}
      {canSubmit && current && openedIds.has(current.question.id) && (
        <EarlierDecisions key={current.question.id} form={current} answering={answering} repo={item.repo} />
      )}
      {canSubmit && (
        <footer>
          <Problem problem={answering.problem} />
          <div class="submit">
            <button type="button" class="button primary" onMouseDown={keepFocus} onClick={answering.submit}>
              {submitLabel(answering, current ?? forms[0])} <KeyHint>{KEYS.submit}</KeyHint>
            </button>
            <span class="quiet" dir="auto">
              {submitSummary(forms)}
              {/* The callout under the form may be out of view. */}
              {warnsOfOvertaking && <b>{OVERTAKEN_MESSAGES[current.question.state]}</b>}
            </span>
          </div>
        </footer>
      )}
    </div>
  );
}
