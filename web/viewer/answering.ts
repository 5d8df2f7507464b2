// Writing and sending the answer to one question. The note is never disabled or taken away while it has the focus,
// as the next letters would then run as shortcuts.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { sameVerdict, X_OPTION } from "../../lib/model/options.ts";
import type { QuestionReport } from "../../lib/model/report.ts";
import { keysOf } from "../../lib/model/source_form.ts";
import type { Seen } from "../../lib/model/verdicts.ts";
import type { Done } from "../../lib/server/protocol.ts";
import { NO_VERDICT, type Verdict, verdictOn } from "../question.tsx";
import { recallDraft, rememberDraft, useDraft } from "../storage.ts";
import { carriedOver, type Draft, isLive, wasRecorded, whyUnsendable } from "./drafts.ts";
import { go } from "./route.ts";
import { act, draftKey, type Trouble } from "./server.ts";
import { confirmDone, say } from "./toast.tsx";

/** A Submit this soon after the page moved on by itself was meant for the question before. */
const REPEAT_MS = 1500;

let hasMovedOn = false;

export function noteMovingOn(): void {
  hasMovedOn = true;
}

/** For a question that is shown among others. */
export interface Membership {
  /** Such as "2 of 3". */
  place: string;
  /** Whether the keyboard's shortcuts are this question's. */
  hasKeys: boolean;
  onFocus(): void;
  onEdit(): void;
  /** Sends the answers to all that are open. */
  submit(): void;
}

export interface Answering {
  /** While saving, as it was when submitted, so that the pane does not flicker through the steps in between. */
  question: QuestionReport;
  draft: Draft;
  fields: RefObject<HTMLFieldSetElement | null>;
  isAnswering: boolean;
  isSaving: boolean;
  problem: string | Trouble | undefined;
  focusNote(): void;
  edit(verdict: Verdict): void;
  discard(): void;
  startChange(verdict: Verdict): void;
  submit(): void;
  withdraw(): void;
  carryOver(): void;
}

/** A change overturns only the answers that were on screen. */
function answersShown({ answer, conflicts = [] }: QuestionReport): Seen[] {
  const shown = answer === undefined ? conflicts : [answer, ...conflicts];
  return shown.map(({ choice, note, value, time }) => ({ choice, note, value, time }));
}

/** `onDone` hears that `id` was dealt with, and which question now stands for it. */
export function useAnswering(
  latest: QuestionReport,
  onDone: (id: string, result: string) => void,
  group?: Membership,
): Answering {
  const { id } = latest;
  const [stored = NO_VERDICT, setDraft] = useDraft<Draft>(draftKey(id));
  const [saving, setSaving] = useState<QuestionReport | undefined>(undefined);
  const [problem, setProblem] = useState<Answering["problem"]>(undefined);
  const [changeFrom, setChangeFrom] = useState<Verdict | undefined>(undefined);
  const fields = useRef<HTMLFieldSetElement>(null);
  const ignoresUntil = useRef(0);
  const typedIn = () =>
    [...fields.current?.querySelectorAll("textarea") ?? []].find((field) => field === document.activeElement);
  const focusNote = () => fields.current?.querySelector("textarea")?.focus();

  const question = saving ?? latest;
  const { state, options } = question;
  const isAnswering = state === "open" || isLive(stored, question) || typedIn() !== undefined;
  const isOwnAnswer = wasRecorded(stored, question);
  const draft: Draft = !isAnswering ? NO_VERDICT : isOwnAnswer ? { ...stored, change: true } : stored;

  useLayoutEffect(() => {
    if (group?.hasKeys === false) return;
    if (hasMovedOn) ignoresUntil.current = Date.now() + REPEAT_MS;
    hasMovedOn = false;
  }, []);
  useLayoutEffect(() => {
    if (changeFrom === undefined) return;
    const place = Math.max(
      options.findIndex(({ key }) => keysOf(question, changeFrom.choice).includes(key)),
      0,
    );
    fields.current?.scrollIntoView({ block: "nearest" });
    fields.current?.querySelectorAll<HTMLElement>("input, textarea")[place]?.focus();
  }, [changeFrom]);

  const replaceDraft = (next: Draft | undefined) => {
    ignoresUntil.current = 0;
    setDraft(next);
    setProblem(undefined);
    group?.onEdit();
  };
  const moveOn = (result: string) => (noteMovingOn(), onDone(id, result));

  /** Undefined if it failed, or if the person has written more meanwhile and so stays here. */
  const save = async (
    action: "reply" | "withdraw",
    body: object,
    what: string,
  ): Promise<Done | undefined> => {
    setSaving(question);
    replaceDraft({ ...draft, sent: verdictOn(question, draft) });
    try {
      const done = await act(action, { id, ...body });
      if (done.accepted === false) say("Someone answered first. Yours is kept as a conflict.");
      else confirmDone(what, done);
      if (!sameVerdict(draft, recallDraft<Draft>(draftKey(id)))) return undefined;
      typedIn()?.blur();
      setDraft(undefined);
      return done;
    } catch (trouble) {
      setProblem(trouble as Trouble);
      // The person has gone on to another item, where they would not see the problem.
      if (fields.current === null) say(`“${question.title}” may not be saved. Your draft is kept.`);
      const hasStayed = document.activeElement === document.body ||
        fields.current?.contains(document.activeElement);
      if (draft.note !== "" && hasStayed && typedIn() === undefined) focusNote();
    } finally {
      setSaving(undefined);
    }
  };

  return {
    ...{ question, draft, fields, isAnswering, focusNote },
    isSaving: saving !== undefined,
    problem: isOwnAnswer && typeof problem === "object"
      ? "The reply was lost, but your answer is on record."
      : problem,
    edit: (verdict) => replaceDraft({ ...draft, ...verdict }),
    discard: () => (typedIn()?.blur(), replaceDraft(undefined)),
    startChange({ choice, note, value }) {
      replaceDraft({ choice, note, value, change: true });
      setChangeFrom({ choice, note });
    },
    async submit() {
      if (saving !== undefined) return;
      if (Date.now() < ignoresUntil.current) return void (ignoresUntil.current = Date.now() + REPEAT_MS);
      if (group !== undefined && state === "open") return group.submit();
      const missing = whyUnsendable(draft, question);
      if (missing !== undefined) {
        if (draft.choice === X_OPTION.key) focusNote();
        return setProblem(missing);
      }
      const { change = state === "withdrawn" } = draft;
      const verdict = verdictOn(question, draft);
      const what = `Answered ${verdict.choice}`.trim();
      const done = await save("reply", { ...verdict, change, saw: answersShown(question) }, what);
      if (done?.accepted) moveOn(done.id);
    },
    async withdraw() {
      if (saving === undefined && await save("withdraw", { note: draft.note }, "Withdrawn")) moveOn(id);
    },
    carryOver() {
      const key = draftKey(question.replacedBy!);
      rememberDraft(key, carriedOver(draft, question, recallDraft<Draft>(key)));
      replaceDraft(undefined);
      go({ id: question.replacedBy });
    },
  };
}
