// Goes through the open questions with a person at a terminal, as `idd reply` does when it is given no answer.
import { Refusal } from "../errors.ts";
import { hasFence } from "../model/markdown/plain.ts";
import { inlineText, terminalText } from "../model/markdown/text.ts";
import { latestRevision } from "../model/operations/corrections.ts";
import { type QuestionReport, reportQuestion } from "../model/records/report.ts";
import { States } from "../model/records/states.ts";
import type { Option } from "../model/records/types.ts";
import { localWaits, presenceIn } from "../presence/blocked.ts";
import { find, type Found, QuestionnaireReader } from "../project/find.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { copyImageToCache } from "../questions/attachments.ts";
import { comment } from "../questions/comment.ts";
import { type Replied, reply } from "../questions/reply.ts";
import { lateReplyText } from "../questions/text/answers.ts";
import { threadLines } from "../questions/text/comments.ts";
import { outcomeLines } from "../questions/text/outcome.ts";
import { authorInBrief } from "../questions/text/summary.ts";
import type { Store } from "../storage/store.ts";
import { type Prompt, promptFor } from "./prompts.ts";
import { questionText } from "./question_text.ts";

/** A question that will be put to the person. */
interface Candidate {
  report: QuestionReport;
  store: Store;
  blocksAgent: boolean;
}

/** After these refusals the person can do better by typing something else, so the question is put again. */
const CORRECTABLE_REFUSALS = ["credential", "invalid-input"];

function toCandidate(found: Found, now: Date): Candidate {
  const { records, store } = found;
  const id = latestRevision(records, found.id);
  const blocksAgent = presenceIn(records, localWaits(store), now).waiting.has(id);
  return { report: reportQuestion(records, id), store, blocksAgent };
}

/** Questions that block an agent come first, and assumptions, which nobody waits for, last. */
function rank({ blocksAgent, report }: Candidate): number {
  if (blocksAgent) return 0;
  return report.assumed === undefined ? 1 : 2;
}

/** Lists the open questions of every branch, the most urgent first. */
async function openQuestions(project: Project, now: Date): Promise<Candidate[]> {
  const reader = new QuestionnaireReader(project);
  const ids = new Set<string>();
  for (const { view: { live } } of await reader.all()) {
    for (const { id } of live.questions) {
      if (States.of(live).state(id) === "open") ids.add(id);
    }
  }
  const candidates: Candidate[] = [];
  for (const id of ids) {
    const found = (await reader.lookUp(id))!;
    // A question that is open on one branch may have an answered copy on another.
    const state = States.of(found.records).state(latestRevision(found.records, id));
    if (state === "open") candidates.push(toCandidate(found, now));
  }
  return candidates.sort((a, b) => rank(a) - rank(b));
}

function renderOption(option: Option): Option {
  const { text, description, preview } = option;
  return {
    ...option,
    text: inlineText(text),
    description: description && inlineText(description),
    preview: preview && hasFence(preview) ? terminalText(preview) : preview,
  };
}

/** Turns the question's Markdown into plain text. Agents are shown it as it was written, but a person is not. */
function renderMarkdown(report: QuestionReport): QuestionReport {
  const comments = report.comments?.map((comment) => ({ ...comment, text: terminalText(comment.text) }));
  if (!report.markdown) return { ...report, comments };
  return { ...report, body: terminalText(report.body), options: report.options.map(renderOption), comments };
}

/** The text above the prompt. `position` is like "2/5". */
async function introduce({ report, store, blocksAgent }: Candidate, position: string): Promise<string> {
  const facts: string[] = [];
  const asker = authorInBrief(report.askedBy);
  if (asker !== "") facts.push(`asked ${asker}`);
  if (blocksAgent) facts.push("an agent is waiting");

  const rendered = renderMarkdown(report);
  const lines = [`[${position}] ${facts.join("; ")}`, questionText(rendered)];
  for (const attachment of report.attachments ?? []) {
    const path = await copyImageToCache(store, attachment);
    if (path !== undefined) lines.push(`Open the image at ${path}`);
  }
  lines.push(...threadLines(rendered), ...outcomeLines(rendered));
  return `\n${lines.join("\n")}\n\n`;
}

/** Puts one question to the person, and records what they say. Returns undefined unless they answer or quit. */
async function putQuestion(
  project: Project,
  caller: Caller,
  prompt: Prompt,
  { report, introduction, change }: { report: QuestionReport; introduction: string; change?: boolean },
): Promise<Replied | "quit" | undefined> {
  const { id } = report;
  const result = await promptFor(report, prompt, introduction);
  if (result === "quit") return "quit";
  if (result === "skip") return undefined;
  if ("comment" in result) {
    await comment(project, caller, { id, ...result.comment, byPerson: caller.actor.kind === "person" });
    caller.progress("your comment is recorded, and the question stays open");
    return undefined;
  }
  // The person may have taken a while, so the reply says which answers they were shown, not which there are now.
  const saw = [report.answer ?? [], report.conflicts ?? []].flat();
  const replied = await reply(project, caller, { id, ...result.answer, change, saw });
  if (replied.accepted) caller.progress("recorded");
  else caller.progress([lateReplyText(replied), ...outcomeLines(replied)].join("\n"));
  return replied;
}

/** Goes through all the open questions, or `only` one in any state. Returns the replies that were recorded. */
export async function answerInteractively(
  project: Project,
  caller: Caller,
  prompt: Prompt,
  only?: { id: string; change: boolean },
): Promise<Replied[]> {
  const candidates = only === undefined
    ? await openQuestions(project, caller.now())
    : [toCandidate(await find(project, only.id), caller.now())];
  if (candidates.length === 0) caller.progress("no open questions");

  const replies: Replied[] = [];
  let index = 0;
  while (index < candidates.length) {
    const candidate = candidates[index]!;
    const introduction = await introduce(candidate, `${index + 1}/${candidates.length}`);
    try {
      const question = { report: candidate.report, introduction, change: only?.change };
      const outcome = await putQuestion(project, caller, prompt, question);
      if (outcome === "quit") break;
      if (outcome !== undefined) replies.push(outcome);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      caller.progress(error.message);
      if (CORRECTABLE_REFUSALS.includes(error.code)) continue;
    }
    index++;
  }
  return replies;
}
