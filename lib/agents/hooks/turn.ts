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
    const current = readJsonIfIntact<StoredTurn>(this.#path);
    // Some clients hand the check's own text to the model as a new prompt.
    const isOwnPrompt = this.#hook.prompt?.includes(TURN_END_OPENING);
    if (current !== undefined && (!current.hasGoneOn || isOwnPrompt)) return;
    const baseline = await takeBaseline(checkout).catch(this.#report);
    if (baseline !== undefined) this.#save({ checkout: checkout.top, baseline });
  }

  /** Returns a text with the unseen decisions of the files that the turn has changed. It does so once in a turn. */
  async takeDecisions(): Promise<string | undefined> {
    const { checkout } = this.#project;
    const turn = readJsonIfIntact<StoredTurn>(this.#path);
    if (checkout === undefined || turn?.baseline === undefined || turn.hasGoneOn) return undefined;
    // If the agent has moved to another worktree, only the baseline's time applies there.
    const baseline = turn.checkout === checkout.top
      ? turn.baseline
      : { time: turn.baseline.time, reflogEntries: [], uncommitted: {} };
    const text = await changedSince(checkout, baseline)
      .then((paths) =>
        takeFileDecisions(this.#hook, { checkout, paths: paths.slice(0, MAX_FILES_CHECKED) }, "turn-end")
      )
      .catch(this.#report);
    if (text !== undefined) this.#save({ ...turn, hasGoneOn: true });
    return text;
  }

  end(): void {
    ifWritable(() => host.remove(this.#path));
  }

  #save(turn: StoredTurn): void {
    ifWritable(() => replaceFile(this.#path, JSON.stringify(turn), {}));
  }

  /** The same hook delivers answers, which must not be lost because git could not look at the checkout. */
  readonly #report = (error: unknown): undefined => {
    this.#hook.caller.progress(toCommandError(error).message);
  };
}
