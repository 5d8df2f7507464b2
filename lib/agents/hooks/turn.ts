// Checks at the end of a turn whether the agent has changed files whose decisions it has not seen. No other hook knows
// of a change that was made through the shell. If there are any, the turn goes on once, so that it can check its work.
//
// The session's `turn.json` exists from the start of a turn to its end. A turn that a person interrupts has no end, so
// its changes are checked with the next one.
import { toCommandError } from "../../errors.ts";
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import type { Project } from "../../project/project.ts";
import { agentsOf } from "../../questions/offers.ts";
import { ifWritable, readJsonIfIntact, replaceFile } from "../../storage/files.ts";
import { type Baseline, changedSince, takeBaseline } from "./changed_files.ts";
import { takeFileDecisions } from "./file_hook.ts";
import { type Hook, TURN_END_OPENING } from "./hooks.ts";

interface StoredTurn {
  /** The top folder of the checkout that the turn began in. */
  checkout: string;
  baseline: Baseline;
  /** Whether the check has already kept this turn going. */
  hasGoneOn?: boolean;
}

/** A turn that changes more files than this has run a generator or a formatter, and only the first are looked up. */
const MAX_FILES_CHECKED = 1000;

export class Turn {
  readonly #project: Project;
  readonly #hook: Hook;
  readonly #path: string;

  constructor(project: Project, hook: Hook) {
    this.#project = project;
    this.#hook = hook;
    this.#path = join(agentsOf(project, hook.caller).folderOf(hook.session), "turn.json");
  }

  /** Notes the state of the checkout, unless a turn is still going on. */
  async begin(): Promise<void> {
    const { checkout } = this.#project;
    if (checkout?.top === undefined) return;
    const current = this.#read();
    // Some clients hand the check's own text to the model as a new prompt.
    const isOwnPrompt = this.#hook.prompt?.includes(TURN_END_OPENING);
    if (current !== undefined && (!current.hasGoneOn || isOwnPrompt)) return;
    const baseline = await takeBaseline(checkout).catch(this.#report);
    if (baseline !== undefined) this.#save({ checkout: checkout.top, baseline });
  }

  /** Returns a text with the unseen decisions of the files that the turn has changed so far. */
  async takeDecisions(): Promise<string | undefined> {
    const { checkout } = this.#project;
    const turn = this.#read();
    if (checkout === undefined || turn === undefined) return undefined;
    // If the agent has moved to another worktree, only the baseline's time applies there.
    const timeOnly = { time: turn.baseline.time, reflogEntries: [], uncommitted: {} };
    try {
      const changed = await changedSince(checkout, turn.checkout === checkout.top ? turn.baseline : timeOnly);
      const paths = changed.slice(0, MAX_FILES_CHECKED);
      return await takeFileDecisions(this.#hook, { checkout, paths }, "turn-end");
    } catch (error) {
      return this.#report(error);
    }
  }

  /** As `takeDecisions`, for a text that keeps the turn going. Only one such text is returned in a turn. */
  async takeDecisionsAtEnd(): Promise<string | undefined> {
    const turn = this.#read();
    if (turn === undefined || turn.hasGoneOn) return undefined;
    const text = await this.takeDecisions();
    if (text !== undefined) this.#save({ ...turn, hasGoneOn: true });
    return text;
  }

  end(): void {
    ifWritable(() => host.remove(this.#path));
  }

  #read(): StoredTurn | undefined {
    return readJsonIfIntact<StoredTurn>(this.#path);
  }

  #save(turn: StoredTurn): void {
    ifWritable(() => replaceFile(this.#path, JSON.stringify(turn), {}));
  }

  /** The same hook delivers answers, which must not be lost because git could not look at the checkout. */
  readonly #report = (error: unknown): undefined => {
    this.#hook.caller.progress(toCommandError(error).message);
  };
}
