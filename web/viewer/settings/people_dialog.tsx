// The dialog that shows a repository's list of people, and lets those who can answer there change it.
import type { VNode } from "preact";
import type { ListedPerson } from "../../../lib/model/people/people.ts";
import type { ListedRepository, PeopleResponse } from "../../../lib/server/protocol.ts";
import {
  Button,
  closeDialog,
  Dialog,
  postAction,
  Problem,
  queryOf,
  useAction,
  useLayoutEffect,
  useRef,
  useResponse,
  useState,
} from "../core.ts";

/** What the form holds. `aliases` has commas between them. */
interface Typed {
  name: string;
  about: string;
  aliases: string;
  /** Set for somebody who is listed already. Their name is what identifies them, so it stays. */
  isListed?: boolean;
}

const NOBODY: Typed = { name: "", about: "", aliases: "" };

interface PersonFormProps {
  initial: Typed;
  suggestions: readonly string[];
  repo: string | undefined;
  onDone(): void;
}

function PersonForm({ initial, suggestions, repo, onDone }: PersonFormProps): VNode {
  const [typed, setTyped] = useState(initial);
  const { isSaving, problem, run } = useAction();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current!.querySelector<HTMLElement>("input:not([readonly])")!.focus(), []);
  const { name, about, aliases, isListed } = typed;
  const send = (action: string, body: object) =>
    run(async () => {
      await postAction(action, body, { repo });
      onDone();
    });
  const save = (event: Event) => {
    event.preventDefault();
    // An empty field of a new entry must not wipe what somebody of that name has already.
    const given = (text: string) => isListed || text.trim() !== "" ? text : undefined;
    send("people", { name, about: given(about), aliases: given(aliases)?.split(",") });
  };
  const bind = (member: "name" | "about" | "aliases") => ({
    value: typed[member],
    autocomplete: "off",
    onInput: (event: { currentTarget: HTMLInputElement }) =>
      setTyped({ ...typed, [member]: event.currentTarget.value }),
  });
  return (
    <form ref={form} onSubmit={save}>
      <label class="labelled">
        Name
        <input {...bind("name")} required readOnly={isListed} maxLength={100} list="unlisted" />
      </label>
      <datalist id="unlisted">{suggestions.map((each) => <option key={each} value={each} />)}</datalist>
      <label class="labelled">
        What they decide
        <input {...bind("about")} maxLength={200} placeholder="billing, pricing" />
      </label>
      <label class="labelled">
        Other names, with commas between them
        <input {...bind("aliases")} placeholder="A login or a role" />
      </label>
      <Problem problem={problem} />
      <div class="actions">
        <button type="button" class="button apart" onClick={onDone}>Cancel</button>
        {isListed && <Button onClick={() => send("people/remove", { name })}>Remove</Button>}
        <button type="submit" class="button primary">{isSaving ? "Saving…" : "Save"}</button>
      </div>
    </form>
  );
}

function PersonRow({ person, onEdit }: { person: ListedPerson; onEdit?(typed: Typed): void }): VNode {
  const { name, about = "", aliases } = person;
  const edit = () => onEdit!({ name, about, aliases: aliases.join(", "), isListed: true });
  return (
    <li>
      <div dir="auto">
        <b>{name}</b> {aliases.length > 0 && <span class="quiet">also {aliases.join(", ")}</span>}
        <div>{about}</div>
      </div>
      {onEdit && (
        <button type="button" class="button plain" aria-label={`Edit ${name}`} onClick={edit}>Edit</button>
      )}
    </li>
  );
}

interface PeopleDialogProps {
  /** Undefined in the viewer of one clone. */
  repositories: readonly ListedRepository[] | undefined;
  onClose(): void;
}

export function PeopleDialog({ repositories = [], onClose }: PeopleDialogProps): VNode {
  const [repo, setRepo] = useState((repositories.find(({ isChosen }) => isChosen) ?? repositories[0])?.name);
  const [editing, setEditing] = useState<Typed>();
  const path = `people${queryOf({ repo })}`;
  const loaded = useResponse<PeopleResponse>(path);
  const list = loaded.path === path ? loaded.value : undefined;
  const closeButton = useRef<HTMLButtonElement>(null);
  // The form takes the focus with it when it closes.
  useLayoutEffect(() => closeButton.current?.focus(), [editing]);
  const onEdit = list?.isReadOnly ? undefined : setEditing;

  const overview = (
    <>
      <p>Agents see this list, and address their questions by it. It holds no address, and grants nothing.</p>
      {repositories.length > 1 && (
        <label class="labelled">
          Repository
          <select value={repo} onChange={(event) => setRepo(event.currentTarget.value)}>
            {repositories.map(({ name }) => <option key={name} value={name}>{name}</option>)}
          </select>
        </label>
      )}
      <ul class="people">
        {list?.people.map((person) => <PersonRow key={person.id} person={person} onEdit={onEdit} />)}
      </ul>
      {list?.people.length === 0 && <p class="aside">Nobody is listed yet.</p>}
      {!!list?.unlisted.length && <p class="aside">Not on the list: {list.unlisted.join(", ")}</p>}
      <Problem problem={loaded.error?.message} />
      <div class="actions">
        <button ref={closeButton} type="button" class="button apart" onClick={closeDialog}>Close</button>
        {list && onEdit && (
          <button type="button" class="button primary" onClick={() => onEdit(NOBODY)}>Add a person</button>
        )}
      </div>
    </>
  );
  return (
    <Dialog title="People" onClose={onClose}>
      <div class="settings">
        {editing === undefined ? overview : (
          <PersonForm
            initial={editing}
            suggestions={list?.unlisted ?? []}
            repo={repo}
            onDone={() => setEditing(undefined)}
          />
        )}
      </div>
    </Dialog>
  );
}
