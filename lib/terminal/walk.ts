// Going through the open questions with a person at a terminal.
import { Refusal } from "../errors.ts";
import { latestRevision } from "../model/operations/corrections.ts";
import { hasFence } from "../model/markdown/plain.ts";
import { inlineText, terminalText } from "../model/markdown/text.ts";
import { type QuestionReport, reportQuestion } from "../model/records/report.ts";
import { States } from "../model/records/states.ts";
import type { Seen } from "../model/operations/verdicts.ts";
import type { Store } from "../storage/store.ts";
import { imageCopy } from "../questions/attachments.ts";
import { comment } from "../questions/comment.ts";
import { find, QuestionnaireReader, type StoreView } from "../project/find.ts";
import { localWaits, presenceIn } from "../presence/blocked.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { type Prompt, promptFor } from "./prompts.ts";
import { authorInBrief } from "../questions/text/summary.ts";
import { lateReplyText } from "../questions/text/answers.ts";
import { outcomeLines } from "../questions/text/outcome.ts";
import { questionText } from "./question_text.ts";
import { threadLines } from "../questions/text/comments.ts";
import { type Replied, reply } from "../questions/reply.ts";

interface Waiting {
  report: QuestionReport;
  store: Store;
  saw: readonly Seen[];
  about: string;
  blocks: boolean;
}

/** On every branch, those that block an agent first, and assumptions last. */
async function openQuestions(project: Project, caller: Caller, only: string | undefined): Promise<Waiting[]> {
  const reading = new QuestionnaireReader(project);
  const open: Waiting[] = [];
  const openIn = ({ view: { live } }: StoreView) =>
    live.questions.map(({ id }) => id).filter((id) => States.of(live).state(id) === "open");
  for (const prefix of only === undefined ? new Set((await reading.all()).flatMap(openIn)) : [only]) {
    const { records, store, id: found } = (await reading.lookUp(prefix))!;
    const id = latestRevision(records, found);
    if (only === undefined && States.of(records).state(id) !== "open") continue;
    const blocks = presenceIn(records, localWaits(store), caller.now()).waiting.has(id);
    const report = reportQuestion(records, id);
    const asker = authorInBrief(report.askedBy);
    const facts = [asker && `asked ${asker}`, blocks && "an agent is waiting"];
    open.push({
      report,
      store,
      about: facts.filter(Boolean).join("; "),
      blocks,
      saw: [report.answer ?? [], report.conflicts ?? []].flat(),
    });
  }
  const place = ({ blocks, report }: Waiting) => blocks ? 0 : report.assumed === undefined ? 1 : 2;
  return open.sort((a, b) => place(a) - place(b));
}

/** Agents are shown Markdown as it was written, and a person as it reads. */
function readable(report: QuestionReport): QuestionReport {
  const comments = report.comments?.map((comment) => ({ ...comment, text: terminalText(comment.text) }));
  if (!report.markdown) return { ...report, comments };
  const options = report.options.map((option) => (
    {
      ...option,
      text: inlineText(option.text),
      description: option.description && inlineText(option.description),
      preview: option.preview && hasFence(option.preview) ? terminalText(option.preview) : option.preview,
    }
  ));
  return { ...report, body: terminalText(report.body), options, comments };
}

async function textOf(waiting: Waiting): Promise<string> {
  const report = readable(waiting.report);
  const { store } = waiting;
  const copies = await Promise.all((report.attachments ?? []).map((image) => imageCopy(store, image)));
  const images = copies.flatMap((path) => path === undefined ? [] : [`Open the image at ${path}`]);
  return [questionText(report), ...images, ...threadLines(report), ...outcomeLines(report)].join("\n");
}

export async function walk(
  project: Project,
  caller: Caller,
  prompt: Prompt,
  one?: { id: string; change: boolean },
): Promise<Replied[]> {
  const open = await openQuestions(project, caller, one && (await find(project, one.id)).id);
  if (open.length === 0) caller.progress("no open questions");
  const replies: Replied[] = [];
  for (let at = 0; at < open.length; at++) {
    const { report: question, about, saw } = open[at]!;
    const text = await textOf(open[at]!);
    const given = await promptFor(question, prompt, `\n[${at + 1}/${open.length}] ${about}\n${text}\n\n`);
    if (given === "quit") break;
    if (given === "skip") continue;
    try {
      if ("comment" in given) {
        const byPerson = caller.actor.kind === "person";
        await comment(project, caller, { id: question.id, ...given.comment, byPerson });
        caller.progress("your comment is recorded, and the question stays open");
        continue;
      }
      const replied = await reply(project, caller, {
        id: question.id,
        ...given.answer,
        change: one?.change,
        saw,
      });
      replies.push(replied);
      caller.progress(
        replied.accepted ? "recorded" : [lateReplyText(replied), ...outcomeLines(replied)].join("\n"),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      caller.progress(error.message);
      if (["credential", "invalid-input"].includes(error.code)) at--;
    }
  }
  return replies;
}
