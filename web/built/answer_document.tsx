// The JSON that a person copies from the built page, and that `idd answer` then records. It names its question
// and who answered, because it may travel by mail or chat, together with other people's answers.
import { createContext, type VNode } from "preact";
import { useContext, useMemo, useRef, useState } from "preact/hooks";

/** The name of the person who is answering. All the questions of a page share it. */
export const AnswererName = createContext({ name: "", setName(_name: string): void {} });

interface Props {
  questionId: string;
  /** The choice and the note, in the form in which format 1 stores them. */
  choice: string;
  note: string;
}

export function AnswerDocument({ questionId, choice, note }: Props): VNode {
  const { name, setName } = useContext(AnswererName);
  const text = useMemo(() =>
    JSON.stringify({
      sChoice: choice,
      sNote: note,
      dtm: new Date().toISOString(),
      sQuestionId: questionId,
      sAnsweredBy: name.trim() || undefined,
    }), [questionId, choice, note, name]);
  const command = `idd answer ${questionId} <<'END'\n${text}\nEND\n`;
  const documentElement = useRef<HTMLPreElement>(null);
  const [lastCopy, setLastCopy] = useState<{ text: string; outcome: string }>();

  async function copy(content: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(content);
      setLastCopy({ text, outcome: "Copied." });
    } catch {
      getSelection()?.selectAllChildren(documentElement.current!);
      setLastCopy({ text, outcome: "The browser would not copy. The document is selected instead." });
    }
  }

  return (
    <div class="document">
      <label class="answerer">
        Your name
        <input
          class="field"
          dir="auto"
          autocomplete="name"
          maxLength={100}
          placeholder="So that the agent knows who answered"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      <p class="quiet">
        Nothing is recorded yet. Give this document to{" "}
        <code>idd answer {questionId}</code>, then publish the answer with <code>idd sync</code>.
      </p>
      <pre ref={documentElement} data-answer-document><code>{text}</code></pre>
      <div class="actions">
        <button type="button" class="button primary" onClick={() => copy(text)}>Copy document</button>
        <button type="button" class="button" onClick={() => copy(command)}>Copy as a command</button>
        <span class="quiet" role="status">{lastCopy?.text === text && lastCopy.outcome}</span>
      </div>
    </div>
  );
}
