// One run of `idd discuss`: find or start the interview, take the document, advance, report.
import { type Checkout, type Context, Refusal } from "../../../lib/api.ts";
import { type Criterion, readBaseline } from "../jdi/context_file.ts";
import { readDecisions, standingOf } from "../jdi/decision_log.ts";
import { parseDod } from "../jdi/dod.ts";
import { contextPathOf, findPhase, readRoadmap, type RoadmapEntry } from "../jdi/roadmap.ts";
import { type MarkdownFiles, withMarkdown } from "../jdi/text.ts";
import { Replies, type WaitFlags } from "../replies.ts";
import { accept } from "./accept.ts";
import { advance, markAnswersHandled, retire, withdrawOrphans, withdrawRetired } from "./advance.ts";
import { fullBriefing, shortBriefing } from "./briefing.ts";
import { nextForAgent, nextForPerson } from "./next.ts";
import { type Position, positionOf } from "./position.ts";
import { readDocument } from "./reading.ts";
import { type Interview, interviewsOf, type Mode, newInterview, updateInterview } from "./record.ts";
import type { Report } from "./report.ts";
import { versionOf } from "./versions.ts";
import { writeOutcome } from "./write.ts";

export interface Request extends WaitFlags {
  phase: string;
  document?: unknown;
  /** Only what the caller named. */
  mode: Partial<Mode>;
  again: boolean;
  abandon: boolean;
}

const FLAGS = { auto: "--auto", autoOnly: "--dod", brief: "--brief" } as const;

class Run {
  readonly #replies: Replies;
  #skipped: string[] = [];

  constructor(
    readonly request: Request,
    readonly phase: RoadmapEntry,
    readonly checkout: MarkdownFiles<Checkout>,
    readonly context: Context,
  ) {
    this.#replies = new Replies(context, request);
  }

  async report(): Promise<Report> {
    const { request: { document, mode, again, abandon }, phase, checkout, context } = this;
    await context.questions.refresh();
    const all = await interviewsOf(context, phase.slug);
    const latest = all.at(-1);
    if (abandon) return this.#abandon(latest);
    const path = contextPathOf(checkout, phase);
    const existing = checkout.readText(path);
    // If a new interview is abandoned before it writes, the one before it holds again.
    const inForce = all.findLast(({ abandoned, written }) => !abandoned || written);
    let interview = inForce?.abandoned || (again && inForce?.written) ? undefined : inForce;
    if (interview === undefined) {
      await withdrawOrphans(phase, this.#replies, context);
      if (existing && !again) return this.#discussedBefore(path, existing);
      interview = newInterview(phase.slug, latest, { auto: false, autoOnly: false, ...mode }, context.now());
      if (existing) interview.versions.push(versionOf(existing, context));
    }
    const began: Mode = interview;
    const changed = (Object.keys(mode) as (keyof Mode)[]).filter((name) => mode[name] !== began[name]);
    if (changed.length > 0 && interview.grayAreas !== undefined) {
      throw new Refusal(changed.map((name) => `${FLAGS[name]} differs from how this interview began`), {
        hint: interview.written
          ? "--again starts a new one."
          : "Leave it out to go on, or end this one with --abandon.",
      });
    }
    // Flags are remembered, so that the next command line can be the same for everyone.
    const remembers = changed.length > 0 ||
      (interview !== inForce && (again || Object.keys(mode).length > 0));
    if (document !== undefined) interview = await this.#take(document, interview);
    else if (remembers) interview = await updateInterview(context, interview, () => mode);
    return this.#describe(await advance(interview, phase, this.#replies, context));
  }

  async #take(given: unknown, interview: Interview): Promise<Interview> {
    const reading = readDocument(given);
    const { document, faults } = reading;
    const { checkout, context, request: { mode } } = this;
    const digest = context.sha256(JSON.stringify(faults.length === 0 ? document : given));
    if (interview.received.includes(digest)) return interview;
    if (interview.written && document.grayAreas) throw this.#alreadyDiscussed();
    const { need } = await positionOf(interview, this.#replies, this.context);
    const namesakes = (document.grayAreas ?? [])
      .map(({ title }) => context.questions.list({ state: ["answered"], title }));
    const known = {
      phase: this.phase,
      baseline: readBaseline(checkout),
      decisions: document.grayAreas ? standingOf(readDecisions(checkout)) : [],
      questions: (await Promise.all(namesakes)).flat(),
    };
    return updateInterview(context, interview, (stored) => {
      if (stored.received.includes(digest)) return {};
      const { change, skipped } = accept(reading, { ...stored, ...mode }, need, known, checkout.markdown);
      this.#skipped = skipped;
      return { ...mode, ...change, received: [...stored.received, digest] };
    });
  }

  #alreadyDiscussed(): Refusal {
    return new Refusal(`phase ${this.phase.slug} has been discussed`, {
      code: "discussed",
      hint: "--again holds a new interview, which replaces its CONTEXT.md.",
    });
  }

  async #abandon(interview: Interview | undefined): Promise<Report> {
    const { slug } = this.phase;
    if (interview === undefined) throw new Refusal(`phase ${slug} has no interview to abandon`);
    const position = await positionOf(interview, this.#replies, this.context);
    const open = Object.keys(interview.questions).filter((step) =>
      position.reports.get(step)?.state === "open"
    );
    await withdrawRetired(await retire(interview, open, this.context, { abandoned: true }), this.#replies);
    await markAnswersHandled(
      position,
      this.context,
      (step) => !interview.written && !position.earlier.reports.has(step),
    );
    const instructions = "The interview is abandoned, and no file was changed. Its answers stay on record.";
    return {
      ...this.#summary([]),
      status: "abandoned",
      next: { instructions, command: `idd discuss ${slug}` },
    };
  }

  /** A CONTEXT.md that no interview of this questionnaire wrote. */
  #discussedBefore(path: string, source: string): Report {
    if (this.request.document !== undefined) throw this.#alreadyDiscussed();
    const items = (parseDod(source, path, this.checkout.markdown) ?? []).filter(({ kind }) =>
      kind !== "deferred"
    );
    const summary = this.#summary(
      items.map(({ kind, text, command, evidence }) =>
        kind === "auto" ? { text, verify: command ?? "" } : { text, evidence }
      ),
    );
    const instructions =
      "The phase was discussed before. --again holds a new interview, which replaces that file.";
    return {
      ...summary,
      status: "done",
      path,
      next: { instructions, command: `idd dod list ${this.phase.slug}` },
    };
  }

  #summary(
    items: Criterion[],
    deferred: Criterion[] = [],
    decisions: string[] = [],
  ): Omit<Report, "status" | "next"> {
    const { position, slug, name, goal } = this.phase;
    const auto = items.filter(({ verify }) => verify !== undefined);
    return {
      phase: { position, slug, name, goal },
      decisions: decisions.map((text) => ({ text })),
      dod: { auto, manual: items.filter((item) => !auto.includes(item)), deferred },
      skipped: this.#skipped,
      warnings: [],
    };
  }

  async #describe(position: Position): Promise<Report> {
    const { interview, need, gathered, reports } = position;
    const { phase, checkout, context } = this;
    const summary = this.#summary(gathered.items, gathered.deferred, Object.values(gathered.decisions));
    if (need === undefined) {
      const { path, decisions, warnings } = await writeOutcome(checkout, phase, position, context);
      await markAnswersHandled(position, context);
      const next = {
        instructions:
          "Commit the files under .jdi, then plan and build the phase. Check it when it is built.",
        command: `idd dod verify ${phase.slug}`,
      };
      return {
        ...summary,
        status: "done",
        path,
        decisions: decisions.map(({ id, text }) => ({ id, text })),
        warnings,
        next,
      };
    }
    if (need.kind === "answer") {
      const question = reports.get(need.step)!;
      const { id, title, options, state } = question;
      context.setExitCode(3);
      const status = state === "conflict" ? "conflict" : "waiting";
      return {
        ...summary,
        status,
        question: { id, title, options },
        next: nextForPerson(question, phase.slug),
      };
    }
    const next = nextForAgent(need, interview, checkout.markdown);
    if (need.kind === "review") {
      const changed = need.changed.map(({ was, now }) => ({ was, now }));
      return { ...summary, status: "needs-review", changed, listed: need.listed, next };
    }
    if ("id" in need) {
      const { question, item, chosen, words, listed } = need;
      return { ...summary, status: "needs-form", said: { question, item, chosen, words }, listed, next };
    }
    const briefing = need.kind === "gray-areas"
      ? fullBriefing(checkout, phase, interview.brief)
      : shortBriefing(checkout, interview.brief);
    return { ...summary, status: `needs-${need.kind}`, context: briefing, next };
  }
}

export async function discuss(request: Request, context: Context): Promise<Report> {
  const checkout = await withMarkdown(await context.checkout());
  return new Run(request, findPhase(readRoadmap(checkout), request.phase), checkout, context).report();
}
