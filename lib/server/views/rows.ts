// Makes the row that the viewer's list shows for an entry: its title, its excerpt and the facts for its badges.
import { attributionOf } from "../../model/records/activity.ts";
import { threadOf } from "../../model/operations/comments.ts";
import { latestRevision, revisionKind } from "../../model/operations/corrections.ts";
import {
  keyedOutcomeOf,
  outcomeRow,
  reportedByText,
  withAttribution,
} from "../../model/records/decision_text.ts";
import { inlineText, proseOf } from "../../model/markdown/text.ts";
import { sameVerdict } from "../../model/records/options.ts";
import { questionsById } from "../../model/records/questions.ts";
import { reportAnswer, reportAssumption, summarize } from "../../model/records/report.ts";
import { claimKey } from "../../model/operations/sessions.ts";
import { States } from "../../model/records/states.ts";
import { oneLine } from "../../model/text/text.ts";
import type { Answer, Question, Records } from "../../model/records/types.ts";
import { agentIn, agentRow } from "./agent_entries.ts";
import type { Entry, RecordSource } from "./entries.ts";
import type { Pickup, Row } from "../protocol.ts";

const ROW_TEXT_LENGTH = 200;
/** How many characters of Markdown are parsed to make an excerpt. */
const MARKDOWN_READ_LENGTH = 1000;

/** Cuts text to one line of a row's length, without splitting a surrogate pair. */
function shorten(text: string): string {
  const start = text.slice(0, ROW_TEXT_LENGTH).replace(/[\ud800-\udbff]$/, "");
  return oneLine(start) + (text.length > ROW_TEXT_LENGTH ? "…" : "");
}

/** Returns the text without its title, if it starts with that. A title may have been cut short with an ellipsis. */
function afterTitle(text: string, title: string): string {
  const start = title.replace(/…$/, "");
  return text.startsWith(start)
    ? title.slice(start.length) + text.slice(start.length).trimStart()
    : text.trimStart();
}

/** Returns how far the agents have got with an answer or a thought. */
function pickupOf(source: RecordSource, kind: "answer" | "thought", id: string): Pickup {
  const { records } = source;
  if (records.activity.get(id)?.handledAt !== undefined) return { stage: "handled" };
  const session = records.claims.get(claimKey(kind, id))?.sessionId;
  if (session !== undefined) return { stage: "claimed", session, agent: agentIn(source, session) };
  return { stage: kind === "thought" || records.pending.has(id) ? "pending" : "handled" };
}

/** Returns the ids of the questions that this one has replaced, directly or through others. */
export function replacedIds(records: Records, id: string): string[] | undefined {
  const states = States.of(records);
  const ids = records.history.map(({ question }) => question.id)
    .filter((earlierId) => earlierId !== id && states.latest(earlierId) === id);
  return ids.length === 0 ? undefined : ids;
}

/** Returns a question's answers in one line, or undefined if it has none. `wording` turns an option into plain text. */
function answersExcerpt(
  records: Records,
  question: Question,
  wording: (text: string) => string,
): string | undefined {
  const { id } = question;
  const states = States.of(records);
  const lineOf = (stored: Answer, item: string) => {
    const answer = reportAnswer(question, stored);
    const line = outcomeRow(keyedOutcomeOf({ ...answer, text: answer.value ?? wording(answer.text) }));
    const author = attributionOf(records, item);
    // The end of a row may be cut off, so a warning goes at its start.
    return author.reportedBy
      ? `(unconfirmed) ${line} (${reportedByText(author.reportedBy)})`
      : withAttribution(line, author);
  };
  const accepted = states.decision(id);
  const lines = accepted === undefined ? [] : [lineOf(accepted, id)];
  if (states.state(id) === "conflict") {
    for (const conflict of states.conflicts(id)) lines.push(lineOf(conflict, conflict.id));
  }
  if (lines.length === 0) return undefined;
  if (states.state(id) !== "superseded") return lines.join(" · or ");
  const latest = latestRevision(records, id);
  const isKept = latest !== id && sameVerdict(accepted!, states.decision(latest));
  if (!isKept) return `Earlier answer: ${lines[0]}`;
  const label = revisionKind(records, id, latest) === "settled" ? "Settled" : "Confirmed";
  return `${label}: ${lineOf(accepted!, latest)}`;
}

function questionRow(source: RecordSource, question: Question): Omit<Row, "id" | "view"> {
  const { records, published, presence } = source;
  const { id, title, body, createdAt } = question;
  const { state, to, assumed, askedBack } = summarize(records, question);
  const answer = States.of(records).decision(id);
  const { askedBy, withdrawalNote, markdown } = records.activity.get(id) ?? {};
  const wording = (text: string) => markdown ? inlineText(text.slice(0, MARKDOWN_READ_LENGTH)) : text;
  const outcome = assumed === undefined
    ? withdrawalNote
    : `Assuming ${assumed}: ${wording(reportAssumption(question)!.text)}`;
  let lastWord: Row["lastWord"];
  if (askedBack) lastWord = "person";
  else if (state === "open" && threadOf(records, id).at(-1)?.from === "agent") lastWord = "agent";
  const publishedState = published &&
    (questionsById(published).has(id) ? States.of(published).state(id) : null);
  return {
    kind: "question",
    title: shorten(title),
    excerpt: answersExcerpt(records, question, wording) ??
      shorten(outcome ?? (markdown ? proseOf(body.slice(0, MARKDOWN_READ_LENGTH)) : body)),
    time: answer?.time ?? createdAt,
    askedBy,
    state,
    to: state === "open" ? to : undefined,
    assumed,
    replaces: state === "open" ? replacedIds(records, id) : undefined,
    lastWord,
    pickup: state === "answered" ? pickupOf(source, "answer", id) : undefined,
    agent: state === "open" ? agentIn(source, presence.waiting.get(id)?.[0] ?? askedBy?.session) : undefined,
    unpublished: published && publishedState !== state,
  };
}

/** Returns the row for an entry of any kind. */
export function rowOf(entry: Entry): Row {
  const itemKey = { id: entry.id, view: entry.view, blocked: entry.blocked || undefined };
  if (entry.kind === "question") return { ...itemKey, ...questionRow(entry.source, entry.question) };
  if (entry.kind === "agent") return { ...itemKey, ...agentRow(entry.agent) };
  const { kind, id, title, text, note, time, status } = entry.listing;
  const rest = afterTitle(text, title);
  // A plugin's text is Markdown. It may end with the record's id for search, which the row shows separately.
  const start = shorten(
    entry.kind === "record" ? proseOf(rest.slice(0, MARKDOWN_READ_LENGTH).replace(`\n${id}`, "")) : rest,
  );
  const excerpt = note === undefined ? start : outcomeRow({ answer: start, note });
  const warning = entry.listing.stands?.unconfirmed ? "(unconfirmed) " : "";
  const row = { ...itemKey, kind, title: shorten(title), excerpt: warning + excerpt, time, status };
  if (entry.kind === "record") return { ...row, recordId: id };
  const { records, published } = entry.source;
  const { askedBy, standing, withdrawnAt } = records.activity.get(entry.id) ?? {};
  const noteStatus = withdrawnAt ? "withdrawn" : "standing";
  return {
    ...row,
    askedBy,
    ...standing
      ? { standing: !withdrawnAt, status: noteStatus }
      : { pickup: pickupOf(entry.source, "thought", entry.id) },
    unpublished: published && !published.thoughts.some(({ id }) => id === entry.id),
  };
}
