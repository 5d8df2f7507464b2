// How often the digest holds the decision that a question repeats. The texts beside this file are model-written and
// model-labelled. A line is "title | body | options"; a repeat starts with the number of its decision's line.
// The untuned set was written once the ranking was final, without sight of it. Tune on the other one only.
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { questionEntries } from "../../lib/memory/decisions/question_entries.ts";
import { digestFrom } from "../../lib/memory/search/digest.ts";
import { type Terms, weightedTerms } from "../../lib/memory/search/terms.ts";
import { wordingOf } from "../../lib/memory/search/wording.ts";
import { newQuestion } from "../../lib/model/records/questions.ts";
import type { Draft } from "../../lib/model/records/types.ts";
import { toIndexedRecord } from "../../lib/memory/index/indexed_entry.ts";
import { DecisionIndex } from "../../lib/memory/index/decision_index.ts";
import { closestIds, MAX_SIMILAR } from "../../lib/memory/search/similar.ts";
import { buildIndex, RecordIndex } from "../../lib/storage/index/record_index.ts";

export interface Asked {
  title: string;
  body: string;
  options: string[];
}

/** `of` counts from 0. */
export type Repeat = Asked & { of: number };

function fieldsIn(name: string): string[][] {
  return Deno.readTextFileSync(new URL(name, import.meta.url)).trim().split("\n").map((line) =>
    line.split(" | ")
  );
}

const askedFrom = ([title, body, options]: string[]): Asked => ({
  title: title!,
  body: body!,
  options: options!.split("; "),
});

export interface QuestionSet {
  asked: Asked[];
  repeats: Repeat[];
}

export function readSet(prefix: "" | "untuned_"): QuestionSet {
  return {
    asked: fieldsIn(`${prefix}decisions.txt`).map(askedFrom),
    repeats: fieldsIn(`${prefix}repeats.txt`).map(([line, ...rest]) => (
      { ...askedFrom(rest), of: Number(line) - 1 }
    )),
  };
}

const draftOf = ({ title, body, options }: Asked): Draft => (
  { title, body, options: options.map((text, at) => ({ key: "ABCDEFGH"[at]!, text })) }
);

/** For how many repeats the original is in the digest, and among `similar`. Each decision is its first option. */
export function recall(
  decisions: readonly Asked[],
  repeats: readonly Repeat[],
): { digest: number; similar: number } {
  const now = new Date(0);
  const questions = decisions.map((each) => newQuestion("0".repeat(64), draftOf(each), now));
  const answers = new Map(
    questions.map(({ id }) => [id, { choice: "A", note: "", time: now.toISOString() }]),
  );
  const entries = questionEntries({ ...NO_RECORDS, questions, answers });
  const bytes = buildIndex(entries.map((entry) => toIndexedRecord(entry.describe())));
  const index = new DecisionIndex([RecordIndex.fromBytes(bytes)]);
  const countFound = (idsFor: (terms: Terms) => string[]) =>
    repeats.filter((repeat) => {
      const ids = idsFor(weightedTerms(wordingOf(draftOf(repeat))));
      return ids.includes(questions[repeat.of]!.id);
    }).length;
  const earlier = { segments: index.segments, unindexed: [] };
  return {
    digest: countFound((terms) => digestFrom(index.likeliestFor([terms])).listed.map(({ id }) => id)),
    similar: countFound((terms) => [...closestIds(earlier, terms)].slice(0, MAX_SIMILAR)),
  };
}
