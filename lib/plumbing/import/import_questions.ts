// Filling an empty question file from an old page.
import { CommandError, Refusal } from "../../errors.ts";
import { resolve } from "../../host/path.ts";
import { IMPORT_BYTES } from "../../limits.ts";
import { linkProblems } from "../../model/check_links.ts";
import { filePath } from "../../model/files.ts";
import { newQuestion } from "../../model/questions.ts";
import type { Question, Records } from "../../model/types.ts";
import { readText } from "../../storage/files.ts";
import { validRecords } from "../../storage/codec.ts";
import { Folder } from "../../storage/folder.ts";
import { FolderStore } from "../../storage/folder_store.ts";
import type { Store } from "../../storage/store.ts";
import { type Caller, openProject, type Place } from "../../service/project.ts";
import { readOldPage } from "./old_page.ts";

function refuseIfFilled({ questions }: Records): void {
  if (questions.length === 0) return;
  throw new Refusal(`${filePath("questions")} already holds questions, and import never overwrites them`, {
    code: "exists",
  });
}

/** Questions that would be overwritten are reported first, even where there is no page file. */
async function openEmptyStore(place: Place): Promise<Store> {
  const project = await openProject(place).catch((error) => {
    if (error instanceof CommandError && error.code === "no-project") return undefined;
    throw error;
  });
  const store = project?.store;
  const folder = store === undefined ? new Folder(place.cwd) : (store as FolderStore).folder;
  refuseIfFilled(
    folder ? (await folder.inspect(["questions"])).records : await (await store!.read()).including("all"),
  );
  if (store !== undefined) return store;
  throw new Refusal(`cannot import: there is no ${filePath("page")}, whose branch hash goes into every id`, {
    code: "no-project",
    hint: "Run `idd setup` in a git repository, or `idd init` for a plain folder.",
  });
}

export async function importQuestions(
  place: Place,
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
    refuseIfFilled(before);
    questions = drafts.map((draft) => newQuestion(before.page.branchHash, draft, now));
    const records = { ...before, questions };
    return validRecords({ records, problems: linkProblems(records) });
  };
  if (store instanceof FolderStore) {
    await store.folder.locked(async () => {
      // The question file may be missing, and answers may be waiting for the very questions that now arrive.
      const before = await store.folder.load("core", { midway: true });
      await store.folder.save(before, decide(before));
    });
  } else await store.edit({ subject: "import", decide }, caller);
  return questions;
}
