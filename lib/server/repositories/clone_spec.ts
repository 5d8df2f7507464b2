// How a server is told of a clone that it should show.
import type { Contributions, ContributionsWanted } from "../../model/records/documents.ts";
import type { Project } from "../../project/project.ts";

export interface CloneSpec {
  /** Identifies the clone. It is the git folder that its worktrees share, or else a plain questionnaire's folder. */
  key: string;
  /** The remote's address, if this is a team server's bare copy of a repository. Such a clone is called hosted. */
  hostedUrl?: string;
  /** Opens the project again each time, so that the server follows a switch of the checkout's branch. */
  open(): Promise<Project>;
  /** Asks the plugins for the records and descriptions that they add to the page. */
  contributions(wanted?: ContributionsWanted): Promise<Contributions>;
  /** Called when the server no longer shows the clone, and has stopped working on it. */
  onDropped?(): void;
}

/** Returns the function that asks the plugins for their contributions in a folder. */
export type Contributor = (cwd: string) => CloneSpec["contributions"];
