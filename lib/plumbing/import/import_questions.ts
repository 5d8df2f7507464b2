// Implements `idd import`, which fills an empty questionnaire with the questions of an HTML page made from
// the older template. Either all of the page's questions are imported, or none.
import { CommandError, Refusal } from "../../errors.ts";
import { resolve } from "../../host/path.ts";
import { IMPORT_BYTES } from "../../limits.ts";
import { linkProblems } from "../../model/format/check_links.ts";
import { filePath } from "../../model/format/files.ts";
import { newQuestion } from "../../model/records/questions.ts";
import type { Question, Records } from "../../model/records/types.ts";
import { readText } from "../../storage/files.ts";
import { validRecords } from "../../storage/decode.ts";
import { FolderStore } from "../../storage/folder/folder_store.ts";
import type { Store } from "../../storage/store.ts";
import type { Caller } from "../../project/caller.ts";
import { openProject, type ProjectLocation } from "../../project/project.ts";
import { readOldPage } from "./old_page.ts";

function refuseIfHasQuestions(questions: readonly Question[]): void {
  if (questions.length === 0) return;
  throw new Refusal(`${filePath("questions")} already holds questions, and import never overwrites them`, {
    code: "exists",
  });
}

/**
 * Opens the project, and refuses one that already has questions. That refusal comes first, even in a folder
 * that lacks the page file and so is not a project.
 */
async function openEmptyStore(place: ProjectLocation): Promise<Store> {
  const project = await openProject(place).catch((error) => {
    if (error instanceof CommandError && error.code === "no-project") return undefined;
    throw error;
  });
  const store = project?.store ?? new FolderStore(place.cwd);
  refuseIfHasQuestions(await store.readQuestionsUnchecked());
  if (project !== undefined) return store;
  throw new Refusal(`cannot import: there is no ${filePath("page")}, whose branch hash goes into every id`, {
    code: "no-project",
    hint: "Run `idd setup` in a git repository, or `idd init` for a plain folder.",
  });
}

/** Imports the page at `path`, and returns the questions that were stored. */
export async function importQuestions(
  place: ProjectLocation,
  caller: Caller,
  path: string,
): Promise<readonly Question[]> {
  const store = await openEmptyStore(place);
  const page = readText(resolve(place.cwd, path), IMPORT_BYTES, path);
  if (page === undefined) throw new Refusal(`${path} does not exist`, { code: "unreadable" });
  const drafts = readOldPage(page, path);
  const now = caller.now();
  let questions: readonly Question[] = [];
  const decide = (before: Records): Records => {
    // Another process may have added questions since the first check.
    refuseIfHasQuestions(before.questions);
    questions = drafts.map((draft) => newQuestion(before.page.branchHash, draft, now));
    const records = { ...before, questions };
    return validRecords({ records, problems: linkProblems(records) });
  };
  // A folder may not pass `check` yet: the question file may be missing, and the answer file may already
  // hold answers to the questions that are being imported.
  await store.editUnchecked({ subject: "import", decide }, caller);
  return questions;
}
