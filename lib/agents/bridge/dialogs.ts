// A dialog is one call of a client's own question tool. Several hooks run for each call, each in its own process, so
// the dialog's state is kept in a file. This module stores those files, and finds the dialog that a hook is about.
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import type { QuestionInput } from "../../model/operations/ask_input.ts";
import type { Agents } from "../../presence/agents.ts";
import { DIALOGS } from "../../storage/paths.ts";
import { readState, writeState } from "../../storage/files.ts";
import type { ClientQuestion } from "./questions.ts";
import type { TerminalAnswer } from "./terminal_answers.ts";

/** Its random key makes it a new question, so that the answer to an earlier dialog is never given for it. */
export type DialogQuestion = QuestionInput & { key: string };

export interface Dialog {
  /** The client's id for the call. If it gives none, a digest of everything that the dialog would record. */
  name: string;
  /** The client's name for the tool. */
  tool: string;
  /** The subagent that made the call, if one did. */
  subagent?: string;
  /** The result of `fingerprintOf` for the call's questions. */
  fingerprint?: string;
  /** The call's arguments, kept if the user can edit what they ask. */
  input?: object;
  questions: readonly DialogQuestion[];
  /** Its questions stay open when the turn ends, as they do if the tool returns at once. */
  outlivesTurn: boolean;
  /** The client is known to have shown it to the user. */
  wasShown?: boolean;
  /** The outcomes from the viewer, in the form in which idd gave them to the client. */
  delivered?: readonly TerminalAnswer[];
  /** The tool has returned, so no hook should wait any longer. */
  hasReturned?: boolean;
}

/** What a hook is told about its call. Not every hook gets the id, and not every hook gets the questions. */
export interface CallIdentity {
  id?: string;
  tool: string;
  subagent?: string;
  fingerprint?: string;
}

/** A digest of all that a dialog shows. White space is left out, because a client may tidy it between two hooks. */
export function fingerprintOf(questions: readonly ClientQuestion[]): string {
  const compact = (text = "") => text.replace(/\s|\\[rn]/g, "");
  const wording = questions.map(({ header, text, options, allowsMany }) => ({
    header: compact(header),
    text: compact(text),
    options: options.map(({ label, description, preview }) => [label, description, preview].map(compact)),
    allowsMany: Boolean(allowsMany),
  }));
  return host.sha256(JSON.stringify(wording));
}

/** The dialogs of one agent's session. */
export class Dialogs {
  readonly #folder: string;

  constructor(agents: Agents, session: string) {
    this.#folder = join(agents.folderOf(session), DIALOGS);
  }

  get(name: string): Dialog | undefined {
    return readState<Dialog>(this.#pathOf(name));
  }

  /**
   * Finds a call's dialog by its id, or else among the dialogs that `isCandidate` accepts. Returns undefined if more
   * than one fits, because a guess could record an answer for a question that the person was not answering.
   */
  find(call: CallIdentity, isCandidate: (dialog: Dialog) => boolean): Dialog | undefined {
    if (call.id !== undefined) return this.get(call.id);
    const matches = this.list().filter((dialog) =>
      isCandidate(dialog) &&
      dialog.tool === call.tool &&
      dialog.subagent === call.subagent &&
      (call.fingerprint === undefined || dialog.fingerprint === call.fingerprint)
    );
    return matches.length === 1 ? matches[0] : undefined;
  }

  /** Reads the dialog again. Returns undefined if it has been closed, even if a later one has the same name. */
  reload({ name, questions }: Dialog): Dialog | undefined {
    const stored = this.get(name);
    return stored?.questions[0]?.key === questions[0]!.key ? stored : undefined;
  }

  list(): Dialog[] {
    return host.listFolder(this.#folder)
      .filter((file) => file.endsWith(".json"))
      .flatMap((file) => readState<Dialog>(join(this.#folder, file)) ?? []);
  }

  save(dialog: Dialog): void {
    writeState(this.#pathOf(dialog.name), dialog, { mode: 0o600 });
  }

  remove(dialog: Dialog): void {
    if (this.reload(dialog) !== undefined) host.remove(this.#pathOf(dialog.name));
  }

  #pathOf(name: string): string {
    return join(this.#folder, `${host.sha256(name).slice(0, 32)}.json`);
  }
}
