// Reads the list of people. All branches share the one in the default branch's questionnaire, so that a name means the
// same person everywhere.
import { Directory } from "../../model/people/directory.ts";
import { type ListedPerson, PEOPLE, peopleIn, peopleSummary } from "../../model/people/people.ts";
import type { Project } from "../../project/project.ts";
import { DATA_PREFIX } from "../../storage/git/repository.ts";
import type { Store } from "../../storage/store.ts";
import { attempt } from "../../storage/task.ts";

/** Whether this questionnaire is the one that holds the list. One in a folder has a list of its own. */
export function holdsPeople({ clone, name }: Store): boolean {
  return clone === undefined || name === DATA_PREFIX + clone.defaultBranch;
}

export async function storeOfPeople(store: Store): Promise<Store> {
  return holdsPeople(store) ? store : (await store.others()).find(holdsPeople) ?? store;
}

/** Uses no network. */
export async function readPeople({ store }: Pick<Project, "store">): Promise<ListedPerson[]> {
  const { live } = await (await storeOfPeople(store)).read([PEOPLE]);
  return peopleIn(live);
}

/** Returns the line that tells an agent whom it can ask, or undefined if the list is empty or cannot be read. */
export async function peopleLine(project: Project): Promise<string | undefined> {
  let people: ListedPerson[] = [];
  await attempt(async () => {
    people = await readPeople(project);
  });
  return people.length === 0 ? undefined : `People for \`to\`: ${peopleSummary(people)}`;
}

/** Returns what the asker should be told if some of these addressees match nobody on the list. */
export async function unmatchedRemark(
  project: Project,
  addressees: readonly (string | undefined)[],
): Promise<string | undefined> {
  const given = [...new Set(addressees)].filter((to) => to !== undefined);
  if (given.length === 0) return undefined;
  const people = await readPeople(project);
  const directory = new Directory(people);
  const unmatched = given.filter((to) => directory.personFor(to) === undefined);
  if (people.length === 0 || unmatched.length === 0) return undefined;
  const quoted = unmatched.map((to) => JSON.stringify(to)).join(", ");
  return `${quoted} is not one person on the list. ` +
    `To hand the question over, use \`comment\` with \`to\`: ${peopleSummary(people)}`;
}
