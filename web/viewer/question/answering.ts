// Holds the state of the answer forms in the reading pane, and submits them. The pane shows a "sheet": one question,
// or several that were asked together. A form is "overtaken" when its question is answered, withdrawn or replaced
// while the person is writing. It then stays on screen, because only the person opens or closes a form.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { missingFromAnswer, sameVerdict } from "../../../lib/model/records/options.ts";
import type { Verdict } from "../../../lib/model/records/types.ts";
import { counted } from "../../../lib/model/text/text.ts";
import type { BatchResult, ShownQuestion } from "../../../lib/server/protocol.ts";
import { verdictOn } from "../../answer_form.ts";
import { postAction, type RequestError } from "../client/requests.ts";
import { currentRoute, navigate } from "../client/route.ts";
import { showSavedToast, showToast } from "../components/toast.tsx";
import {
  afterSending,
  type Draft,
  draftsIn,
  type DraftStore,
  hasAnswer,
  hasUnsentAnswer,
  isOnRecord,
  isOvertaken,
} from "./drafts.ts";

/** A Submit this soon after the page moved on by itself was meant for the question before. */
const REPEAT_MS = 1500;

/** One question with its draft, as they are on screen. */
export interface Form {
  question: ShownQuestion;
  draft: Draft;
  /** What would be sent. */
  verdict: Verdict;
  /** False where the pane shows what became of the question instead of its fields. */
  isShown: boolean;
  /** The question was answered, withdrawn or replaced under the draft. Submit leaves such a draft out. */
  isOvertaken: boolean;
  /** Whether Submit sends it. */
  isReady: boolean;
  /** Whether the person still has something to do here. */
  isUnfinished: boolean;
}

export interface Answering {
  forms: Form[];
  drafts: DraftStore;
  isSaving: boolean;
  problem: string | RequestError | undefined;
  edit(form: Form, changes: Partial<Draft>): void;
  /** Drops the draft. Unless the question is open, that closes its form. */
  discard(form: Form): void;
  /** Sends every form that is ready. With nothing left to do, it goes on to the next item. */
  submit(): void;
  /** Sends an answer although another came first. */
  sendAsConflict(form: Form): void;
  withdraw(form: Form): void;
}

/** When the page last moved on by itself, unless the person has edited a draft since. */
let movedOnAt = -Infinity;

function formOf(question: ShownQuestion, stored: Draft, wasShown: boolean): Form {
  const draft = afterSending(stored, question);
  const verdict = verdictOn(question, draft);
  const overtaken = isOvertaken(draft, question);
  const isBeingChanged = !overtaken && Boolean(draft.change) && !isOnRecord(draft.sent, question);
  const isUnfinished = question.state === "open" || isBeingChanged || hasUnsentAnswer(draft, question);
  const repeatsAnswer = question.state === "answered" && sameVerdict(verdict, question.answer);
  return {
    question,
    draft,
    verdict,
    isShown: wasShown || isUnfinished,
    isOvertaken: overtaken,
    isReady: isUnfinished && !overtaken && hasAnswer(verdict) && !repeatsAnswer,
    isUnfinished,
  };
}

function whyUnsendable({ verdict, isOvertaken, isReady }: Form): string | undefined {
  if (isOvertaken) return "Nothing was sent, because the question changed while you were writing.";
  return missingFromAnswer(verdict) ?? (isReady ? undefined : "That is the answer already on record.");
}

/**
 * Returns the sheet's forms and their actions. `onDone` is called when nothing is left to do on the sheet, with the
 * id under which its last question is now found.
 */
export function useAnswering(
  questions: ShownQuestion[],
  repo: string | undefined,
  onDone: (resultId: string) => void,
): Answering {
  const [drafts] = useState(() => draftsIn(repo));
  const [shownIds] = useState(() => new Set<string>());
  const [, redraw] = useState({});
  // While saving, the questions stay as they were submitted, so that the pane does not flicker.
  const [saving, setSaving] = useState<ShownQuestion[]>();
  const [problem, setProblem] = useState<Answering["problem"]>();
  const formFor = (question: ShownQuestion) =>
    formOf(question, drafts.read(question.id), shownIds.has(question.id));
  const forms = (saving ?? questions).map(formFor);
  for (const { question, isShown } of forms) {
    if (isShown) shownIds.add(question.id);
  }

  const close = ({ question }: Form) => {
    drafts.write(question.id, undefined);
    shownIds.delete(question.id);
  };
  /** The questions as they are now, for code that runs after a save. Empty once the person has left. */
  const latest = useRef(questions);
  latest.current = questions;
  useLayoutEffect(() => () => {
    // A draft that turned out to be saved must not come back if its answer is corrected later.
    latest.current.map(formFor).filter((form) => form.draft.sent && !form.isUnfinished).forEach(close);
    latest.current = [];
  }, []);

  const numbered = (id: string, text: string) => {
    const number = forms.findIndex(({ question }) => question.id === id) + 1;
    return forms.length > 1 ? `Question ${number}: ${text}` : text;
  };

  /** Goes to the next question here that is unfinished, or else to what follows the sheet. */
  const moveOn = (doneIds: string[], resultId: string) => {
    const start = latest.current.findIndex(({ id }) => id === currentRoute().id);
    const next = [...latest.current.slice(start), ...latest.current]
      .find((question) => !doneIds.includes(question.id) && formFor(question).isUnfinished);
    movedOnAt = Date.now();
    if (next === undefined) onDone(resultId);
    else navigate({ id: next.id }, { replace: true });
  };

  /** Runs `request`, which returns the outcome for each question, and closes the forms that it saved. */
  const save = async (sent: Form[], request: () => Promise<BatchResult["results"]>) => {
    if (saving !== undefined) return;
    const startId = currentRoute().id;
    setSaving(questions);
    setProblem(undefined);
    try {
      const results = await request();
      const refused = results.find(({ refusal }) => refusal !== undefined);
      if (refused) setProblem(numbered(refused.id, `Not saved: ${refused.refusal} What you typed is kept.`));
      // What was typed during the save stays, as a change to submit.
      const finished = sent.filter(({ question, verdict }) =>
        results.some(({ id, refusal }) => id === question.id && refusal === undefined) &&
        sameVerdict(verdict, formFor(question).verdict)
      );
      finished.forEach(close);
      const hasStayed = latest.current.length > 0 && currentRoute().id === startId;
      if (refused && !hasStayed) showToast("An answer was not saved. Your draft is kept.");
      if (hasStayed && finished.length === sent.length && results.every(({ accepted }) => accepted)) {
        moveOn(results.map(({ id }) => id), results.at(-1)!.currentId!);
      }
    } catch (error) {
      setProblem(error as RequestError);
      if (latest.current.length === 0) {
        showToast(`“${sent[0]!.question.title}” may not be saved. Your draft is kept.`);
      }
    }
    setSaving(undefined);
  };

  const send = (sent: Form[]) => {
    const incomplete = sent.find(({ verdict }) => missingFromAnswer(verdict));
    if (incomplete) {
      return setProblem(numbered(incomplete.question.id, missingFromAnswer(incomplete.verdict)!));
    }
    save(sent, async () => {
      const replies = sent.map(({ question: { id }, draft, verdict, isOvertaken }) => {
        drafts.write(id, { ...draft, sent: verdict });
        return { id, ...verdict, change: draft.change && !isOvertaken, saw: draft.saw ?? [] };
      });
      const done = await postAction<BatchResult>("replies", { replies }, { repo });
      const accepted = done.results.filter(({ accepted }) => accepted);
      if (done.results.some(({ accepted }) => accepted === false)) {
        showToast("Someone answered first. Yours is kept as a conflict.");
      } else if (accepted.length > 0) {
        const what = sent.length > 1 ? counted(accepted.length, "question") : sent[0]!.verdict.choice;
        showSavedToast(`Answered ${what}`.trim(), done);
      }
      return done.results;
    });
  };

  const submit = () => {
    if (saving !== undefined) return;
    const ready = forms.filter(({ isReady }) => isReady);
    if (ready.length > 0 && Date.now() - movedOnAt < REPEAT_MS) {
      movedOnAt = Date.now();
      return showToast("This is the next question. Check its draft, then submit again.");
    }
    if (ready.length > 0) return send(ready);
    const currentId = currentRoute().id!;
    const unfinished = forms.filter(({ isUnfinished }) => isUnfinished);
    const waiting = unfinished.find(({ question }) => question.id === currentId);
    if (waiting) return setProblem(numbered(currentId, whyUnsendable(waiting)!));
    forms.filter(({ isUnfinished }) => !isUnfinished).forEach(close);
    setProblem(undefined);
    redraw({});
    moveOn([], currentId);
  };

  const afterEdit = () => {
    movedOnAt = -Infinity;
    setProblem(undefined);
    redraw({});
  };

  // A request can fail after the server has recorded it. The questions themselves then show that it did.
  const attempted = forms.filter(({ draft, isOvertaken }) => draft.sent && (!isOvertaken || draft.change));
  const wasOnlyReplyLost = typeof problem === "object" &&
    forms.some(({ draft, question }) => isOnRecord(draft.sent, question)) &&
    attempted.every(({ draft, question }) => isOnRecord(draft.sent, question));

  return {
    forms,
    drafts,
    isSaving: saving !== undefined,
    problem: wasOnlyReplyLost ? undefined : problem,
    submit,
    sendAsConflict: (form) => send([form]),
    edit({ question }, changes) {
      drafts.write(question.id, { ...formFor(question).draft, ...changes });
      afterEdit();
    },
    discard(form) {
      close(form);
      afterEdit();
    },
    withdraw(form) {
      const { id } = form.question;
      save([form], async () => {
        showSavedToast("Withdrawn", await postAction("withdraw", { id, note: form.draft.note }, { repo }));
        return [{ id, currentId: id, accepted: true }];
      });
    },
  };
}
