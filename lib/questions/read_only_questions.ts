// The methods of `context.questions` that only read questions. They are a class of their own so that a plugin which
// reads, as the ledger does in every search, need not load the code that asks, waits and replies (questionnaire.ts).
import type { QuestionReport } from "../model/records/report.ts";
import type { QuestionAgents } from "../presence/roster.ts";
import type { Caller } from "../project/caller.ts";
import type { Project } from "../project/project.ts";
import { getQuestion } from "./read/get.ts";
import { latestByKey, latestOf, latestOfAll } from "./read/latest.ts";
import { type Listed, type ListFilter, listQuestions } from "./read/listing.ts";
import { refreshOrWarn } from "./refresh.ts";

export class ReadOnlyQuestions {
  protected readonly openProject: () => Promise<Project>;
  protected readonly caller: Caller;
  /** The plugin that uses this object. Each plugin has keys of its own. */
  protected readonly plugin: string | undefined;

  constructor(openProject: () => Promise<Project>, caller: Caller, plugin?: string) {
    this.openProject = openProject;
    this.caller = caller;
    this.plugin = plugin;
  }

  /** Finds a question by its id, or the start of its id, on any branch. Uses no network. */
  async get(id: string): Promise<(QuestionReport & QuestionAgents) | undefined> {
    return getQuestion(await this.openProject(), this.caller, id);
  }

  /** Like `get`, but returns the question that has replaced this one, if there is one. */
  async latest(id: string): Promise<QuestionReport | undefined> {
    return latestOf(await this.openProject(), id);
  }

  /** Like `latest`, for many whole ids at once. Unknown ids are left out of the result. */
  async latestOfAll(ids: readonly string[]): Promise<Map<string, QuestionReport>> {
    return latestOfAll(await this.openProject(), ids);
  }

  /** Finds the plugin's question with this key, or the question that has replaced it. */
  async byKey(key: string): Promise<QuestionReport | undefined> {
    return latestByKey(await this.openProject(), key, this.plugin);
  }

  /** Lists this questionnaire's questions, with no network. Listing open or conflicting ones is cheap at any size. */
  async list(filter?: ListFilter): Promise<Listed[]> {
    return listQuestions(await this.openProject(), filter);
  }

  /** Takes in what other clones have published, unless that was done within `maxAgeSeconds`. Offline, it warns. */
  async refresh({ maxAgeSeconds = 0 } = {}): Promise<void> {
    return refreshOrWarn(await this.openProject(), this.caller, maxAgeSeconds);
  }
}
