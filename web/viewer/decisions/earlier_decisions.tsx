// Shows the earlier decisions that are closest to an open question. Taking one fills in the question's form, so that
// the person sees exactly what will be sent, and submits it as any other answer.
import type { VNode } from "preact";
import type { EarlierDecision } from "../../../lib/server/protocol.ts";
import type { AnswerForm } from "../../answer_form.ts";
import {
  Button,
  InlineText,
  joinTexts,
  linkTo,
  queryOf,
  useRef,
  useResponse,
  withChoice,
  withValue,
} from "../core.ts";
import type { Answering, Form } from "../question/answering.ts";
import { DecisionSummary } from "./decision_summary.tsx";

/** The option that every question with options has, for an answer in the person's own words. */
const OWN_WORDS = "X";

/** Returns the form with the earlier decision as its answer. What the person has typed is kept, or set aside. */
function filledWith({ question, draft }: Form, { answer, citation }: EarlierDecision): AnswerForm {
  if (question.kind === "text") {
    return withValue(draft, joinTexts(draft.value?.replace(citation, "").trim(), citation));
  }
  const sameOption = question.options.find(({ text }) => text.toLowerCase() === answer?.toLowerCase());
  const chosen = withChoice(question, draft, sameOption?.key ?? OWN_WORDS);
  return { ...chosen, note: joinTexts(chosen.note.replace(citation, "").trim(), citation) };
}

interface EarlierDecisionsProps {
  form: Form;
  answering: Answering;
  repo: string | undefined;
}

export function EarlierDecisions({ form, answering, repo }: EarlierDecisionsProps): VNode | null {
  const { id, state } = form.question;
  const { value } = useResponse<{ earlier: EarlierDecision[] }>(`earlier${queryOf({ id, repo })}`);
  // The list stays as it was first shown, so that no button moves under the pointer.
  const shown = useRef<EarlierDecision[]>([]);
  if (shown.current.length === 0) shown.current = value?.earlier ?? [];
  if (shown.current.length === 0) return null;

  function take(decision: EarlierDecision): void {
    answering.edit(form, filledWith(form, decision));
    document.querySelector<HTMLElement>(".current [data-typing]")?.focus();
  }

  return (
    <section class="earlier" aria-labelledby="earlier-heading">
      <h3 id="earlier-heading">Decided before</h3>
      {shown.current.map((decision) => {
        const isCurrent = value!.earlier.some(({ citation }) => citation === decision.citation);
        return (
          <div key={decision.id}>
            <span class="wording">
              <a {...linkTo({ id: decision.id })} dir="auto">
                <InlineText text={decision.title} />
              </a>
              <DecisionSummary row={decision} />
            </span>
            {isCurrent && state === "open"
              ? <Button onClick={() => take(decision)}>Answer with this</Button>
              : state === "open" && <span class="quiet">Changed since</span>}
          </div>
        );
      })}
    </section>
  );
}
