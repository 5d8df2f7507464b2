// A repository with a filled questionnaire or ledger, as the benchmarks use it.
import { host } from "../lib/host/mod.ts";
import { basename, dirname, join } from "../lib/host/path.ts";
import type { Question } from "../lib/model/records/types.ts";
import { execute } from "./measure.ts";
import { ANSWER_TIME, fillLedger, fillQuestionnaire, generatedDraft } from "./records.ts";

/** A remote is silent for long while it unpacks a push of 100 MB. */
const PATIENT = { IDD_GIT_TIMEOUT: "120" };

export type Filling = "questions" | "decisions";

export interface SiteOptions {
  /** How many questions wait for a person. The rest have been answered and acted on. */
  open?: number;
  /** As after `setup --local`. */
  local?: boolean;
}

export class Site {
  readonly size: number;
  /** The code checkout. */
  readonly cwd: string;
  /** The questionnaire as plain files, before anything was sealed. */
  readonly data: string;
  readonly remote: string;
  readonly questions: readonly Question[];
  readonly answerFile: string;
  readonly #open: string[];
  #drafts: number;

  constructor(
    folder: string,
    idd: readonly string[],
    size: number,
    filling: Filling = "questions",
    { open = 50, local }: SiteOptions = {},
  ) {
    this.size = size;
    this.cwd = join(folder, "clone");
    this.data = join(folder, "data");
    this.remote = join(folder, "remote.git");
    host.makeFolder(this.cwd);
    this.answerFile = this.file("answer.json", { sChoice: "B", sNote: "", dtm: ANSWER_TIME });
    execute(["git", "init", "--bare", this.remote], folder);
    execute(["git", "init"], this.cwd);
    execute(["git", "commit", "--allow-empty", "-m", "Start"], this.cwd);
    execute(["git", "remote", "add", "origin", this.remote], this.cwd);
    execute(["git", "push", "origin", "main"], this.cwd);
    execute([...idd, "setup", "--remote", "origin"], this.cwd);
    execute(["git", "clone", "--branch", "idd-main", this.remote, this.data], folder);
    this.questions = fillQuestionnaire(this.data, filling === "questions" ? size : 0, open);
    if (filling === "decisions") fillLedger(this.data, size);
    this.#open = this.questions.filter((_, n) => n % 2 === 1 && n < 2 * open).map(({ id }) => id);
    this.#drafts = size;
    for (const args of [["add", "--all"], ["commit", "-m", "Fill"], ["push"]]) {
      execute(["git", ...args], this.data);
    }
    execute([...idd, "sync"], this.cwd);
    if (local) execute([...idd, "setup", "--local"], this.cwd);
    // The first commit seals.
    execute([...idd, "done", execute([...idd, "think", "Start"], this.cwd, PATIENT)], this.cwd);
  }

  /** A question that nothing has used yet. */
  nextOpen(): string {
    const id = this.#open.pop();
    if (id === undefined) throw new Error("The benchmark has used up its open questions");
    return id;
  }

  /** The path of a file that holds a new question. */
  nextDraft(): string {
    return this.file("draft.json", generatedDraft(this.#drafts++));
  }

  /** Writes a file beside the checkout, and gives its path. */
  file(name: string, content: string | object): string {
    const path = join(this.folder(dirname(name)), basename(name));
    host.writeFile(path, typeof content === "string" ? content : JSON.stringify(content));
    return path;
  }

  /** Makes a folder beside the checkout, and gives its path. */
  folder(name: string): string {
    const path = join(this.cwd, "..", name);
    host.makeFolder(path);
    return path;
  }
}
