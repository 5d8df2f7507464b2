// A question with those that were asked together with it. They are read down the page, and answered in one go.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isBlank, missingFromAnswer, sameVerdict } from "../../lib/model/options.ts";
import type { QuestionReport } from "../../lib/model/report.ts";
import { counted } from "../../lib/model/text.ts";
import type { Item } from "../../lib/server/protocol.ts";
import { NO_VERDICT, verdictOn } from "../question.tsx";
import { recallDraft, rememberDraft } from "../storage.ts";
import { noteMovingOn } from "./answering.ts";
import type { Draft } from "./drafts.ts";
import { keepFieldFocused, SUBMIT_KEYS } from "./keys.ts";
import { Keys, Problem } from "./parts.tsx";
import { QuestionPane } from "./question_pane.tsx";
import { currentRoute, go } from "./route.ts";
import { act, draftKey, type Trouble } from "./server.ts";
import { confirmDone, say } from "./toast.tsx";

interface GroupProps {
  item: Item;
  isLeaving: boolean;
  now: number;
  onDone(id: string, result: string): void;
}

const verdictFor = (question: QuestionReport) =>
  verdictOn(question, recallDraft<Draft>(draftKey(question.id)) ?? NO_VERDICT);

/** False if the person has written more since. */
function isAsSent(question: QuestionReport): boolean {
  return sameVerdict(verdictFor(question), recallDraft<Draft>(draftKey(question.id))?.sent);
}

export function QuestionGroup({ item, isLeaving, now, onDone }: GroupProps): VNode {
  const selected = item.question!;
  const top = useRef<HTMLDivElement>(null);
  // One that someone else answers meanwhile stays in its place, with whatever was written for it.
  const wereOpen = useRef(new Set([selected.id])).current;
  if (selected.state === "open") {
    item.together?.forEach(({ id, state }) => state === "open" && wereOpen.add(id));
  }
  const questions = item.together?.filter(({ id }) => wereOpen.has(id)) ?? [selected];
  const [focused, setFocused] = useState(selected.id);
  const [, redraw] = useState({});
  const [saving, setSaving] = useState<QuestionReport[]>();
  const [problem, setProblem] = useState<string | Trouble>();
  const shown = saving ?? questions;
  const isGroup = shown.length > 1;
  const open = shown.filter(({ state }) => state === "open");
  const written = open.filter((each) => !isBlank(verdictFor(each)));
  const articleOf = (question: QuestionReport) =>
    top.current!.querySelectorAll("article")[shown.indexOf(question)];

  useLayoutEffect(() => {
    const place = shown.findIndex(({ id }) => id === selected.id);
    if (place > 0) articleOf(shown[place]!)!.scrollIntoView();
  }, []);

  const submit = async () => {
    if (saving !== undefined) return;
    const lacking = written.length === 0
      ? open[0]!
      : written.find((each) => missingFromAnswer(verdictFor(each)));
    if (lacking !== undefined) {
      return setProblem(`Question ${shown.indexOf(lacking) + 1}: ${missingFromAnswer(verdictFor(lacking))}`);
    }
    const replies = written.map((question) => ({ id: question.id, ...verdictFor(question), saw: [] }));
    for (const question of written) {
      rememberDraft(draftKey(question.id), {
        ...recallDraft<Draft>(draftKey(question.id)),
        sent: verdictFor(question),
      });
    }
    setSaving(shown);
    setProblem(undefined);
    try {
      const done = await act("replies", { replies });
      if (done.accepted) confirmDone(`Answered ${counted(replies.length, "question")}`, done);
      else say("Someone answered first. Yours is kept as a conflict.");
      const unchanged = written.filter(isAsSent);
      unchanged.forEach(({ id }) => rememberDraft(draftKey(id), undefined));
      if (done.accepted && unchanged.length === written.length && top.current !== null) moveOn();
    } catch (trouble) {
      setProblem(trouble as Trouble);
      if (top.current === null) say("Your answers may not be saved. Your drafts are kept.");
    }
    setSaving(undefined);
  };
  /** Goes on to the next that is still open here, or else to what follows the group. */
  const leave = (done: readonly QuestionReport[], result: string) => {
    const left = open.filter((question) => !done.includes(question));
    const next = left.find((question) => shown.indexOf(question) > shown.indexOf(done[0]!)) ?? left[0];
    if (next === undefined || currentRoute().id !== selected.id) onDone(selected.id, result);
    else go({ id: next.id }, { replace: true });
  };
  const moveOn = () => {
    (document.activeElement as HTMLElement).blur();
    noteMovingOn();
    leave(written, selected.id);
  };

  const current = shown.some(({ id }) => id === focused) ? focused : selected.id;
  return (
    <div ref={top} class={isGroup ? "group" : undefined}>
      {shown.map((question, index) => (
        <QuestionPane
          key={question.id}
          {...{ item, question, isLeaving, now }}
          onDone={(id, result) => id === selected.id && leave([question], result)}
          group={isGroup
            ? {
              place: `${index + 1} of ${shown.length}`,
              hasKeys: question.id === current,
              onFocus: () => setFocused(question.id),
              onEdit: () => (setProblem(undefined), redraw({})),
              submit,
            }
            : undefined}
        />
      ))}
      {isGroup && (open.length > 0 || problem) && (
        <footer>
          <Problem problem={problem} />
          <button
            type="button"
            class="button primary"
            disabled={isLeaving || open.length === 0}
            onMouseDown={keepFieldFocused}
            onClick={submit}
          >
            {saving ? "Saving…" : "Submit"} <Keys>{SUBMIT_KEYS}</Keys>
          </button>
          <span class="quiet" role="status">{written.length} of {open.length} answered</span>
        </footer>
      )}
    </div>
  );
}
