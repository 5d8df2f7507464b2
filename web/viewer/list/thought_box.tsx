// The form in which a person tells the agents something that they have not asked.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ListResponse } from "../../../lib/server/protocol.ts";
import { loadDraft, useDraft } from "../../storage.ts";
import { postAction, type RequestError } from "../client/requests.ts";
import { keepFocus, KeyHint } from "../components/button.tsx";
import { Problem } from "../components/problem.tsx";
import { showSavedToast } from "../components/toast.tsx";
import { KEYS, useKeys } from "../keys.ts";
import { personalKey, textAfterSent } from "../question/drafts.ts";

interface ThoughtBoxProps {
  repositories: ListResponse["repositories"];
  /** The code branch whose agents get the thought, if the list is filtered by one. */
  branch: string | undefined;
  onAdded(): void;
}

/** The fields of the form other than its text. */
interface ThoughtSettings {
  standing?: boolean;
  repo?: string;
}

export function ThoughtBox({ repositories, branch, onAdded }: ThoughtBoxProps): VNode | null {
  // This is undefined on a viewer that serves only one repository.
  const choices = repositories
    ?.filter(({ isChosen, isReadOnly }) => isChosen && !isReadOnly)
    .map(({ name }) => name);
  const textKey = personalKey("thought");
  const [text = "", setText] = useDraft<string>(textKey);
  const [settings = {}, setSettings] = useDraft<ThoughtSettings>(personalKey("thought settings"));
  const { standing = false } = settings;
  // A thought that was begun for one repository never goes to another just because the filter has changed.
  const wanted = settings.repo ?? (choices?.length === 1 ? choices[0] : undefined);
  const repo = choices?.find((name) => name === wanted);
  const write = (typed: string) => {
    setText(typed || undefined);
    setSettings({ standing, repo: typed === "" && choices?.length === 1 ? undefined : wanted });
  };
  // The same text with the same time is one thought, so trying again after a lost reply adds nothing.
  const [sent, setSent] = useDraft<{ text: string; at: string }>(personalKey("thought sent"));
  const [isSaving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string | RequestError>("");
  const add = async () => {
    if (isSaving) return;
    if (text.trim() === "") return setProblem("Write the thought first.");
    if (choices !== undefined && repo === undefined) return setProblem("Choose a repository first.");
    setSaving(true);
    setProblem("");
    const thought = sent?.text === text ? sent : { text, at: new Date().toISOString() };
    setSent(thought);
    try {
      const done = await postAction("think", { ...thought, branch, standing }, { repo });
      setText(textAfterSent(loadDraft<string>(textKey) ?? "", text) || undefined);
      setSent(undefined);
      setSettings(undefined);
      showSavedToast("Thought added", done);
      onAdded();
    } catch (error) {
      setProblem(error as RequestError);
    }
    setSaving(false);
  };
  useKeys((shortcut, target) => shortcut === "submit" && target.closest(".thought-box") !== null && add);
  if (choices?.length === 0) return null;
  return (
    <div class="thought-box">
      <textarea
        dir="auto"
        aria-label="A thought for the agents"
        placeholder="Something that the agents should know"
        value={text}
        onInput={(event) => write(event.currentTarget.value)}
      />
      <label class="for-all">
        <input
          type="checkbox"
          checked={standing}
          onChange={(event) => setSettings({ ...settings, standing: event.currentTarget.checked })}
        />
        Standing note: tell every agent, until it is withdrawn
      </label>
      {choices && (choices.length > 1 || repo === undefined) && (
        <select
          aria-label="The thought's repository"
          value={repo ?? ""}
          onChange={(event) => setSettings({ standing, repo: event.currentTarget.value || undefined })}
        >
          <option value="">Choose a repository</option>
          {choices.map((name) => <option key={name} value={name}>{name}</option>)}
        </select>
      )}
      <button type="button" class="button" onMouseDown={keepFocus} onClick={add}>
        {isSaving ? "Saving…" : "Add thought"} <KeyHint>{KEYS.submit}</KeyHint>
      </button>
      <Problem problem={problem} />
    </div>
  );
}
