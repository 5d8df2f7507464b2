// How often the digest holds the decision that a question repeats. The texts beside this file are model-written and
// model-labelled. A line is "title | body | options"; a repeat starts with the number of its decision's line.
// The untuned set was written once the ranking was final, without sight of it. Tune on the other one only.
import { NO_RECORDS } from "../../lib/model/format/files.ts";
import { questionEntries } from "../../lib/memory/decisions/entries.ts";
import { digestFrom } from "../../lib/memory/search/digest.ts";
import { weightedTerms } from "../../lib/memory/search/terms.ts";
import { wordingOf } from "../../lib/memory/search/wording.ts";
import { newQuestion } from "../../lib/model/records/questions.ts";
import type { Draft } from "../../lib/model/records/types.ts";
import { toIndexed } from "../../lib/memory/index/cache.ts";
import { DecisionIndex } from "../../lib/memory/index/decision_index.ts";
import { likeliest } from "../../lib/memory/search/recall.ts";
import { closestIds, MOST_SIMILAR } from "../../lib/memory/search/similar.ts";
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
  const items = questionEntries({ ...NO_RECORDS, questions, answers });
  const memory = new DecisionIndex([
    RecordIndex.of(buildIndex(items.map((item) => toIndexed(item.describe())))),
  ]);
  const found = (idsFor: (draft: Draft) => string[]) =>
    repeats.filter((repeat) => idsFor(draftOf(repeat)).includes(questions[repeat.of]!.id)).length;
  return {
    digest: found((draft) => [...digestFrom(likeliest(memory, [draft])).keys()].map(({ id }) => id)),
    similar: found((draft) =>
      [...closestIds({ indexes: memory.indexes, unindexed: [] }, weightedTerms(wordingOf(draft)))].slice(
        0,
        MOST_SIMILAR,
      )
    ),
  };
}
