// The interview from its first step to its last. It is pure, and every run plays it again from the start:
// a step whose answer or document is on record goes by, and the first that lacks one is what comes next.
import { oneLine } from "../../../lib/api.ts";
import { type Criterion, NO_PERSON } from "../jdi/context_file.ts";
import { wordsOf } from "../jdi/text.ts";
import { linksIn, referencesIn } from "./brief.ts";
import { changesBetween } from "./changes.ts";
import { type Form, type GrayArea, type Item, KEYS, MOST_ITEMS } from "./document.ts";
import * as ask from "./questions.ts";
import type { Interview, Review } from "./record.ts";
import type { Answers, Gathered, Need, Progress, Said, WordsNeed } from "./steps.ts";
import { vagueness } from "./vague.ts";

type Steps<Result = void> = Generator<Need, Result, never>;

// "go" is left for the agent to read: it is also a language.
const STOP_WORDS = ["enough", "ship it"];

class Script {
  readonly gathered: Gathered;
  readonly progress: Omit<Progress, "gathered" | "need"> = {
    decidingSteps: [],
    ahead: [],
    unasked: [],
    round: 0,
  };

  /** Unless it `asks`, the script passes over every question that has no answer. */
  constructor(readonly interview: Interview, readonly answers: Answers, readonly asks: boolean) {
    const { refs, todos, notes, brief = "" } = interview;
    this.gathered = {
      decisions: {},
      items: [],
      deferred: [],
      warnings: [],
      refs: [...linksIn(brief), ...refs],
      todos: [...todos],
      notes: [...notes],
    };
  }

  *play(): Steps {
    yield* this.#grayAreas(this.interview.grayAreas ?? (yield { kind: "gray-areas" }));
    const candidates = this.interview.candidates ?? (yield { kind: "candidates" });
    this.progress.decided = { ...this.gathered.decisions };
    yield* this.#candidates(candidates);
    yield* this.#rounds();
    if (this.#isFull) {
      this.gathered.warnings.push(
        `The cap of ${MOST_ITEMS} items is reached. If more are needed, split the phase.`,
      );
    }
  }

  *#grayAreas(areas: readonly GrayArea[]): Steps {
    const { constraints, auto, borrowed, offers } = this.interview;
    constraints.forEach((text, index) => {
      this.gathered.decisions[`constraint-${index + 1}`] = `${text} (from the brief; ${NO_PERSON})`;
    });
    let stopped = false;
    for (const [index, area] of areas.entries()) {
      const step = `decision-${index + 1}`;
      if (auto && !this.answers.has(step)) {
        this.#decide(step, area, `${area.options[KEYS.indexOf(area.recommended!)]} (auto: ${NO_PERSON})`);
      } else if (!stopped || (this.#isAnswered(step) && !borrowed.includes(step))) {
        // Stopping ends the asking. It takes back no answer that the person has given.
        const question = ask.grayAreaQuestion(area, index + 1, areas.length, offers?.[step]?.remark);
        if (yield* this.#grayArea(step, area, question, stopped)) stopped = true;
      }
      if (!(step in this.gathered.decisions)) this.gathered.notes.push(`Left undecided: ${area.title}`);
    }
  }

  *#candidates(candidates: readonly Item[]): Steps {
    const { auto, reviews = [] } = this.interview;
    const all = candidates.map((item, index) => (
      { item, step: `candidate-${index + 1}`, place: `${index + 1} of ${candidates.length}` }
    ));
    const isRemoved = (item: Item) => reviews.some(({ remove }) => remove.includes(item.text));
    for (const [index, { item, step, place }] of all.entries()) {
      this.progress.ahead = all.slice(index + 1).filter((later) => !auto && !isRemoved(later.item))
        .map((later) => ({ step: later.step, draft: this.#questionOn(later.item, later.place) }));
      if (this.#isAnswered(step)) yield* this.#candidate(step, item, place);
      else if (isRemoved(item)) continue;
      else if (auto || this.#isFull) this.#keep({ ...item, unattended: true });
      else if (this.asks) yield* this.#candidate(step, item, place);
      else if (!this.answers.has(step)) this.progress.unasked.push(item);
    }
  }

  /** The offers to add more items, and between them the reviews, in the order in which they happened. */
  *#rounds(): Steps {
    const { auto, reviews = [] } = this.interview;
    for (let round = 0, isOpen = !auto && this.asks, played = 0;; round++) {
      this.progress.round = round;
      while (played < reviews.length && reviews[played]!.round <= round) yield* this.#review(played++);
      const step = `more-${round + 1}`;
      if (this.#isAnswered(step) || (isOpen && !this.#isFull)) {
        if (!(yield* this.#offerMore(step))) isOpen = false;
      } else if (played === reviews.length) return;
    }
  }

  get #isFull(): boolean {
    return this.gathered.items.length >= MOST_ITEMS;
  }

  get #allItems(): Criterion[] {
    return [...this.gathered.items, ...this.gathered.deferred];
  }

  #isAnswered(step: string): boolean {
    return this.answers.has(step) && this.answers.get(step) !== "withdrawn";
  }

  /** Undefined if the question was withdrawn or is passed over. */
  *#ask(step: string, draft: ask.StepQuestion): Steps<Said | undefined> {
    const answer = this.answers.get(step) ?? (this.asks ? "unsettled" : "withdrawn");
    if (answer === "unsettled") return yield { kind: "answer", step, draft };
    if (answer === "withdrawn") return undefined;
    this.gathered.refs.push(...referencesIn(answer.note));
    return {
      id: answer.id,
      step,
      question: draft.title,
      chosen: draft.options.find(({ key }) => key === answer.choice)?.text,
      action: draft.actions[answer.choice],
      words: answer.note.trim(),
      listed: answer.listed,
    };
  }

  *#form(need: WordsNeed): Steps<Form> {
    const form: Form = this.interview.forms[need.id] ??
      (this.asks || need.kind === "decision" ? yield need : {});
    for (const list of ["refs", "todos", "notes"] as const) this.gathered[list].push(...form[list] ?? []);
    const isEmpty = Object.values(form).every((value) =>
      !value || (Array.isArray(value) && value.length === 0)
    );
    if (isEmpty && need.words !== "") this.gathered.notes.push(`Said on "${need.question}": ${need.words}`);
    return form;
  }

  #decide(step: string, area: GrayArea, choice: string): void {
    this.gathered.decisions[step] = `${area.title} — ${choice}`;
  }

  /** True if the person has had enough of this stage. */
  *#grayArea(first: string, area: GrayArea, draft: ask.StepQuestion, stopped: boolean): Steps<boolean> {
    for (let step = first;;) {
      const said = yield* this.#ask(step, draft);
      if (said === undefined) return false;
      this.progress.decidingSteps.push(step);
      const isStopWord = STOP_WORDS.includes(wordsOf(said.words));
      const form: Form = said.words === "" || isStopWord
        ? {}
        : yield* this.#form({ kind: "decision", ...said });
      const parts = [said.action === "stop" ? undefined : said.chosen, form.decision].filter(Boolean);
      if (parts.length > 0) this.#decide(first, area, parts.join(" — "));
      const stops = isStopWord || said.action === "stop" || form.stop === true;
      if (stops || parts.length > 0) return stops;
      step = `again-${said.id}`;
      if (stopped && !this.#isAnswered(step)) return true;
    }
  }

  #questionOn(item: Item, place: string): ask.StepQuestion {
    const reason = vagueness(item);
    return reason === undefined
      ? ask.candidateQuestion(item, place, this.interview.autoOnly)
      : ask.vagueQuestion(item, reason);
  }

  *#candidate(step: string, item: Item, place: string): Steps {
    if (vagueness(item) !== undefined) return yield* this.#vague(step, item);
    const said = yield* this.#ask(step, this.#questionOn(item, place));
    if (said === undefined) return;
    if (said.action === "keep") this.#keep(item);
    const { items } = yield* this.#followUp(said, item, ["edit", "replace"]);
    const isSettled = items !== undefined || said.action === "keep" || said.action === "drop";
    if (!isSettled) yield* this.#candidate(`again-${said.id}`, item, place);
  }

  *#vague(step: string, item: Item): Steps {
    const said = yield* this.#ask(step, ask.vagueQuestion(item, vagueness(item)!));
    if (said === undefined) return;
    if (said.action === "convert") this.gathered.decisions[step] = item.text;
    const { items } = yield* this.#followUp(said, item, ["reformulate"]);
    const isSettled = items !== undefined || said.action === "convert" || said.action === "drop";
    if (!isSettled) yield* this.#vague(`again-${said.id}`, item);
  }

  /** True if the list stays open. */
  *#offerMore(step: string): Steps<boolean> {
    const said = yield* this.#ask(step, ask.moreQuestion(this.#allItems, this.interview.autoOnly));
    if (said === undefined) return false;
    if (said.action !== "add" && [...STOP_WORDS, "done"].includes(wordsOf(said.words))) return false;
    return !(yield* this.#followUp(said, undefined, ["add"])).stop && said.action !== "finish";
  }

  /** Puts the agent's changes to the person. A review that has no answer yet gives way to a later one. */
  *#review(index: number, step = `review-${index + 1}`): Steps {
    const { auto, autoOnly, basis = {}, reviews = [] } = this.interview;
    const { decisions, remove, items }: Review = reviews[index]!;
    const apply = (mark: Pick<Criterion, "unattended">) => {
      this.#remove(remove);
      for (const item of items) this.#keep({ ...item, ...mark });
    };
    if (auto) return apply({ unattended: true });
    const outdated = this.#allItems.filter(({ text }) => remove.includes(text));
    const isWanted = index === reviews.length - 1 && outdated.length + items.length > 0;
    if (!isWanted && !this.#isAnswered(step)) return;
    const changes = changesBetween(reviews[index - 1]?.decisions ?? basis, decisions);
    const said = yield* this.#ask(step, ask.reviewQuestion(changes, outdated, items, autoOnly));
    if (said === undefined) return;
    if (said.action === "apply") apply({});
    const form = yield* this.#followUp(said, undefined, []);
    if (!said.action && !form.items && !form.remove) yield* this.#review(index, `again-${said.id}`);
  }

  /** Takes in the items that the person's words ask for. `items` is undefined if the words were about something else. */
  *#followUp(
    said: Said,
    item: Item | undefined,
    wanting: readonly ask.Action[],
  ): Steps<Pick<Form, "items" | "remove" | "stop">> {
    const wanted = said.action !== undefined && wanting.includes(said.action);
    if (said.words === "") {
      if (!wanted) return {};
      const wording = yield* this.#ask(`wording-${said.id}`, ask.wordingQuestion(item));
      if (wording === undefined || (wording.action === "leaveOut" && wording.words === "")) {
        return { items: [] };
      }
      said = wordsOf(wording.words) === ask.PROPOSE ? { ...wording, action: "propose", words: "" } : wording;
    }
    const form = yield* this.#form({
      kind: "items",
      ...said,
      item,
      listed: said.listed ?? this.#allItems.map(({ text }) => text),
      wanted: wanted && said.action !== "leaveOut",
    });
    this.#remove(form.remove ?? []);
    for (const [index, formed] of (form.items ?? []).entries()) {
      const step = `item-${said.id}-${index + 1}`;
      if (vagueness(formed) !== undefined) yield* this.#vague(step, formed);
      else if (said.words === "") yield* this.#candidate(step, formed, "proposed");
      else this.#keep(formed);
    }
    return said.action === "leaveOut" ? { ...form, items: [] } : form;
  }

  #remove(texts: readonly string[]): void {
    for (const list of ["items", "deferred"] as const) {
      this.gathered[list] = this.gathered[list].filter(({ text }) => !texts.includes(text));
    }
  }

  #keep(item: Criterion): void {
    const { items, deferred, todos } = this.gathered;
    const list = this.interview.autoOnly && item.verify === undefined ? deferred : items;
    const same = list.findIndex(({ text }) => oneLine(text) === oneLine(item.text));
    if (same !== -1) list[same] = item;
    else if (list === items && this.#isFull) {
      todos.push(`Past the cap of the Definition of Done: ${item.text}`);
    } else list.push(item);
  }
}

export function replay(interview: Interview, answers: Answers, { asks } = { asks: true }): Progress {
  const script = new Script(interview, answers, asks);
  const need = script.play().next().value ?? undefined;
  return { need, gathered: script.gathered, ...script.progress };
}
