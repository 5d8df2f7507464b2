// Shows a question's state, body and options, in the viewer and in the page that `idd build` writes.
import type { VNode } from "preact";
import { keysOf } from "../lib/model/format/format_1.ts";
import { hasFence } from "../lib/model/markdown/plain.ts";
import type { QuestionReport } from "../lib/model/records/report.ts";
import type { State } from "../lib/model/records/states.ts";
import type { Option } from "../lib/model/records/types.ts";
import { CodeBlock } from "./code.tsx";
import { Markdown, ShortMarkdown } from "./markdown.tsx";
import { InlineText, PlainText } from "./text.tsx";

/** What the shared components need to know of a question. */
export type DisplayedQuestion = Pick<
  QuestionReport,
  "id" | "body" | "markdown" | "kind" | "options" | "assume"
>;

const STATE_NAMES: Record<State, string> = {
  open: "Open",
  answered: "Answered",
  conflict: "Conflict",
  superseded: "Superseded",
  withdrawn: "Withdrawn",
};

export function StateBadge({ state }: { state: State }): VNode {
  return <span class={`badge ${state}`}>{STATE_NAMES[state]}</span>;
}

export function Body({ question: { body, markdown } }: { question: DisplayedQuestion }): VNode | null {
  if (body === "") return null;
  return markdown ? <Markdown text={body} /> : <PlainText text={body} />;
}

export function OptionText({ question, option }: { question: DisplayedQuestion; option: Option }): VNode {
  const Wording = question.markdown ? ShortMarkdown : InlineText;
  const isAssumed = keysOf(question, question.assume ?? "").includes(option.key);
  const tag = [isAssumed && "Assumed by the agent", option.tag].filter(Boolean).join(" · ");
  return (
    <>
      <span class="key">{option.key}</span>
      <span class="wording">
        <span class="text" dir="auto">
          <Wording text={option.text} />
        </span>
        {option.description && (
          <span class="description" dir="auto">
            <Wording text={option.description} />
          </span>
        )}
        {tag && <span class="tag" dir="auto">{tag}</span>}
      </span>
    </>
  );
}

/** Shows an option's preview, such as a diff. One without a code fence is shown as code in its entirety. */
export function Preview({ option: { preview } }: { option: Option }): VNode | null {
  return preview === undefined ? null : (
    <div class="preview">
      {hasFence(preview) ? <Markdown text={preview} /> : <CodeBlock code={preview} label="" />}
    </div>
  );
}
