// The second stage of an interview's script, which builds the phase's Definition of Done (DoD). The person
// first keeps, edits or drops each candidate (an item that the agent proposed), and is then asked whether to
// add more. If a decision is corrected later, the agent's review of the items is put to the person too.
//
// The methods are generators, which yield when an answer or the agent's help is missing. A step is a
// question's place in the interview. Follow-up steps are named after the id of the answer that caused them,
// so correcting that answer discards them.
import { oneLine } from "../../../../lib/api.ts";
import type { Criterion } from "../../jdi/context_file.ts";
import { normalizeWords } from "../../jdi/markdown_text.ts";
import { changesBetween } from "../decision_changes.ts";
import { AgentForm, Item, MAX_ITEMS } from "../document/schema.ts";
import type { Interview, Review } from "../record.ts";
import { whyUnmeasurable } from "../unmeasurable.ts";
import { Playback, type ScriptPart, STOP_WORDS } from "./playback.ts";
import {
  addMoreQuestion,
  candidateQuestion,
  type OptionAction,
  PROPOSE,
  reviewQuestion,
  type StepQuestion,
  unmeasurableQuestion,
  wordingQuestion,
} from "./questions.ts";
import type { InterviewOutcome, StepResponse } from "./types.ts";

/** What a person's free text does to the list. `items` is undefined if the text was about something else. */
type ListChanges = Pick<AgentForm, "items" | "remove" | "stop">;

/** Plays the stage, and adds the accepted items to the playback's outcome. */
export class DodStage {
  readonly #playback: Playback;
  readonly #interview: Interview;
  readonly #outcome: InterviewOutcome;

  constructor(playback: Playback) {
    this.#playback = playback;
    this.#interview = playback.interview;
    this.#outcome = playback.outcome;
  }

  *play(candidates: readonly Item[]): ScriptPart {
    yield* this.#playCandidates(candidates);
    yield* this.#playRounds();
    if (this.#isFull) {
      this.#outcome.warnings.push(
        `The cap of ${MAX_ITEMS} items is reached. If more are needed, split the phase.`,
      );
    }
  }

  *#playCandidates(candidates: readonly Item[]): ScriptPart {
    const playback = this.#playback;
    const { auto, reviews = [] } = this.#interview;
    const entries = candidates.map((item, index) => ({
      item,
      step: `candidate-${index + 1}`,
      label: `${index + 1} of ${candidates.length}`,
    }));
    const isRemovedByReview = (item: Item) => reviews.some(({ remove }) => remove.includes(item.text));

    for (const [index, { item, step, label }] of entries.entries()) {
      // The candidates do not depend on each other, so the later ones are asked together with this one.
      const remaining = auto
        ? []
        : entries.slice(index + 1).filter((later) => !isRemovedByReview(later.item));
      playback.progress.upcoming = remaining.map((later) => ({
        step: later.step,
        draft: this.#questionAbout(later.item, later.label),
      }));

      if (playback.isAnswered(step)) yield* this.#askAboutCandidate(step, item, label);
      else if (isRemovedByReview(item)) continue;
      else if (auto || this.#isFull) this.#addItem({ ...item, unattended: true });
      else if (playback.asks) yield* this.#askAboutCandidate(step, item, label);
      else if (!playback.answers.has(step)) playback.progress.unasked.push(item);
    }
  }

  /**
   * Each round asks whether to add another item. The reviews are played between the rounds at
   * which they were made.
   */
  *#playRounds(): ScriptPart {
    const playback = this.#playback;
    const { auto, reviews = [] } = this.#interview;
    let isListOpen = !auto && playback.asks;
    let nextReview = 0;
    for (let round = 0;; round++) {
      playback.progress.round = round;
      while (nextReview < reviews.length && reviews[nextReview]!.round <= round) {
        yield* this.#askAboutReview(nextReview);
        nextReview++;
      }
      const step = `more-${round + 1}`;
      if (playback.isAnswered(step) || (isListOpen && !this.#isFull)) {
        const staysOpen = yield* this.#askForMore(step);
        if (!staysOpen) isListOpen = false;
      } else if (nextReview === reviews.length) {
        return;
      }
    }
  }

  #questionAbout(item: Item, label: string): StepQuestion {
    const reason = whyUnmeasurable(item);
    if (reason !== undefined) return unmeasurableQuestion(item, reason);
    return candidateQuestion(item, label, this.#interview.autoOnly);
  }

  /** Asks what to do with a candidate, and asks again if the answer does not say. */
  *#askAboutCandidate(step: string, item: Item, label: string): ScriptPart {
    if (whyUnmeasurable(item) !== undefined) return yield* this.#askAboutUnmeasurable(step, item);
    const response = yield* this.#playback.ask(step, this.#questionAbout(item, label));
    if (response === undefined) return;
    if (response.action === "keep") this.#addItem(item);
    const { items } = yield* this.#applyFreeText(response, item, ["edit", "replace"]);
    const isSettled = items !== undefined || response.action === "keep" || response.action === "drop";
    if (!isSettled) yield* this.#askAboutCandidate(`again-${response.id}`, item, label);
  }

  /** Asks whether to reword an item that cannot be checked, drop it, or make it a decision. */
  *#askAboutUnmeasurable(step: string, item: Item): ScriptPart {
    const response = yield* this.#playback.ask(step, unmeasurableQuestion(item, whyUnmeasurable(item)!));
    if (response === undefined) return;
    if (response.action === "convert") this.#outcome.decisions[step] = item.text;
    const { items } = yield* this.#applyFreeText(response, item, ["reformulate"]);
    const isSettled = items !== undefined || response.action === "convert" || response.action === "drop";
    if (!isSettled) yield* this.#askAboutUnmeasurable(`again-${response.id}`, item);
  }

  /** Asks whether to add an item. Returns true if the person should be asked that again afterwards. */
  *#askForMore(step: string): ScriptPart<boolean> {
    const response = yield* this.#playback.ask(
      step,
      addMoreQuestion(this.#allItems, this.#interview.autoOnly),
    );
    if (response === undefined) return false;
    const isStopWord = [...STOP_WORDS, "done"].includes(normalizeWords(response.words));
    if (isStopWord && response.action !== "add") return false;
    const { stop } = yield* this.#applyFreeText(response, undefined, ["add"]);
    return !stop && response.action !== "finish";
  }

  /**
   * Asks whether to apply one of the agent's reviews. A review with no answer is skipped once there is a
   * later one.
   */
  *#askAboutReview(index: number, step = `review-${index + 1}`): ScriptPart {
    const { auto, autoOnly, basis = {}, reviews = [] } = this.#interview;
    const review = reviews[index]!;
    if (auto) return this.#applyReview(review, { unattended: true });

    const outdated = this.#allItems.filter(({ text }) => review.remove.includes(text));
    const isLatest = index === reviews.length - 1;
    const changesList = outdated.length + review.items.length > 0;
    const isWorthAsking = isLatest && changesList;
    if (!isWorthAsking && !this.#playback.isAnswered(step)) return;

    const changes = changesBetween(reviews[index - 1]?.decisions ?? basis, review.decisions);
    const response = yield* this.#playback.ask(
      step,
      reviewQuestion(changes, outdated, review.items, autoOnly),
    );
    if (response === undefined) return;
    if (response.action === "apply") this.#applyReview(review, {});
    const { items, remove } = yield* this.#applyFreeText(response, undefined, []);
    const isSettled = response.action || items || remove;
    if (!isSettled) yield* this.#askAboutReview(index, `again-${response.id}`);
  }

  #applyReview({ remove, items }: Review, mark: Pick<Criterion, "unattended">): void {
    this.#removeItems(remove);
    for (const item of items) this.#addItem({ ...item, ...mark });
  }

  /**
   * Asks for the wording that a response lacked. Returns undefined if the person would rather
   * leave the item out.
   */
  *#askForWording(response: StepResponse, item: Item | undefined): ScriptPart<StepResponse | undefined> {
    const wording = yield* this.#playback.ask(`wording-${response.id}`, wordingQuestion(item));
    if (wording === undefined) return undefined;
    if (wording.action === "leaveOut" && wording.words === "") return undefined;
    if (normalizeWords(wording.words) === PROPOSE) return { ...wording, action: "propose", words: "" };
    return wording;
  }

  /**
   * Adds and removes the items that a response's free text asks for, once the agent has structured that text.
   * `item` is the item that the question was about, and `actionsNeedingText` are the options that are
   * incomplete without text.
   */
  *#applyFreeText(
    response: StepResponse,
    item: Item | undefined,
    actionsNeedingText: readonly OptionAction[],
  ): ScriptPart<ListChanges> {
    const needsText = response.action !== undefined && actionsNeedingText.includes(response.action);
    if (response.words === "") {
      if (!needsText) return {};
      const wording = yield* this.#askForWording(response, item);
      if (wording === undefined) return { items: [] };
      response = wording;
    }
    const form = yield* this.#playback.formFor({
      kind: "items",
      ...response,
      item,
      listed: response.listed ?? this.#allItems.map(({ text }) => text),
      expectsItem: needsText && response.action !== "leaveOut",
    });

    this.#removeItems(form.remove ?? []);
    // With no text from the person, the items are the agent's own proposal, which the person
    // has to see first.
    const isAgentsProposal = response.words === "";
    for (const [index, newItem] of (form.items ?? []).entries()) {
      const step = `item-${response.id}-${index + 1}`;
      if (whyUnmeasurable(newItem) !== undefined) yield* this.#askAboutUnmeasurable(step, newItem);
      else if (isAgentsProposal) yield* this.#askAboutCandidate(step, newItem, "proposed");
      else this.#addItem(newItem);
    }
    return response.action === "leaveOut" ? { ...form, items: [] } : form;
  }

  get #isFull(): boolean {
    return this.#outcome.items.length >= MAX_ITEMS;
  }

  get #allItems(): Criterion[] {
    return [...this.#outcome.items, ...this.#outcome.deferred];
  }

  #removeItems(texts: readonly string[]): void {
    for (const list of ["items", "deferred"] as const) {
      this.#outcome[list] = this.#outcome[list].filter(({ text }) => !texts.includes(text));
    }
  }

  /**
   * Adds an item, or replaces the one with the same text. If the DoD is full, the item
   * becomes a todo instead.
   */
  #addItem(item: Criterion): void {
    const { items, deferred, todos } = this.#outcome;
    const isDeferred = this.#interview.autoOnly && item.verify === undefined;
    const list = isDeferred ? deferred : items;
    const existingIndex = list.findIndex(({ text }) => oneLine(text) === oneLine(item.text));
    if (existingIndex !== -1) list[existingIndex] = item;
    else if (!isDeferred && this.#isFull) todos.push(`Past the cap of the Definition of Done: ${item.text}`);
    else list.push(item);
  }
}
