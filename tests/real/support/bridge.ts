// What the tests of the bridge share.
import { assertEquals } from "@std/assert";
import { type Folder, type Sandbox, until } from "../../support/sandbox.ts";
import type { Client } from "./clients.ts";
import { freshClone } from "./scenarios.ts";

/** No stored text may hold it. */
export const CREDENTIAL = ["ghp", "R8kT2mWq9ZxV4bN7cY1sD5fG3hJ6aL0pE8uK"].join("_");

export const described = (...labels: string[]) =>
  labels.map((label) => ({ label, description: `About ${label}` }));

/** The agent's clone has run setup. The person who answers from another is called Ada. */
export async function bridgedClone(box: Sandbox, client: Client, ...flags: string[]) {
  const made = await freshClone(box, client);
  await made.person.git("config", "user.name", "Ada");
  await made.clone.ok(["setup", ...flags]);
  made.session.env.IDD_POLL_SECONDS = "0.5";
  return made;
}

/** A title may be given without the header "Form", which most of the tests' dialogs have. */
async function newest(folder: Folder, title: string) {
  await folder.ok(["sync"]);
  const all = (await folder.json(["list", "--state", "all"])).filter((each) =>
    [title, `Form: ${title}`].includes(each.title)
  );
  return all.sort((a, b) => a.createdAt.localeCompare(b.createdAt)).at(-1);
}

/** The latest question of that title, once the folder's clone has it in that state. */
export async function reaches(folder: Folder, title: string, state = "open") {
  const { id } = await until(async () => {
    const question = await newest(folder, title);
    return question?.state === state && question;
  }, `"${title}" to be ${state}`);
  return folder.json(["show", id]);
}

export async function assertUnrecorded(folder: Folder, title: string) {
  assertEquals(await newest(folder, title), undefined);
}

export const PREFACE = "Two indexes are unused:\n\n- by_colour\n- by_size";

export function assertQuotesPreface({ body }: { body: string }) {
  assertEquals(
    body,
    "Just before asking, the agent wrote:\n\n> Two indexes are unused:\n>\n> - by_colour\n> - by_size",
  );
}

/** What the model has been given needs no agent to take it. */
export async function inboxEmpties(folder: Folder) {
  await until(
    async () => (await folder.ok(["sync"]), (await folder.json(["inbox"])).length === 0),
    "an empty inbox",
  );
}

/** A decision that the agent has not seen, and that its clone has taken in. */
export async function decideElsewhere(person: Folder, clone: Folder) {
  const { id } = await person.json(["ask", "--title", "Sort by?", "--option", "Name", "--option", "Price"]);
  await person.ok(["reply", id, "B"]);
  await clone.ok(["sync"]);
}
